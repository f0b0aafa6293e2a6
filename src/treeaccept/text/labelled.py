"""The `Label: value` lines and Markdown tables of an answer."""

from itertools import groupby

from .pattern import lazy

_MARKUP = lazy(r"\*{1,3}|__|`|^[ \t>]*(?:[-+•*]|\d{1,3}[.)]|#{1,6})[ \t]+")
_LINK = lazy(r"\[([^\[\]\n]{1,300})\]\([^()\s]{1,2000}\)")
_LABEL = lazy(r"(?:^|[;,.|] )([^\W\d_][\w№#()/'’-]{0,30}(?: [\w№#()/'’-]{1,30}){0,3}) ?[:：](?!\S)")
_RULE = lazy(r"[ \t|:]*+-[-\t |:]*+")
_BAR = lazy(r"(?<!\\)\|")

Values = dict[str, str]


def shown_values(answer: str) -> tuple[Values, list[Values]]:
    """The fields and the rows. Labels that repeat are rows too, and the first of them is the field."""
    blocks: list[Values] = [{}]
    table: list[Values] = []
    lines = (_LINK.sub(r"\1", _MARKUP.sub("", line)).strip() for line in answer.splitlines())
    for has_bars, group in groupby(lines, lambda line: "|" in line):
        together = list(group)
        if has_bars and len(together) > 1 and _RULE.fullmatch(together[1]):
            header, _, *body = map(_cells, together)
            rows = [dict(zip(header, cells, strict=False)) for cells in body]
            table = table or rows
            pairs = list(rows[0].items()) if len(rows) == 1 else []
            if len(header) == 2:  # may be a list of labels and values
                blocks[0] = {cells[0].rstrip(":"): cells[-1] for cells in body} | blocks[0]
        else:
            pairs = [pair for line in together for pair in _pairs(line)]
        for label, value in pairs:
            if label in blocks[-1]:
                blocks.append({})
            blocks[-1][label] = value
    fields = {label: value for block in reversed(blocks) for label, value in block.items()}
    return fields, table or (blocks if blocks[1:] else [])


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.removeprefix("|").removesuffix("|"))]


def _pairs(line: str) -> list[tuple[str, str]]:
    _, *parts = _LABEL.split(line) if ":" in line or "：" in line else [line]
    values = (value.strip().rstrip(".;,") for value in parts[1::2])
    return [(label, value) for label, value in zip(parts[::2], values, strict=True) if value]
