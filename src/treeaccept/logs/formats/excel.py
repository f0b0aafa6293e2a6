"""Workbooks. Each sheet that has a header is read."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from treeaccept.errors import refuse
from treeaccept.logs.log import Log
from treeaccept.logs.sheets import Rows, conversations_under, header_in, no_header, refuse_if_turns, text_of_cell
from treeaccept.logs.source import check_growth
from treeaccept.logs.turn import Conversation
from treeaccept.text.printable import one_line

MAX_CELLS = 20_000_000  # of a sheet, from A1 to its last row and column: the library keeps the empty ones too
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>]*(?<!/)>""")


def read(log: Log) -> Iterator[Conversation]:
    from python_calamine import CalamineError, CalamineWorkbook

    if log.source.shard:
        return
    path, paths = log.source.label, log.paths
    _check_extent(log.stream, path)
    has_merges = log.source.suffix != ".ods"  # the library cannot tell them there
    try:
        book = CalamineWorkbook.from_filelike(log.stream)
        sheets = {name: _cells(book, name, has_merges) for name in book.sheet_names}
    except CalamineError as error:
        raise refuse(path, 1, f"is not a whole workbook ({error}); save it again as .xlsx") from None
    rows = {name: _rows(cells) for name, cells in sheets.items()}
    headers = {name: header for name in sheets if (header := header_in(rows[name], paths))}
    for name in (name for name in sheets if name not in headers):
        refuse_if_turns(_rows(sheets[name]), f"{path}#{one_line(name)}", paths)
    if not headers:
        raise no_header(path, "sheets " + ", ".join(sheets))
    for name, header in headers.items():
        label = f"{path}#{one_line(name)}" if len(headers) > 1 else path
        yield from conversations_under(header, rows[name], log.source._replace(label=label, shards=1), paths)


def _cells(book: Any, name: str, has_merges: bool) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in (has_merges and sheet.merged_cell_ranges) or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _rows(cells: list[list[Any]]) -> Rows:
    return ((line, [cell if cell == "" else text_of_cell(cell) for cell in row]) for line, row in enumerate(cells, 1))


def _check_extent(file: BinaryIO, path: str) -> None:
    """One stray cell far away would make the library take all memory, and end the process."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(file)
        for member in archive.infolist():
            check_growth(member.file_size, member.compress_size, path)
            if "/worksheets/" in member.filename and member.filename.endswith(".xml"):
                _check_sheet(archive.read(member), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        pass  # an .xls file, or a damaged one, of which the library will tell
    file.seek(0)


def _check_sheet(xml: bytes, path: str) -> None:
    columns, last_row = set(), b"0"
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = cell[2]
    widest = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(widest)))
    if width * int(last_row) > MAX_CELLS:
        fault = (
            f"a sheet reaches to column {widest.decode()} and row {int(last_row)}, and the limit is 20 million cells"
        )
        raise refuse(path, 1, f"{fault}; delete the stray cells beyond the turns, or save them as CSV")
