"""The numbers, dates and times that a conversation's sources hold."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.evidence.facts import Fact, When, facts_in
from treeaccept.languages import Language, every_pack, language
from treeaccept.text import Doc
from treeaccept.text.amounts import Amount
from treeaccept.text.cached import cached_property
from treeaccept.text.dates import Clock, Day, Moment, short_date_at
from treeaccept.text.pattern import lazy
from treeaccept.text.periods import period_of
from treeaccept.text.quantities import DIGIT
from treeaccept.text.units import convert

T = TypeVar("T", float, int, Day)

DAY = 86400
_LONG_SPANS = {"night": DAY, "month": 2_629_800, "year": 31_557_600}  # in seconds
_TIMESTAMPS = (1e9, 4e9)  # the years 2001 to 2096, in seconds
_LARGEST = 1e18
_CSV_HEADER = lazy(r"(?m)^[^\W\d][\w ]*+(?:,[^\W\d][\w ]*+)++\r?\n")
_COMMA_AFTER_MOMENT = lazy(r",(?:(?<=-\d\d-\d\d,)|(?<=\d:\d\d,))")
_PROSE = ("user", "system", "tools", "tree", "answer")  # sources that may spell any number in words


class Timeline(Generic[T]):
    """Values in the order in which they were told. It is filled before it is asked."""

    def __init__(self) -> None:
        self._values: list[T] = []
        self._whens: list[When] = []
        self._first: dict[T, When] = {}

    def add(self, when: When, value: T) -> None:
        self._values.append(value)
        self._whens.append(when)
        self._first.setdefault(value, when)

    def has(self, value: T, before: When) -> bool:
        return self._first.get(value, before) < before

    def between(self, low: T, high: T, before: When) -> Iterator[T]:
        places = range(bisect_left(self._sorted, low), bisect_right(self._sorted, high))
        return (self._sorted[at] for at in places if self.has(self._sorted[at], before))

    def latest(self, most: int, before: When) -> list[T]:
        """Distinct values, the latest first."""
        end = bisect_left(self._whens, before)
        return list(dict.fromkeys(reversed(self._values[max(0, end - 10 * most) : end])))[:most]

    @cached_property
    def _sorted(self) -> list[T]:
        return sorted(self._first)


class Figures:
    """Numbers are kept without their signs."""

    def __init__(self, told: Iterable[Fact], doc: Callable[[str], Doc]) -> None:
        self.numbers = Timeline[float]()
        self.operands = Timeline[float]()  # those that one may reckon with: no part of an address or a name
        self.quoted = Timeline[float]()  # sums of money in prose: fees in a prompt, prices in earlier answers
        self.totals = Timeline[float]()  # what the columns of lists add up to, and their means
        self.lengths = Timeline[int]()  # of lists
        self.percents = Timeline[float]()
        self.spans = Timeline[float]()  # lengths of time, in seconds
        self.days = Timeline[Day]()
        self.minutes = Timeline[int]()  # times of day, since midnight
        self.labelled: dict[str, Timeline[float]] = defaultdict(Timeline)  # by the stem of each word of their labels
        self._doc = doc
        self._turn_sums: dict[object, float] = defaultdict(float)
        for whole in told:
            self._read(whole)

    def _read(self, whole: Fact) -> None:
        columns: dict[int, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))  # by list and by path
        lengths, keys = {}, set[str]()
        for fact in facts_in(whole):
            number = self._read_value(fact)
            keys.update(fact.path)
            if fact.among is not None:
                lengths[id(fact.among)] = len(fact.among)
            if number is not None and fact.among is not None:
                columns[id(fact.among)][fact.path if type(fact.among) is list else fact.label].append(number)
            elif number is not None and whole.source == "result":  # the results of a turn are a list too
                self._turn_sums[whole.when[0], fact.path] += number
                self.totals.add(whole.when, abs(self._turn_sums[whole.when[0], fact.path]))
        for key in sorted(key for key in keys if key[:1].isdigit()):  # records by their dates
            self._read_value(Fact(whole.when, whole.source, (), key))
        for length in lengths.values():
            self.lengths.add(whole.when, length)
        for table in columns.values():
            for total in _totals_of([column for column in table.values() if len(column) > 1]):
                self.totals.add(whole.when, abs(total))

    def _read_value(self, fact: Fact) -> float | None:
        """Returns the number that the whole value is."""
        number = fact.value
        if type(number) not in (int, float):
            number = self._read_text(fact)
        if number is None or not abs(number) < _LARGEST:
            return None
        self._read_number(fact, abs(number))
        return float(number)

    def _read_number(self, fact: Fact, number: float) -> None:
        when, key = fact.when, _meaning_of(fact.label)
        seconds = number / 1000 if number > 1e12 else number
        if _TIMESTAMPS[0] < seconds < _TIMESTAMPS[1]:
            moment = datetime.fromtimestamp(seconds, UTC)
            self._read_day(when, (moment.year, moment.month, moment.day))
            self._read_clock(when, Clock(seconds % DAY))
        may_be_cents = key.is_in_cents or (type(fact.value) is int and "currency" in (fact.record or ()))
        for reading in (number / 100, number) if may_be_cents else (number,):
            self.numbers.add(when, reading)
            self.operands.add(when, reading)
        for stem in key.stems:
            self.labelled[stem].add(when, number)
        if key.seconds:
            self.spans.add(when, number * key.seconds)
        if key.is_a_percent or 0 < number < 1:
            self.percents.add(when, number * 100 if number < 1 else number)

    def _read_text(self, fact: Fact) -> float | None:
        text, when = str(fact.value), fact.when
        if fact.source not in _PROSE and " " not in text and not DIGIT.search(text):
            return None
        written_in = self._doc(text).language if " " in text else language("en")  # JSON has a decimal point
        found = (_quantities_in if len(text) < 20_000 else _quantities_in.__wrapped__)(text, written_in)
        if found.whole is not None:
            return found.whole
        is_a_message = len(text) < 300 and text.count(" ") > 4  # "Error: the total is 375", but not "710 Sunset Drive"
        for number, amount in found.amounts:
            self.numbers.add(when, number)
            if amount.unit == "%":
                self.percents.add(when, number)
            elif amount.unit or is_a_message or amount.measure:
                self.operands.add(when, number)
                if amount.unit:
                    self.quoted.add(when, number)
            if seconds := seconds_in(amount.measure):
                self.spans.add(when, number * seconds)
        for day in found.days:
            self._read_day(when, day)
        for clock in found.clocks:
            self._read_clock(when, clock)
        return None

    def _read_day(self, when: When, day: Day) -> None:
        self.days.add(when, day)
        self.days.add(when, (-1, *day[1:]))  # in some year

    def _read_clock(self, when: When, clock: Clock) -> None:
        for minute in minutes_of(clock):
            self.minutes.add(when, minute)

    def dates(self, most: int, before: When) -> list[Day]:
        """The latest days that were told, the latest first."""
        return [day for day in self.days.latest(2 * most, before) if day[0] >= 0 and day[2]]


def minutes_of(clock: Clock) -> list[int]:
    """Its readings, in minutes since midnight."""
    minute = int(clock.seconds // 60)
    return [minute % 1440, (minute + 720) % 1440] if clock.either_half else [minute % 1440]


def seconds_in(measure: str) -> float:
    """0 if it is no measure of time."""
    return _LONG_SPANS.get(measure) or float(convert(Decimal(1), measure, "second") or 0)


def stem_of(word: str) -> str:
    return word.removesuffix("s")[:5]


def _totals_of(columns: list[list[float]]) -> Iterator[float]:
    for first, second in combinations(columns if len(columns) <= 4 else (), 2):  # prices and quantities
        yield sum(a * b for a, b in zip(first, second, strict=False))
    for column in columns:
        yield from (sum(column) / len(column), sum(column))


class _Key(NamedTuple):
    """What a key says of its number."""

    stems: list[str]
    seconds: float
    is_in_cents: bool
    is_a_percent: bool


@lru_cache(maxsize=4096)
def _meaning_of(key: str) -> _Key:
    words, lists = label_words(key), every_pack("figures")
    measures = [every_pack("values").meaning("measures", word) for word in words]
    return _Key(
        stems=[stem_of(word) for word in (*words, *measures) if word],
        seconds=max(map(seconds_in, measures), default=0),
        is_in_cents=any(lists.has("cent_keys", word) for word in words),
        is_a_percent=any(lists.has("percent_keys", word) for word in words),
    )


class _InText(NamedTuple):
    amounts: list[tuple[float, Amount]]
    days: list[Day]
    clocks: list[Clock]
    whole: float | None = None  # the number that the whole text is, unless it is so long as to be an id


@lru_cache(maxsize=8192)
def _quantities_in(text: str, written_in: Language) -> _InText:
    """Cached, since a system prompt comes with every conversation and a date with every record."""
    if "," in text:  # a comma between cells is no part of a number
        text = text.replace(",", ", ") if _CSV_HEADER.search(text) else _COMMA_AFTER_MOMENT.sub(", ", text)
    doc = Doc(text.replace("'", " ") if " '" in text else text, written_in)  # a number in words may be quoted
    found = _InText([], [day for _, _, period in doc.periods for day in period], [])
    for start, quantity in (*doc.quantities(), *doc.numerals, *doc.spelled_times):
        if "/" in doc.flat[start : start + 3] and (short_date := short_date_at(doc.flat, start)):  # "9/15"
            found.days.extend(filter(None, short_date.days or ()))
        if isinstance(quantity, Moment):
            found.days.extend(filter(None, quantity.days or ()))
            found.days.extend(period_of(quantity) or ())  # a month has a first day and a last
            found.clocks.extend([quantity.clock] if quantity.clock else ())
        elif isinstance(quantity, Amount):
            readings = [float(one) for one in dict.fromkeys(quantity.readings) if one is not None]
            found.amounts.extend((abs(number), quantity) for number in readings if abs(number) < _LARGEST)
            is_whole = (start, quantity.end) == (0, len(doc.flat)) and quantity.unit != "%"
            if is_whole and len(readings) == 1 and not (text.isdigit() and len(text) > 4):
                return found._replace(whole=readings[0])
    return found
