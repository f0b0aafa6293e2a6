"""The search for a number, a date, a time or a code in any of its spellings, or fairly rounded."""

from collections.abc import Iterator
from decimal import Decimal

from .amounts import Amount, units_agree
from .dates import Clock, Moment, days_agree, short_date_at
from .doc import Doc, Span
from .folding import LETTER
from .pattern import lazy
from .quantities import Code, Quantity, read_code

CODE_GOES_ON = lazy(rf"{LETTER}|[-_]{LETTER}{{1,2}}(?!{LETTER})|[_,]\d")
_INSIDE_CODE = lazy(rf"(?<={LETTER})(?<!\bv)|(?<={LETTER}[-_])")
_VERSION_LIKE = lazy(r"\d\d?\.\d*[1-9]0+")
_DOTTED_TIME = lazy(r"(\d\d?)\.([0-5]\d)(?![.,]?\d)")
_WORD_FOLLOWS = lazy(rf" ?{LETTER}")

_FURTHEST = Decimal("0.05")  # how far off a rounded number may be
_ABOUT = r"(?:\b<about> |[~≈约約] ?)\W?\Z"


def find_quantity(text: Doc, wanted: Quantity) -> Iterator[Span]:
    """Each place where it stands in figures, then each where it stands in words."""
    for start, found in text.quantities():
        if isinstance(wanted, Code) and _INSIDE_CODE.match(text.flat, start):
            continue
        if end := quantity_end(wanted, found, text, start):
            yield start, end
    if isinstance(wanted, Amount):
        yield from ((start, found.end) for start, found in text.numerals if _is_amount(wanted, found, text, start))
    elif isinstance(wanted, Moment) and wanted.clock and not wanted.days:
        yield from ((start, found.end) for start, found in text.spelled_times if _is_moment(wanted, found, True))


def quantity_end(wanted: Quantity, found: Quantity, text: Doc, at: int) -> int:
    """Where the quantity found at `at` ends if it is the wanted one, else 0."""
    if isinstance(wanted, Code):
        if isinstance(found, Moment) or not text.flat[at].isdecimal():
            return 0
        code = read_code(text.flat, at)
        return code.end if code.digits == wanted.digits else 0
    if isinstance(wanted, Amount):
        return found.end if _is_amount(wanted, found, text, at) else 0
    if isinstance(found, Moment):
        return found.end if _is_moment(wanted, found, is_spoken=":" not in text.flat[at : found.end]) else 0
    if isinstance(found, Amount) and found.unit:
        return 0
    if not wanted.days:
        return _dotted_time_end(wanted, text.flat, at)
    short = short_date_at(text.flat, at)
    return short.end if short and days_agree(wanted, short) else 0


def _is_amount(wanted: Amount, found: Quantity, text: Doc, at: int) -> bool:
    if isinstance(found, Moment):  # the year of "March 2020"
        return any(day and not day[2] and str(day[0]) == wanted.digits for day in found.days or ())
    if isinstance(found, Code) or not _has_value(wanted, found, text, at):
        return False
    if wanted.unit and not units_agree(wanted, found):
        return not found.unit and wanted.unit != "%" and not _WORD_FOLLOWS.match(text.flat, found.end)
    return bool(found.unit) or len(found.digits) >= len(wanted.digits) or not _VERSION_LIKE.fullmatch(wanted.digits)


def _has_value(wanted: Amount, found: Amount, text: Doc, at: int) -> bool:
    true = wanted.value
    if true is None:
        return False
    if found.unit == "%" and not wanted.unit and 0 < true < 1 and true != found.value:
        true *= 100  # a share, shown in percent
    # Outside English either mark may be the decimal one: Mexico writes Spanish with a point.
    either_mark = not text.vocabulary.is_english or ("," in found.digits and not text.flat.isascii())
    readings = [said for said in (found.readings if either_mark else [found.value]) if said is not None]
    if true in readings:
        return True
    near = [said for said in readings if abs(true - said) * 10 <= abs(true)]
    return any(rounds_to(true, said, is_rough(text, at), bool(found.unit or found.measure)) for said in near)


def _is_moment(wanted: Moment, found: Moment, is_spoken: bool) -> bool:
    same_time = bool(wanted.clock and found.clock and _is_time(wanted.clock, found.clock, is_spoken))
    if not wanted.days:
        return same_time
    if (month := wanted.days[0]) and not month[2]:
        return any(day and day[:2] == month[:2] for day in found.days or ())
    return days_agree(wanted, found) and (same_time or not wanted.clock or not found.clock)


def _is_time(wanted: Clock, found: Clock, is_spoken: bool = False) -> bool:
    """ "Half past 5" may be 17:30, but "5:30" is not."""
    minutes_later = found.seconds // 60 - wanted.seconds // 60
    if minutes_later == 12 * 60:
        return wanted.either_half
    return minutes_later == 0 or (minutes_later == -12 * 60 and found.either_half and is_spoken)


def _dotted_time_end(wanted: Moment, text: str, at: int) -> int:
    """ "14.30" is a number, until a time is looked for."""
    match = _DOTTED_TIME.match(text, at)
    found = match and Clock(int(match[1]) * 3600 + int(match[2]) * 60)
    return match.end() if match and found and wanted.clock and _is_time(wanted.clock, found) else 0


def rounds_to(true: Decimal, said: Decimal, roughly: bool = False, has_unit: bool = False) -> bool:
    """Whether `said` is `true`, or at most 5% off and plainly rounded.

    After "about" (`roughly`), zeros at the end only fill places, and the rest may have been cut off. Else it is rounded
    by a scale ("1.23 million"), to three digits or more beside a unit ("$1,234,568"), or from a long fraction ("4.67").
    """
    if not said or abs(true - said) > abs(true) * _FURTHEST:
        return said == true
    if roughly:
        return abs(true - said) < leeway(said, roughly=True)
    step = _last_place(said)
    is_long_fraction = step < 1 and _last_place(true) < Decimal("0.01")
    is_plainly_rounded = step > 1 or is_long_fraction or (has_unit and abs(said) >= 100 * step)
    return said == true or (is_plainly_rounded and abs(true - said) <= leeway(said))


def leeway(said: Decimal, roughly: bool = False) -> Decimal:
    """How far a number may be from the figure that it was rounded to: 0.5 for "1,200", and 100 for "about 1,200"."""
    return _last_place(said.normalize()) if roughly else _last_place(said) / 2


def is_rough(text: Doc, start: int) -> bool:
    """Whether a word such as "about" stands before the amount that starts here."""
    return bool(text.vocabulary.pattern(_ABOUT).search(text.flat, max(0, start - 20), start))


def _last_place(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))
