"""Whether the answer's rows come in the right order."""

import operator
from itertools import pairwise
from typing import Any, Literal

from treeaccept.binding.facts import facts_of
from treeaccept.binding.shown import in_order_shown, rows_in_text
from treeaccept.binding.step import Step
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, unjudged, unrecorded, untested
from treeaccept.text import sort_keys
from treeaccept.tree.authored import Authored, Text
from treeaccept.tree.keys import Column, Key, fewer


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
        recorded, in_text = step.observation.turn.rows, _values_in_text(step, wanted.by)
        if recorded is None:
            return _judged(wanted, in_text) if in_text else unrecorded("rows", slot=wanted.by)
        by_text = _judged(wanted, in_text) if in_text else []
        if by_text and by_text[0].kind == "failed":
            return by_text
        return _judged(wanted, [step.transition.labels.get(row, wanted.by) for row in recorded])

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _values_in_text(step: Step, by: str) -> list[Any]:
    """The sort keys in the order of the text: those of the evidence's records that it names, or its table's column."""
    column = [step.transition.labels.get(row, by) for row in rows_in_text(step)]
    column = column if any(column) else []
    facts = facts_of(step, by) if step.observation.answer else []
    listed = in_order_shown(step, [fact.record for fact in facts])
    return [facts[number].value for number in listed] if len(listed) >= len(column) else column


def _judged(wanted: Order, cells: list[Any]) -> list[Finding]:
    values = [value for value in cells if value not in (None, "")]
    readings = sort_keys(values) if values else [[]]
    if findings := _out_of_order(wanted, values, readings):
        return findings
    if len(values) < len(cells):
        return unjudged("a row has no {slot}; record it in each of rows", slot=wanted.by)
    if all(first == second for first, second in pairwise(readings[0])):
        note = "no sample has two different values of {slot}; ask about an object that has several rows"
        return untested(note, slot=wanted.by)
    return []


def _out_of_order(wanted: Order, values: list[Any], readings: list[list[Any]]) -> list[Finding]:
    """Each reading is one way to take the values as sort keys."""
    in_order, inverted = (operator.le, operator.ge) if wanted.direction == "asc" else (operator.ge, operator.le)
    is_sorted = [all(map(in_order, keys, keys[1:])) for keys in readings]
    if not readings:
        say, note = unjudged, "{slot} {actual} mixes kinds of value; record all alike"
    elif all(is_sorted):
        return []
    elif any(is_sorted):
        say, note = unjudged, "{slot} {actual} can be read in two ways; record ISO dates or plain numbers"
    else:
        how = "exactly inverted" if any(all(map(inverted, keys, keys[1:])) for keys in readings) else "out of order"
        say, note = failed, f"the rows are {how}: {{slot}} runs {{actual}}, not {{expected}}"
    return say(note, slot=wanted.by, expected=wanted.direction, actual=values)
