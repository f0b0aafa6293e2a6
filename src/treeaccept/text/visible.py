"""What a user sees of an answer: no reasoning, no comments, and Markdown as plain lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape
from typing import TYPE_CHECKING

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
