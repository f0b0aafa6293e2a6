"""Dates and clock times in their usual spellings. All text here is lower case."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from .amounts import MEASURES
from .languages import meanings, phrases
from .pattern import any_of, lazy

Day = tuple[int, int, int]  # year, month, day; 0 where it is not stated

MONTHS: dict[str, int] = meanings("MONTHS")

_END = r"(?![\da-zа-я]|[.,:/]\d)"
_DAY_END = r"(?![\da-su-zа-я]|[.,:/]\d)"  # a "t" may join the time to it
_MONTH = rf"(?!{phrases('NOT_A_MONTH')}\b)(?P<month>{any_of(MONTHS)})(?![a-zа-я])"
_ORDINAL = phrases("ORDINAL_ENDINGS")
_OF = phrases("OF")
_YEAR_WORD = rf"(?: ?{phrases('YEAR_WORDS')}\b)?"
_YEAR = rf"(?:\.?(?:,? |,|-|/| {_OF} )?(?P<year>(?:19|20)\d\d){_YEAR_WORD}{_END})?"
_DATE = lazy(
    rf"(?:(?P<iso>\d{{4}}(?P<s>[-./])\d\d?(?P=s)\d\d?|\d{{4}}年\d\d?月\d\d?(?=日))日?"
    rf"|(?P<local>\d\d?(?P<t>[-./])\d\d?(?P=t)\d{{4}}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d))"
    rf"{_YEAR_WORD}{_DAY_END}(?!-\d{{1,3}}(?![\d.:/-]))"
    rf"|(?P<period>(?:19|20)\d\d-(?:0\d|1[0-2])){_END}(?!-\d)"
    # In "3 March 10th" the month belongs to the ordinal.
    rf"|(?P<day>\d\d?){_ORDINAL}?[\"»]?(?: {_OF} |[ /-])?{_MONTH}(?! \d\d?{_ORDINAL}){_YEAR}"
)
_AFTER_MONTH = lazy(
    r"(?<![а-я])(?<![а-я][ .-])(?<![а-я]\. )"  # in Russian the day never follows the month
    rf"(?P<day>\d\d?){_ORDINAL}?{_END}(?! ?[ap]\.?m\b)(?=[-–]\d\d?,? (?P<range_year>\d{{4}})|){_YEAR}"
    rf"|(?P<alone>(?:19|20)\d\d)(?!-\d\d-){_YEAR_WORD}{_END}"
)
_PARTS_OF_DAY = {part: lazy(phrases(part)) for part in ("MORNING", "AFTERNOON", "EVENING", "NIGHT")}
_TIME = lazy(
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d{1,9})?))?)?(?!\d|:\d)"
    rf"(?: ?(?:(?P<o_clock>{phrases('O_CLOCK')})|(?P<hours>{phrases('HOURS')}))\b)?"
    rf"(?: ?(?P<half>{'|'.join(map(phrases, _PARTS_OF_DAY))})\b)?"
    r"(?: ?(?P<utc>z|utc|gmt)\b)?"
    r"(?:(?(second) ?|(?(utc)|(?=\+)))(?P<offset>[+-](?:0\d|1[0-4])(?::?[0-5]\d)?)(?![\d:]))?"
)
_BEFORE_TIME = lazy(rf"(?:t|\.?,? (?:{phrases('AT')} )?)(?=\d)")
_RANGE = rf"(?: ?[-–—] ?| (?:{phrases('TO')}|{phrases('AND')}) )"
_FIRST_DAY = lazy(rf"(\d\d?){_ORDINAL}?(?=(?:(?:, \d\d?)* (?P<and>{phrases('AND')}) |{_RANGE})(?P<last>\d))")
_LAST_HOUR = lazy(rf"{_RANGE}(\d\d?)(?::\d\d)? ?([ap])\.?m\b")
_DIGITS = lazy(r"\d+")


class Clock(NamedTuple):
    seconds: float  # since midnight
    offset: int | None = None  # seconds east of UTC
    either_half: bool = False  # "6:30", unlike "06:30" or "6:30 am", may be meant of the evening


class Moment(NamedTuple):
    """A date, a time or both. A date has a day-first and a month-first reading; None is an impossible one."""

    days: tuple[Day | None, Day | None] | None
    clock: Clock | None
    end: int


def read_moment(text: str, at: int, month: int = 0) -> Moment | None:
    """The date or time whose first digit is at `at`, where `month` was named just before it."""
    match = (_AFTER_MONTH if month else _DATE).match(text, at)
    days = match and (_days_after(month, match) if month else _days(match))
    if not match or not days or not any(days):
        return None if month else _read_time(text, at) or _read_first_day(text, at)
    joint = _BEFORE_TIME.match(text, match.end())
    time = joint and _read_time(text, joint.end())
    return Moment(days, time.clock, time.end) if time else Moment(days, None, match.end())


def days_agree(a: Moment, b: Moment) -> bool:
    """Whether the two can be one date, when both are read the same way round."""
    if not a.days or not b.days:
        return False
    both_ambiguous = all(a.days) and all(b.days) and a.days[0] != a.days[1] and b.days[0] != b.days[1]
    pairs = zip(a.days, b.days, strict=True) if both_ambiguous else ((x, y) for x in a.days for y in b.days)
    return any(x and y and x[1:] == y[1:] and (x[0] == y[0] or not x[0] or not y[0]) for x, y in pairs)


def valid_day(year: int, month: int, day: int) -> Day | None:
    try:
        date(year or 2000, month, day)
    except ValueError:
        return None
    return year, month, day


def _days_after(month: int, match: re.Match[str]) -> tuple[Day | None, Day | None]:
    if match["alone"]:
        return ((int(match["alone"]), month, 0),) * 2
    return (valid_day(int(match["year"] or match["range_year"] or 0), month, int(match["day"])),) * 2


def _days(match: re.Match[str]) -> tuple[Day | None, Day | None]:
    if match["month"]:
        return (valid_day(int(match["year"] or 0), MONTHS[match["month"]], int(match["day"])),) * 2
    if period := match["period"]:
        return ((int(period[:4]), int(period[5:]), 0),) * 2
    if match["iso"]:
        return (valid_day(*map(int, _DIGITS.findall(match["iso"]))),) * 2
    first, second, year = map(int, _DIGITS.findall(match["local"]))
    if year < 100:
        year += 2000 if year < 70 else 1900
    day_first = valid_day(year, second, first)
    if day_first and "." in match["local"]:
        return day_first, day_first
    return day_first, valid_day(year, first, second)


def _read_first_day(text: str, at: int) -> Moment | None:
    """In "29-31 March" and "28, 14 and 6 July", the first day takes its month from the last."""
    first = _FIRST_DAY.match(text, at)
    last = first and _DATE.match(text, first.start("last"))
    if not first or not last or not last["month"] or (int(first[1]) >= int(last["day"]) and not first["and"]):
        return None
    day = valid_day(int(last["year"] or 0), MONTHS[last["month"]], int(first[1]))
    return day and Moment((day, day), None, first.end())


def _read_time(text: str, at: int) -> Moment | None:
    match = _TIME.match(text, at)
    if not match:
        return None
    digits, mark, minute, second, o_clock, hours, half, utc, offset = match.groups("")
    if half in MEASURES and not (mark or hours):  # "2 дня" is two days
        return None
    part = half and _part_of_day(half)
    if not part and (last := _LAST_HOUR.match(text, match.end())):  # "6-7 pm", "11-1 pm"
        crosses_twelve = int(digits) % 12 > int(last[1]) % 12
        part = "MORNING" if (last[2] == "a") != crosses_twelve else "EVENING"
    if not (part or mark == ":" or o_clock):
        return None
    hour = _on_24_hours(int(digits), part)
    if hour > 24:
        return None
    seconds = hour * 3600 + int(minute or 0) * 60 + float(second or 0)
    zone = _offset(offset) if offset else 0 if utc else None
    return Moment(None, Clock(seconds, zone, len(digits) == 1 and not part), match.end())


@lru_cache(maxsize=256)
def _part_of_day(words: str) -> str:
    return next(part for part, pattern in _PARTS_OF_DAY.items() if pattern.fullmatch(words))


def _on_24_hours(hour: int, part: str) -> int:
    if not part or hour > 12:
        return hour
    if part == "NIGHT":
        return hour + 12 if 6 < hour < 12 else hour % 12
    if part == "AFTERNOON":
        return hour + 12 if hour < 9 else hour
    return hour % 12 + (0 if part == "MORNING" else 12)


def _offset(spelled: str) -> int:
    digits = spelled[1:].replace(":", "")
    return (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60) * (-1 if spelled[0] == "-" else 1)
