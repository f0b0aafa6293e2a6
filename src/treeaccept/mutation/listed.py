"""The records that an answer lists, and the part of its text that shows each."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from treeaccept.binding.facts import Record
from treeaccept.binding.shown import telling_keys
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import is_scalar, kind_under
from treeaccept.text import Doc, mentions
from treeaccept.text.doc import Span
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy
from treeaccept.text.search import find_all
from treeaccept.text.visible import ITEM, is_row

MOST_ROWS = 50
_ENTRY = lazy(r"(?m)^\S.*(?:\n+[ \t]+\S.*)*")  # a line, with those that are indented under it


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
        keys.sort(key=lambda key: kind_under(key, records[0][key]) not in ("name", "code"))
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
