"""The numbers, dates and times that a conversation's sources hold."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from treeaccept.text.amounts import MEASURES, Amount
from treeaccept.text.dates import Clock, Day, Moment
from treeaccept.text.doc import Doc
from treeaccept.text.folding import flatten
from treeaccept.text.languages import phrases, words
from treeaccept.text.numerals import numerals
from treeaccept.text.pattern import lazy
from treeaccept.text.periods import Period, named_periods, period_of
from treeaccept.text.quantities import scan

T = TypeVar("T")

DAY = 86400
_SECONDS_IN = {
    "second": 1, "minute": 60, "m": 60, "hour": 3600, "day": DAY, "night": DAY,
    "week": 7 * DAY, "month": 2_629_800, "year": 31_557_600,
}  # fmt: skip
_UNIT_AFTER = lazy(rf"(?:[ -]{phrases('KINDS_OF_DAY')})?[ -]?([^\W\d_]+)")  # "3 days", "5 business days", "2-hour"
DAY_ENDING = lazy(rf"{phrases('DAY_ENDINGS')}\b")
_KEY_WORD = lazy(r"[A-ZА-Я]+(?![a-zа-я])|[^\W\d_][a-zа-я]*")
_CENT_KEYS = words("CENTS") | {"minor"}
_PERCENT_KEYS, _FUND_KEYS = words("PERCENT_KEYS"), words("FUND_KEYS")
_TIMESTAMPS = (1e9, 4e9)  # the years 2001 to 2096, in seconds
_LARGEST = 1e18


class Values:
    """Dictionaries serve as sets that keep their order: the value that was seen last comes last."""

    def __init__(self) -> None:
        self.numbers: dict[float, None] = {}  # without their signs
        self.figures: dict[float, None] = {}  # those that one may reckon with: no part of an address or a name
        self.rates: dict[float, None] = {}  # sums of money in prose, such as the fees of a system prompt
        self.funds: dict[float, None] = {}  # balances and totals, from which a price may be taken
        self.tables: list[Sequence[Any]] = []  # every list, and the records of every object that holds them by id
        self.percents: dict[float, None] = {}
        self.spans: dict[float, None] = {}  # lengths of time, in seconds
        self.days: dict[Day, None] = {}
        self.years_of = defaultdict[tuple[int, int], set[int]](set)  # by month and day; 0 for one not stated
        self.periods: set[Period] = set()
        self.minutes: dict[int, None] = {}  # times of day, since midnight
        self.has_zones = False

    def read(self, source: Any, key: str = "") -> None:
        kind = type(source)
        if kind is str:
            if not source.isalpha():
                self._read_text(source, key)
        elif kind is int or kind is float:
            self._read_number(abs(source), key)
        elif kind is dict:
            self._read_record(source)
        elif kind is list or kind is tuple:
            for item in source:
                self.read(item, key)
            self.tables.append(source)
        elif isinstance(source, date):
            self._read_text(source.isoformat(), key)

    def _read_record(self, record: dict[Any, Any]) -> None:
        for key, item in record.items():
            if type(key) is not str or key[:1].isdigit():
                self.read(key)
            self.read(item, key if type(key) is str else "")
        if len(record) > 1 and all(type(item) is dict for item in record.values()):  # a table by id
            self.tables.append(list(record.values()))
        elif "currency" in record:  # payment services give whole cents
            self.numbers.update((abs(item) / 100, None) for item in record.values() if type(item) is int)

    def _read_number(self, number: float, key: str) -> None:
        if not number < _LARGEST:
            return
        _note(self.numbers, number)
        seconds = number / 1000 if number > 1e12 else number
        if _TIMESTAMPS[0] < seconds < _TIMESTAMPS[1]:
            moment = datetime.fromtimestamp(seconds, UTC)
            self._read_day((moment.year, moment.month, moment.day))
            self._read_clock(Clock(seconds % DAY, 0))
        named = _meaning_of(key)
        if named.is_in_cents:
            number /= 100
            _note(self.numbers, number)
        _note(self.figures, number)
        if named.is_a_fund:
            _note(self.funds, number)
        if named.seconds_in_unit:
            _note(self.spans, number * named.seconds_in_unit)
        if named.is_a_percent or 0 < number < 1:
            _note(self.percents, number * 100 if number < 1 else number)

    def _read_text(self, text: str, key: str) -> None:
        found = _values_in(text) if len(text) < 20_000 else _values_in.__wrapped__(text)
        if found is None:
            return
        if found.is_a_number:
            self._read_number(found.numbers[0], key)
        is_a_message = len(text) < 300 and text.count(" ") > 4  # "Error: the total is 375", but not "710 Sunset Drive"
        for values, new in (
            (self.numbers, found.numbers),
            (self.figures, found.numbers if is_a_message else found.money),
            (self.rates, found.money),
            (self.percents, found.percents),
            (self.spans, found.spans),
        ):
            for number in new:
                _note(values, number)
        for of_month in found.days_of_month:
            self.years_of[0, of_month].add(0)
        for period in found.periods:
            self.periods.add(period)
            self._read_day(period.first)
            self._read_day(period.last)
        for moment in found.moments:
            for day in moment.days or ():
                if day:
                    self._read_day(day)
            if moment.clock:
                self._read_clock(moment.clock)

    def _read_day(self, day: Day) -> None:
        _note(self.days, day)
        self.years_of[day[1:]].add(day[0])
        self.numbers[day[0]] = None

    def _read_clock(self, clock: Clock) -> None:
        _note(self.minutes, int(clock.seconds // 60) % 1440)
        if clock.either_half:
            _note(self.minutes, int(clock.seconds // 60 + 720) % 1440)
        self.has_zones |= clock.offset is not None


def _note(values: dict[Any, None], value: object) -> None:
    values.pop(value, None)
    values[value] = None


def figure_in(item: object) -> float | None:
    """The number that a JSON value is, or spells whole."""
    if type(item) is int or type(item) is float:
        return item if abs(item) < _LARGEST else None
    if type(item) is str and len(item) < 24 and (found := _values_in(item)) and found.is_a_number:
        return -found.numbers[0] if item.startswith("-") else found.numbers[0]
    return None


def latest(values: dict[T, None], most: int) -> list[T]:
    """The latest first, without zero."""
    return list(islice(filter(None, reversed(values)), most))


def words_of_key(key: str) -> list[str]:
    return [word.lower() for word in _KEY_WORD.findall(key)]


def seconds_in_unit_at(flat: str, at: int) -> int:
    """Of the unit of time that follows a number; 0 if none does."""
    unit = _UNIT_AFTER.match(flat, at)
    return _SECONDS_IN.get(MEASURES.get(unit[1], ""), 0) if unit else 0


class _Meaning(NamedTuple):
    """What a key says of its number."""

    seconds_in_unit: int
    is_in_cents: bool
    is_a_percent: bool
    is_a_fund: bool


@lru_cache(maxsize=4096)
def _meaning_of(key: str) -> _Meaning:
    named = set(words_of_key(key))
    return _Meaning(
        seconds_in_unit=max((_SECONDS_IN.get(MEASURES.get(word, ""), 0) for word in named), default=0),
        is_in_cents=bool(named & _CENT_KEYS),
        is_a_percent=bool(named & _PERCENT_KEYS),
        is_a_fund=bool(named & _FUND_KEYS),
    )


class _InText(NamedTuple):
    numbers: list[float]
    money: list[float]
    percents: list[float]
    spans: list[float]
    moments: list[Moment]
    periods: list[Period]
    days_of_month: list[int]  # "on the 6th"
    is_a_number: bool = False  # the whole text is one, and not so long as to be an id


@lru_cache(maxsize=8192)
def _values_in(text: str) -> _InText | None:
    """Cached, since a system prompt comes with every conversation and a date with every record."""
    flat = flatten(text)
    found = _InText([], [], [], [], [], [period for _, _, period in named_periods(flat)], [])
    in_words = numerals(Doc(flat.replace("'", " ")))  # also where it is quoted
    for start, quantity in chain(scan(flat), in_words):
        if isinstance(quantity, Moment):
            found.moments.append(quantity)
            if (period := period_of(quantity)) and period.first != period.last:
                found.periods.append(period)
        elif isinstance(quantity, Amount):
            _keep(found, quantity, flat)
            if len(quantity.digits) <= 2 and quantity.digits.isdigit() and DAY_ENDING.match(flat, quantity.end):
                found.days_of_month.append(int(quantity.digits))
            if found.numbers and (start, quantity.end) == (0, len(flat)) and not (flat.isdigit() and len(flat) > 4):
                return found._replace(is_a_number=True)
    return found if any(found) else None


def _keep(found: _InText, amount: Amount, flat: str) -> None:
    for number in dict.fromkeys(float(abs(one)) for one in amount.readings if one is not None and abs(one) < _LARGEST):
        found.numbers.append(number)
        if amount.unit:
            (found.percents if amount.unit == "%" else found.money).append(number)
        elif unit := seconds_in_unit_at(flat, amount.end):
            found.spans.append(number * unit)
