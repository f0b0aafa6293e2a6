"""Regular expressions that cost nothing until they are used."""

import re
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


def any_of(words: Iterable[str]) -> str:
    """The source of a pattern for any of these words, longest first."""
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"
