"""The secrets that a conversation holds."""

from collections.abc import Iterable

import msgspec

from treeaccept.dialogue.observation import Observation
from treeaccept.privacy import KnownSecrets, is_sensitive_name
from treeaccept.text.pattern import lazy

_NAME = lazy(
    r"""(?<=["'])[^"'\\]{1,80}+(?=\\*+["']:)"""  # a key at any depth, also of JSON inside a text
    r"|(?<![\w-])[\w-]++(?: \w++)?(?=[:=]| is )"  # the one or two words to which a text gives a value
)


def secrets_in(observations: Iterable[Observation]) -> KnownSecrets:
    """Of all its turns, since a user often types a password before any slot or argument names it."""
    return KnownSecrets(*(msgspec.to_builtins(observation.turn, enc_hook=str) for observation in observations))


def names_a_secret(observations: Iterable[Observation]) -> bool:
    """Whether anything in its slots, calls or evidence is named as one. It costs far less than `secrets_in`."""
    turns = (observation.turn for observation in observations)
    records = [(turn.given, turn.state, turn.fields, turn.rows, turn.evidence, turn.tool_calls) for turn in turns]
    names = set(_NAME.findall(repr(records).replace(r"\n", "\n")))
    return any(map(is_sensitive_name, names))
