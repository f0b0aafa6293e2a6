"""A text, and all that is read from it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import wraps
from itertools import tee
from typing import TypeVar

from treeaccept.languages import Language
from treeaccept.languages.detection import language_of

from .amounts import Amount, find_numerals
from .cached import cached_property
from .dates import Moment, find_spelled_times
from .folding import normalise
from .ids import id_spans
from .pattern import lazy
from .periods import Period, named_periods
from .quantities import DIGIT, Quantity, scan
from .sentences import blocks, clauses, sentences
from .vocabulary import Vocabulary, vocabulary_of

Span = tuple[int, int]  # a start and an end in `Doc.flat`
Found = TypeVar("Found")

_WORDS = lazy(r"[\w']+")
_PUNCTUATION_TO_SPACE = bytes(byte if chr(byte).isalnum() or chr(byte) in "_'" else 32 for byte in range(256))


class Doc:
    """Plain text. All is read when it is first asked for, and only once.

    `language` is given where the project says it. `fallback` gives that of the conversation, for a text that is too
    short to tell its own.
    """

    whole: Doc | None = None  # for a block, a sentence or a clause: the text that it was cut from
    start = 0  # and where it starts in that text's `flat`

    def __init__(
        self, written: str, language: Language | None = None, fallback: Callable[[], Language] | None = None
    ) -> None:
        self.written = written
        self._language = language
        self._fallback = fallback

    @cached_property
    def cased(self) -> str:
        """With one spelling for each character. It has the same offsets as `flat`."""
        return normalise(self.written)

    @cached_property
    def flat(self) -> str:
        """As it is searched: normalised, in lower case."""
        return self.cased.lower()

    @property
    def end(self) -> int:
        return self.start + len(self.flat)

    @cached_property
    def words(self) -> list[str]:
        if self.flat.isascii():
            return self.flat.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
        return _WORDS.findall(self.flat)

    @cached_property
    def language(self) -> Language:
        if self.whole:
            return self.whole.language
        return self._language or language_of(self.written, self._fallback)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words by which its values and sentences are read."""
        return self.whole.vocabulary if self.whole else vocabulary_of(self.written, self.language)

    @cached_property
    def blocks(self) -> list[Doc]:
        """Paragraphs, headings, items of lists and rows of tables."""
        return self._parts(blocks(self.written))

    @cached_property
    def sentences(self) -> list[Doc]:
        return self._parts(sentences(self.written, self.vocabulary))

    @cached_property
    def clauses(self) -> list[Doc]:
        """The parts of sentences between commas, dashes, brackets and cells. A conjunction opens its clause."""
        return [part for one in self.sentences for part in one._parts(clauses(one.written, self.vocabulary))]

    def sentence_at(self, place: int) -> Doc:
        """The sentence that holds this place of `flat`."""
        return self._part_at(self.sentences, place)

    def clause_at(self, place: int) -> Doc:
        """The clause that holds this place of `flat`."""
        return self._part_at(self.clauses, place)

    @cached_property
    def id_spans(self) -> list[Span]:
        return list(id_spans(self.cased))

    @cached_property
    def ids(self) -> list[str]:
        """The words that could name an object, with their capitals."""
        return [self.cased[start:end] for start, end in self.id_spans]

    @cached_property
    def negations(self) -> list[Span]:
        """None are known in a language with no pack."""
        return [word.span() for word in self.vocabulary.pattern(r"\b<negations>\b").finditer(self.flat)]

    def quantities(self) -> Iterator[tuple[int, Quantity]]:
        """Each number, date, time and code in figures, with its start."""
        return copy(self._quantities) if DIGIT.search(self.flat) else iter(())

    @cached_property
    def _quantities(self) -> Iterator[tuple[int, Quantity]]:
        return tee(scan(self.flat, self.vocabulary), 1)[0]  # its copies share what has been read

    @cached_property
    def numerals(self) -> list[tuple[int, Amount]]:
        """Each number in words, with its start."""
        return list(find_numerals(self.flat, self.vocabulary))

    @cached_property
    def spelled_times(self) -> list[tuple[int, Moment]]:
        """Each time of day with no figures, with its start: "noon", "half past eleven"."""
        return list(find_spelled_times(self.flat, self.numerals, self.vocabulary))

    @cached_property
    def periods(self) -> list[tuple[int, int, Period]]:
        """The start and the end of each period that is spelled with no dates: "Q1 2020", "the end of March"."""
        return list(named_periods(self.flat, self.vocabulary))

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

    def _parts(self, pieces: Iterable[str]) -> list[Doc]:
        parts, at = [], 0
        for piece in pieces:
            part = Doc(piece)
            at = max(at, self.flat.find(part.flat, at))
            part.whole, part.start = self.whole or self, self.start + at
            parts.append(part)
            at += len(part.flat)
        return parts

    def _part_at(self, parts: list[Doc], place: int) -> Doc:
        after = bisect_right(parts, self.start + place, key=lambda part: part.start)
        return parts[max(after - 1, 0)] if parts else self


def once_per_doc(read: Callable[[Doc], Found]) -> Callable[[Doc], Found]:
    """Keeps what was read with the text itself. Many conversations are judged side by side, so a small cache misses.

    What refers back to the text must be no struct with `gc=False`, or neither is ever freed.
    """
    name = f"{read.__module__}.{read.__name__}"

    @wraps(read)
    def kept(text: Doc) -> Found:
        known: dict[str, Found] = vars(text)
        if name not in known:
            known[name] = read(text)
        return known[name]

    return kept
