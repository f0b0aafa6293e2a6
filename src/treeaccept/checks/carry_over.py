"""What must survive the step from the parent."""

from collections.abc import Iterable
from typing import Any

from treeaccept.binding.placeholders import fill, other_spellings, slot_of
from treeaccept.binding.step import ROUTE, Step, Transition
from treeaccept.checks import places
from treeaccept.checks.base import Check, RowKind, Stage
from treeaccept.checks.findings import Finding, Findings, failed, proved, unfilled, unrecorded, untested, valueless
from treeaccept.dialogue.multiple_values import Several, is_among, one_or_several, values_of
from treeaccept.text import keeps, mentions, same, spelling
from treeaccept.text.json_values import labelled_values
from treeaccept.tree.authored import Text
from treeaccept.tree.keys import Key, fewer, loosened

_NOTHING_TO_CARRY = "{slot} has no value to carry; record it in given or in the parent's state"


class Anchor(Check):
    """The selected object is in neither the parent's answer nor its `rows`."""

    name = "anchor"
    stage = Stage.ANCHOR
    defect_class = "domain_anchor_gap"
    rows: tuple[RowKind, ...] = ("edge",)
    suffers_with_parent = True

    def applies(self, transition: Transition) -> bool:
        return transition.picked is not None

    def run(self, step: Step) -> Findings:
        slot = step.asks[SelectedObject.name]
        if slot not in step.expected_state:
            return None
        note = "{slot} {expected} was picked, but the answer before does not show it"
        return _shown_by_parent(step, slot, step.expected_state[slot], note)

    def remembered_slot(self, finding: Finding) -> None:
        return None  # the tree is at fault, and not the assistant's memory


class SelectedObject(Check):
    """The object that the user picked is not held."""

    name = "selected_object"
    stage = Stage.OBJECT
    defect_class = "edge_carryover_gap"
    keys = (Key(name, on="edge", type=Text, default="", use="picked", place=1),)

    def run(self, step: Step) -> Findings:
        slot = step.asks[self.name]
        if step.actual_state is None:
            return unrecorded("state", slot=slot)
        selected, held = step.expected_state.get(slot), step.actual_state.get(slot)
        if selected is not None:
            return None if keeps(selected, held) else _lost(step, slot, selected, held)
        if held is not None:
            return _shown_by_parent(step, slot, held, "{slot} is {actual}, which the answer before does not show")
        if step.parent_failed:
            return valueless(_NOTHING_TO_CARRY, slot=slot)
        return failed("no {slot} is held, though the user picked one", slot=slot)


def _shown_by_parent(step: Step, slot: str, value: Any, note: str) -> Findings:
    if step.parent is None:
        return None
    answer, rows = step.parent.observation.answer, step.parent.observation.turn.rows or ()
    if mentions(step.parent.observation.text, value) or all(
        any(_is_row_of(row, one) for row in rows) for one in values_of(value)
    ):
        return None
    if step.state_from_calls and (step.parent.index == step.index or step.transition.scenario.is_free):
        listed = [found for _, found in labelled_values(step.parent.evidence)]  # an agent shows names, and calls by id
        if all(is_among(one, listed) for one in values_of(value)):
            return None
    if answer is None:
        return unrecorded("answer", slot=slot)
    expected = step.expected_state.get(slot)
    return failed(note, slot=slot, expected=expected, actual=value if expected is None else None)


def _is_row_of(row: Any, value: Any) -> bool:
    cells = row.values() if isinstance(row, dict) else row if isinstance(row, list) else ()
    return same(row, value) or any(same(cell, value) for cell in cells)


class FocusObject(Check):
    """The parent's object is not held."""

    name = "focus_object"
    stage = Stage.OBJECT
    defect_class = "object_memory_gap"
    keys = (Key(name, on="edge", type=Text, default="", use="in_focus", place=2),)

    def run(self, step: Step) -> Findings:
        return _carried(step, (step.asks[self.name],))


class Scope(Check):
    """The parent's value of a slot is not held."""

    name = "scope"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    keys = (Key(name, on="edge", use="carried", place=3),)

    def run(self, step: Step) -> Findings:
        return _carried(step, step.asks[self.name])


class ScopeIfSet(Check):
    """The parent had a value of a slot, and it is not held."""

    name = "scope_if_set"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    keys = (Key(name, on="edge", use="carried_if_set", place=4, stronger_key=Scope.name),)

    def run(self, step: Step) -> Findings:
        if step.actual_state is None:
            return unrecorded("state")
        were_set = (slot for slot in step.asks[self.name] if slot in step.expected_state)
        return _carried(step, [slot for slot in were_set if slot not in step.slots_changed])


def _carried(step: Step, slots: Iterable[str]) -> list[Finding]:
    expected, actual, findings = step.expected_state, step.actual_state, []
    for slot in slots:
        if actual is None:
            findings += unrecorded("state", slot=slot)
        elif slot in step.slots_changed:
            findings += untested("the user changed {slot} in every sample; add one where it stays", slot=slot)
        elif slot not in expected:
            is_unseen = step.parent and step.parent.actual_state is None and not step.parent_failed
            findings += unrecorded("state", slot=slot) if is_unseen else valueless(_NOTHING_TO_CARRY, slot=slot)
        elif not keeps(expected[slot], actual.get(slot)):
            findings += _lost(step, slot, expected[slot], actual.get(slot))
    return findings


