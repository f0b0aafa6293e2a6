"""Times of day in their usual spellings. All text here is lower case."""

from typing import NamedTuple

from .amounts import CURRENCY
from .folding import SMALL
from .pattern import lazy
from .vocabulary import Vocabulary

RANGE = r"(?: ?[-–—] ?| (?:<to>|<and>) )"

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
_LAST_HOUR = rf"{RANGE}(\d\d?)(?::\d\d)? ?([ap])\.?m\b"
_AMOUNT_GOES_ON = rf"[.,]\d| ?(?:{CURRENCY}|(?:<scales>|<measures>)(?!{SMALL}))"
_CLAUSE_END = lazy(r"[.,;!?](?!\d)|$")


class Clock(NamedTuple):
    seconds: float  # since midnight
    offset: int | None = None  # seconds east of UTC
    either_half: bool = False  # "6:30", unlike "06:30" or "6:30 am", may be meant of the evening


class Time(NamedTuple):
    start: int  # before the hour in "half past 11"
    end: int
    clock: Clock


def read_time(text: str, at: int, words: Vocabulary) -> Time | None:
    """The time whose hour starts at `at`."""
    hour = _HOUR.match(text, at)
    return hour and time_around(text, at, hour.end(), hour[0], words)


def time_around(text: str, start: int, end: int, hour: str, words: Vocabulary) -> Time | None:
    """The time that the words around this hour make of it, if any. The hour is given in figures."""
    match = words.pattern(_AFTER_HOUR).match(text, end)
    if not match:
        return None
    mark, minute, second, o_clock, hours, added, part, utc, offset = match.groups("")
    if part and not (mark or hours) and words.meaning("measures", part):  # in Russian, "afternoon" is also "days"
        return None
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
    if not is_time or int(hour) > 24:
        return None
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
