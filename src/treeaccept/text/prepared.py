"""A text that is ready to be searched."""

from collections.abc import Iterator
from copy import copy
from itertools import tee

from .folding import normalise
from .pattern import lazy
from .quantities import Quantity, scan

Span = tuple[int, int]  # a start and an end in `Text.flat`

_WORDS = lazy(r"[\w']+")
_PUNCTUATION_TO_SPACE = bytes(byte if chr(byte).isalnum() or chr(byte) in "_'" else 32 for byte in range(256))


class Text:
    """Plain text, with its words and quantities read when they are first asked for, and only once."""

    __slots__ = ("_quantities", "_words", "cased", "flat", "written")

    def __init__(self, written: str) -> None:
        self.written = written
        self.cased = normalise(written)
        self.flat = self.cased.lower()  # has the same offsets as `cased`
        self._words: list[str] | None = None
        self._quantities: Iterator[tuple[int, Quantity]] | None = None

    @property
    def words(self) -> list[str]:
        """The words of `flat`: a quick way to rule out what needs one of a few words."""
        if self._words is None:
            if self.flat.isascii():
                self._words = self.flat.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
            else:
                self._words = _WORDS.findall(self.flat)
        return self._words

    def quantities(self) -> Iterator[tuple[int, Quantity]]:
        """Each number, date, time and code in figures, with its start."""
        if self._quantities is None:
            self._quantities = tee(scan(self.flat), 1)[0]  # its copies share what has been read
        return copy(self._quantities)
