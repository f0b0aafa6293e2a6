"""What a turn should hold. These functions are pure, and nothing else decides it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from treeaccept.binding.step import ROUTE, Step, Transition, TurnView
from treeaccept.dialogue.labels import held_of, labelled_values
from treeaccept.logs.turn import Slots
from treeaccept.text import same

RECENT = 20  # turns; a bound on looking back keeps long conversations linear


def carried_state(parent: Step | None, transition: Transition, lost: Collection[str], given_since: Slots) -> Slots:
    """Before the user speaks: what the parent held, or should have where it is `lost`, and what was given since."""
    if parent is None:
        return held_of(given_since)
    state = parent.expected_state | (parent.actual_state or {})
    if route := parent.observation.turn.route_family:
        state[ROUTE] = route
    for slot in lost:
        state[slot] = parent.expected_state.get(slot)
    for slot in transition.invariants.used_as["dropped"]:
        state.pop(slot, None)
    return held_of(state | given_since) if lost or given_since else state


def changed_slots(carried: Slots, given: Slots) -> list[str]:
    return [slot for slot, value in given.items() if slot not in carried or not same(carried[slot], value)]


def expected_state(
    carried: Slots,
    given: Slots | None,
    transition: Transition,
    anchors: Slots,
    actual_state: Slots | None,
    parent: Step | None,
    free_to_choose: Collection[str],
    earlier: Sequence[TurnView],
) -> Slots:
    """What was carried, then what the user gave, then what the edge itself asks for.

    `free_to_choose` are the edge's objects that the user has not named since the parent, nor the parent got wrong.
    """
    state = held_of(carried | given) if given else carried
    if parent is None:
        return state
    if transition.picked and transition.picked not in state:
        state = held_of(state | {transition.picked: anchors.get(transition.picked)})
    for slot in transition.objects if actual_state else ():
        expected, actual = state.get(slot), (actual_state or {}).get(slot)
        if expected is None or actual is None or same(expected, actual):
            continue
        if record := _record_with_both(expected, actual, earlier):  # the user said its name, and the bot holds its id
            state = state | {slot: {key: record.get(key) for key in ("id", "name")}}
        elif slot in free_to_choose and _looked_up(parent, slot, actual):
            state = state | {slot: actual}
    for route in transition.invariants.used_as["route"]:
        if isinstance(route, str):
            state = state | {ROUTE: route}
    return state


def _record_with_both(one: Any, other: Any, earlier: Sequence[TurnView]) -> Mapping[str, Any] | None:
    for view in earlier[-RECENT:]:
        for _, record in labelled_values([view.observation.turn.rows, view.evidence]):
            if isinstance(record, dict) and same(record, one) and same(record, other):
                return record
    return None


def _looked_up(parent: Step, slot: str, value: Any) -> bool:
    """A parent that looked up several objects has none in focus, so the turn may go on with any of them."""
    calls = parent.observation.calls if parent.state_from_calls else None
    return any(same(parent.transition.labels.get(call.arguments, slot), value) for call in calls or ())
