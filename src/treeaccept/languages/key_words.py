"""The words without which a pack's pattern cannot match. A set of them spares most texts the search."""

import re
from collections.abc import Iterable

_ANYTHING = "…"
_REPEAT = r"(?:[*+]|\{[\d,]+\})[+?]?"
# In this order, these leave only plain characters, `_ANYTHING` and choices.
_SIMPLIFICATIONS = (
    (re.compile(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\b|\?:"), ""),  # what takes up no room
    (re.compile(rf"(?:\\.|\[[^\]]*\]|[^)]){_REPEAT}"), _ANYTHING),
    (re.compile(r"\\\w|\[(?:\^|[^\]]+-|\\)[^\]]*\]|(?<!\\)\."), _ANYTHING),  # a wide class of characters
    (re.compile(r"\\."), " "),
    (re.compile(_REPEAT), f"?{_ANYTHING}"),  # that of a group
)
_CHOICE = re.compile(r"(?:\(([^()]*)\)|\[([^\]]*)\]|([^)\]])(?=\?))(\?)?")
_WHOLE_WORD = re.compile(rf"(?<![^\W\d_]|{_ANYTHING})[^\W\d_]++(?!{_ANYTHING})")


def key_words(patterns: Iterable[str]) -> frozenset[str] | None:
    """The longest whole word of each spelling: "think" and "believe" for `i (?:think|believe)`.

    None if some spelling has no whole word, as that of `translat\\w+` has not.
    """
    spellings = (spelling for pattern in patterns for spelling in _spellings(pattern))
    words = frozenset(max(_WHOLE_WORD.findall(spelling), key=len, default="") for spelling in spellings)
    return None if "" in words else words


def _spellings(pattern: str) -> Iterable[str]:
    for syntax, plainer in _SIMPLIFICATIONS:
        pattern = syntax.sub(plainer, pattern)
    pending = [_ANYTHING if "(?" in pattern else pattern]
    for spelling in pending:
        if choice := _CHOICE.search(spelling):
            group, letters, letter, may_lack = choice.groups("")
            options = [*(letters or letter or group.split("|")), *([""] if may_lack else [])]
            pending += [spelling[: choice.start()] + option + spelling[choice.end() :] for option in options]
        else:
            yield from spelling.split("|")
