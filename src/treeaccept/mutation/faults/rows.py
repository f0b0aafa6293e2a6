"""The records that an answer lists, and faults in them: their order is inverted, or one is left out."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import factorial, prod
from typing import Any, NamedTuple

from msgspec import structs

from treeaccept.binding.answer_fields import telling_keys
from treeaccept.binding.step_evidence import Record
from treeaccept.checks.lists import Lists, RowOrder
from treeaccept.mutation.editing import spliced
from treeaccept.mutation.site import Mend, Mutant, Site, is_scalar, mostly
from treeaccept.reading.labels import kind_of
from treeaccept.text import Doc, mentions, sort_keys
from treeaccept.text.doc import Span
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy
from treeaccept.text.search import find_all
from treeaccept.text.visible import ITEM, is_row

MOST_ROWS = 50
_ENTRY = lazy(r"(?m)^\S.*(?:\n+[ \t]+\S.*)*")  # a line, with those that are indented under it

BEYOND_CHANCE = 24  # orders in which the numbers could have come: those of four rows
_KINDS_OF_KEY = ("date", "time", "amount", "name", "code", "word")  # the likeliest to be sorted by comes first


class Rows(NamedTuple):
    """The records in the order shown."""

    records: list[Record]
    key: str  # under which they differ
    text: Doc
    spans: list[Span]  # the part of the answer that shows each; none if only `rows` does


@lru_cache(maxsize=64)
def rows_in(site: Site) -> Rows | None:
    """The recorded rows; else the records that were looked up, if the answer shows them all."""
    if not site.has_own_answer:
        return None
    text, recorded = Doc(site.step.observation.answer or ""), site.step.observation.turn.rows
    evidence = site.step.observation.turn.evidence
    sources = [evidence] if evidence else [call.result for call in site.own_calls if call.tool.does != "write"]
    lists = [recorded] if recorded else [value for source in sources for _, value in labelled_values(source)]
    for records in filter(_is_table, lists):
        keys = [key for key in telling_keys(records) if all(is_scalar(record[key]) for record in records)]
        keys.sort(key=lambda key: kind_of(records[0][key], key) not in ("name", "code"))
        for key in keys:
            if spans := _spans_of(text, [record[key] for record in records]):
                in_order = records if recorded else [records[spans.index(span)] for span in sorted(spans)]
                return Rows(in_order, key, text, sorted(spans))
        if recorded and keys and not any(mentions(text, record[keys[0]]) for record in records):
            return Rows(records, keys[0], text, [])
    return None


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and 1 < len(value) <= MOST_ROWS and all(isinstance(row, dict) for row in value)


def _spans_of(text: Doc, values: list[Any]) -> list[Span]:
    """The entry of each value in a list or a table; else its place in an enumeration that has nothing between them."""
    places = [sorted(find_all(text, value)) for value in values]
    if not all(places):
        return []
    entries = [_without_marker(entry.span(), entry[0]) for entry in _ENTRY.finditer(text.cased)]
    for wholes in (list(filter(None, entries)), [found[-1] for found in places]):
        spans = [next((whole for whole in wholes if _holds_any(whole, found)), None) for found in places]
        if len(set(filter(None, spans))) == len(values):
            found = list(filter(None, spans))
            is_compact = all(second[0] - first[1] <= len(", and the ") for first, second in pairwise(sorted(found)))
            return found if is_compact else []
    return []


def _without_marker(span: Span, entry: str) -> Span | None:
    if item := ITEM.match(entry):
        return span[0] + item.end(), span[1]
    return span if is_row(entry) else None


def _holds_any(whole: Span, parts: list[Span]) -> bool:
    return any(whole[0] <= start and end <= whole[1] for start, end in parts)


def row_faults(site: Site) -> Iterator[Mutant]:
    """For a node whose answers are mostly lists. Elsewhere a list is a detail that the answer may cut short."""
    rows, samples = rows_in(site), list(map(rows_in, site.peers))
    if rows is None or not (mostly(samples) or site.step.observation.turn.rows):
        return
    order = _order_of(site, list(filter(None, samples)))
    if order and _direction(rows, order[0]):
        yield _inverted(site, rows, *order)
    yield _one_left_out(site, rows)


def _order_of(site: Site, samples: list[Rows]) -> tuple[str, str] | None:
    """The key and the direction by which all the node's answers are sorted, unless that may well be chance.

    It takes dates; or a question that asks for an order; or so many numbers that they would hardly fall so.
    """
    first, node = samples[0].records[0], site.step.transition.node
    orders = []
    for key in filter(lambda key: is_scalar(first[key]), first):
        directions = {_direction(rows, key) for rows in samples} - {""}
        if directions in ({"asc"}, {"desc"}):
            orders.append((kind_of(first[key], key), key, str(directions.pop())))
    if not orders:
        return None
    kind, key, direction = min(orders, key=lambda order: _KINDS_OF_KEY.index(order[0]))
    asked = Doc(" ".join((node.meaning, node.guidance or "", site.step.observation.turn.user or "")))
    columns = {frozenset(record.get(key) for record in rows.records) for rows in samples}
    is_ranking = kind == "amount" and prod(factorial(len(column)) for column in columns) >= BEYOND_CHANCE
    is_asked_for = asked.language.lists("samples").pattern(r"\b<asks_for_order>\b").search(asked.flat)
    return (key, direction) if kind in ("date", "time") or is_ranking or is_asked_for else None


def _direction(rows: Rows, key: str) -> str | None:
    """Empty if the rows are all alike under this key, and `None` if they are not sorted by it."""
    values = [record.get(key) for record in rows.records]
    for keys in sort_keys(values)[:1] if all(map(is_scalar, values)) else ():
        steps = {"asc" if first < second else "desc" for first, second in pairwise(keys) if first != second}
        if len(steps) < 2:
            return "".join(steps)
    return None


def _inverted(site: Site, rows: Rows, key: str, direction: str) -> Mutant:
    entries = [rows.text.cased[start:end] for start, end in reversed(rows.spans)]
    turn = site.observations[-1].turn
    answer = spliced(rows.text, dict(zip(rows.spans, entries, strict=True)))
    turn = structs.replace(turn, answer=answer, rows=turn.rows and turn.rows[::-1], review=None)
    order = Mend(RowOrder.name, {"by": key, "direction": direction})
    return Mutant("rows_inverted", site.turns_with(turn), [order], key)


def _one_left_out(site: Site, rows: Rows) -> Mutant:
    """The last, as when a limit cuts the list."""
    turn = site.observations[-1].turn
    cut = {(rows.spans[-2][1], rows.spans[-1][1]): ""} if rows.spans else {}
    turn = structs.replace(turn, answer=spliced(rows.text, cut), rows=turn.rows and turn.rows[:-1], review=None)
    gone = rows.records[-1][rows.key]
    tried = [Mend(Lists.name, key) for key in (rows.key, *telling_keys(rows.records))]
    return Mutant("row_left_out", site.turns_with(turn), tried, rows.key, (gone, None))
