"""The tags that stand for hidden values."""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from treeaccept.text.pattern import lazy

TAG = lazy(r"\[(secret|email|phone|card|address|name|birth|id) [0-9a-f]{4}\]")
AT_SIGN = r"(?:[@＠]|%(?:25)?40|&#0?64;|&commat;|\\u0040| ?[\[(]at[\])] ?)"
_AT_SIGN = lazy(AT_SIGN)


class Span(NamedTuple):
    """Where a text holds something to hide."""

    start: int
    end: int
    kind: str
    tag: str = ""  # if the value has one already, under another spelling


def tag(kind: str, hidden: str) -> str:
    """The digest is enough to tell two values apart, and far too short to give one back."""
    if kind in ("phone", "card"):
        hidden = "".join(filter(str.isdigit, hidden))[-10:]  # one number, however it is spelled or prefixed
    elif kind == "email":
        hidden = _AT_SIGN.sub("@", hidden.lower())
    elif kind in ("address", "name"):
        hidden = hidden.lower()
    # A PIN, a password, a name or a birthday has so few likely values that trying all against 16 bits would find it.
    bits = 0xF if kind == "birth" or (kind in ("secret", "name") and len(hidden) < 16) else 0xFFFF
    return f"[{kind} {crc32(hidden.encode(errors='replace')) & bits:04x}]"


def with_tags(text: str, spans: Iterable[Span]) -> str:
    """The text with a tag for each span. Spans that overlap get one tag, and tags that are there already stay."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        elif not _in_tag(text, span.start):
            merged.append(span)
    pieces, at = [], 0
    for start, end, kind, known in merged:
        pieces += [text[at:start], known or tag(kind, text[start:end])]
        at = end
    return "".join(pieces) + text[at:]


def _in_tag(text: str, at: int) -> bool:
    opening = text.rfind("[", max(0, at - 13), at + 1)
    found = TAG.match(text, opening) if opening >= 0 else None
    return found is not None and at < found.end()
