"""Faults on an edge: which slots survived it, and each of them lost, changed or swapped."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.carry_over import AnswerMentions, Bundle, FocusObject, Scope, ScopeIfSet, SelectedObject
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.multiple_values import Several, is_among, values_of
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.logs.turn import Turn
from treeaccept.mutation.editing import as_recorded, replaced, showing, with_calls, with_slot
from treeaccept.mutation.site import Mend, Mutant, Site, is_scalar, mostly
from treeaccept.mutation.values import other_object, other_value
from treeaccept.reading.labels import kind_of
from treeaccept.text import mentions, same
from treeaccept.text.json_values import labelled_values

Part = Literal[
    "setting",  # a date, a warehouse
    "picked",  # an object that the parent showed
    "in_focus",  # the parent's own object
    "resolved",  # what the parent looked up, and the turn uses again
]

# Slots have English names, whatever language their assistant speaks.
_BOOKKEEPING = frozenset(
    "session conversation thread trace span request correlation turn turns step locale language lang channel "
    "version model debug timestamp intent history messages".split()
)
_ENDS_AN_ID = frozenset("id ids ref refs number no sku".split())

_OWN_KEYS = {"picked": SelectedObject.name, "in_focus": FocusObject.name, "resolved": Bundle.name}
_RECORD_GIVEN = "it takes `given` in the turn results, to show what the user chose"


def _carried_slots(site: Site) -> Iterator[tuple[str, Any, Part]]:
    """Those that came over the edge and matter there, as far as the recordings show, and the part that each plays."""
    for slot, value in (site.step.actual_state or {}).items():
        part = _part_of(site, slot, value)
        if part and _depends_on(site, slot, part) and not (part == "setting" and _is_mostly_dropped(slot, site.peers)):
            yield slot, value, part


def carried_in_text(step: Step) -> dict[str, Any]:
    """For an assistant that shows only text: what the user gave earlier, and the answer names again."""
    if step.parent is None or step.actual_state is not None:
        return {}
    answer, before = step.observation.answer or "", step.parent.expected_state
    carried = {slot: value for slot, value in step.expected_state.items() if same(before.get(slot), value)}
    return {slot: value for slot, value in carried.items() if mentions(answer, value)}


def _part_of(site: Site, slot: str, value: Any) -> Part | None:
    step, parent = site.step, site.step.parent
    if parent is None or isinstance(value, Several) or same(step.transition.defaults.get(slot), value):
        return None
    is_listed, is_the_users = _is_listed(site, slot, value), _is_the_users(site, slot, value)
    is_object = is_listed or _is_id(slot, value)
    if not is_among(value, values_of((parent.actual_state or {}).get(slot))):
        is_chosen = is_the_users or any(call.tool.does == "write" for call in site.own_calls)
        return "picked" if is_object and is_chosen and _was_found(parent, value) else None  # an agent may open any
    if not is_the_users and not _BOOKKEEPING.isdisjoint(label_words(slot)):
        return None
    if not (is_the_users or is_listed or step.state_from_calls) and _was_resolved_in(parent, slot, value):
        return "resolved"
    return "in_focus" if is_object else "setting"


def _is_the_users(site: Site, slot: str, value: Any) -> bool:
    if slot in site.step.slots_given or same(site.step.anchors.get(slot), value):
        return True
    return any(mentions(observation.turn.user or "", value) for observation in site.so_far)


def _was_resolved_in(step: Step, slot: str, value: Any) -> bool:
    """The slot is new in this step, and came from its evidence or is no value that a user would type."""
    is_new = step.parent is None or slot not in (step.parent.actual_state or {})
    return is_new and (_was_found(step, value) or kind_of(value, slot) == "code" or not is_scalar(value))


def _is_id(slot: str, value: Any) -> bool:
    if isinstance(value, dict):
        return "id" in value or "name" in value
    return not _ENDS_AN_ID.isdisjoint(label_words(slot)[-1:])


def _is_listed(site: Site, slot: str, value: Any) -> bool:
    """Whether an earlier list has a record that goes by this value: the first name or code in it."""
    if not is_scalar(value) or kind_of(value, slot) not in ("name", "code"):
        return False
    labels, sources = site.step.transition.labels, []
    for observation in site.earlier:
        sources += [observation.turn.rows, observation.turn.evidence]
        sources += [call.result for call in observation.calls or ()]
    lists = (found for source in sources for _, found in labelled_values(source) if isinstance(found, list))
    names = (_name_in(record) for records in lists for record in records)
    return any(same(name, value) for label, name in names if label in ("id", "name", "") or labels.alike(label, slot))


def _name_in(record: Any) -> tuple[str, Any]:
    if not isinstance(record, dict):
        return "", record
    naming = (item for item in record.items() if is_scalar(item[1]) and kind_of(item[1], item[0]) in ("name", "code"))
    return ("name", record["name"]) if "name" in record else next(naming, ("", None))


def _was_found(step: Step, value: Any) -> bool:
    """Whether the step's evidence or rows have the value, or some part of it."""
    found = [other for _, other in labelled_values([step.evidence, step.observation.turn.rows]) if is_scalar(other)]
    return any(is_scalar(part) and is_among(part, found) for _, part in labelled_values(value))


