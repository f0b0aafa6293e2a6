"""The secrets that a conversation holds."""

from collections.abc import Iterable

import msgspec

from treeaccept.dialogue.observation import Observation
from treeaccept.privacy import KnownSecrets, is_sensitive_name


def secrets_in(observations: Iterable[Observation]) -> KnownSecrets:
    """Of all its turns, since a user often types a password before any slot or argument names it."""
    return KnownSecrets(*(msgspec.to_builtins(observation.turn, enc_hook=str) for observation in observations))


def names_a_secret(observations: Iterable[Observation]) -> bool:
    """Whether a slot, an argument or a key of a result is named as one. It reads no text, and so costs little."""
    names: set[str] = set()
    for observation in observations:
        turn = observation.turn
        names.update(turn.given or (), turn.state or (), turn.fields or ())
        for call in observation.calls or ():
            names.update(call.slots or (), call.result if isinstance(call.result, dict) else ())
    return any(map(is_sensitive_name, names))
