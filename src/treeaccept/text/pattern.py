"""Regular expressions that cost nothing until they are used."""

import re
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
