"""The secrets that a conversation holds."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs

from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import Turn
from treeaccept.privacy import KnownSecrets, is_sensitive_name
from treeaccept.text.pattern import lazy

# These are matched against the reversed text: a pattern that opens with the rare sign is sought many times faster.
_KEY = lazy(r""":(?=["']\\*+([^"'\\]{1,80}+)["'])""")  # at any depth, also of JSON inside a text
_WORDS = r"(?=([\w-]++(?: [\w-]++)?))"  # the one or two to which a text gives a value
_BEFORE_SIGN, _BEFORE_IS = lazy(rf"[:=]{_WORDS}"), lazy(rf" si(?= {_WORDS})")


def secrets_in(observations: Iterable[Observation], public: Iterable[Any] = ()) -> KnownSecrets:
    """Of all its turns, since a user often types a password before any slot or argument names it."""
    return KnownSecrets(*(recorded_values(observation.turn) for observation in observations), public=public)


def recorded_values(turn: Turn) -> dict[str, Any]:
    """The turn without its tools' schemas, in which `password` names an argument and holds no secret."""
    values: dict[str, Any] = msgspec.to_builtins(structs.replace(turn, tools=None), enc_hook=str)
    return values


def names_a_secret(observations: Iterable[Observation]) -> bool:
    """Whether anything in its slots, calls or evidence is named as one. It costs far less than `secrets_in`."""
    turns = (observation.turn for observation in observations)
    records = [(turn.given, turn.state, turn.fields, turn.rows, turn.evidence, turn.tool_calls) for turn in turns]
    backwards = msgspec.json.encode(records).decode().replace(r"\n", "\n")[::-1]
    names = {*_KEY.findall(backwards), *_BEFORE_SIGN.findall(backwards), *_BEFORE_IS.findall(backwards)}
    return any(is_sensitive_name(name[::-1]) for name in names)
