"""Whether the answer lists the records of its evidence, no others, and in the right order."""

import operator
from itertools import pairwise
from typing import Any, Literal

from treeaccept.binding.answer_fields import in_order_shown, rows_in_text, shares_turn
from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import Fact, facts_of, facts_under, has_value, news_of
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, unjudged, unrecorded, unsure, untested
from treeaccept.reading.evasion import malformed_as
from treeaccept.reading.labels import kind_of, unit_named_by
from treeaccept.reading.listing import Listing, Place, listing_of
from treeaccept.reading.stance import denials, states
from treeaccept.reading.subjects import mentions_part
from treeaccept.text import Doc, mentions, same, sort_keys
from treeaccept.text.folding import CAPITAL
from treeaccept.text.json_values import as_list
from treeaccept.text.names import PROPER_NAME
from treeaccept.text.pattern import lazy
from treeaccept.text.units import conversions
from treeaccept.text.values import unpaired
from treeaccept.text.visible import cells_of, is_row, labelled_pairs, without_marker
from treeaccept.tree.authored import Authored, Text
from treeaccept.tree.keys import Column, Key, fewer

_CODE = lazy(rf"\b{CAPITAL}+-?\d[\w-]+")  # "P-17", but not "Covid-19", which may be an id elsewhere
_LEFT_OUT = "the answer leaves out {slot} {expected}"
_NOT_THERE = "the answer lists {actual}, which the evidence does not have"
_MAY_BE_EXTRA = "the rules cannot tell whether {actual} is listed as one more {slot}; show the records as a table"


class Lists(Check):
    """The answer leaves out a record of the evidence, shows one that is not there, or mixes two up."""

    name = "lists"
    stage = Stage.SHAPE
    defect_class = "answer_shape_mismatch"
    keys = (
        Key(
            name,
            type=Text,
            default="",
            column=Column.SHAPE,
            place=13,
            asks_less=fewer,
            decides=(defect_class,),
        ),
    )
    gate = "business_usefulness_ok"

    def run(self, step: Step) -> Findings:
        label, answer, rows = step.asks[self.name], step.observation.answer, step.observation.turn.rows
        if step.evidence is None:
            return unrecorded("evidence", slot=label)
        facts = [Fact(item, fact.record) for fact in facts_of(step, label) for item in as_list(fact.value)]
        if not facts and any(news_of(step)):
            return unjudged("no record of the evidence has {slot}; name a label that they have", slot=label)
        in_rows = [fact.value for fact in facts_under(label, rows, step.transition.labels)]
        if in_rows:
            left_out, not_there = unpaired([fact.value for fact in facts], in_rows)
            if left_out or not_there:
                return _mismatch(label, left_out, not_there)
        if answer is None:
            return None if in_rows else unrecorded("answer")
        if malformed_as(answer):
            return None  # that is one fault, and not this check's
        return _listed_in_text(step, label, facts)


def _mismatch(label: str, left_out: list[Any], not_there: list[Any]) -> Findings:
    if left_out:
        return failed(_LEFT_OUT, slot=label, expected=left_out if left_out[1:] else left_out[0])
    return failed(_NOT_THERE, slot=label, actual=not_there[0]) if not_there else None


def _listed_in_text(step: Step, label: str, facts: list[Fact]) -> Findings:
    listing = listing_of(step.observation.text)
    if not facts:
        return _listed_of_none(step, label, listing)
    places = listing.places([fact.value for fact in facts])
    left_out = [fact.value for fact, found in zip(facts, places, strict=True) if not found]
    everywhere = [place for found in places for place in found]
    lines = (listing.lines[line] for line in listing.strangers({place.line for place in everywhere}))
    not_there = [without_marker(line.written) for line in lines if not _is_detail(step, line, facts)]
    known = [step.evidence, step.expected_state]
    beside = [thing for thing in listing.things_beside(everywhere) if not has_value(known, thing)]
    extra = [] if shares_turn(step) else not_there + beside
    if extra and not left_out and not _are_records(step, not_there, beside):
        return _may_be_extra(label, extra[0]) + list(_mixed_up(listing, facts, places) or ())
    return _mismatch(label, left_out, extra) or _mixed_up(listing, facts, places)


