"""When two JSON values are the same value."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from .amounts import Amount, exact, units_agree
from .dates import Clock, Day, Moment, days_agree
from .folding import fold
from .names import core_name, legal_form, reorderings
from .pattern import DIGITS, lazy
from .periods import may_be_day, period_of, whole_period
from .quantities import Quantity, whole_quantity
from .vocabulary import vocabulary_of_value

_IDLE_SPACE = lazy(r"(?<!\d) | (?!\d)")
_BARE_NUMBER = lazy(r"\d+(?:\.\d+|,(?!\d{3}$)\d+)?")
_EXPONENT = lazy(r"-?\d(?:\.\d+)?e[+-]\d\d")
_MOST_UNPAIRED = 20  # the search stops at so many
_WHOLE_DAY = (0, 24 * 3600 - 60, 24 * 3600 - 1)  # times that only mark the start or the end of a day


def same(a: object, b: object) -> bool:
    """Whether a reader would take the two for one value. None is not the same as anything."""
    if isinstance(a, str) and isinstance(b, str):
        return a == b or _same_text(a, b)
    if a is None or b is None:
        return False
    if isinstance(a, list | tuple):
        if isinstance(b, list | tuple) and len(a) == len(b):
            return all(map(same, a, b)) or not any(unpaired(a, b))
        if len(a) == 1:
            return same(a[0], b)
    if isinstance(b, list | tuple):
        return len(b) == 1 and same(a, b[0])
    if isinstance(a, dict):
        return _same_object(a, b)
    if isinstance(b, dict):
        return _same_object(b, a)
    if isinstance(a, str):
        return _spells(a, b)
    if isinstance(b, str):
        return _spells(b, a)
    if isinstance(a, bool) or isinstance(b, bool):
        return a is b
    return a == b or (isinstance(a, int | float) and isinstance(b, int | float) and exact(a) == exact(b))


def keeps(expected: object, actual: object) -> bool:
    """Whether `actual` is the same value and no vaguer. A date may gain a time of day, but not lose one."""
    if isinstance(expected, str) and expected == actual:
        return True
    return same(expected, actual) and _times_in(actual, any_time=True) >= _times_in(expected, any_time=False)


def unpaired(a: Sequence[Any], b: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The items of each list that have no like in the other. Those written alike pair off first, with no search."""
    items = {repr(item): item for item in (*a, *b)}
    written_a, written_b = Counter(map(repr, a)), Counter(map(repr, b))
    only_a, only_b = [], [items[written] for written in (written_b - written_a).elements()]
    for item in (items[written] for written in (written_a - written_b).elements()):
        partner = next((place for place, other in enumerate(only_b) if same(item, other)), None)
        if partner is None:
            only_a.append(item)
        else:
            del only_b[partner]
        if len(only_a) == _MOST_UNPAIRED:
            break
    return only_a, only_b


