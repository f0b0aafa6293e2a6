"""The lists, tables and `Label: value` lines of a visible text."""

from itertools import groupby

from treeaccept.languages import every_pack

from .pattern import lazy
from .visible import HEADING, TABLE_RULE

ITEM = lazy(r"([ \t]*+)(?:[-*+•–—]|\d{1,4}[.)])[ \t]++")
_LABEL = lazy(r"(?:^\W{0,4}|[;,.|] )([^\W\d_][\w№#()/'’-]{0,30}(?: [\w№#()/'’-]{1,30}){0,3}) ?[:：](?!\S)")

Values = dict[str, str]


def shown_values(visible: str) -> tuple[Values, list[Values]]:
    """The fields and the rows. Labels that repeat are rows too, and the first of them is the field."""
    blocks: list[Values] = [{}]
    table: list[Values] = []
    for is_table, group in groupby(visible.split("\n"), is_row):
        lines = list(group)
        if is_table and lines[1:2] == [TABLE_RULE]:
            header, _, *body = map(cells_of, lines)
            rows = [dict(zip(header, cells, strict=False)) for cells in body if not is_total(" ".join(cells))]
            table = table or rows
            pairs = list(rows[0].items()) if len(rows) == 1 else []
            if len(header) == 2:  # may be a list of labels and values
                blocks[0] = {cells[0].rstrip(":"): cells[-1] for cells in body} | blocks[0]
        else:
            pairs = [pair for line in lines for pair in labelled_pairs(line)]
        for label, value in pairs:
            if label in blocks[-1]:
                blocks.append({})
            blocks[-1][label] = value
    fields = {label: value for block in reversed(blocks) for label, value in block.items()}
    return fields, table or (blocks if blocks[1:] else [])


def is_row(line: str) -> bool:
    return line.startswith("|")


def is_total(line: str) -> bool:
    """Whether a line of a list or table sums the others up."""
    return bool(every_pack("layout").pattern(r"(?i)\W*+<totals>\b").match(line))


def cells_of(row: str) -> list[str]:
    return [cell.strip().replace("¦", "|") for cell in row.removeprefix("|").removesuffix("|").split("|")]


def without_marker(line: str) -> str:
    """The line without the sign of a heading or of an item."""
    item = ITEM.match(line)
    return (line[item.end() :] if item else line.removeprefix(HEADING)).strip()


def labelled_pairs(line: str) -> list[tuple[str, str]]:
    if ":" not in line and "：" not in line:
        return []
    _, *parts = _LABEL.split(without_marker(line))
    values = (value.strip().rstrip(".;,") for value in parts[1::2])
    return [(label, value) for label, value in zip(parts[::2], values, strict=True) if value]
