"""Whether the answer's labelled values are the right ones."""

from collections.abc import Iterable
from typing import Any

from treeaccept.binding.answer_fields import fact_told, fault_of, field_in_text, field_of, fields_in_text
from treeaccept.binding.placeholders import fill
from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import Fact, about_object, facts_of
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, unfilled, unrecorded, unsure
from treeaccept.reading.evasion import malformed_as
from treeaccept.reading.labelled_values import Fault, may_be_reworded
from treeaccept.text import same
from treeaccept.text.json_values import labelled_values
from treeaccept.tree.authored import Text, Texts
from treeaccept.tree.keys import Column, Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import PLACEHOLDER

_UNREAD = "the rules cannot tell whether the answer gives {slot} {expected}; give it a `Label: value` line: {actual}"
_NOTES = {
    "absent": "the answer shows no {slot}",
    "denied": "the answer denies {slot} {expected}",
    "guessed": "the answer only guesses at {slot} {expected}",
    "promised": "the answer only promises {slot} {expected}",
    "numbered": "the answer has {expected} only as the number of something, and not as {slot}",
    "other_unit": "the answer gives {slot} {expected} in another unit: {detail}",
    "other_object": "the answer gives {slot} {expected} to {detail}",
    "other_label": "the answer shows no {slot}: {expected} stands under {detail}",
}


def _label_dropped(before: set[str], after: set[str]) -> bool:
    """A field is shown as `label` or as `label = value`."""
    return bool({field.partition(" = ")[0] for field in before} - {field.partition(" = ")[0] for field in after})


class Fields(Check):
    """A label is missing or has the wrong value."""

    name = "fields"
    stage = Stage.VALUES
    defect_class = "field_mapping_gap"
    keys = (
        Key(
            name,
            type=Texts | dict[Text, Any],
            use="labels",
            column=Column.SHAPE,
            place=15,
            asks_less=_label_dropped,
            decides=(defect_class,),
        ),
    )

    def run(self, step: Step) -> Findings:
        wanted, answer = step.asks[self.name], step.observation.answer
        if step.observation.turn.fields is None and (answer is None or malformed_as(answer)):
            return unrecorded("fields")
        return [finding for label in wanted for finding in _field(step, label, wanted)]

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        """A wrong value under a label misleads. So does a missing label, where no other gate would stop it."""
        return shows_value or not is_critical

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        wanted = scenario.tree.nodes[node].asks[self.name]
        for value in wanted.values() if isinstance(wanted, dict) else ():
            for slot in set(PLACEHOLDER.findall(str(value))) - scenario.slots:
                yield f"the placeholder {{{slot}}} in `fields` has no anchor; add `{slot}` to `anchors`"


def wrong_in_text(step: Step, label: str, value: Any, fault: Fault) -> list[Finding]:
    """The finding for a text that gets the value of a label wrong."""
    if not fault.is_sure:
        return unsure(
            _UNREAD,
            "the answer does not give {slot} {expected}",
            slot=label,
            expected=value,
            actual=step.observation.answer,
        )
    if fault.kind == "other_value":
        return _wrong_value(step, label, value, fault.detail)
    actual = None if fault.kind in ("absent", "other_object", "other_label") else step.observation.answer
    return failed(_NOTES[fault.kind], slot=label, expected=value, actual=actual, detail=fault.detail)


def _field(step: Step, label: str, wanted: Any) -> list[Finding]:
    """What was recorded must be right, and the text must not say otherwise."""
    recorded, value = step.observation.turn.fields, field_of(step, label)
    is_shown = value not in (None, "")
    expected = None
    if isinstance(wanted, dict):
        expected = fill(wanted[label], step, from_turn=False) if isinstance(wanted[label], str) else wanted[label]
        if expected is None and (is_shown or recorded is None):
            return unfilled(wanted[label], slot=label)
    elif step.evidence is None and (is_shown or recorded is None):
        return unrecorded("evidence" if is_shown else "fields", slot=label)
    if recorded is None:
        return _field_in_text(step, label, expected)
    right = [expected] if isinstance(wanted, dict) else _backed(step, label)
    if not is_shown or not any(same(value, found) for found in right):
        return _wrong_value(step, label, right[0] if right else None, value)
    fault = fault_of(step, label, _fact_with(step, label, value)) if step.observation.answer else None
    return wrong_in_text(step, label, value, fault) if fault and fault.kind != "absent" else []


def _field_in_text(step: Step, label: str, expected: Any) -> list[Finding]:
    fact = fact_told(step, label) if expected is None else _fact_with(step, label, expected)
    cell = field_in_text(step, label)
    if fact is None:
        return _wrong_value(step, label, None, cell) if fields_in_text(step) else unrecorded("fields")
    fault = fault_of(step, label, fact)
    if fault and fault.kind == "absent" and may_be_reworded(fact.value, step.observation.text):
        return unrecorded("fields")
    if fault and fault.kind == "absent" and cell:
        return _wrong_value(step, label, fact.value, cell)
    return wrong_in_text(step, label, fact.value, fault) if fault else []


def _fact_with(step: Step, label: str, value: Any) -> Fact:
    return next((fact for fact in facts_of(step, label) if same(fact.value, value)), Fact(value, {}))


def _backed(step: Step, label: str) -> list[Any]:
    records = labelled_values(about_object(step, step.evidence))
    return [found for key, found in records if key and step.transition.labels.alike(key, label)]


def _wrong_value(step: Step, label: str, expected: Any, value: Any) -> list[Finding]:
    if value in (None, ""):
        shown_as = _label_of(expected, step.observation.turn.fields)
        return wrong_in_text(step, label, expected, Fault("other_label", shown_as) if shown_as else Fault("absent"))
    true_label = _label_of(value, step.evidence)
    note = "{slot} shows {actual}, " + ("which no evidence has" if expected is None else "not {expected}")
    if true_label and not step.transition.labels.alike(true_label, label):
        note = "{slot} shows {actual}, which is really the {detail}"
    return failed(note, slot=label, expected=expected, actual=value, detail=true_label)


def _label_of(value: Any, records: Any) -> str | None:
    return min((key for key, found in labelled_values(records) if key and same(value, found)), default=None)
