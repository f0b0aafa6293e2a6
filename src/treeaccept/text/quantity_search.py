"""The search for a number, a date, a time or a code in any of its spellings."""

from collections.abc import Iterator
from decimal import Decimal

from .amounts import Amount, measure_at
from .dates import Clock, Moment, days_agree, valid_day
from .doc import Doc, Span
from .folding import LETTER
from .languages import meanings, phrases
from .numerals import numerals
from .pattern import lazy
from .quantities import Code, Quantity, read_code

CODE_GOES_ON = lazy(rf"{LETTER}|[-_]{LETTER}{{1,2}}(?!{LETTER})|[_,]\d")
_INSIDE_CODE = lazy(rf"(?<={LETTER})(?<!\bv)|(?<={LETTER}[-_])")
_VERSION_LIKE = lazy(r"\d\d?\.\d*[1-9]0+")
_DAY_AND_MONTH = lazy(r"(?<![\d/])(?:(\d\d)\.(\d\d)|(?!\d/\d\b)(\d\d?)/(\d\d?))(?![\d/])")
_DOTTED_TIME = lazy(r"(\d\d?)\.([0-5]\d)(?![.,]?\d)")
_WORD_FOLLOWS = lazy(rf" ?{LETTER}")
_ROUGHLY = lazy(rf"(?:\b{phrases('ABOUT')} |[~≈] ?)\W?$")
_ROUGHEST = Decimal("0.05")  # how far off a rounded number may be
_NAMED_HOURS: dict[str, int] = meanings("NAMED_HOURS")
_NAMED_HOUR = lazy(rf"\b(?:{'|'.join(_NAMED_HOURS)})\b")


def find_quantity(text: Doc, wanted: Quantity) -> Iterator[Span]:
    """Each place where it stands in figures, then each where it stands in words."""
    flat = text.flat
    for start, found in text.quantities():
        if isinstance(wanted, Code) and _INSIDE_CODE.match(flat, start):
            continue
        if end := quantity_end(wanted, found, flat, start):
            yield start, end
    if isinstance(wanted, Amount):
        yield from ((start, found.end) for start, found in numerals(text) if _is_amount(wanted, found, flat, start))
    elif isinstance(wanted, Moment) and wanted.clock and not wanted.days:
        named = _NAMED_HOUR.finditer(flat)
        yield from (hour.span() for hour in named if _NAMED_HOURS[hour[0]] * 3600 == wanted.clock.seconds)


def quantity_end(wanted: Quantity, found: Quantity, text: str, at: int) -> int:
    """Where the quantity found at `at` ends if it is the wanted one, else 0."""
    if isinstance(wanted, Code):
        if isinstance(found, Moment) or not text[at].isdecimal():
            return 0
        code = read_code(text, at)
        return code.end if code.digits == wanted.digits else 0
    if isinstance(wanted, Amount):
        return found.end if _is_amount(wanted, found, text, at) else 0
    if isinstance(found, Moment):
        return found.end if _is_moment(wanted, found) else 0
    if isinstance(found, Amount) and found.unit:
        return 0
    return _short_date_end(wanted, text, at) if wanted.days else _dotted_time_end(wanted, text, at)


def _is_amount(wanted: Amount, found: Quantity, text: str, at: int) -> bool:
    if isinstance(found, Moment):  # the year of "March 2020"
        return any(day and not day[2] and str(day[0]) == wanted.digits for day in found.days or ())
    if isinstance(found, Code) or not _has_value(wanted, found, text, at):
        return False
    if wanted.unit and wanted.unit != found.unit:
        return not found.unit and wanted.unit != "%" and not _WORD_FOLLOWS.match(text, found.end)
    return bool(found.unit) or len(found.digits) >= len(wanted.digits) or not _VERSION_LIKE.fullmatch(wanted.digits)


def _has_value(wanted: Amount, found: Amount, text: str, at: int) -> bool:
    true = wanted.value
    if true is None:
        return False
    comma_may_be_decimal = "," in found.digits and not text.isascii()
    if found.unit == "%" and not wanted.unit and 0 < true < 1 and true != found.value:
        true *= 100  # a share, shown in percent
    for said in found.readings if comma_may_be_decimal else (found.value,):
        if said == true:
            return True
        if said and abs(true - said) <= abs(true) * _ROUGHEST:
            roughly = _ROUGHLY.search(text, max(0, at - 20), at)
            if (
                _is_rough_figure(true, said)
                if roughly
                else _is_rounded(true, said, found.unit or measure_at(text, found.end))
            ):
                return True
    return False


def _is_rough_figure(true: Decimal, said: Decimal) -> bool:
    """After "about", zeros at the end only fill places, and the rest may have been cut off."""
    return abs(true - said) < _last_place(said.normalize())


def _is_rounded(true: Decimal, said: Decimal, unit: str | None) -> bool:
    """With no "about", a number must plainly be a rounded one: "1.23 million", "$1,234,568", or "4.67" for 4.6667."""
    step = _last_place(said)
    is_long_fraction = step < 1 and _last_place(true) < Decimal("0.01")
    is_plainly_rounded = step > 1 or is_long_fraction or (bool(unit) and abs(said) >= 100 * step)
    return is_plainly_rounded and abs(true - said) <= step / 2


def _last_place(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _is_moment(wanted: Moment, found: Moment) -> bool:
    same_time = bool(wanted.clock and found.clock and _is_time(wanted.clock, found.clock))
    if not wanted.days:
        return same_time
    if (month := wanted.days[0]) and not month[2]:
        return any(day and day[:2] == month[:2] for day in found.days or ())
    return days_agree(wanted, found) and (same_time or not wanted.clock or not found.clock)


def _is_time(wanted: Clock, found: Clock) -> bool:
    minutes_later = found.seconds // 60 - wanted.seconds // 60
    return minutes_later == 0 or (wanted.either_half and minutes_later == 12 * 60)


def _dotted_time_end(wanted: Moment, text: str, at: int) -> int:
    """ "14.30" is a number, until a time is looked for."""
    match = _DOTTED_TIME.match(text, at)
    found = match and Clock(int(match[1]) * 3600 + int(match[2]) * 60)
    return match.end() if match and found and wanted.clock and _is_time(wanted.clock, found) else 0


def _short_date_end(wanted: Moment, text: str, at: int) -> int:
    """Spellings like "31.03" and "3/31" are numbers, until a date is looked for."""
    match = _DAY_AND_MONTH.match(text, at)
    if not match or read_code(text, at).end != match.end():
        return 0
    first, second = (int(part) for part in match.groups() if part)
    days = valid_day(0, second, first), None if match[1] else valid_day(0, first, second)
    return match.end() if days_agree(wanted, Moment(days, None, 0)) else 0
