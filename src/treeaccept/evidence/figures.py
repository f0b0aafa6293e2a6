"""The numbers that a conversation's sources hold."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.evidence.facts import Fact, Told, When
from treeaccept.languages import every_pack, language
from treeaccept.text import Doc, fold
from treeaccept.text.amounts import Amount
from treeaccept.text.cached import cached_property
from treeaccept.text.dates import Day
from treeaccept.text.doc import once_per_doc
from treeaccept.text.pattern import lazy
from treeaccept.text.quantities import whole_quantity
from treeaccept.text.units import convert

T = TypeVar("T", float, int, Day)

DAY = 86400
_LONG_SPANS = {"night": DAY, "month": 2_629_800, "year": 31_557_600}  # in seconds
_LARGEST = 1e18
_CSV_HEADER = lazy(r"(?m)^[^\W\d][\w ]*+(?:,[^\W\d][\w ]*+)++\r?\n")
_COMMA_AFTER_MOMENT = lazy(r",(?:(?<=-\d\d-\d\d,)|(?<=\d:\d\d,))")
_HOLDS_NO_FIGURE = lazy(r"[^\d ]*+|(?:#|[^\W\d]++_)\w++")  # a word; "#W123", "card_4417"
_PROSE = ("user", "system", "tools", "tree", "answer")  # sources that may spell any number in words
_LONGEST_NUMBER, _SAMPLE, _LONGEST_SHARED = 32, 4000, 20_000  # characters
_shared_doc = lru_cache(maxsize=4096)(Doc)  # a system prompt comes with every conversation, a date with every record


class Timeline(Generic[T]):
    """Values in the order in which they were told."""

    def __init__(self, told: Iterable[tuple[When, T]]) -> None:
        self._told: list[tuple[When, T]] = list(told)

    def has(self, value: T, before: When) -> bool:
        return self._first.get(value, before) < before

    def has_between(self, low: T, high: T, before: When) -> bool:
        places = range(bisect_left(self._sorted, low), bisect_right(self._sorted, high))
        return any(self._first[self._sorted[at]] < before for at in places)

    def latest(self, most: int, before: When) -> list[T]:
        """Distinct values, the latest first."""
        end = bisect_left(self._told, before, key=itemgetter(0))
        found: dict[T, None] = {}
        for at in range(end - 1, -1, -1)[: 10 * most]:
            found[self._told[at][1]] = None
            if len(found) == most:
                break
        return list(found)

    @cached_property
    def _first(self) -> dict[T, When]:
        return {value: when for when, value in reversed(self._told)}

    @cached_property
    def _sorted(self) -> list[T]:
        return sorted(self._first)


class Figure(Struct, frozen=True, gc=False):
    """A number that is a value by itself or stands in a text."""

    fact: Fact
    number: float
    in_text: Amount | None = None


class Figures:
    """The sources' numbers by their kinds, without their signs. Each kind is gathered when it is first asked for."""

    def __init__(self, told: Sequence[Told], doc: Callable[[str], Doc]) -> None:
        self._told, self._doc = told, doc

    @cached_property
    def recorded(self) -> list[Figure]:
        """The values that are numbers. No text is read for them."""
        facts = (fact for whole in self._told for fact in whole.facts)
        return [Figure(fact, number) for fact in facts if (number := _as_number(fact.value)) is not None]

    @cached_property
    def texts(self) -> list[tuple[When, Doc]]:
        """Those that may hold a number, a date or a time. Keys are among them, since records may be kept by date."""
        texts = []
        for whole in self._told:
            values = [fact.value for fact in whole.facts if type(fact.value) not in (int, float)]
            values += sorted({key for fact in whole.facts for key in (*fact.path, fact.label) if key[:1].isdigit()})
            for written in map(str, values):
                if (whole.source in _PROSE or not _HOLDS_NO_FIGURE.fullmatch(written)) and _as_number(written) is None:
                    texts.append((whole.when, self._read(written, whole.text)))
        return texts

    @cached_property
    def _all(self) -> list[Figure]:
        in_texts = [
            Figure(Fact(when, "result", "", text.written), number, amount)
            for when, text in self.texts
            for number, amount in _amounts_in(text)
        ]
        return sorted([*in_texts, *self.recorded], key=attrgetter("fact.when"))

    @cached_property
    def numbers(self) -> Timeline[float]:
        return Timeline(_readings(self._all))

    @cached_property
    def operands(self) -> Timeline[float]:
        """Those that one may reckon with: no part of an address or a name."""
        return Timeline(_readings(filter(_is_an_operand, self._all)))

    @cached_property
    def quoted(self) -> Timeline[float]:
        """Sums of money in prose: fees in a prompt, prices in earlier answers."""
        return Timeline(_readings(one for one in self._all if one.in_text and one.in_text.unit not in ("", "%")))

    @cached_property
    def percents(self) -> Timeline[float]:
        return Timeline((one.fact.when, percent) for one in self._all if (percent := _as_percent(one)) is not None)

    @cached_property
    def spans(self) -> Timeline[float]:
        """Lengths of time, in seconds."""
        return Timeline((one.fact.when, abs(one.number) * unit) for one in self._all if (unit := _seconds_of(one)))

    @cached_property
    def labelled(self) -> dict[str, Timeline[float]]:
        """By the stem of each word of their labels."""
        by_stem = defaultdict(list)
        for one in self.recorded:
            for stem in _meaning_of(one.fact.label).stems:
                by_stem[stem].append((one.fact.when, abs(one.number)))
        return {stem: Timeline(numbers) for stem, numbers in by_stem.items()}

    @cached_property
    def lengths(self) -> Timeline[int]:
        """Of lists."""
        facts = (fact for whole in self._told for fact in whole.facts if fact.among is not None)
        return Timeline({(fact.when, id(fact.among)): (fact.when, len(fact.among)) for fact in facts}.values())

    @cached_property
    def totals(self) -> Timeline[float]:
        """What the columns of lists add up to, and their means. The results of a turn are a list too."""
        tables: dict[tuple[When, int], dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))
        turn_sums: dict[object, float] = defaultdict(float)
        totals = []
        for fact, number in ((one.fact, one.number) for one in self.recorded):
            column = (fact.path, fact.label)
            if fact.among is not None:
                tables[fact.when, id(fact.among)][column if type(fact.among) is list else fact.label].append(number)
            elif fact.source == "result":
                turn_sums[fact.when[0], column] += number
                totals.append((fact.when, abs(turn_sums[fact.when[0], column])))
        for (when, _), table in tables.items():
            totals += [(when, abs(total)) for total in _totals_of([one for one in table.values() if len(one) > 1])]
        return Timeline(sorted(totals, key=itemgetter(0)))

    def _read(self, written: str, as_read: Doc | None) -> Doc:
        spaced = _with_cells_apart(written)
        if as_read and spaced == written:
            return as_read
        written_in = self._doc(written[:_SAMPLE]).language if " " in written else language("en")  # JSON has a point
        return (_shared_doc if len(written) < _LONGEST_SHARED else Doc)(spaced, written_in)


