"""In free talk, which objects the user is dealing with.

The user may go back to an earlier object, take up several, or name another. The latest words that tell decide.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.several import is_among, one_or_several, values_of
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.evidence.index import key_of
from treeaccept.logs.turn import Slots
from treeaccept.reading.references import References, points_back, possible_ids
from treeaccept.reading.replies import adds_to_a_yes, without_denied
from treeaccept.text import Doc

RECENT = 20  # turns; a bound on looking back keeps long conversations linear


class FreeTalk(Struct, frozen=True, gc=False):
    """The turns from the parent's to this one, where nothing records what the user gave."""

    dialogue: Dialogue
    first: int
    last: int
    first_call: int  # the number of the node's own first call in the last turn
    also_in_focus: Slots  # what an earlier turn held, where the parent is in this same turn


def expected_objects(slot: str, expected: Any, actual: Any, talk: FreeTalk, labels: Labels) -> Any:
    """`actual` if the user is dealing with each of its objects; else those that should stand in their place."""
    observations = talk.dialogue.observations[max(talk.first, talk.last - RECENT) : talk.last + 1]
    references = References(talk.dialogue, slot, labels, now=(talk.last, talk.first_call))
    held = [value for value in values_of(actual) if value is not None]
    in_focus = [*values_of(expected), *values_of(talk.also_in_focus.get(slot))]
    rightful = [_rightful(value, held, in_focus, observations, references) for value in held]
    return one_or_several(value for values in rightful for value in values)


def _rightful(
    value: Any, actual: Sequence[Any], in_focus: Sequence[Any], talk: Sequence[Observation], references: References
) -> Sequence[Any]:
    is_in_focus = is_among(value, in_focus)
    typed = (id for observation in talk for id in possible_ids(observation.user))
    if is_in_focus and all(key_of(id) == key_of(value) for id in typed):
        return [value]  # only another id could displace it, so no record has to be read
    for observation in reversed(talk):
        # The parent's answer may list many objects, of which the user has taken up none.
        may_be_offered = observation is not talk[0] or is_in_focus or references.was_opened(value)
        if observation is not talk[-1] and may_be_offered and _speaks_of(observation.said, value, in_focus, references):
            return [value]
        user = without_denied(observation.user)
        if _speaks_of(user, value, in_focus, references) or (references.is_known(value) and points_back(user)):
            return [value]
        named = references.ids_in(user, like=value)
        if named and not adds_to_a_yes(user) and not any(references.names(user, other) for other in actual):
            return named
    return [value] if is_in_focus else in_focus


def _speaks_of(text: Doc, value: Any, in_focus: Sequence[Any], references: References) -> bool:
    rivals = [other for other in in_focus if not is_among(other, [value])]
    if references.names(text, value):
        return True
    return bool(rivals) and not references.ids_in(text, like=value) and references.describes(text, value, rivals)