def _may_be_extra(label: str, entry: str) -> list[Finding]:
    suspicion = "the answer lists a {slot} that its evidence lacks, such as {actual}"
    return unsure(_MAY_BE_EXTRA, suspicion, slot=label, actual=entry)


def _are_records(step: Step, entries: list[str], beside: list[str]) -> bool:
    """Whether one surely is a record. Only a pack tells an entry from a total, and only a capital a name from prose."""
    has_name = any(thing.lstrip('"«')[:1].isupper() for thing in beside)
    return step.observation.text.language.has_pack and (bool(entries) or has_name)


def _listed_of_none(step: Step, label: str, listing: Listing) -> Findings:
    """The query found nothing. A text that does not say so must have no entries, and no ids but those asked about."""
    text = step.observation.text
    if denials(text):
        return None
    entries = [without_marker(line.written) for number, line in enumerate(listing.lines) if listing.is_entry(number)]
    asked = [step.observation.turn.user, step.expected_state, step.actual_state, step.evidence]
    ids = [code for code in _CODE.findall(text.cased) if not has_value(asked, code)]
    extra = [] if shares_turn(step) else entries or ids
    if extra and not text.language.has_pack:
        return _may_be_extra(label, extra[0])
    return _mismatch(label, [], extra)


def _is_detail(step: Step, line: Doc, facts: list[Fact]) -> bool:
    """A line such as "- Amount: $5" tells more of a record, and is not one itself."""
    label, labels = step.asks[Lists.name], step.transition.labels
    named = [name for name, _ in labelled_pairs(line.written)[:1] if not labels.alike(name, label)]
    if any(labels.get(facts[0].record, name) is not None for name in named):
        return True
    return len(facts) == 1 and any(mentions(line, value) for value in facts[0].record.values())


def _mixed_up(listing: Listing, facts: list[Fact], places: list[list[Place]]) -> Findings:
    """The part of the text that is about one record shows another's value, and not its own."""
    parts = listing.parts(places)
    for key in facts[0].record if len(parts) > 1 else ():
        column = list({repr(fact.record.get(key)): fact.record.get(key) for fact in facts}.values())
        shown = listing.values_in(parts, column)
        lacking = [number for number, values in shown.items() if not values]
        if len(lacking) == 1 and len(shown) > 2 and (cell := _odd_cell(listing, parts, facts, key, lacking[0])):
            return _wrong_cell(facts[lacking[0]], key, cell)
        if lacking:
            continue  # the answer does not show this column
        for number, values in shown.items():
            record = facts[number].record
            if key in record and not any(same(record[key], value) for value in values):
                wrong = [value for value in values if not any(same(own, value) for own in record.values())]
                if wrong and states(listing.lines[parts[number].line], wrong[0]):
                    return _wrong_cell(facts[number], key, wrong[0])
    return None


def _odd_cell(listing: Listing, parts: dict[int, Place], facts: list[Fact], key: str, odd: int) -> str | None:
    """What one entry has in the place where all the others show their own value of this key."""
    other = next(number for number in parts if number != odd)
    rows = [listing.lines[parts[number].line].written for number in (other, odd)]
    record = facts[odd].record
    kind = kind_of(record.get(key), key)
    if kind == "word" or not listing.is_entry(parts[odd].line):
        return None
    spellings = conversions(record[key], unit_named_by(key)) if type(record.get(key)) in (int, float) else []
    if any(mentions(Doc(rows[1]), spelling) for spelling in spellings):
        return None
    if not all(map(is_row, rows)):
        elsewhere = Doc(" ".join([rows[0], *map(str, record.values())]))
        names = PROPER_NAME.findall(without_marker(rows[1]), 1) if kind == "name" else []
        return next((name for name in names if not mentions_part(elsewhere, name)), None)
    cells = zip(*map(cells_of, rows), strict=False)
    return next((cell for model, cell in cells if mentions(Doc(model), facts[other].record.get(key))), None)


def _wrong_cell(fact: Fact, key: str, shown: Any) -> Findings:
    note = "for {detail}, {slot} shows {actual}, not {expected}"
    return failed(note, slot=key, expected=fact.record[key], actual=shown, detail=fact.value)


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
