"""Faults on an edge: what survived it is lost, changed or swapped."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.step import TurnView
from treeaccept.checks import mends
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import Turn
from treeaccept.mutation.carried import Part, carried_in_text, carried_slots
from treeaccept.mutation.editing import as_recorded, replaced, showing, with_calls, with_slot
from treeaccept.mutation.mutant import Kind, Mutant
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import Known
from treeaccept.text import mentions, same

_MENDS = {
    "setting": mends.for_slot,
    "picked": mends.for_picked_object,
    "in_focus": mends.for_object_in_focus,
    "resolved": mends.for_resolved,
}
_RECORD_GIVEN = "it takes `given` in the turn results, to show what the user chose"


def slot_faults(site: Site, sites: Sequence[Site], known: Known) -> Iterator[Mutant]:
    if site.step.actual_state is None:
        yield from _changed_in_text(site, known)
    for slot, value, part in carried_slots(site, sites):
        is_object = part in ("picked", "in_focus")
        if not (is_object and site.step.state_from_calls):  # a tool would refuse a call that names no object
            yield _with_value(site, "lost", part, slot, None)
        other = known.other_object(site, slot, value) if is_object else known.other_value(site, slot, value)
        if other is not None:
            yield _with_value(site, "swapped" if is_object else "changed", part, slot, other)
            if is_object and site.step.state_from_calls and not site.is_told_by_tool:
                yield from _changed_in_call(site, part, slot, other)
        if part == "resolved":
            yield from _looked_up_again(site, slot)


def _with_value(site: Site, kind: Kind, part: Part, slot: str, new: Any) -> Mutant:
    """The fault lasts until the user gives the slot again."""
    old = (site.step.actual_state or {})[slot]
    own = [_holding(site, observation, site.own_calls, slot, new) for observation in site.observations]
    later, lasts = {}, True
    for view in site.later:
        lasts = lasts and _only_carries(view, slot, old)
        for one in view.observation.parts or (view.observation,):
            later[one.position] = _holding(site, one, one.calls or (), slot, new) if lasts else one.turn
    mutant = Mutant(site, kind, site.turns_with(*own), _MENDS[part](slot), slot, (old, new), list(later.values()))
    if site.step.observation.turn.given is None and part != "resolved":
        mutant.advice = _RECORD_GIVEN
    return mutant


def _changed_in_call(site: Site, part: Part, slot: str, new: Any) -> Iterator[Mutant]:
    """The call is for another object, while the answer still names the one that the talk is about."""
    mutant, recorded = _with_value(site, "changed", part, slot, new), site.observations[-1].turn
    if mentions(recorded.answer or "", (site.step.actual_state or {})[slot]):
        mutant.turns[-1] = structs.replace(mutant.turns[-1], answer=recorded.answer)
        yield mutant


def _only_carries(view: TurnView, slot: str, value: Any) -> bool:
    is_given = slot in (view.given or {}) or mentions(view.observation.turn.user or "", value)
    return not is_given and same(value, (view.actual_state or {}).get(slot, value))


def _holding(site: Site, observation: Observation, calls: Sequence[Call], slot: str, new: Any) -> Turn:
    """A turn that works with another value also finds and tells that one. One that lost it may still echo the talk."""
    labels, old = site.step.transition.labels, (site.step.actual_state or {})[slot]
    changes = [] if new is None else [(old, new)]

    def edit(call: Call) -> list[Call]:
        arguments = with_slot(call.arguments, slot, new, labels, depth=1)
        return [structs.replace(call, arguments=arguments, result=replaced(call.result, *changes))]

    turn = with_calls(observation, calls, edit)
    turn = showing(turn, observation.answer, *changes) if changes else turn
    state = with_slot(turn.state, slot, new, labels)
    return structs.replace(turn, state=state, evidence=replaced(turn.evidence, *changes))


def _looked_up_again(site: Site, slot: str) -> Iterator[Mutant]:
    observation, parent = site.observations[-1], site.step.parent
    assert parent
    ran = list(site.step.observation.capabilities or ())
    lookups = [name for name in parent.observation.capabilities or () if name not in ran]
    if lookups and observation.capabilities is not None:
        turn = observation.turn
        calls = [as_recorded(call) for call in parent.observation.calls or () if call.name in lookups]
        turn = structs.replace(
            turn,
            capability=None if turn.capability is None else [*lookups, *observation.capabilities],
            tool_calls=None if turn.tool_calls is None else [*calls, *turn.tool_calls],
        )
        yield Mutant(site, "looked_up_again", site.turns_with(turn), mends.for_resolved(slot), slot)


def _changed_in_text(site: Site, known: Known) -> Iterator[Mutant]:
    observation = site.observations[-1]
    for slot, value in carried_in_text(site.step).items():
        if (other := known.other_value(site, slot, value)) is not None:
            turns = site.turns_with(showing(observation.turn, observation.answer, (value, other)))
            advice = "it takes `state` or `tool_calls` in the turn results"
            yield Mutant(site, "changed", turns, mends.for_slot_in_text(slot), slot, (value, other), advice=advice)
