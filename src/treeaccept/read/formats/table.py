"""CSV and Excel as testers keep them: a turn a row, under a header that may have a title above it."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from treeaccept.model.errors import InputError, refuse
from treeaccept.model.printable import clip, one_line
from treeaccept.model.turn import Conversation, Turn
from treeaccept.read.cells import Column, column_of, is_own_name, text_of_cell, value_of
from treeaccept.read.mapping import Paths
from treeaccept.read.records import Record, embedded, not_utf8
from treeaccept.read.turns import conversations_of, to_turn

HEADER_WITHIN = 50  # rows
Rows = Iterator[tuple[int, list[str]]]  # with their lines


def read_csv(file: BinaryIO, path: str, paths: Paths) -> Iterator[Conversation]:
    try:
        text = file.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error, path, 1) from None
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    for separator in ",;\t|":
        if _header(_csv_rows(text[:100_000], separator, path, strict=False), paths):
            rows = _csv_rows(text, separator, path, strict=True)
            return conversations_of(_turns(_header(rows, paths) or [], rows, path, paths), path)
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


def read_excel(file: BinaryIO, path: str, paths: Paths) -> Iterator[Conversation]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = {name: _sheet_rows(book.get_sheet_by_name(name)) for name in book.sheet_names}
    except CalamineError as error:
        raise refuse(path, 1, f"is not a whole workbook ({error}); save it again as .xlsx") from None
    headers = {name: header for name, rows in sheets.items() if (header := _header(rows, paths))}
    if not headers:
        raise _no_header(path, "sheets " + ", ".join(sheets))
    for name, header in headers.items():
        place = f"{path}#{one_line(name)}" if len(headers) > 1 else path
        yield from conversations_of(_turns(header, sheets[name], place, paths), place)


def _sheet_rows(sheet: Any) -> Rows:
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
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


def _turns(header: list[str], rows: Iterable[tuple[int, list[str]]], path: str, paths: Paths) -> Iterator[Turn]:
    columns = _columns(header, path)
    above: dict[str, Any] = {}
    for line, raw in rows:
        cells = [cell.strip().replace("\r\n", "\n") for cell in raw] + [""] * (len(header) - len(raw))
        if not any(cells) or cells == header:
            continue
        if any(cells[len(header) :]):
            raise refuse(
                path, line, "has more cells than the header; put quotes around a cell that holds the separator"
            )
        named = {name: embedded(cell) for name, cell in zip(header, cells, strict=False) if cell} if paths else None
        row = Record(named, path, line)
        values = _values(columns, cells, row)
        for key, value in paths.found(row).items():
            values[key] = value_of((key, ""), value, row) if isinstance(value, str) and value else value
        if "conversation" not in values:  # written once, on the conversation's first row
            values = above | values
        above = {key: values[key] for key in ("conversation", "scenario") if key in values}
        if values.keys() - above.keys() - {"state", "given"}:
            yield to_turn(values, path, line)


def _values(columns: dict[Column, int], cells: list[str], row: Record) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for (key, inner), place in columns.items():
        if inner and key in ("state", "given"):  # these columns being empty is a fact too
            values.setdefault(key, {})
        if cells[place]:
            value = value_of((key, inner), cells[place], row)
            if not inner:
                values[key] = value
            elif isinstance(nested := values.setdefault(key, {}), dict):
                *outer, last = inner.split(".")
                for name in outer:
                    if not isinstance(nested.get(name), dict):
                        nested[name] = {}
                    nested = nested[name]
                nested[last] = value
    return values
