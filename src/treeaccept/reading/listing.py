"""Where the lines of a text show many values: the records of a list, a table or an enumeration."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from treeaccept.reading.stance import stance_at
from treeaccept.text import Doc, mentions
from treeaccept.text.amounts import Amount
from treeaccept.text.dates import Moment
from treeaccept.text.doc import once_per_doc
from treeaccept.text.folding import flatten
from treeaccept.text.names import core_name
from treeaccept.text.pattern import lazy
from treeaccept.text.search import find_all, names_of
from treeaccept.text.visible import ITEM, TABLE_RULE, is_row, is_total, without_marker

_FEW = 50  # with more values and more lines than this, a value is looked for only in lines that share a term with it
_LONGEST_LINE = 1000
_PIECE_END = lazy(r"(?<=[,;.]) ")
_DIGITS = lazy(r"[1-9]\d*")
_LAST_TERM = lazy(r"(?:([1-9]\d*+)(?:\.0)?|\b([^\W\d]{1,3})[^\W\d]*+)\W*+$")
_NUMBER_CELL = lazy(r"\| (?:# ?)?(\d+) \|")
_NAME_PARTS = lazy(r" +[№#]?|-(?=\D)")
_SMALL_WORD = "(?:<prepositions>|<auxiliaries>|<and>|<articles>|<links>|<verb_forms>)"
_THING = r"[\"«]?[^\W\d][\w'-]+(?: [\w\"«»'-]+){0,3}?[\"»]?"
_NEXT_THING = rf"[\"»]?(?:,? (<and>)|,) (?:<articles> )?({_THING})(?=[.,]|$| <and> | <prepositions> )"
_COMMA_BEFORE = r", (?:<articles> )?$"
_THING_BEFORE = r"[\w:] ([^\W\d][\w'-]+), [\"«]?$"


class Place(NamedTuple):
    line: int
    start: int
    end: int


class Listing:
    """A text as lines."""

    def __init__(self, text: Doc) -> None:
        self._pattern = text.language.lists("answers").pattern
        lines = (line for line in text.written.split("\n") if line.strip())
        pieces = (_PIECE_END.split(line) if len(line) > _LONGEST_LINE else [line] for line in lines)
        self.lines = [Doc(piece, text.language) for line in pieces for piece in line]
        self._found: dict[tuple[str, int], list[Place]] = {}

    def places(self, values: Sequence[object]) -> list[list[Place]]:
        """For each value, where it stands. "Oak desk" does not stand in "Oak desk XL" if that is one of them too."""
        by_value = {repr(value): value for value in values}
        among = len(by_value)
        for key, value in by_value.items():
            if (key, among) not in self._found:  # several checks ask for the same column
                self._found[key, among] = sorted(set(self.find(value, among)))
        found = {key: self._found[key, among] for key in by_value}
        if among <= _FEW:
            for key, value in by_value.items():
                found[key] = found[key] or self._by_part(value, [by_value[other] for other in by_value if other != key])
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
            spans = find_all(text, value)
            yield from (Place(line, *span) for span in spans if stance_at(text, span, "topic").value == "stated")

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

    def things_beside(self, places: Sequence[Place]) -> Iterator[str]:
        """What else an enumeration of these places has: "Cedar" in "Acme, Birch and Cedar"."""
        for place in (place for place in places if not self.is_entry(place.line)):
            line, reach = self.lines[place.line], max(0, place.start - 60)
            follows_comma = len(places) > 1 and self._pattern(_COMMA_BEFORE).search(line.flat, reach, place.start)
            spans = []
            if following := self._pattern(_NEXT_THING).match(line.flat, place.end):
                # "a, b and" goes on with one more
                ends_it = follows_comma and following[1] and not is_total(following[2])
                spans += [following.span(2)] if ends_it or _is_name(line, *following.span(2)) else []
            before = self._pattern(_THING_BEFORE).search(line.flat, reach, place.start) if follows_comma else None
            goes_on = self._pattern(r"[\"»]?(?:,| <and> )").match(line.flat, place.end)
            spans += [before.span(1)] if before and goes_on and _is_name(line, *before.span(1)) else []
            for start, end in spans:
                if not any(other.line == place.line and other.start < end and start < other.end for other in places):
                    yield line.cased[start:end]

    def _by_part(self, value: object, others: Sequence[object]) -> list[Place]:
        """Among a few names, the first or last word that only one has will do for it: "the MRI", "Ms Lopez"."""
        name = _words_of_name(value)
        found: list[Place] = []
        for word in short_names(value, others):
            if word.isdigit():
                found += self._by_number(word)
            else:
                is_proper = name[-1][:1].isupper()
                found += [place for place in self.find(word, among=1) if self._stands_alone(place, is_proper)]
        return sorted(found)

    def _by_number(self, number: str) -> Iterator[Place]:
        """Under a heading such as "Room", the first cell of a row says only "204"."""
        for line, text in enumerate(self.lines):
            cell = _NUMBER_CELL.match(text.flat)
            if cell and cell[1] == number:
                yield Place(line, *cell.span(1))

    def _stands_alone(self, place: Place, is_proper: bool) -> bool:
        """Whether the word is a whole name, unlike either word of "Oak table". A proper name ends with its capitals."""
        line, reach = self.lines[place.line], max(0, place.start - 24)
        name_ends = self._pattern(rf"$|[^\w ]| (?:\W|\d|{_SMALL_WORD}\b)").match(line.flat, place.end)
        if not line.cased[place.start].isupper():
            name_opens = self._pattern(rf"(?:^|[^\w -] ?|\W- |\b{_SMALL_WORD} )$").search(line.flat, reach, place.start)
            return bool(not is_proper and name_opens and name_ends)
        before = line.cased[reach : place.start].split()[1:]
        if before and before[-1].istitle() and before[-1].isalpha() and len(before[-1]) > 2:
            return False  # "Nina Lopez", unlike "Ms Lopez"
        opens_sentence = line.flat[reach : place.start].rstrip()[-1:] in ("", ".", "!", "?")
        if is_proper and not (opens_sentence and line.flat.isascii()):  # "New campaigns ..." names no "New Arrivals"
            return not line.cased[place.end : place.end + 2].lstrip(" ").isupper()
        return bool(name_ends)

    def _part_around(self, place: Place) -> Place:
        flat = self.lines[place.line].flat
        if self.is_entry(place.line):
            return Place(place.line, 0, len(flat))
        ends = [mark.end() for mark in self._pattern(r"[;.] |, (?!\d{4}\b)| <and> ").finditer(flat)]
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


@once_per_doc
def listing_of(text: Doc) -> Listing:
    return Listing(text)


def short_names(value: object, others: Sequence[object]) -> list[str]:
    """The first and the last word of a name, and the number that ends it, where none of the others has them."""
    name = _words_of_name(value)
    if len(name) < 2 or not name[0][:1].isupper():
        return []
    ends = [word for word in (name[0], name[-1]) if word[:1].isalpha() and len(word) > 2]
    if name[-1].isdigit():
        ends.append(name[-1])
    theirs = Doc(" ".join(map(str, others)))
    return [word for word in ends if not mentions(theirs, word)]


def _words_of_name(value: object) -> list[str]:
    return _NAME_PARTS.split(core_name(next(iter(names_of(value)), "")))


def _is_name(line: Doc, start: int, end: int) -> bool:
    words = line.cased[start:end].replace("«", "").replace('"', "").split()
    return all(word[0].isupper() or word[0].isdigit() for word in words) and len(words[0]) > 2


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
