"""Regular expressions that cost nothing until they are used."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str) -> None:
        self.source = source

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.source), name)
        setattr(self, name, method)
        return method


def lazy(source: str) -> re.Pattern[str]:
    """A pattern that is compiled on first use."""
    return cast("re.Pattern[str]", _Lazy(source))


LETTERS = lazy(r"[^\W\d_]+")
DIGITS = lazy(r"\d+")


def any_of(words: Iterable[str]) -> str:
    """The source of a pattern for any of these words, longest first. Grouped by initial, few are tried at a place."""
    endings = defaultdict(list)
    for word in sorted(words, key=lambda word: (-len(word), word)):
        initial = word[0] if word[0].isalpha() else ""
        endings[initial].append(word.removeprefix(initial))
    return "(?:" + "|".join(f"{initial}(?:{'|'.join(rest)})" for initial, rest in endings.items()) + ")"
