"""Spans of days, and days that are named in words. All text here is lower case."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .dates import MONTHS, Day, Moment
from .folding import fold
from .languages import meanings, phrases
from .pattern import any_of, lazy
from .quantities import DIGIT, scan, whole_quantity

_NUMBERS: dict[str, int] = meanings("ORDINALS") | {"i": 1, "ii": 2, "iii": 3, "iv": 4, "1": 1, "2": 2, "3": 3, "4": 4}
_WEEKDAYS: dict[str, int] = meanings("WEEKDAYS")

_MONTH = any_of(MONTHS)
_YEAR = rf"(?:\.?(?:,? |[-/]| {phrases('OF')} )(?:fy ?)?(?P<year>(?:19|20)\d\d)\b(?: ?{phrases('YEAR_WORDS')}\b)?)?"
_TO = rf"(?: ?(?:[-–—/]|\.\.) ?|\.? (?:{phrases('TO')}|{phrases('AND')}) )"
_PART_OF_YEAR = lazy(
    r"(?<![\w.,-])(?:(?P<year_first>(?:19|20)\d\d)[- ]?)?"
    r"(?:(?P<letter>[qh])(?P<digit>[1-4])"
    rf"|(?P<number>{any_of(_NUMBERS)}|{phrases('LAST')}(?= \w+ (?:{phrases('OF')} )?\d{{4}}))"
    rf"(?:{phrases('ORDINAL_ENDINGS')}|-?\w{{1,2}}(?<=[а-я]))??[ -]?"
    rf"(?:(?P<quarter>{phrases('QUARTERS')}|q)|{phrases('HALF_YEARS')}))\b{_YEAR}"
)
_MONTH_RANGE = lazy(
    rf"\b(?<!\d )(?P<first>{_MONTH})(?:, {_MONTH}){{0,4}},?{_TO}(?P<last>{_MONTH})\b(?! \d\d?\b){_YEAR}"
)
_EDGE = lazy(rf"\b(?:(?P<end>{phrases('END_OF')})|{phrases('START_OF')}) (?:{phrases('THE')} )?")
_WHOLE_MONTH = lazy(rf"(?P<month>{_MONTH})\b{_YEAR}")
_WHOLE_YEAR = lazy(rf"((?:19|20)\d\d)\b(?![-./]\d)|{phrases('THE_YEAR')}\b")
_BEFORE_MONTH = lazy(rf"\b{phrases('BEFORE_MONTH')} |(?m:^)(?!{phrases('NOT_A_MONTH')})")
_DAY_FOLLOWS = lazy(r"\.? \d")
_BETWEEN_DATES = lazy(rf"{_TO}(?:{phrases('THE')} )?")
_ONLY_OPENING_WORDS = lazy(rf"(?:(?:{phrases('FROM')}|{phrases('THE')}) )?")
_OPENERS = "|".join(map(phrases, ("FROM", "THE", "LAST", "START_OF", "END_OF")))
_MAY_OPEN_A_PERIOD = lazy(rf"[qh+]?\d|{any_of([*MONTHS, *_WEEKDAYS, *_NUMBERS])}|{_OPENERS}")
_RELATIVE_DAY = lazy(phrases("RELATIVE_DAYS"))
_WEEKDAY = lazy(rf"(?:{phrases('BEFORE_WEEKDAY')} ){{0,2}}({any_of(_WEEKDAYS)})")


class Period(NamedTuple):
    """From its first day to its last, which are one for "the end of March". A year that is not stated is 0."""

    first: Day
    last: Day

    @property
    def months(self) -> int:
        return (self.last[1] - self.first[1]) % 12 + 1

    def agrees_with(self, other: "Period") -> bool:
        return all(a[1:] == b[1:] and (a[0] == b[0] or not a[0] or not b[0]) for a, b in zip(self, other, strict=True))


def find_periods(text: str) -> Iterator[tuple[int, int, Period]]:
    """Quarters, half-years, ranges of months or of dates, and "the end of March", each with its start and end."""
    yield from named_periods(text)
    dates = [(start, found) for start, found in scan(text) if isinstance(found, Moment) and found.days]
    for (start, first), (second_start, last) in pairwise(dates):
        if _BETWEEN_DATES.fullmatch(text, first.end, second_start):
            for first_day, last_day in zip(first.days or (), last.days or (), strict=True):
                if first_day and last_day:
                    yield start, last.end, Period(_month(first_day).first, _month(last_day).last)


def named_periods(text: str) -> Iterator[tuple[int, int, Period]]:
    """The periods that are spelled with no dates."""
    for match in _PART_OF_YEAR.finditer(text):
        if period := _part_of_year(text, match.start()):
            yield match.start(), *period
    for match in _MONTH_RANGE.finditer(text):
        year = int(match["year"] or 0)
        yield match.start(), match.end(), _months(year, MONTHS[match["first"]], MONTHS[match["last"]])
    for edge in _EDGE.finditer(text):
        at = edge.end()
        if whole := _part_of_year(text, at) or _whole_month(text, at) or _whole_year(text, at):
            day = whole[1].last if edge["end"] else whole[1].first
            yield edge.start(), whole[0], Period(day, day)


@lru_cache(maxsize=4096)
def whole_period(text: str) -> Period | None:
    """The period that is the whole of this text, but for a "the" or a "from" before it."""
    if not _MAY_OPEN_A_PERIOD.match(text):
        return None
    for start, end, period in find_periods(text):
        if not text[end:].strip(" .") and _ONLY_OPENING_WORDS.fullmatch(text, 0, start):
            return period
    return None


def whole_months(text: str) -> Iterator[tuple[int, int, Period]]:
    """Months that are named with no day: "in October", "for October 2024"."""
    for opening in _BEFORE_MONTH.finditer(text):
        if (month := _whole_month(text, opening.end())) and not _DAY_FOLLOWS.match(text, month[0]):
            yield opening.end(), *month


@lru_cache(maxsize=32768)
def period_in(value: str) -> Period | None:
    """The day, month or longer period that a value is."""
    folded = fold(value)
    if not (DIGIT.search(folded) and _MAY_OPEN_A_PERIOD.match(folded)):
        return None
    moment = whole_quantity(folded)
    return period_of(moment) if isinstance(moment, Moment) else whole_period(folded)


def year_in(value: str) -> Period | None:
    """The year that a number may be."""
    year = _whole_year(value, 0) if value.isdigit() else None
    return year and year[1]


def period_of(moment: Moment) -> Period | None:
    """A date as a period of one day, or "March 2020" as one of a month."""
    day = moment.days and (moment.days[0] or moment.days[1])
    return _month(day) if day else None


def may_be_day(words: str, day: Day) -> bool:
    """Whether words such as "tomorrow" or "next Friday" can mean this day. No log says which day it was written on."""
    if weekday := _WEEKDAY.fullmatch(words):
        return all(day) and date(*day).weekday() == _WEEKDAYS[weekday[1]]
    return bool(day[2] and _RELATIVE_DAY.fullmatch(words))


def _part_of_year(text: str, at: int) -> tuple[int, Period] | None:
    match = _PART_OF_YEAR.match(text, at)
    if not match:
        return None
    length = 3 if match["quarter"] or match["letter"] == "q" else 6
    last_month = _NUMBERS.get(match["digit"] or match["number"], 12 // length) * length
    year = int(match["year"] or match["year_first"] or 0)
    return (match.end(), _months(year, last_month - length + 1, last_month)) if last_month <= 12 else None


def _whole_month(text: str, at: int) -> tuple[int, Period] | None:
    match = _WHOLE_MONTH.match(text, at)
    return match and (match.end(), _month((int(match["year"] or 0), MONTHS[match["month"]], 0)))


def _whole_year(text: str, at: int) -> tuple[int, Period] | None:
    match = _WHOLE_YEAR.match(text, at)
    return match and (match.end(), _months(int(match[1] or 0), 1, 12))


def _month(day: Day) -> Period:
    """The day itself, or its whole month if it states no day."""
    return Period(day, day) if day[2] else _months(day[0], day[1], day[1])


def _months(year: int, first: int, last: int) -> Period:
    return Period((year, first, 1), (year, last, monthrange(year or 2000, last)[1]))
