"""A text, and all that is read from it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import filterfalse, tee
from operator import attrgetter
from typing import TypeVar

from treeaccept.languages import Language, WordLists
from treeaccept.languages.detection import language_of

from .amounts import Amount, find_numerals
from .cached import cached_property
from .dates import Moment, find_spelled_times
from .folding import normalise
from .ids import id_spans
from .pattern import LETTERS, lazy
from .periods import PERIOD_READERS, Period
from .quantities import DIGIT, Quantity, scan
from .sentences import blocks, clauses, sentences
from .vocabulary import Vocabulary, vocabulary_of

Span = tuple[int, int]  # a start and an end in `Doc.flat`
Found = TypeVar("Found")

_START = attrgetter("start")
_WORDS = lazy(r"[\w']+")
# Tables that turn all else of ASCII into spaces. To split at those is several times quicker than a pattern.
_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or chr(byte) in "_'" else 32 for byte in range(256))
_ONLY_LETTERS = bytes(byte if chr(byte).isalpha() or byte > 127 else 32 for byte in range(256))


class Doc:
    """Plain text. All is read when it is first asked for, and only once.

    `language` is given where the project says it. `fallback` gives that of the conversation, for a text that is too
    short to tell its own.
    """

    start = 0  # for a block, a sentence or a clause: where it starts in the `flat` of the whole text
    _is_sentence = False

    def __init__(
        self, written: str, language: Language | None = None, fallback: Callable[[], Language] | None = None
    ) -> None:
        self.written = written
        self.cased = normalise(written)  # with one spelling for each character, and the same offsets as `flat`
        self.flat = self.cased.lower()  # as it is searched
        self._fallback = fallback
        if language:
            self.language = language

    @property
    def end(self) -> int:
        return self.start + len(self.flat)

    @cached_property
    def words(self) -> list[str]:
        flat = self.flat
        return flat.encode().translate(_ONLY_WORDS).decode().split() if flat.isascii() else _WORDS.findall(flat)

    @cached_property
    def _letter_runs(self) -> set[str]:
        runs = set(self.flat.encode(errors="replace").translate(_ONLY_LETTERS).decode().split())
        if not self.flat.isascii():  # a dash or an emoji may still join two
            runs.update(LETTERS.findall(" ".join(filterfalse(str.isascii, runs))))
        return runs

    def may_have(self, lists: WordLists, *entries: str) -> bool:
        """False only if it has no phrase of these entries, which is told with no search."""
        key_words = lists.key_words(*entries)
        return key_words is None or not key_words.isdisjoint(self._letter_runs)

    def find(self, lists: WordLists, *entries: str) -> list[Span]:
        """Where the phrases of these entries stand, as whole words."""
        if not self.may_have(lists, *entries):
            return []
        return [found.span() for found in lists.phrases(*entries).finditer(self.flat)]

    @cached_property
    def language(self) -> Language:
        return language_of(self.written, self._fallback)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words by which its values and sentences are read."""
        return vocabulary_of(self.written, self.language)

    @cached_property
    def blocks(self) -> list[Doc]:
        """Paragraphs, headings, items of lists and rows of tables."""
        return self._parts(blocks(self.written))

    @cached_property
    def sentences(self) -> list[Doc]:
        parts = self._parts(sentences(self.written, self.vocabulary))
        for part in parts:
            part._is_sentence = True
        return parts

    @cached_property
    def clauses(self) -> list[Doc]:
        """The parts of sentences between commas, dashes, brackets and cells. A conjunction opens its clause."""
        if self._is_sentence:
            return self._parts(clauses(self.written, self.vocabulary))
        return [clause for sentence in self.sentences for clause in sentence.clauses]

    def sentence_at(self, place: int) -> Doc:
        """The sentence that holds this place of `flat`."""
        return self._part_at(self.sentences, place)

    def clause_at(self, place: int) -> Doc:
        """The clause that holds this place of `flat`."""
        sentence = self if self._is_sentence else self.sentence_at(place)
        return self._part_at(sentence.clauses, place)

    @cached_property
    def id_spans(self) -> list[Span]:
        return id_spans(self.cased)

    @cached_property
    def ids(self) -> list[str]:
        """The words that could name an object, with their capitals."""
        return [self.cased[start:end] for start, end in self.id_spans]

    @cached_property
    def negations(self) -> list[Span]:
        """None are known in a language with no pack."""
        return self.find(self.vocabulary, "negations")

    def quantities(self) -> Iterator[tuple[int, Quantity]]:
        """Each number, date, time and code in figures, with its start."""
        return self._quantities.__copy__()  # type: ignore[attr-defined, no-any-return]

    @cached_property
    def _quantities(self) -> Iterator[tuple[int, Quantity]]:
        found = scan(self.flat, self.vocabulary) if DIGIT.search(self.flat) else ()
        return tee(found, 1)[0]  # its copies share what has been read

    @cached_property
    def numerals(self) -> list[tuple[int, Amount]]:
        """Each number in words, with its start."""
        words = self.vocabulary
        if words.is_english and not self.may_have(words, "numerals", "multipliers", "scales"):
            return []
        return list(find_numerals(self.flat, words))

    @cached_property
    def spelled_times(self) -> list[tuple[int, Moment]]:
        """Each time of day with no figures, with its start: "noon", "half past eleven"."""
        named_hours = self.find(self.vocabulary, "named_hours")
        return list(find_spelled_times(self.flat, named_hours, self.numerals, self.vocabulary))

    @cached_property
    def periods(self) -> list[tuple[int, int, Period]]:
        """The start and the end of each period that is spelled with no dates: "Q1 2020", "the end of March"."""
        words = self.vocabulary
        readers = (read for entries, read in PERIOD_READERS if self.may_have(words, *entries))
        return [period for read in readers for period in read(self.flat, words)]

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
            part = Doc(piece, self.language)
            at = max(at, self.flat.find(part.flat, at))
            part.vocabulary, part.start = self.vocabulary, self.start + at
            parts.append(part)
            at += len(part.flat)
        return parts

    def _part_at(self, parts: list[Doc], place: int) -> Doc:
        after = bisect_right(parts, self.start + place, key=_START)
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
