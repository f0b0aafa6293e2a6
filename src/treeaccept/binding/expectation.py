"""What a turn should hold. These functions are pure, and nothing else decides it.

In free talk the user may go back to an earlier object, take up several, or name another. The latest words decide.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from treeaccept.binding.objects import as_one_object, records_of
from treeaccept.binding.step import ROUTE, Step, Transition, TurnView
from treeaccept.dialogue.multiple_values import Several, is_among, one_or_several, values_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import Labels, without_blanks
from treeaccept.evidence.index import key_of
from treeaccept.logs.turn import Slots
from treeaccept.reading.references import References, is_coded, points_back, possible_ids
from treeaccept.reading.replies import adds_to_a_yes, without_denied
from treeaccept.text import Doc, same
from treeaccept.text.json_values import labelled_values

RECENT = 20  # turns; a bound on looking back keeps long conversations linear


class FreeTalk(Struct, frozen=True, gc=False):
    """The turns from the parent's to this one, where nothing records what the user gave."""

    dialogue: Dialogue
    first: int
    last: int
    first_call: int  # the number of the node's own first call in the last turn
    also_in_focus: Slots  # what an earlier turn held, where the parent is in this same turn


def carried_state(parent: Step | None, transition: Transition, lost: Collection[str], given_since: Slots) -> Slots:
    """Before the user speaks: what the parent held, or should have where it is `lost`, and what was given since."""
    if parent is None:
        return without_blanks(given_since)
    state = parent.expected_state | (parent.actual_state or {})
    if parent.state_from_calls and len(parent.observation.calls or ()) > 1:
        state |= _of_several_calls(parent, transition)
    if route := parent.observation.turn.route_family:
        state[ROUTE] = route
    for slot in lost:
        state[slot] = parent.expected_state.get(slot)
    for slot in transition.invariants.used_as["dropped"]:
        state.pop(slot, None)
    return without_blanks(state | given_since) if lost or given_since else state


def _of_several_calls(parent: Step, transition: Transition) -> Slots:
    """Every value that the parent's calls had. Of the objects that its turn looked up, the one that the user chose."""
    held = parent.actual_state or {}
    state = {slot: _without_none(values) for slot, values in held.items() if isinstance(values, Several)}
    for slot in transition.objects:
        if chosen := (parent.given or {}).get(slot):
            state[slot] = chosen
        elif slot not in held:
            calls = parent.observation.calls or ()
            state[slot] = _without_none(
                transition.labels.get(call.slots, slot) for call in calls if not call.tool.may_write
            )
    return without_blanks(state)


def _without_none(values: Iterable[Any]) -> Any:
    return one_or_several(value for value in values if value is not None)


def changed_slots(carried: Slots, given: Slots) -> list[str]:
    return [slot for slot, value in given.items() if slot not in carried or not same(carried[slot], value)]


def expected_state(
    carried: Slots,
    given: Slots | None,
    transition: Transition,
    anchors: Slots,
    actual_state: Slots | None,
    parent: Step | None,
    talk: FreeTalk | None,
    earlier: Sequence[TurnView],
) -> Slots:
    """What was carried, then what the user gave, then what the edge itself asks for."""
    state = without_blanks(carried | given) if given else carried
    if parent is None:
        return state
    if transition.picked in anchors and transition.picked not in state:
        state = without_blanks(state | {transition.picked: anchors[transition.picked]})
    for slot in transition.objects if actual_state else ():
        expected, actual = state.get(slot), (actual_state or {}).get(slot)
        if expected is None or actual is None:
            continue
        if expected != actual or (talk and is_coded(actual)):
            state = state | {slot: _expected_object(slot, expected, actual, transition, talk, earlier)}
    for route in transition.invariants.used_as["route"]:
        if isinstance(route, str):
            state = state | {ROUTE: route}
    return state


def _expected_object(
    slot: str, expected: Any, actual: Any, transition: Transition, talk: FreeTalk | None, earlier: Sequence[TurnView]
) -> Any:
    is_one_of_them = all(is_among(value, values_of(expected)) for value in values_of(actual))
    if not is_one_of_them and (record := _record_with_both(expected, actual, earlier)):
        return {key: record.get(key) for key in ("id", "name")}  # the user said its name, and the bot holds its id
    if not is_one_of_them and not talk:
        records = records_of(earlier[-RECENT:])
        if both := as_one_object(expected, actual, records) or as_one_object(actual, expected, records):
            return both
    if talk:
        return _objects_in_focus(slot, expected, actual, talk, transition.labels)
    return actual if is_one_of_them and isinstance(expected, Several) else expected


def _record_with_both(one: Any, other: Any, earlier: Sequence[TurnView]) -> Mapping[str, Any] | None:
    for view in earlier[-RECENT:]:
        for _, record in labelled_values([view.observation.turn.rows, view.evidence]):
            if isinstance(record, dict) and same(record, one) and same(record, other):
                return record
    return None


def _objects_in_focus(slot: str, expected: Any, actual: Any, talk: FreeTalk, labels: Labels) -> Any:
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
