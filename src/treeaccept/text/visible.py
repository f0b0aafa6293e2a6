"""What a user sees of an answer: no reasoning, no comments, and Markdown as plain lines, lists and tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape
from itertools import groupby
from typing import TYPE_CHECKING

from treeaccept.languages import every_pack

from .pattern import lazy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

HEADING = "## "
TABLE_RULE = "|---|"

_REASONING = "(?i:think|thinking|thought|reasoning|reflection|scratchpad)"
_HIDDEN = lazy(rf"(?s)<({_REASONING})(?: [^<>]*+)?>.*?(?:</(?i:\1)>|\Z)|<!--.*?(?:-->|\Z)")
_REASONING_END = lazy(rf"</{_REASONING}>")  # some chat templates open the reasoning in the prompt
# Plain "- item" and "1. item" lines are already as they would be written here.
_MARKUP = lazy(
    r"[*`\\|<\]&~_#>\r=-](?:(?<=[*`\\|<\r])|(?<=\])\(|(?<=&)#?\w+;|(?<=~)~|(?<=_)(?<!\w_)"
    r"|(?<![^\n].)(?:(?<=#)(?!# )#* |(?<=>)|(?<=[=-])[=-]{2}))"
)
_HEADING_MARKS = lazy(r"(?m)^#{1,6} +(?=[^#\n]+$)")
# Bold by any reading: it starts a word and ends one. A whole line in bold may be a heading, so it is not among these.
_BOLD_WORDS = lazy(
    r"\*\*(?<![^\s(]..)(?!(?<![^\n]..)[^*\n]*[^*\n.:!]\*\* *(?:\n|\Z))([^\s*][^*\n]*+)(?<!\s)\*\*(?![^\s.,:;!?)])"
)
_TIMES_SIGN = lazy(r"(?<=\d)\*(?=\d)")  # Markdown would read "2*3 or 4*5" as emphasis
_INLINE_TAG = lazy(r"(?i)</?(?:b|i|u|s|a|em|strong|code|mark|span|small|su[bp]|font|img|answer)(?:\s[^<>]*+)?/?>")
_CELL_TAG = lazy(r"(?i)(?:</t[dh]>\s*+)?<t[dh](?:\s[^<>]*+)?>|</t[dh]>")
_ITEM_TAG = lazy(r"(?i)<li(?:\s[^<>]*+)?>")
_LINE_TAG = lazy(r"(?i)</?(?:br|p|div|[uo]l|li|h[1-6]|table|thead|tbody|tr|hr|pre|details|summary)(?:\s[^<>]*+)?/?>")

ITEM = lazy(r"([ \t]*+)(?:[-*+•–—]|\d{1,4}[.)])[ \t]++")
_LABEL = lazy(r"(?:^\W{0,4}|[;,.|] )([^\W\d_][\w№#()/'’-]{0,30}(?: [\w№#()/'’-]{1,30}){0,3}) ?[:：](?!\S)")

Values = dict[str, str]


def visible_text(answer: str) -> str:
    """The answer as plain lines: "## A heading", "- an item", "1. an item", "| a | row |", and paragraphs."""
    plain = _HEADING_MARKS.sub(HEADING, answer) if "# " in answer else answer
    plain = "".join(_BOLD_WORDS.split(plain)) if "**" in plain else plain
    if not _MARKUP.search(plain):  # the parser takes a millisecond, and most answers give it nothing to do
        return plain
    shown = _TIMES_SIGN.sub(r"\\*", without_reasoning(answer))
    return "".join(_lines(_parser().parse(shown))).strip()


def without_reasoning(answer: str) -> str:
    """The answer as it was written, but for a model's reasoning and HTML comments."""
    if "<" not in answer:
        return answer
    return _REASONING_END.split(_HIDDEN.sub("", answer))[-1].strip()


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "reference"])


def _lines(tokens: Sequence[Token]) -> Iterator[str]:
    indent, marker, in_table = "", "", False
    for token in tokens:
        match token.type:
            case "list_item_open":
                marker = indent + (f"{token.info}. " if token.info else "- ")
                indent += "  "
            case "list_item_close":
                yield marker and marker + "\n"  # "42." is an item with nothing in it
                indent, marker = indent[:-2], ""
            case "heading_open":
                marker = marker or HEADING
            case "table_open" | "table_close":
                in_table = token.nesting > 0
            case "tr_close":
                yield "|\n"
            case "thead_close":
                yield TABLE_RULE + "\n"
            case "inline" if in_table:
                yield "| " + " ".join(_inline(token).replace("|", "¦").split()) + " "
            case "inline":
                lines = _inline(token).split("\n")
                if not marker and not indent and _opens_with_bold_line(token):
                    marker = HEADING
                yield (marker or indent) + f"\n{indent}".join(lines) + "\n"
                marker = ""
            case "fence":
                yield token.content
            case "html_block":
                yield unescape(_without_tags(token.content)).strip() + "\n"
        if token.level == 0 and token.nesting <= 0:
            yield "\n"


def _inline(token: Token) -> str:
    parts, struck_out = [], 0
    for child in token.children or ():
        if child.tag == "s":
            struck_out += child.nesting
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif not struck_out:
            parts.append(_without_tags(child.content) if child.type == "html_inline" else child.content)
    return "".join(parts)


def _opens_with_bold_line(token: Token) -> bool:
    """A line that is bold from end to end serves as a heading, unless it is a sentence or a label."""
    line = token.content.partition("\n")[0].rstrip()
    mark = line[:2]
    return mark in ("**", "__") and line.find(mark, 2) == len(line) - 2 and line[-3] not in ".:!"


def _without_tags(html: str) -> str:
    """A tag that HTML does not have stays: the user sees "<tool_call>" and "<none>" as they are."""
    return _LINE_TAG.sub("\n", _ITEM_TAG.sub("\n- ", _CELL_TAG.sub(" | ", _INLINE_TAG.sub("", html))))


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
