"""Spans of days, and days that are named in words. All text here is lower case."""

from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from .dates import Day, Moment, month_named
from .folding import fold
from .pattern import lazy
from .quantities import DIGIT, Quantity, scan, whole_quantity
from .vocabulary import Vocabulary, vocabulary_of

_NUMBERS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "1": 1, "2": 2, "3": 3, "4": 4}

_YEAR = r"(?:\.?(?:,? |[-/]| <of> )(?:fy ?)?(?P<year>(?:19|20)\d\d)\b(?: ?<year_words>\b)?)?"
_TO = r"(?: ?(?:[-–—/]|\.\.) ?|\.? (?:<to>|<and>) )"
_PART_OF_YEAR = (
    r"(?<![\w.,-])(?:(?P<year_first>(?:19|20)\d\d)[- ]?)?"
    r"(?:(?P<letter><period_letters>)(?P<digit>[1-4])"
    r"|(?P<number><ordinals>|i{1,3}|iv|[1-4]|<last>(?= \w+ (?:<of> )?\d{4}))"
    r"(?:<ordinal_endings>|<period_ordinal_endings>)??[ -]?"
    rf"(?:(?P<quarter><quarters>|q)|<half_years>))\b{_YEAR}"
)
_MONTH_RANGE = rf"\b(?<!\d )(?P<first><months>)(?:, <months>){{0,4}},?{_TO}(?P<last><months>)\b(?! \d\d?\b){_YEAR}"
_EDGE = r"\b(?:(?P<end><end_of>)|<start_of>) (?:<the> )?"
_WHOLE_MONTH = rf"(?P<month><months>)\b{_YEAR}"
_WHOLE_YEAR = r"((?:19|20)\d\d)\b(?![-./]\d)|<the_year>\b"
_BEFORE_MONTH = r"\b<before_month> |(?m:^)(?!<not_a_month>)"
_BETWEEN_DATES = rf"{_TO}(?:<the> )?"
_ONLY_OPENING_WORDS = r"(?:(?:<from>|<the>) )?"
_MAY_OPEN_A_PERIOD = r"[qh+]?\d|i|<months>|<weekdays>|<ordinals>|<from>|<the>|<last>|<start_of>|<end_of>"
_WEEKDAY = r"(?:<before_weekday> ){0,2}(<weekdays>)"
_DAY_FOLLOWS = lazy(r"\.? \d")


class Period(NamedTuple):
    """From its first day to its last, which are one for "the end of March". A year that is not stated is 0."""

    first: Day
    last: Day

    @property
    def months(self) -> int:
        return (self.last[1] - self.first[1]) % 12 + 1

    def agrees_with(self, other: "Period") -> bool:
        return all(a[1:] == b[1:] and (a[0] == b[0] or not a[0] or not b[0]) for a, b in zip(self, other, strict=True))


def ranges_of_dates(
    text: str, quantities: Iterable[tuple[int, Quantity]], words: Vocabulary
) -> Iterator[tuple[int, int, Period]]:
    """Each period from one of the text's dates to the next, with its start and end: "1 January to 31 March"."""
    dates = [(start, found) for start, found in quantities if isinstance(found, Moment) and found.days]
    for (start, first), (second_start, last) in pairwise(dates):
        if words.pattern(_BETWEEN_DATES).fullmatch(text, first.end, second_start):
            for first_day, last_day in zip(first.days or (), last.days or (), strict=True):
                if first_day and last_day:
                    yield start, last.end, Period(_month(first_day).first, _month(last_day).last)


def _parts_of_years(text: str, words: Vocabulary) -> Iterator[tuple[int, int, Period]]:
    for match in words.pattern(_PART_OF_YEAR).finditer(text):
        if period := _part_of_year(text, match.start(), words):
            yield match.start(), *period


def _ranges_of_months(text: str, words: Vocabulary) -> Iterator[tuple[int, int, Period]]:
    for match in words.pattern(_MONTH_RANGE).finditer(text):
        year = int(match["year"] or 0)
        first, last = month_named(match["first"], words), month_named(match["last"], words)
        yield match.start(), match.end(), _months(year, first, last)


