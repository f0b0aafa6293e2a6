"""CSV and Excel as testers keep them: a turn a row, under a header that may have a title above it."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from treeaccept.errors import InputError, refuse
from treeaccept.logs.cells import Column, column_of, is_own_name, is_text, text_of_cell, value_of
from treeaccept.logs.grouping import conversations_of, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, embedded, not_utf8
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.text.printable import clip, one_line

HEADER_WITHIN = 50  # rows
_HEADING = ("conversation", "scenario")
Rows = Iterator[tuple[int, list[str]]]  # with their lines


def read_csv(file: BinaryIO, source: Source, paths: Paths) -> Iterator[Conversation]:
    path = source.label
    try:
        text = file.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise not_utf8(error, path, 1) from None
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    for separator in ",;\t|":
        if _header(_csv_rows(text[:100_000], separator, path, strict=False), paths):
            rows = _csv_rows(text, separator, path, strict=True)
            return conversations_of(_turns(_header(rows, paths) or [], rows, source, paths), path)
    if text.strip():
        raise _no_header(path, text.strip().partition("\n")[0])
    return iter(())


def _csv_rows(text: str, separator: str, path: str, strict: bool) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line, widths = 1, [0, 0]
    try:
        for cells in reader:
            yield line, cells
            start, line, widths = line, reader.line_num + 1, [widths[1], len(cells)]
    except csv.Error as error:
        raise refuse(
            path, line, f"the row is cut off or badly quoted ({error}); mend it, or save the file again"
        ) from None
    if strict and widths[1] < widths[0] and not text.endswith(("\n", "\r")) and any(cells):
        raise refuse(path, start, "the last row is cut off; mend it, or save the file again")


def read_excel(file: BinaryIO, source: Source, paths: Paths) -> Iterator[Conversation]:
    from python_calamine import CalamineError, CalamineWorkbook

    path = source.label
    merges = not path.lower().removesuffix(".gz").endswith(".ods")  # the library cannot tell them there
    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = {name: _sheet_rows(book, name, merges) for name in book.sheet_names}
    except CalamineError as error:
        raise refuse(path, 1, f"is not a whole workbook ({error}); save it again as .xlsx") from None
    headers = {name: header for name, rows in sheets.items() if (header := _header(rows, paths))}
    if not headers:
        raise _no_header(path, "sheets " + ", ".join(sheets))
    for name, header in headers.items():
        place = f"{path}#{one_line(name)}" if len(headers) > 1 else path
        yield from conversations_of(_turns(header, sheets[name], source._replace(label=place), paths), place)


def _sheet_rows(book: Any, name: str, merges: bool) -> Rows:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in (merges and sheet.merged_cell_ranges) or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return ((line, [text_of_cell(cell) for cell in row]) for line, row in enumerate(rows, 1))


def _no_header(path: str, seen: str) -> InputError:
    mend = "name the column of conversation ids so, or say which it is under `read:` in treeaccept.yaml"
    return refuse(path, 1, f"no header row has `conversation` and another key (saw: {clip(seen, 200)}); {mend}")


def _header(rows: Rows, paths: Paths) -> list[str] | None:
    for _, cells in islice(rows, HEADER_WITHIN):
        names = [cell.strip() for cell in cells]
        keys = {column[0] for column in map(column_of, names) if column}
        keys |= paths.reached({name: name for name in names})
        if "conversation" in keys and len(keys) > 1:
            return names
    return None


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
    above: dict[str, Any] = {}
    for line, raw in rows:
        cells = [*map(str.strip, raw), *[""] * (len(header) - len(raw))]
        if not any(cells) or cells == header:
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
        if "user" in values or any(value != {} for key, value in values.items() if key not in _HEADING):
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
