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
    """Plain text, with its words. Its quantities are read when they are first asked for, and only once."""

    __slots__ = ("_quantities", "cased", "flat", "words", "written")

    def __init__(self, written: str) -> None:
        self.written = written
        self.cased = normalise(written)
        self.flat = self.cased.lower()  # has the same offsets as `cased`
        self.words = _words_in(self.flat)  # a quick way to rule out what needs one of a few words
        self._quantities: Iterator[tuple[int, Quantity]] | None = None

    def quantities(self) -> Iterator[tuple[int, Quantity]]:
        """Each number, date, time and code in figures, with its start."""
        if self._quantities is None:
            self._quantities = tee(scan(self.flat), 1)[0]  # its copies share what has been read
        return copy(self._quantities)


def _words_in(flat: str) -> list[str]:
    if flat.isascii():
        return flat.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
    return _WORDS.findall(flat)
