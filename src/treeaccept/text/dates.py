"""Dates and times of day in their usual spellings. All text here is lower case."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from .amounts import CURRENCY, Amount
from .folding import SMALL
from .pattern import DIGITS, lazy
from .vocabulary import Vocabulary

_RANGE = r"(?: ?[-–—] ?| (?:<to>|<and>) )"

_HOUR = lazy(r"\d\d?(?!\d)")
_AFTER_HOUR = (
    r"(?:(?P<mark>[:.]|[時时点](?=\d\d分)|h(?=\d\d(?!\d| ?m))| h (?=\d\d\b(?! m)))(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d{1,9})?))?)?(?!\d|:\d)"
    r"(?: ?(?:(?P<o_clock><o_clock>)|(?P<hours><hours>))\b)?"
    r"(?: (?P<added><minutes_after_hour>)\b)?"
    r"(?: ?(?P<part><parts_of_day>)\b)?"
    r"(?: ?(?P<utc>z|utc|gmt)\b)?"
    r"(?:(?(second) ?|(?(utc)|(?=\+)))(?P<offset>[+-](?:0\d|1[0-4])(?::?[0-5]\d)?)(?![\d:]))?"
)
_BEFORE_HOUR = r"\b(?:(?P<added><minutes_before_hour>)|(?P<bare><before_bare_hour>)|<before_hour>) \Z"
_LAST_HOUR = rf"{_RANGE}(\d\d?)(?::\d\d)? ?([ap])\.?m\b"
_AMOUNT_GOES_ON = rf"[.,]\d| ?(?:{CURRENCY}|(?:<scales>|<measures>)(?!{SMALL}))"
_AM_OR_PM = lazy(r"[ap]\.? ?m")
_CLAUSE_END = lazy(r"[.,;!?](?!\d)|$")

Day = tuple[int, int, int]  # year, month, day; 0 where it is not stated
Days = tuple[Day | None, Day | None]

_END = rf"(?!\d|{SMALL}|[.,:/]\d)"
_DAY_END = rf"(?:(?=t)|{_END})"  # a "t" may join the time to it
_MONTH = rf"(?!<not_a_month>\b)(?P<month><months>)(?!{SMALL})"
_CENTURY = r"(?:19|20)\d\d"
_YEAR_WORD = r"(?: ?<year_words>\b)?"
_YEAR = rf"(?:\.?(?:,? |,|-|/| <of> )?(?P<year>{_CENTURY}){_YEAR_WORD}{_END})?"
_DATE = (
    r"(?:(?P<iso>\d{4}(?P<s>[-./])\d\d?(?P=s)\d\d?)"
    r"|(?P<local>\d\d?(?P<t>[-./])\d\d?(?P=t)\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d))"
    rf"{_YEAR_WORD}{_DAY_END}(?!-\d{{1,3}}(?![\d.:/-]))"
    rf"|(?P<period>{_CENTURY}-(?:0\d|1[0-2])){_END}(?!-\d)"
    # In "3 March 10th" the month belongs to the ordinal.
    rf"|(?P<day>\d\d?)<ordinal_endings>?[\"»]?(?: <of> |[ /-])?{_MONTH}(?! \d\d?<ordinal_endings>\b){_YEAR}"
)
_YEAR_FIRST = rf"(?P<year>{_CENTURY}),? {_MONTH}(?: (?P<day>\d\d?)<ordinal_endings>?{_END})?(?!\.?,? (?:<of> )?\d)"
_EAST_ASIAN = lazy(
    r"(?:(?P<year>\d{4}) ?[年년] ?)?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日号일]|(?(year)|(?!)))"
)
_AFTER_MONTH = (
    rf"(?P<day>\d\d?)<ordinal_endings>?{_END}(?! ?[ap]\.?m\b)(?=[-–]\d\d?,? (?P<range_year>\d{{4}})|){_YEAR}"
    rf"|(?P<alone>{_CENTURY})(?!-\d\d-){_YEAR_WORD}{_END}"
)
_SHORT_DATE = lazy(r"(?<![\d/])(?:(\d\d)\.(\d\d)|(?!\d/\d\b|24/7)(\d\d?)/(\d\d?))(?![\d/]|[-.:]\d(?!\d?/))")
_BEFORE_SHORT_DATE = r"(?:\b(?:<before_short_date>|<weekdays>,?) |\d/\d\d?[-–])\Z"
_SECOND_SHORT_DATE = lazy(r"[-–]\d\d?/\d")
_BEFORE_TIME = r"(?:t|\.?,? (?:<at> )?)(?=\d)"
_FIRST_DAY = rf"(\d\d?)<ordinal_endings>?(?=(?:(?:, \d\d?)* (?P<and><and>) |{_RANGE})(?P<last>\d))"
_OPENS_A_MOMENT = lazy(r"\d\d?(?!\d)|\d{4}(?!\d)")


class Clock(NamedTuple):
    seconds: float  # since midnight
    offset: int | None = None  # seconds east of UTC
    either_half: bool = False  # "6:30", unlike "06:30" or "6:30 am", may be meant of the evening


class Time(NamedTuple):
    start: int  # before the hour in "half past 11"
    end: int
    clock: Clock


def _read_time(text: str, at: int, words: Vocabulary) -> Time | None:
    """The time whose hour starts at `at`."""
    hour = _HOUR.match(text, at)
    return hour and _time_around(text, at, hour.end(), hour[0], words)


def _time_around(text: str, start: int, end: int, hour: str, words: Vocabulary) -> Time | None:
    """The time that the words around this hour make of it, if any. The hour is given in figures."""
    match = words.pattern(_AFTER_HOUR).match(text, end) if int(hour) <= 24 else None
    if not match:
        return None
    mark, minute, second, o_clock, hours, added, part, utc, offset = match.groups("")
    if part and not (mark or hours) and words.meaning("measures", part):  # in Russian, "afternoon" is also "days"
        return None
    is_part_in_words = bool(part) and not _AM_OR_PM.fullmatch(part)
    part = words.meaning("parts_of_day", part) if part else _part_of_range(text, match.end(), int(hour), words)
    may_be_a_length = "h" in mark and len(hour) == 1 and "before_hour" not in words  # "2h30" in English
    is_time = bool(part or o_clock or (mark not in ("", ".") and not may_be_a_length))
    minutes, is_spoken = int(minute or 0), bool(o_clock and not mark)
    if before := words.pattern(_BEFORE_HOUR).search(text, max(0, start - 16), start):
        if before["added"] and not mark and not words.pattern(_AMOUNT_GOES_ON).match(text, end):
            minutes, start = int(words.meaning("minutes_before_hour", before["added"])), before.start()
            is_time = is_spoken = True
        elif not before["added"]:
            is_time = is_time or bool(hours or added or (before["bare"] and _CLAUSE_END.match(text, match.end())))
    if added:
        minutes, is_spoken = int(words.meaning("minutes_after_hour", added)), True
    if not is_time:
        return None
    if minutes < 0 and hour == "12" and is_part_in_words:  # "quarter to 12 in the morning" is itself in the morning
        hour, minutes = "11", 60 + minutes
    seconds = _on_24_hours(int(hour), part) * 3600 + minutes * 60 + float(second or 0)
    zone = _offset(offset) if offset else 0 if utc else None
    either_half = not part and (len(hour) == 1 or (is_spoken and int(hour) < 12))
    return Time(start, match.end(), Clock(seconds + 86400 if seconds < 0 else seconds, zone, either_half))


def _part_of_range(text: str, at: int, hour: int, words: Vocabulary) -> str:
    """The part of the day that the end of a range gives to its start: "6-7 pm", "11-1 pm"."""
    last = words.pattern(_LAST_HOUR).match(text, at)
    if not last:
        return ""
    crosses_twelve = hour % 12 > int(last[1]) % 12
    return "morning" if (last[2] == "a") != crosses_twelve else "evening"


def _on_24_hours(hour: int, part: str) -> int:
    if not part or hour > 12:
        return hour
    if part == "night":
        return hour + 12 if 6 < hour < 12 else hour % 12
    if part == "afternoon":
        return hour + 12 if hour < 9 else hour
    return hour % 12 + (0 if part == "morning" else 12)


def _offset(spelled: str) -> int:
    digits = spelled[1:].replace(":", "")
    return (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60) * (-1 if spelled[0] == "-" else 1)


class Moment(NamedTuple):
    """A date, a time or both. A date has a day-first and a month-first reading; None is an impossible one."""

    days: Days | None
    clock: Clock | None
    end: int


def read_moment(text: str, at: int, words: Vocabulary) -> tuple[int, Moment] | None:
    """The date or time whose first digit is at `at`, and where it starts."""
    if not _OPENS_A_MOMENT.match(text, at):
        return None
    if found := _read_date(text, at, words):
        return at, _with_time(text, found, words)
    if time := _read_time(text, at, words):
        return time.start, Moment(None, time.clock, time.end)
    first_day = _read_first_day(text, at, words)
    return first_day and (at, first_day)


def read_after_month(text: str, at: int, month: int, words: Vocabulary, day_may_follow: bool = True) -> Moment | None:
    """The date whose month is named just before `at`. Where days come first, one follows it only with its year."""
    match = words.pattern(_AFTER_MONTH).match(text, at)
    if not match or not (day_may_follow or match["alone"] or match["year"]):
        return None
    year = int(match["alone"] or match["year"] or match["range_year"] or 0)
    day = (year, month, 0) if match["alone"] else valid_day(year, month, int(match["day"]))
    return day and _with_time(text, Moment((day, day), None, match.end()), words)


def short_date_at(text: str, at: int) -> Moment | None:
    """The date that "9/15" or "31.03" would be. Unless the words around say so, it is read as numbers."""
    match = _SHORT_DATE.match(text, at)
    if not match:
        return None
    first, second = (int(part) for part in match.groups() if part)
    days = valid_day(0, second, first), None if match[1] else valid_day(0, first, second)
    return Moment(days, None, match.end()) if any(days) else None


def find_spelled_times(
    text: str, named_hours: Iterable[tuple[int, int]], numerals: Iterable[tuple[int, Amount]], words: Vocabulary
) -> Iterator[tuple[int, Moment]]:
    """Each time of day with no figures, with its start."""
    for start, end in named_hours:
        yield start, Moment(None, Clock(int(words.meaning("named_hours", text[start:end])) * 3600), end)
    for start, numeral in numerals:
        is_hour = not numeral.unit and numeral.value in range(1, 25)
        if is_hour and (time := _time_around(text, start, numeral.end, str(numeral.value), words)):
            yield time.start, Moment(None, time.clock, time.end)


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


def month_named(name: str, words: Vocabulary) -> int:
    return int(words.meaning("months", name) or 0)


def _read_date(text: str, at: int, words: Vocabulary) -> Moment | None:
    if match := words.pattern(_DATE).match(text, at):
        days = _days(match, words)
    elif match := words.pattern(_YEAR_FIRST).match(text, at) or _EAST_ASIAN.match(text, at):
        year, month = int(match["year"] or 0), month_named(match["month"], words) or int(match["month"])
        day = valid_day(year, month, int(match["day"] or 1))
        days = (day if match["day"] else day and (year, month, 0),) * 2
    else:
        return _read_short_date(text, at, words)
    return Moment(days, None, match.end()) if any(days) else None


def _read_short_date(text: str, at: int, words: Vocabulary) -> Moment | None:
    """The date that "9/15" is where it is the whole text, follows a word such as "on", or is one end of a range."""
    found = short_date_at(text, at) if "/" in text[at : at + 3] else None
    if not found or (at == 0 and found.end == len(text)) or _SECOND_SHORT_DATE.match(text, found.end):
        return found
    return found if words.pattern(_BEFORE_SHORT_DATE).search(text, max(0, at - 16), at) else None


def _with_time(text: str, day: Moment, words: Vocabulary) -> Moment:
    joint = words.pattern(_BEFORE_TIME).match(text, day.end)
    time = joint and _read_time(text, joint.end(), words)
    return Moment(day.days, time.clock, time.end) if time else day


def _days(match: re.Match[str], words: Vocabulary) -> Days:
    if match["month"]:
        return (valid_day(int(match["year"] or 0), month_named(match["month"], words), int(match["day"])),) * 2
    if period := match["period"]:
        return ((int(period[:4]), int(period[5:]), 0),) * 2
    return _days_in_figures(match["iso"] or match["local"])


@lru_cache(maxsize=4096)
def _days_in_figures(spelled: str) -> Days:
    """Cached, since a date goes from the question to the calls, the records and the answer."""
    first, second, last = map(int, DIGITS.findall(spelled))
    if spelled[:4].isdigit():
        return (valid_day(first, second, last),) * 2
    year = last if last >= 100 else last + (2000 if last < 70 else 1900)
    day_first = valid_day(year, second, first)
    return day_first, day_first if day_first and "." in spelled else valid_day(year, first, second)


def _read_first_day(text: str, at: int, words: Vocabulary) -> Moment | None:
    """In "29-31 March" and "28, 14 and 6 July", the first day takes its month from the last."""
    first = words.pattern(_FIRST_DAY).match(text, at)
    last = first and words.pattern(_DATE).match(text, first.start("last"))
    if not first or not last or not last["month"] or (int(first[1]) >= int(last["day"]) and not first["and"]):
        return None
    day = valid_day(int(last["year"] or 0), month_named(last["month"], words), int(first[1]))
    return day and Moment((day, day), None, first.end())
