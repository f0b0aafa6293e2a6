"""Where the lines of a text show many values: the records of a list, a table or an enumeration."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from .amounts import Amount
from .dates import Moment
from .doc import Doc
from .folding import flatten
from .languages import phrases, words
from .layout import ITEM, is_row, is_total, without_marker
from .names import core_name
from .pattern import any_of, lazy
from .search import find_all, mentions, names_of
from .stance import is_denied
from .visible import TABLE_RULE

_FEW = 50  # with more values and more lines than this, a value is looked for only in lines that share a term with it
_LONGEST_LINE = 1000
_PIECE_END = lazy(r"(?<=[,;.]) ")
_DIGITS = lazy(r"[1-9]\d*")
_LAST_TERM = lazy(r"(?:([1-9]\d*+)(?:\.0)?|\b([^\W\d]{1,3})[^\W\d]*+)\W*+$")
_AND = rf"(?:,? {phrases('AND')}|,) "
_PART_END = lazy(rf"[;.] |, (?!\d{{4}}\b)| {phrases('CONJUNCTIONS')} ")
_NAME = r"[\"«]?[A-ZА-Я][\w'-]+[\"»]?(?: [\"«]?[A-ZА-Я\d][\w'-]*[\"»]?){0,3}"
_NEXT_NAME = lazy(rf"[\"»]?{_AND}({_NAME})(?=\.|$|{_AND})")
_NAME_FIRST = lazy(rf"(?:[^\W\d]+ [^\W\d]+|:) ({_NAME}), [\"«]?$")
_GOES_ON = lazy(rf"[\"»]?{_AND}")
_SMALL_WORD = any_of(words("PREPOSITIONS") | words("AUXILIARY_VERBS") | words("AND") | words("ARTICLES"))
_NAME_ENDS = lazy(rf"$|[^\w ]| (?:\W|\d|{_SMALL_WORD}\b|{phrases('LINKS')}\b|{phrases('LIKE_A_VERB')}\b)")
_NOTHING_QUALIFIES = lazy(rf"(?:^|[^\w -] ?|\W- |\b(?:{_SMALL_WORD}|{phrases('LIKE_A_VERB')}) )$")
_NUMBER_CELL = lazy(r"\| (?:# ?)?(\d+) \|")
_NAME_PARTS = lazy(r" +[№#]?|-(?=[a-zа-я])")
_PROPER_NAME_ENDS = lazy(r"(?! [A-ZА-Я])")
_OPENS_SENTENCE = lazy(r"(?:^|(?<=[.!?] ))[A-Z][a-z]+ ")
_NAME_BEFORE = lazy(rf"\w,? (?!(?i:{any_of(words('TITLES'))}) )[A-ZА-Я]\w+ $")
_AFTER_COMMA = lazy(rf", (?:{any_of(words('ARTICLES'))} )?$")
_LAST_THING = lazy(
    rf",? {phrases('AND')} (?:{any_of(words('ARTICLES'))} )?(?!{any_of(words('FUNCTION_WORDS') | words('TOTALS'))}\b)"
    rf"([^\W\d][\w-]+(?: (?!{_SMALL_WORD}\b)[^\W\d][\w-]+){{0,2}})(?=\.|$| {_SMALL_WORD} )"
)


class Place(NamedTuple):
    line: int
    start: int
    end: int


class Listing:
    """A text as lines."""

    def __init__(self, visible: str) -> None:
        lines = (line for line in visible.split("\n") if line.strip())
        pieces = (_PIECE_END.split(line) if len(line) > _LONGEST_LINE else [line] for line in lines)
        self.lines = [Doc(piece) for line in pieces for piece in line]

    def places(self, values: Sequence[object]) -> list[list[Place]]:
        """For each value, where it stands. "Oak desk" does not stand in "Oak desk XL" if that is one of them too."""
        by_value = {repr(value): value for value in values}
        found = {key: sorted(set(self.find(value, len(by_value)))) for key, value in by_value.items()}
        if len(by_value) <= _FEW:
            found = {key: places or self._by_part(key, by_value) for key, places in found.items()}
        in_line = defaultdict(set)
        for place in (place for places in found.values() for place in places):
            in_line[place.line].add(place)
        for key, places in found.items():
            found[key] = [
                place for place in places if not any(_is_within(place, other) for other in in_line[place.line])
            ]
        return [found[repr(value)] for value in values]

    def find(self, value: object, among: int) -> Iterator[Place]:
        """Where one of so many values stands, other than to be denied."""
        is_small = min(among, len(self.lines)) <= _FEW
        for line in range(len(self.lines)) if is_small else self._lines_like(value):
            text = self.lines[line]
            yield from (Place(line, *span) for span in find_all(text, value) if not is_denied(text.flat, span))

    def likely(self, values: list[object]) -> list[object]:
        """Of many values, those whose last word or number the text may have; which is quick to tell."""
        if len(values) <= _FEW:
            return values
        flat = "\n".join(line.flat for line in self.lines).replace(",", "").replace(" ", "")
        ends = ((value, _LAST_TERM.search(flatten(str(value)))) for value in values)
        return [value for value, end in ends if end and (end[1] or end[2]) in flat]

    def parts(self, places: Sequence[Sequence[Place]]) -> dict[int, Place]:
        """The part of the text that is about one record alone, by the record's number: its entry, else its clause."""
        owners = defaultdict(set)
        for number, found in enumerate(places):
            for place in [place for place in found if self.is_entry(place.line)][:1] or found[:1]:
                owners[self._part_around(place)].add(number)
        return {min(numbers): part for part, numbers in owners.items() if len(numbers) == 1}

    def values_in(self, parts: dict[int, Place], values: Sequence[object]) -> dict[int, list[object]]:
        """Which of these values each part shows."""
        in_line = defaultdict(list)
        for value, found in zip(values, self.places(values), strict=True):
            for place in found:
                in_line[place.line].append((place, value))
        return {
            number: [value for place, value in in_line[part.line] if part.start <= place.start < part.end]
            for number, part in parts.items()
        }

    def is_entry(self, line: int) -> bool:
        """Whether the line is an item of a list or a row of a table."""
        written = self.lines[line].written
        if is_row(written):
            return TABLE_RULE not in [text.written for text in self.lines[line : line + 2]]
        return bool(ITEM.match(written))

    def strangers(self, taken: set[int]) -> Iterator[int]:
        """The entries that are not `taken` by a record, in a list or table that is mostly of records."""
        for group in self._groups():
            own = [line for line in group if line in taken]
            if own and len(own) * 2 >= len(group):
                has_figures = all(map(self._has_figures, own))
                others = (line for line in group if line not in taken and self._has_figures(line) >= has_figures)
                yield from (line for line in others if self._is_like_a_record(line))

    def names_beside(self, places: Sequence[Place]) -> Iterator[str]:
        """The other names in an enumeration of these places: "Cedar" in "Acme, Birch and Cedar"."""
        starts = {(place.line, place.start) for place in places}
        for place in places:
            cased = self.lines[place.line].cased
            following = _NEXT_NAME.match(cased, place.end)
            if not following and len(places) > 1 and _AFTER_COMMA.search(cased, max(0, place.start - 8), place.start):
                following = _LAST_THING.match(cased, place.end)  # "a, b and" can only go on with one more
            if (
                following
                and not self.is_entry(place.line)
                and starts.isdisjoint((place.line, at) for at in range(*following.span(1)))
            ):
                yield following[1]
            before = _NAME_FIRST.search(cased, max(0, place.start - 60), place.start)
            if before and len(places) > 1 and starts.isdisjoint((place.line, at) for at in range(*before.span(1))):
                yield from [] if self.is_entry(place.line) or not _GOES_ON.match(cased, place.end) else [before[1]]

    def _by_part(self, key: str, values: dict[str, object]) -> list[Place]:
        """Among a few names, the first or last word that only one has will do for it: "the MRI", "Ms Lopez"."""
        name = _NAME_PARTS.split(core_name(next(iter(names_of(values[key])), "")))
        if len(name) < 2 or not name[0][:1].isupper():
            return []
        others = Doc(" ".join(str(value) for other, value in values.items() if other != key))
        ends = [word for word in (name[0], name[-1]) if word[:1].isalpha() and len(word) > 2]
        places = (place for word in ends if not mentions(others, word) for place in self.find(word, among=1))
        found = [place for place in places if self._stands_alone(place, is_proper=name[-1][:1].isupper())]
        if name[-1].isdigit() and not mentions(others, name[-1]):
            found += self._by_number(name[-1])
        return sorted(found)

    def _by_number(self, number: str) -> Iterator[Place]:
        """Under a heading such as "Room", the first cell of a row says only "204"."""
        for line, text in enumerate(self.lines):
            cell = _NUMBER_CELL.match(text.flat)
            if cell and cell[1] == number:
                yield Place(line, *cell.span(1))

    def _stands_alone(self, place: Place, is_proper: bool) -> bool:
        """Whether the word is a whole name, unlike either word of "Oak table". A proper name ends with its capitals."""
        cased, reach = self.lines[place.line].cased, max(0, place.start - 24)
        if not cased[place.start].isupper():
            opens_name = not is_proper and _NOTHING_QUALIFIES.search(cased.lower(), reach, place.start)
            return bool(opens_name and _NAME_ENDS.match(cased, place.end))
        if _NAME_BEFORE.search(cased, reach, place.start):
            return False
        is_plain_start = _OPENS_SENTENCE.match(cased, place.start)  # "New campaigns ..." names no "New Arrivals"
        return bool((_PROPER_NAME_ENDS if is_proper and not is_plain_start else _NAME_ENDS).match(cased, place.end))

    def _part_around(self, place: Place) -> Place:
        flat = self.lines[place.line].flat
        ends = [] if self.is_entry(place.line) else [mark.end() for mark in _PART_END.finditer(flat)]
        start = max((end for end in ends if end <= place.start), default=0)
        return Place(place.line, start, min((end for end in ends if end > place.end), default=len(flat)))

    def _groups(self) -> Iterator[list[int]]:
        """The entries of each table, and the outermost items of each list."""
        outer = (number for number, line in enumerate(self.lines) if not line.written.startswith((" ", "\t")))
        for is_entry, group in groupby(outer, self.is_entry):
            if is_entry:
                yield list(group)

    def _has_figures(self, line: int) -> bool:
        return bool(_DIGITS.search(without_marker(self.lines[line].flat)))

    def _is_like_a_record(self, line: int) -> bool:
        written = without_marker(self.lines[line].written)
        return any(map(str.isalnum, written)) and not is_total(written) and "?" not in written

    def _lines_like(self, value: object) -> list[int]:
        terms = {term for name in names_of(value)[:1] for term in _terms(Doc(core_name(name)))}
        return min((self._lines_by_term.get(term, []) for term in terms), key=len, default=[])

    @cached_property
    def _lines_by_term(self) -> dict[Hashable, list[int]]:
        index = defaultdict(list)
        for number, line in enumerate(self.lines):
            for term in set(_terms(line)):
                index[term].append(number)
        return index


@lru_cache(maxsize=2)
def listing_of(text: Doc) -> Listing:
    return Listing(text.written)


def _is_within(place: Place, other: Place) -> bool:
    return other != place and other.start <= place.start and place.end <= other.end


def _terms(text: Doc) -> Iterator[Hashable]:
    """What the spellings of a value mostly share: a day, a number, digits, or the start of a word."""
    end = 0
    for start, found in text.quantities():
        yield from (word[:4] for word in Doc(text.flat[end:start]).words)
        end = found.end
        if isinstance(found, Moment):
            yield from (day[1:] for day in found.days or () if day)
            yield from [found.clock.seconds] if found.clock and not found.days else []
        else:
            yield found.value if isinstance(found, Amount) else found.digits
    yield from (word[:4] for word in Doc(text.flat[end:]).words)