def _depends_on(site: Site, slot: str, part: Part) -> bool:
    """Where calls are recorded, only what they were sent can matter."""
    labels, sent = site.step.transition.labels, [call.slots for call in site.own_calls if call.slots is not None]
    if sent and part != "resolved":
        return any(labels.get(slots, slot) is not None for slots in sent)
    return not site.step.state_from_calls


def _is_mostly_dropped(slot: str, sites: Sequence[Site]) -> bool:
    """Then it came over this once by chance."""
    kept = [
        same(step.parent.actual_state[slot], (step.actual_state or {}).get(slot))
        for step in (site.step for site in sites)
        if step.parent and step.parent.actual_state and slot in step.parent.actual_state
        if slot not in step.slots_changed
    ]
    return not all(kept) and not mostly(kept)


def slot_faults(site: Site) -> Iterator[Mutant]:
    if site.step.actual_state is None:
        yield from _changed_in_text(site)
    for slot, value, part in _carried_slots(site):
        is_object = part in ("picked", "in_focus")
        if not (is_object and site.step.state_from_calls):  # a tool would refuse a call that names no object
            yield _with_value(site, "lost", part, slot, None)
        other = other_object(site, slot, value) if is_object else other_value(site, slot, value)
        if other is not None:
            yield _with_value(site, "swapped" if is_object else "changed", part, slot, other)
            if is_object and site.step.state_from_calls and not site.is_told_by_tool:
                yield from _changed_in_call(site, part, slot, other)
        if part == "resolved":
            yield from _looked_up_again(site, slot)


def _with_value(site: Site, kind: str, part: Part, slot: str, new: Any) -> Mutant:
    """The fault lasts until the user gives the slot again."""
    old = (site.step.actual_state or {})[slot]
    own = [_holding(site, observation, site.own_calls, slot, new) for observation in site.observations]
    later, lasts = {}, True
    for view in site.later:
        lasts = lasts and _only_carries(view, slot, old)
        for one in view.observation.parts or (view.observation,):
            later[one.position] = _holding(site, one, one.calls or (), slot, new) if lasts else one.turn
    mutant = Mutant(kind, site.turns_with(*own), _mends(part, slot), slot, (old, new), list(later.values()))
    if site.step.observation.turn.given is None and part != "resolved":
        mutant.advice = _RECORD_GIVEN
    return mutant


def _mends(part: Part, slot: str) -> list[Mend]:
    own = [Mend(_OWN_KEYS[part], slot)] if part in _OWN_KEYS else []
    return [*own, Mend(Scope.name, [slot]), Mend(ScopeIfSet.name, [slot])]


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
        yield Mutant("looked_up_again", site.turns_with(turn), _mends("resolved", slot), slot)


def _changed_in_text(site: Site) -> Iterator[Mutant]:
    observation = site.observations[-1]
    for slot, value in carried_in_text(site.step).items():
        if (other := other_value(site, slot, value)) is not None:
            turns = site.turns_with(showing(observation.turn, observation.answer, (value, other)))
            advice = "it takes `state` or `tool_calls` in the turn results"
            mends = [Mend(AnswerMentions.name, [f"{{{slot}}}"])]
            yield Mutant("changed", turns, mends, slot, (value, other), advice=advice)