def among(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The first of `names` that is one of `wanted`."""
    for name in names:
        if name in wanted or any(same(name, other) for other in wanted):
            return name
    return None


def is_date(value: object) -> bool:
    """Whether the whole value is a date, with or without a time."""
    moment = _read(value)[1] if isinstance(value, str) else None
    return isinstance(moment, Moment) and any(day and day[2] for day in moment.days or ())


def iso_date(text: str) -> str | None:
    """The ISO spelling, if the whole text is one certain date with a year and no time."""
    moment = _read(text)[1] if len(text) < 40 else None
    if not isinstance(moment, Moment) or moment.clock:
        return None
    days = {day for day in moment.days or () if day}
    return "{:04}-{:02}-{:02}".format(*day) if len(days) == 1 and all(day := days.pop()) else None


def instant(day: Day, moment: Moment) -> float:
    """Seconds on one scale for all moments; one without a zone counts as UTC, one without a time as midnight."""
    seconds, offset, _ = moment.clock or Clock(0)
    return date(day[0] or 2000, day[1] or 1, day[2] or 1).toordinal() * 86400 + seconds - (offset or 0)


@lru_cache(maxsize=65536)
def _read(text: str) -> tuple[str, Quantity | None]:
    """The folded text without spaces, and the quantity that it spells."""
    folded = fold(text)
    return folded.replace(" ", ""), whole_quantity(folded)


def _same_text(a: str, b: str) -> bool:
    (letters_a, x), (letters_b, y) = _read(a), _read(b)
    if letters_a == letters_b and _IDLE_SPACE.sub("", fold(a)) == _IDLE_SPACE.sub("", fold(b)):
        return True
    if x is None and y is None:
        return _same_name(a, b) or _same_period(a, b)
    if x is None or y is None:
        return _names_day(a, y) if x is None else _names_day(b, x)
    if isinstance(x, Moment) and isinstance(y, Moment):
        return _same_moment(x, y)
    if isinstance(x, Amount) and isinstance(y, Amount):
        return _same_amount(x, y)
    return False


def _same_name(a: str, b: str) -> bool:
    """With and without its legal form or title; a person's name in either order."""
    if " " not in a and " " not in b:
        return False
    figures_a, figures_b = DIGITS.findall(_read(a)[0]), DIGITS.findall(_read(b)[0])
    if figures_a and figures_b and figures_a != figures_b:
        return False
    (form_a, names_a), (form_b, names_b) = _name(a), _name(b)
    return (names_a[0] in names_b or names_b[0] in names_a) and (form_a == form_b or not form_a or not form_b)


@lru_cache(maxsize=65536)
def _name(text: str) -> tuple[str | None, list[str]]:
    core = core_name(text)
    return legal_form(text), [fold(name) for name in (core, *reorderings(core))]


def _same_period(a: str, b: str) -> bool:
    first = whole_period(fold(a))
    second = first and whole_period(fold(b))
    return bool(first and second and first.agrees_with(second))


def _names_day(text: str, moment: Quantity | None) -> bool:
    """Whether words such as "tomorrow" or "the end of March" can mean this date."""
    period = period_of(moment) if isinstance(moment, Moment) else None
    if not period:
        return False
    folded = fold(text)
    if named := whole_period(folded):
        return period.agrees_with(named)
    return period.first == period.last and may_be_day(folded, period.first, vocabulary_of_value(folded))


def _times_in(value: object, any_time: bool) -> int:
    """How many dates with a time of day the value holds. Midnight is one only if `any_time` counts."""
    if isinstance(value, dict | list | tuple):
        return sum(_times_in(item, any_time) for item in (value.values() if isinstance(value, dict) else value))
    moment = _read(value)[1] if isinstance(value, str) else None
    if not isinstance(moment, Moment) or not moment.days or not moment.clock:
        return 0
    return any_time or int(moment.clock.seconds) not in _WHOLE_DAY


def _same_moment(a: Moment, b: Moment) -> bool:
    if not a.clock or not b.clock:
        return days_agree(a, b)
    if not a.days or not b.days:
        return a.days == b.days and a.clock.seconds == b.clock.seconds
    if a.clock.offset is None or b.clock.offset is None:
        return days_agree(a, b) and a.clock.seconds == b.clock.seconds
    return any(x and y and instant(x, a) == instant(y, b) for x, y in zip(a.days, b.days, strict=True))


def _same_amount(a: Amount, b: Amount) -> bool:
    """Two bare texts may be versions or codes ("1.10", "1.1"); a currency or grouped digits make them amounts."""
    if a.value != b.value or (not units_agree(a, b) and ((a.unit and b.unit) or "%" in (a.unit, b.unit))):
        return False
    if a.digits.replace(",", ".") == b.digits.replace(",", "."):
        return True
    return any(x.unit or not _BARE_NUMBER.fullmatch(x.digits) for x in (a, b))


def _spells(text: str, value: object) -> bool:
    letters, amount = _read(text)
    if isinstance(value, bool):
        return letters == str(value).lower()
    if not isinstance(value, int | float):
        return False
    if isinstance(amount, Amount):
        return amount.value == exact(value)
    return bool(_EXPONENT.fullmatch(letters)) and float(letters) == value


def _same_object(a: dict[str, Any], b: object) -> bool:
    if not isinstance(b, dict):
        return same(a.get("id"), b) or same(a.get("name"), b)
    if a.get("id") not in (None, "") and b.get("id") not in (None, ""):
        amounts = (key for key in a.keys() & b.keys() if _is_amount(a[key]) and _is_amount(b[key]))
        return same(a["id"], b["id"]) and all(same(a[key], b[key]) for key in amounts)
    return all(same(a.get(key), b.get(key)) or a.get(key) is b.get(key) is None for key in a.keys() | b.keys())


def _is_amount(value: object) -> bool:
    return type(value) in (int, float) or (isinstance(value, str) and isinstance(_read(value)[1], Amount))
