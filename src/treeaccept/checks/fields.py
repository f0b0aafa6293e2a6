"""Whether the answer's labelled values and rows are the right ones, in the right order."""

import operator
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Literal

from treeaccept.binding.objects import about_object
from treeaccept.binding.shown import field_of, fields_of, rows_of, shows
from treeaccept.binding.step import Step
from treeaccept.binding.texts import fill
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, unfilled, unjudged, unrecorded, untested
from treeaccept.dialogue.labels import labelled_values
from treeaccept.text import mentions, same, sort_keys
from treeaccept.tree.authored import Authored, Text, Texts
from treeaccept.tree.keys import Column, Key, fewer
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import PLACEHOLDER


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
        wanted, observation = step.asks[self.name], step.observation
        if fields_of(observation) is None and not (observation.turn.rows is None and rows_of(observation)):
            return unrecorded("fields")
        findings = []
        for label in wanted:
            value = field_of(step, label)
            if isinstance(wanted, dict):
                findings += _field_is(step, label, value, wanted[label])
            else:
                findings += _field_is_backed(step, label, value)
        return findings

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        """A wrong value under a label misleads. So does a missing label, where no other gate would stop it."""
        return shows_value or not is_critical

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        wanted = scenario.tree.nodes[node].asks[self.name]
        for value in wanted.values() if isinstance(wanted, dict) else ():
            for slot in set(PLACEHOLDER.findall(str(value))) - scenario.slots:
                yield f"the placeholder {{{slot}}} in `fields` has no anchor; add `{slot}` to `anchors`"


def _field_is(step: Step, label: str, value: Any, wanted: Any) -> list[Finding]:
    expected = fill(wanted, step, from_turn=False) if isinstance(wanted, str) else wanted
    if expected is None and value not in (None, ""):
        return unfilled(wanted, slot=label)
    return [] if shows(step.observation.turn, value, expected) else _wrong_field(step, label, expected, value)


def _field_is_backed(step: Step, label: str, value: Any) -> list[Finding]:
    if step.evidence is None and value not in (None, ""):
        return unrecorded("evidence", slot=label)
    records = labelled_values(about_object(step, step.evidence))
    backed = [found for key, found in records if key and step.transition.labels.alike(key, label)]
    if value != "" and any(shows(step.observation.turn, value, found) for found in backed):
        return []
    return _wrong_field(step, label, backed[0] if backed else None, value)


def _wrong_field(step: Step, label: str, expected: Any, value: Any) -> list[Finding]:
    observation, labels = step.observation, step.transition.labels
    if value in (None, ""):
        shown_as = _label_of(expected, fields_of(observation))
        in_prose = not shown_as and mentions(observation.answer or "", expected)
        is_column = any(labels.get(row, label) for row in rows_of(observation) or ())
        if observation.turn.fields is None and (in_prose or is_column):
            return unrecorded("fields")  # the text does not tell which value is the field
        note = "the answer shows no {slot}" + (": {expected} stands under {detail}" if shown_as else "")
        return failed(note, slot=label, expected=expected, detail=shown_as)
    true_label = _label_of(value, step.evidence)
    note = "{slot} shows {actual}, " + ("which no evidence has" if expected is None else "not {expected}")
    if true_label and not labels.alike(true_label, label):
        note = "{slot} shows {actual}, which is really the {detail}"
    return failed(note, slot=label, expected=expected, actual=value, detail=true_label)


def _label_of(value: Any, records: Any) -> str | None:
    return min((key for key, found in labelled_values(records) if key and same(value, found)), default=None)


class Order(Authored):
    """The rows of the answer are sorted by this key."""

    by: Text
    direction: Literal["asc", "desc"] = "asc"

    def shown(self) -> str:
        return f"{self.by} {self.direction}"


class RowOrder(Check):
    """The rows are out of order."""

    name = "order"
    stage = Stage.VALUES
    defect_class = "ordering_semantics_mismatch"
    keys = (
        Key(
            name,
            type=Order | None,
            default=None,
            use="sorting",
            column=Column.SHAPE,
            place=16,
            as_shown=Order.shown,
            asks_less=fewer,
            decides=(defect_class,),
        ),
    )
    is_own_cause = True

    def run(self, step: Step) -> Findings:
        wanted: Order = step.asks[self.name]
        by, rows = wanted.by, rows_of(step.observation)
        if rows is None:
            return unrecorded("rows", slot=by)
        values = [value for row in rows if (value := step.transition.labels.get(row, by)) not in (None, "")]
        readings = sort_keys(values) if values else [[]]
        if findings := _out_of_order(wanted, values, readings):
            return findings
        if not values and step.observation.turn.rows is None:
            return unrecorded("rows", slot=by)
        if len(values) < len(rows):
            return unjudged("a row has no {slot}; record it in each of rows", slot=by)
        if all(first == second for first, second in pairwise(readings[0])):
            note = "no sample has two different values of {slot}; ask about an object that has several rows"
            return untested(note, slot=by)
        return None

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _out_of_order(wanted: Order, values: list[Any], readings: list[list[Any]]) -> Findings:
    """Each reading is one way to take the values as sort keys."""
    in_order, inverted = (operator.le, operator.ge) if wanted.direction == "asc" else (operator.ge, operator.le)
    is_sorted = [all(map(in_order, keys, keys[1:])) for keys in readings]
    if not readings:
        say, note = unjudged, "{slot} {actual} mixes kinds of value; record all alike"
    elif all(is_sorted):
        return None
    elif any(is_sorted):
        say, note = unjudged, "{slot} {actual} can be read in two ways; record ISO dates or plain numbers"
    else:
        how = "exactly inverted" if any(all(map(inverted, keys, keys[1:])) for keys in readings) else "out of order"
        say, note = failed, f"the rows are {how}: {{slot}} runs {{actual}}, not {{expected}}"
    return say(note, slot=wanted.by, expected=wanted.direction, actual=values)
