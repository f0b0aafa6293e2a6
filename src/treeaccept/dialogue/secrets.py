"""The secrets that a conversation holds."""

from collections.abc import Iterable

import msgspec

from treeaccept.dialogue.observation import Observation
from treeaccept.privacy import KnownSecrets


def secrets_in(observations: Iterable[Observation]) -> KnownSecrets:
    """Of all its turns, since a user often types a password before any slot or argument names it."""
    return KnownSecrets(*(msgspec.to_builtins(observation.turn, enc_hook=str) for observation in observations))