def seconds_in(measure: str) -> float:
    """0 if it is no measure of time."""
    return (_LONG_SPANS.get(measure) or float(convert(Decimal(1), measure, "second") or 0)) if measure else 0


def stem_of(word: str) -> str:
    return word.removesuffix("s")[:5]


def _readings(figures: Iterable[Figure]) -> Iterator[tuple[When, float]]:
    """A number that may be in cents has two."""
    for one in figures:
        fact = one.fact
        is_beside_currency = type(fact.value) is int and "currency" in (fact.record or ())
        if not one.in_text and (is_beside_currency or _meaning_of(fact.label).is_in_cents):
            yield fact.when, abs(one.number) / 100
        yield fact.when, abs(one.number)


def _is_an_operand(figure: Figure) -> bool:
    amount, text = figure.in_text, figure.fact.value
    if not amount or amount.unit or amount.measure:
        return not amount or amount.unit != "%"
    return len(text) < 300 and text.count(" ") > 4  # "Error: the total is 375", but not "710 Sunset Drive"


def _as_percent(figure: Figure) -> float | None:
    number = abs(figure.number)
    if figure.in_text:
        return number if figure.in_text.unit == "%" else None
    return number * 100 if 0 < number < 1 else number if _meaning_of(figure.fact.label).is_a_percent else None


def _seconds_of(figure: Figure) -> float:
    return seconds_in(figure.in_text.measure) if figure.in_text else _meaning_of(figure.fact.label).seconds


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


def _with_cells_apart(text: str) -> str:
    """A comma between cells is no part of a number, nor is the quote mark around a number in words."""
    if "," in text:
        text = text.replace(",", ", ") if _CSV_HEADER.search(text) else _COMMA_AFTER_MOMENT.sub(", ", text)
    return text.replace("'", " ") if " '" in text else text


@once_per_doc
def _amounts_in(text: Doc) -> list[tuple[float, Amount]]:
    """Each reading of each amount in figures or in words."""
    amounts = (found for _, found in (*text.quantities(), *text.numerals) if isinstance(found, Amount))
    readings = ((float(one), amount) for amount in amounts for one in dict.fromkeys(amount.readings) if one is not None)
    return [(number, amount) for number, amount in readings if abs(number) < _LARGEST]


def _as_number(value: Any) -> float | None:
    """The number that the whole value is."""
    number: Any = _number_spelled(value) if type(value) is str and len(value) < _LONGEST_NUMBER else value
    return float(number) if type(number) in (int, float) and abs(number) < _LARGEST else None


@lru_cache(maxsize=8192)
def _number_spelled(text: str) -> float | None:
    """Five digits or more with no mark among them are an id."""
    amount = None if text.isdigit() and len(text) > 4 else whole_quantity(fold(text))
    if not isinstance(amount, Amount) or amount.unit == "%":
        return None
    readings = {float(one) for one in amount.readings if one is not None}
    return readings.pop() if len(readings) == 1 else None