def _starts_and_ends(text: str, words: Vocabulary) -> Iterator[tuple[int, int, Period]]:
    for edge in words.pattern(_EDGE).finditer(text):
        at = edge.end()
        if whole := _part_of_year(text, at, words) or _whole_month(text, at, words) or _whole_year(text, at, words):
            day = whole[1].last if edge["end"] else whole[1].first
            yield edge.start(), whole[0], Period(day, day)


# What reads the periods that are spelled with no dates. Each needs a word of one of the entries beside it.
PERIOD_READERS = (
    (("quarters", "half_years", "period_letters", "roman_quarters"), _parts_of_years),
    (("months",), _ranges_of_months),
    (("start_of", "end_of"), _starts_and_ends),
)


@lru_cache(maxsize=4096)
def whole_period(text: str) -> Period | None:
    """The period that is the whole of this text, but for a "the" or a "from" before it."""
    words = vocabulary_of(text)
    if not words.pattern(_MAY_OPEN_A_PERIOD).match(text):
        return None
    named = (period for _, read in PERIOD_READERS for period in read(text, words))
    for start, end, period in chain(named, ranges_of_dates(text, scan(text, words), words)):
        if not text[end:].strip(" .") and words.pattern(_ONLY_OPENING_WORDS).fullmatch(text, 0, start):
            return period
    return None


def whole_months(text: str, words: Vocabulary) -> Iterator[tuple[int, int, Period]]:
    """Months that are named with no day: "in October", "for October 2024"."""
    for opening in words.pattern(_BEFORE_MONTH).finditer(text):
        if (month := _whole_month(text, opening.end(), words)) and not _DAY_FOLLOWS.match(text, month[0]):
            yield opening.end(), *month


@lru_cache(maxsize=32768)
def period_in(value: str) -> Period | None:
    """The day, month or longer period that a value is."""
    folded = fold(value)
    if not DIGIT.search(folded):
        return None
    moment = whole_quantity(folded)
    return period_of(moment) if isinstance(moment, Moment) else whole_period(folded)


def year_in(value: str) -> Period | None:
    """The year that a number may be."""
    year = _whole_year(value, 0, vocabulary_of(value)) if value.isdigit() else None
    return year and year[1]


def period_of(moment: Moment) -> Period | None:
    """A date as a period of one day, or "March 2020" as one of a month."""
    day = moment.days and (moment.days[0] or moment.days[1])
    return _month(day) if day else None


@lru_cache(maxsize=32768)
def may_be_day(text: str, day: Day, words: Vocabulary) -> bool:
    """Whether a text such as "tomorrow" or "next Friday" can mean this day. No log says which day it was written on."""
    if weekday := words.pattern(_WEEKDAY).fullmatch(text):
        return all(day) and date(*day).weekday() == int(words.meaning("weekdays", weekday[1]))
    return bool(day[2]) and words.has("relative_days", text)


def _part_of_year(text: str, at: int, words: Vocabulary) -> tuple[int, Period] | None:
    match = words.pattern(_PART_OF_YEAR).match(text, at)
    if not match:
        return None
    length = 3 if match["quarter"] or match["letter"] == "q" else 6
    number = match["digit"] or match["number"]
    last_month = int(_NUMBERS.get(number) or words.meaning("ordinals", number) or 12 // length) * length
    year = int(match["year"] or match["year_first"] or 0)
    return (match.end(), _months(year, last_month - length + 1, last_month)) if last_month <= 12 else None


def _whole_month(text: str, at: int, words: Vocabulary) -> tuple[int, Period] | None:
    match = words.pattern(_WHOLE_MONTH).match(text, at)
    return match and (match.end(), _month((int(match["year"] or 0), month_named(match["month"], words), 0)))


def _whole_year(text: str, at: int, words: Vocabulary) -> tuple[int, Period] | None:
    match = words.pattern(_WHOLE_YEAR).match(text, at)
    return match and (match.end(), _months(int(match[1] or 0), 1, 12))


def _month(day: Day) -> Period:
    """The day itself, or its whole month if it states no day."""
    return Period(day, day) if day[2] else _months(day[0], day[1], day[1])


def _months(year: int, first: int, last: int) -> Period:
    return Period((year, first, 1), (year, last, monthrange(year or 2000, last)[1]))
