"""What must survive the step from the parent."""

from typing import Any

from treeaccept.judge.node_checks import intent
from treeaccept.judge.step import ROUTE_FAMILY, Miss, Misses, Step, failed, unrecorded
from treeaccept.judge.texts import fill, slot_of, unfilled
from treeaccept.text import mentions, same
from treeaccept.tree.schema import PRONOUN

_NOTHING_TO_CARRY = "{slot} has no value to carry; record it in given or in the parent's state"
_ALWAYS_CHANGED = "the user changed {slot} in every sample; add one where it stays"


def anchor(step: Step) -> Misses:
    slot = step.way.invariants.selected_object
    selected = step.due.get(slot)
    if selected is None:
        return None
    return _shown_by_parent(
        step, slot, selected, "{slot} {expected} was picked, but the answer before does not show it"
    )


def selected_object(step: Step) -> Misses:
    slot = step.way.invariants.selected_object
    if step.held is None:
        return unrecorded("state", slot)
    selected, held = step.due.get(slot), step.held.get(slot)
    if selected is not None:
        return None if same(selected, held) else _lost(slot, selected, held)
    if step.parent.blame and held is None:
        return [Miss("valueless", _NOTHING_TO_CARRY, slot)]
    if held is None:
        return failed("no {slot} is held, though the user picked one", slot)
    return _shown_by_parent(step, slot, held, "{slot} is {actual}, which the answer before does not show")


def _shown_by_parent(step: Step, slot: str, value: Any, note: str) -> Misses:
    answer, rows = step.parent.turn.answer, step.parent.turn.rows
    if (answer and mentions(answer, value)) or any(_is_row_of(row, value) for row in rows or ()):
        return None
    if answer is None:
        return unrecorded("answer", slot)
    return failed(note, slot, step.due.get(slot), None if slot in step.due else value)


def _is_row_of(row: Any, value: Any) -> bool:
    cells = row.values() if isinstance(row, dict) else row if isinstance(row, list) else ()
    return same(row, value) or any(same(cell, value) for cell in cells)


def focus_object(step: Step) -> Misses:
    return _carried(step, (step.way.invariants.focus_object,))


def scope(step: Step) -> Misses:
    return _carried(step, step.way.invariants.scope)


def scope_if_set(step: Step) -> Misses:
    slots = [slot for slot in step.way.invariants.scope_if_set if slot in step.due and slot not in step.changed]
    return unrecorded("state") if step.held is None else _carried(step, slots)


def _carried(step: Step, slots: Any) -> Misses:
    held, misses = step.held, []
    for slot in slots:
        if held is None:
            misses += unrecorded("state", slot)
        elif slot in step.changed:
            misses.append(Miss("untested", _ALWAYS_CHANGED, slot))
        elif slot not in step.due:
            unseen = step.parent.held is None and not step.parent.blame
            misses += unrecorded("state", slot) if unseen else [Miss("valueless", _NOTHING_TO_CARRY, slot)]
        elif not same(step.due[slot], held.get(slot)):
            misses += _lost(slot, step.due[slot], held.get(slot))
    return misses


def _lost(slot: str, expected: Any, actual: Any) -> list[Miss]:
    note = "{slot} {expected} was lost" if actual is None else "{slot} {expected} became {actual}"
    return failed(note, slot, expected, actual)


def action(step: Step) -> Misses:
    misses = intent(step)
    if not misses or misses[0].kind != "failed":
        return misses
    slot, wrong = step.way.objects[0], misses[0]
    held = (step.held or {}).get(slot)
    if held is None or not same(step.due.get(slot, held), held):
        return None
    note = "{detail} was kept, but " + wrong.note
    return failed(note, None, wrong.expected, wrong.actual, held)


def cleared(step: Step) -> Misses:
    misses = []
    for slot in step.way.invariants.cleared:
        if step.held is None or step.parent.held is None:
            misses += unrecorded("state", slot)
        elif step.state_from_calls and not step.ran:
            misses.append(Miss("untested", "no sample made a call that {slot} could leak into; add one", slot))
        elif slot not in step.due and same(step.parent.held.get(slot), step.held.get(slot)):
            misses += failed("{slot} {actual} leaked from the turn before", slot, None, step.held[slot])
    return misses


def route_family(step: Step) -> Misses:
    actual, expected = step.turn.route_family, step.due.get(ROUTE_FAMILY)
    if actual is None or (expected is None and step.parent.turn.route_family is None and not step.parent.blame):
        return unrecorded("route_family")
    if expected is None:
        return [Miss("valueless", "the turn before has no route family to carry; record one")]
    return None if same(expected, actual) else failed("route family {expected} became {actual}", None, expected, actual)


def answer_mentions(step: Step) -> Misses:
    answer, misses = step.turn.answer, []
    if answer is None:
        return unrecorded("answer")
    for text in step.way.invariants.answer_mentions:
        value = fill(text, step)
        if value is None:
            misses += unfilled(text, slot_of(text))
        elif not mentions(answer, value):
            misses += failed("the answer no longer mentions {expected}", slot_of(text), value, answer)
    return misses


def bundle(step: Step) -> Misses:
    way, parent, slot = step.way, step.parent, step.way.invariants.bundle
    if _object_changed(step):
        return [Miss("untested", "the user changed the object in every sample; add one where it stays", slot)]
    lookups = [name for name in parent.way.node.capability or parent.ran or () if name not in way.node.capability]
    repeated = [name for name in step.ran or () if name in lookups]
    if repeated:
        return failed("{slot} was not reused: {actual} ran again", slot, None, repeated[0])
    misses = None if step.state_from_calls else _bundle_held(step, slot)
    return misses or (unrecorded("capability", slot) if lookups and step.ran is None else None)


def _bundle_held(step: Step, slot: str) -> Misses:
    resolved: Any = step.due.get(slot)
    held: Any = (step.held or {}).get(slot)
    grown = isinstance(resolved, dict) and isinstance(held, dict) and resolved.keys() < held.keys()
    return None if grown and same(resolved, {key: held[key] for key in resolved}) else _carried(step, (slot,))


def _object_changed(step: Step) -> bool:
    before = step.parent.due | (step.parent.held or {})
    slots = step.way.objects or step.way.scenario.objects
    return any(
        slot in step.said and slot in before and not same(before[slot], step.due.get(slot))
        for slot in slots
        if slot not in step.parent.failed_slots or slot in step.changed
    )


def pronoun_wording(step: Step) -> Misses:
    if step.turn.family != PRONOUN or not step.turn.user:
        return None
    value = step.due.get(step.way.objects[0])
    if value is None or not mentions(step.turn.user, value):
        return None
    return [
        Miss("unjudged", "the pronoun wording names {expected}; ask without naming it", None, value, step.turn.user)
    ]
