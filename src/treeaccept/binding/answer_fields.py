"""The fields and rows that the text of an answer shows."""

from functools import lru_cache
from typing import Any

from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import Fact, Record, as_labelled, facts_of, has_value, listed_with
from treeaccept.reading.labelled_values import (
    Fault,
    cell_fault,
    fault_in,
    fault_of_stance,
    only_currency,
    statement_around,
    unit_at,
)
from treeaccept.reading.labels import unit_named_by
from treeaccept.reading.listing import Listing, listing_of, short_names
from treeaccept.reading.stance import stance
from treeaccept.reading.subjects import spoken_of
from treeaccept.text import Doc, mentions, same, shown_values
from treeaccept.text.doc import once_per_doc
from treeaccept.text.search import find_all, names_of, parts_of
from treeaccept.text.units import conversions
from treeaccept.text.visible import Values


def shares_turn(step: Step) -> bool:
    """Whether the answer is about other nodes too."""
    return bool(step.work and step.work.shares_turn)


@once_per_doc
def _labelled(text: Doc) -> tuple[Values, list[Values]]:
    return shown_values(text.written) if ":" in text.flat or "|" in text.flat else ({}, [])


def fields_in_text(step: Step) -> Values:
    return _labelled(step.observation.text)[0]


def rows_in_text(step: Step) -> list[Values]:
    return _labelled(step.observation.text)[1]


def field_of(step: Step, label: str) -> Any:
    """As recorded, else as the text labels it."""
    recorded = step.observation.turn.fields
    return field_in_text(step, label) if recorded is None else step.transition.labels.get(recorded, label)


def field_in_text(step: Step, label: str) -> str | None:
    """From a `Label: value` line or a table. Of several blocks or rows, the one that names the turn's object counts."""
    labels, (fields, rows) = step.transition.labels, _labelled(step.observation.text)
    wanted = step.expected_state.get(step.transition.objects[0]) if step.transition.objects else None
    about_it = (row for row in rows if any(same(cell, wanted) for cell in row.values()))
    return next(filter(None, (labels.get(row, label) for row in (*about_it, fields))), None)


@lru_cache(maxsize=8)
def fact_told(step: Step, label: str) -> Fact | None:
    """The value of the evidence under this label. Of several, the one that the text gives for it, or names first."""
    facts = facts_of(step, label)
    if len(facts) < 2:
        return facts[0] if facts else None
    cell = field_in_text(step, label)
    places = listing_of(Doc(cell) if cell else step.observation.text).places([fact.value for fact in facts])
    first = min(((found[0], number) for number, found in enumerate(places) if found), default=(None, 0))
    return facts[first[1]]


def as_converted(step: Step, label: str, value: Any) -> Any:
    """The value, or its spelling in another unit where the text has only that: "2.5 hours" for 150 `minutes`."""
    if type(value) not in (int, float) or mentions(step.observation.text, value):
        return value
    spellings = conversions(value, unit_named_by(label))
    return next((spelling for spelling in spellings if mentions(step.observation.text, spelling)), value)


def fault_of(step: Step, label: str, fact: Fact) -> Fault | None:
    """How the text gets this value of this label wrong: in its line or cell if it has one, else in prose."""
    if parts := parts_of(fact.value):
        return next(filter(None, (_fault_of_part(step, label, part) for part in parts)), None)
    own, others = as_labelled(step, label, fact)
    own = own._replace(value=as_converted(step, label, fact.value))
    own = own if own.unit else own._replace(unit=_unit_before(step, fact.value))
    if cell := field_in_text(step, label):
        return cell_fault(Doc(cell, step.observation.text.language), own, others)
    if fault := fault_in(step.observation.text, own, others):
        return fault
    for other in others:
        if same(field_in_text(step, other.names[0]), fact.value):
            return Fault("other_label", other.names[0])
    owner = _other_owner(step, own.value)
    return None if owner is None else Fault("other_object", owner)


def _other_owner(step: Step, value: Any) -> Any:
    """The object to which the text gives the value in place of the turn's own: "Acme owes 5, and Birch owes 7"."""
    text = step.observation.text
    for slot in step.transition.objects:
        wanted, listed = step.expected_state.get(slot), listed_with(step, slot)
        if listed and not any(_may_name(text, other, wanted) for other in listed if other != wanted):
            return None
        clauses = (text.cased[slice(*statement_around(text, span))] for span in find_all(text, value))
        owners = []
        for clause in clauses if listed else ():
            listing = Listing(Doc(clause, text.language))
            named = [other for other in spoken_of(listing, listed) if not same(other, value)]
            if not named or any(same(wanted, other) for other in named):
                return None
            owners += named
        if owners and not has_value(step.evidence, owners[0]):
            return owners[0]
    return None


def _may_name(text: Doc, other: Any, wanted: Any) -> bool:
    """Whether it has the other object's name, or a part that is not the wanted one's. Most answers have neither."""
    return any(mentions(text, name) for name in (other, *short_names(other, [wanted])))


def in_order_shown(step: Step, records: list[Record]) -> list[int]:
    """The numbers of the records that the text names, in its order. A list or a table counts before prose."""
    listing = listing_of(step.observation.text)
    best: list[int] = []
    for key in telling_keys(records):
        places = listing.places([record[key] for record in records])
        entries = [[place for place in found if listing.is_entry(place.line)] for found in places]
        places = entries if sum(map(bool, entries)) > 1 else places
        named = [number for _, number in sorted((found[0], number) for number, found in enumerate(places) if found)]
        best = max(best, named, key=len)
        if len(best) == len(records):
            break
    return best


def telling_keys(records: list[Record]) -> list[str]:
    """The keys under which no two records have one value. Numbers come last, since a text has them by chance too."""
    keys = [key for key in (records[0] if records else ()) if all(names_of(record.get(key)) for record in records)]
    distinct = [key for key in keys if len({repr(record[key]) for record in records}) == len(records)]
    return sorted(distinct, key=lambda key: isinstance(records[0][key], int | float))


def _fault_of_part(step: Step, label: str, part: Any) -> Fault | None:
    answer, cell = step.observation.text, field_in_text(step, label)
    return fault_of_stance(stance(Doc(cell, answer.language) if cell else answer, part, "answer", [label]))


def _unit_before(step: Step, value: Any) -> str | None:
    """The unit in which the answer before gave this very number: beside it, or in a table's header."""
    if step.parent is None or not isinstance(value, int | float) or abs(value) < 100:
        return None  # a small number may be there by chance
    before = step.parent.observation.text
    units = [unit_at(before, span) for span in find_all(before, value)]
    return next(filter(None, units), None) or (only_currency(before) if units else None)
