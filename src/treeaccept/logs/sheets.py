"""The rows of a sheet to conversations: a turn a row, under a header that may have a title above it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from treeaccept.errors import InputError, refuse
from treeaccept.logs.cells import Column, column_of, is_own_name, is_text, is_totals, value_of
from treeaccept.logs.grouping import conversations_of, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, embedded
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.text.printable import clip

HEADER_WITHIN = 50  # rows
_HEADING = ("conversation", "scenario")
Rows = Iterator[tuple[int, list[str]]]  # with their lines


def conversations_under(header: list[str], rows: Rows, source: Source, paths: Paths) -> Iterator[Conversation]:
    return conversations_of(_turns(header, rows, source, paths), source.label)


def no_header(path: str, seen: str) -> InputError:
    mend = "name the column of conversation ids so, or say which it is under `read:` in treeaccept.yaml"
    return refuse(path, 1, f"no header row has `conversation` and another key (saw: {clip(seen, 200)}); {mend}")


def header_in(rows: Rows, paths: Paths) -> list[str] | None:
    """Takes the rows up to the header."""
    for _, names, keys in _headings(rows, paths):
        if "conversation" in keys and len(keys) > 1:
            return names
    return None


def refuse_if_turns(rows: Rows, path: str, paths: Paths) -> None:
    """For a sheet with no header that we can use, which may be notes, or turns that would be left out."""
    for line, _, keys in _headings(rows, paths):
        if len(keys) > 1 and keys & {"user", "answer"}:
            mend = "name the column of conversation ids so, or move the sheet away"
            raise refuse(path, line, f"this sheet has turns, but no column `conversation`; {mend}")


def _headings(rows: Rows, paths: Paths) -> Iterator[tuple[int, list[str], set[str]]]:
    """Each row that may be the header: its line, its cells, and the keys that they name."""
    for line, cells in islice(rows, HEADER_WITHIN):
        names = [cell.strip() for cell in cells]
        keys = {column[0] for column in map(column_of, names) if column}
        yield line, names, keys | paths.reached({name: name for name in names})


def _columns(header: list[str], path: str) -> dict[Column, int]:
    columns: dict[Column, int] = {}
    for place, name in sorted(enumerate(header), key=lambda cell: not is_own_name(cell[1])):
        column = column_of(name)
        first = columns.setdefault(column, place) if column else place
        if first != place and is_own_name(name) == is_own_name(header[first]):
            raise refuse(path, 1, f"the columns `{header[first]}` and `{name}` hold the same key; rename one")
    return dict(sorted(columns.items()))


def _turns(header: list[str], rows: Iterable[tuple[int, list[str]]], source: Source, paths: Paths) -> Iterator[Turn]:
    path, columns = source.label, _columns(header, source.label)
    layout, id_place, is_ours = _Layout(columns), columns.get(("conversation", "")), True
    text_places = [place for (key, _), place in columns.items() if key in ("user", "answer")]
    above: dict[str, Any] = {}
    for line, raw in rows:
        cells = [*map(str.strip, raw), *[""] * (len(header) - len(raw))]
        if not any(cells) or cells == header or is_totals(cells, [cells[place] for place in text_places]):
            continue
        named = {name: embedded(cell) for name, cell in zip(header, cells, strict=False) if cell} if paths else None
        row = Record(named, path, line)
        if any(cells[len(header) :]):
            raise row.fault("has more cells than the header; put quotes around a cell that holds the separator")
        name = paths.get("conversation", row) if paths else None
        if name is None and id_place is not None:
            name = cells[id_place] or None
        if not (is_ours := is_ours if name is None else source.owns(name)):
            continue
        values = layout.values(cells, row)
        for key, value in paths.found(row).items() if paths else ():
            values[key] = value_of((key, ""), value, row) if isinstance(value, str) and value else value
        if "conversation" not in values:  # written once, on the conversation's first row
            values = {key: above[key] for key in _HEADING if key in above} | values
        above = values
        if "user" in values or any(
            value not in ({}, None) for key, value in values.items() if key not in (*_HEADING, "turn")
        ):
            yield to_turn(values, path, line)


class _Layout:
    """Where each key is in a row."""

    def __init__(self, columns: dict[Column, int]) -> None:
        self._texts = [(key, place) for (key, _), place in columns.items() if is_text((key, ""))]
        self._others = [(column, place) for column, place in columns.items() if not is_text((column[0], ""))]
        self._maps = {key for key, inner in columns if inner and key in ("state", "given")}  # even empty, they tell

    def values(self, cells: list[str], row: Record) -> dict[str, Any]:
        values: dict[str, Any] = {key: text for key, place in self._texts if (text := cells[place])}
        for key in self._maps:
            values[key] = {}
        for column, place in self._others:
            if text := cells[place]:
                key, inner = column
                is_plain = inner and key != "review" and text[0] not in "{[" and not text.isdigit()
                value = text if is_plain else value_of(column, text, row)
                if not inner:
                    values[key] = value
                elif isinstance(nested := values.setdefault(key, {}), dict):
                    _put(nested, inner, value)
        return values


def _put(values: dict[str, Any], name: str, value: Any) -> None:
    while "." in name:
        outer, _, name = name.partition(".")
        if not isinstance(values.get(outer), dict):
            values[outer] = {}
        values = values[outer]
    values[name] = value
