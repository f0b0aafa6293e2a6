"""A text, and all that is read from it."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import tee

from treeaccept.languages import Language, language_of

from .folding import normalise
from .id_forms import written_ids
from .languages import LISTED_WORDS, words
from .pattern import lazy
from .quantities import Quantity, scan
from .sentences import sentences

Span = tuple[int, int]  # a start and an end in `Doc.flat`

_CLAUSE_BREAK = lazy(r"[;|—]|,(?!\d)")
_WORDS = lazy(r"[\w']+")
_PUNCTUATION_TO_SPACE = bytes(byte if chr(byte).isalnum() or chr(byte) in "_'" else 32 for byte in range(256))


class Doc:
    """Plain text. Its words and quantities are read when they are first asked for, and only once."""

    def __init__(self, written: str, language: Language | None = None) -> None:
        self.written = written
        self._language = language
        self.cased = normalise(written)
        self.flat = self.cased.lower()  # has the same offsets as `cased`
        # Its words that are in one of our word lists: a quick way to rule out what needs one of them.
        self.cues = LISTED_WORDS.intersection(_words_in(self.flat))
        self._words: list[str] | None = None
        self._quantities: Iterator[tuple[int, Quantity]] | None = None

    @property
    def words(self) -> list[str]:
        if self._words is None:
            self._words = _words_in(self.flat)
        return self._words

    @cached_property
    def language(self) -> Language:
        return self._language or language_of(self.words)

    @cached_property
    def sentences(self) -> list["Doc"]:
        return [Doc(sentence, self.language) for sentence in sentences(self.written)]

    @cached_property
    def clauses(self) -> list["Doc"]:
        parts = (part for sentence in self.sentences for part in _CLAUSE_BREAK.split(sentence.written))
        return [Doc(part.strip(), self.language) for part in parts if part.strip()]

    @cached_property
    def ids(self) -> list[str]:
        """The words that could name an object, as they were written."""
        return written_ids(self.cased)

    @cached_property
    def negations(self) -> list[Span]:
        return self.places_of(words("NEGATIONS"))

    def quantities(self) -> Iterator[tuple[int, Quantity]]:
        """Each number, date, time and code in figures, with its start."""
        if self._quantities is None:
            self._quantities = tee(scan(self.flat), 1)[0]  # its copies share what has been read
        return copy(self._quantities)

    def places_of(self, words: Iterable[str]) -> list[Span]:
        """Where any of these stands as a whole word, from the first on."""
        flat, places = self.flat, []
        for word in words:
            start = flat.find(word)
            while start >= 0:
                end = start + len(word)
                if not flat[start - 1 : start].isalnum() and not flat[end : end + 1].isalnum():
                    places.append((start, end))
                start = flat.find(word, end)
        return sorted(places)


def _words_in(flat: str) -> list[str]:
    if flat.isascii():
        return flat.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
    return _WORDS.findall(flat)