def _lost(step: Step, slot: str, expected: Any, actual: Any) -> list[Finding]:
    """Of several values, it names only those that differ."""
    if isinstance(expected, Several) or isinstance(actual, Several):
        wanted, held = values_of(expected), values_of(actual)
        expected = one_or_several(value for value in wanted if not is_among(value, held)) or expected
        actual = one_or_several(value for value in held if value is not None and not is_among(value, wanted))
    note = "{slot} {expected} was lost" if actual is None else "{slot} {expected} became {actual}"
    if other_name := actual is None and _longer_name_of(step, slot, expected):
        note += "; if {detail} is the same slot, add it to the aliases of {slot} under `slots`"
    found = failed(note, slot=slot, expected=expected, actual=actual, detail=other_name or None)
    return proved(found, *places.of_slot(step, slot, expected, actual))


def _longer_name_of(step: Step, slot: str, value: Any) -> str | None:
    """A name under which the turn does hold the value: `order_id` for `order`."""
    held = (step.actual_state or {}).items()
    return next((name for name, one in held if spelling(slot) in spelling(name) and same(value, one)), None)


class Cleared(Check):
    """The parent's value of a slot leaked into the turn."""

    name = "cleared"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    keys = (Key(name, on="edge", use="dropped", place=6),)

    def run(self, step: Step) -> Findings:
        actual, findings = step.actual_state, []
        before = step.parent.actual_state if step.parent else None
        for slot in step.asks[self.name]:
            if actual is None or before is None:
                findings += unrecorded("state", slot=slot)
            elif step.state_from_calls and not step.observation.capabilities:
                findings += untested("no sample made a call that {slot} could leak into; add one", slot=slot)
            elif slot not in step.expected_state and _has_leaked(step, slot, before.get(slot), actual.get(slot)):
                findings += failed("{slot} {actual} leaked from the turn before", slot=slot, actual=actual[slot])
        return findings


def _has_leaked(step: Step, slot: str, before: Any, now: Any) -> bool:
    left_out = step.transition.defaults.get(slot)
    return any(
        is_among(value, values_of(before)) and not same(value, left_out)
        for value in values_of(now)
        if value is not None
    )


class RouteFamily(Check):
    """The turn left the parent's route family, or is not in the named one."""

    name = "route_family"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    keys = (
        Key(name, "edge", bool | Text, default=False, use="route", place=7, asks_less=fewer, decides=(defect_class,)),
    )
    suffers_with_parent = True

    def run(self, step: Step) -> Findings:
        actual, expected = step.observation.turn.route_family, step.expected_state.get(ROUTE)
        is_unseen = step.parent and step.parent.observation.turn.route_family is None and not step.parent_failed
        if actual is None or (expected is None and is_unseen):
            return unrecorded("route_family")
        if expected is None:
            return valueless("the turn before has no route family to carry; record one")
        if same(expected, actual):
            return None
        return failed("route family {expected} became {actual}", expected=expected, actual=actual)

    def remembered_slot(self, finding: Finding) -> str:
        return ROUTE


class AnswerMentions(Check):
    """The answer no longer mentions a text."""

    name = "answer_mentions"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    keys = (Key(name, on="edge", place=8, asks_less=loosened, decides=(defect_class,)),)
    judges_answer = True

    def run(self, step: Step) -> Findings:
        answer, findings = step.observation.answer, []
        if answer is None:
            return unrecorded("answer")
        for text in step.asks[self.name]:
            value = fill(text, step)
            if value is None:
                findings += unfilled(text, slot=slot_of(text))
            elif not any(mentions(step.observation.text, one) for one in (value, *other_spellings(text, value, step))):
                note = "the answer no longer mentions {expected}"
                findings += failed(note, slot=slot_of(text), expected=value, actual=answer)
        return findings


class Bundle(Check):
    """What the parent resolved was lost or looked up again."""

    name = "bundle"
    stage = Stage.CARRY_OVER
    defect_class = "bundle_reuse_gap"
    keys = (Key(name, on="edge", type=Text, default="", use="carried", place=5),)

    def run(self, step: Step) -> Findings:
        parent, slot, ran = step.parent, step.asks[self.name], step.observation.capabilities
        if parent is None:
            return None
        if _object_changed(step, parent):
            return untested("the user changed the object in every sample; add one where it stays", slot=slot)
        parents_tools = parent.transition.tools or parent.observation.capabilities or ()
        lookups = [name for name in parents_tools if name not in step.transition.tools]
        if repeated := [name for name in ran or () if name in lookups]:
            return failed("{slot} was not reused: {actual} ran again", slot=slot, actual=repeated[0])
        if not step.state_from_calls and not _has_grown(step, slot) and (findings := _carried(step, (slot,))):
            return findings
        return unrecorded("capability", slot=slot) if lookups and ran is None else None


def _has_grown(step: Step, slot: str) -> bool:
    """The turn holds all that the parent resolved, and more."""
    resolved, held = step.expected_state.get(slot), (step.actual_state or {}).get(slot)
    if not (isinstance(resolved, dict) and isinstance(held, dict) and resolved.keys() < held.keys()):
        return False
    return same(resolved, {key: held[key] for key in resolved})


def _object_changed(step: Step, parent: Step) -> bool:
    before = parent.expected_state | (parent.actual_state or {})
    return any(
        slot in step.slots_given and slot in before and not same(before[slot], step.expected_state.get(slot))
        for slot in step.transition.objects or step.transition.scenario.objects
        if slot not in step.parent_lost or slot in step.slots_changed
    )
