"""Whether a stated date, time or length of time follows from those in the sources."""

from datetime import date
from itertools import combinations

from treeaccept.text.dates import Clock, Day, Moment
from treeaccept.text.languages import phrases
from treeaccept.text.pattern import lazy

from .reckoning import Target
from .sources import Sources
from .values import DAY, Values, latest

_RELATIVE_DAY = lazy(rf"\b(?:{phrases('RELATIVE_DAYS')}|{phrases('NEARBY_DAYS')})\b")
_WEEKDAY_ASKED = lazy(rf"\b{phrases('WEEKDAY_NAMES')}\b")
_LOCAL_TIME = lazy(rf"\b{phrases('LOCAL_TIMES')}\b")
_DOTTED = lazy(r"(\d\d?)\.(\d\d)")
_ENDS_OF_YEAR = ((1, 1), (12, 31))
_MOST = 12  # of the latest dates, times and lengths of time are reckoned with


def has_source(moment: Moment, sources: Sources, flat: str, question: str) -> bool:
    """`flat` is the answer. Sources mostly spell a moment the ISO way, which is found without parsing them."""
    days = [day for day in moment.days or () if day]
    if days and not any(sources.has_lately(f"{year or ''}-{month:02}-{day:02}") for year, month, day in days):
        question = question.lower()
        is_near = _RELATIVE_DAY.search(question) or _RELATIVE_DAY.search(flat)
        days_off = 14 if _WEEKDAY_ASKED.search(question) else 2 if is_near else 0
        if not any(_day_has_source(day, sources.values(), days_off) for day in days):
            return False
    if moment.clock is None or sources.has_lately(_spelled(int(moment.clock.seconds // 60)) + ":"):
        return True
    is_local = bool(moment.clock.offset or _LOCAL_TIME.search(flat))
    return _time_has_source(moment.clock, sources.values(), is_local)


def _day_has_source(day: Day, values: Values, days_off: int) -> bool:
    """`days_off` is how far a word such as "tomorrow" may have moved it from a known date."""
    year, month, of_month = day
    for one in (of_month,) if of_month else range(32):
        years = values.years_of.get((month, one))
        if years and (not year or year in years or 0 in years):
            return True
    spans = [span / DAY for span in latest(values.spans, _MOST) if span >= DAY]
    if not of_month:
        if any(first[:2] <= (year if first[0] else 0, month) <= last[:2] for first, last in values.periods):
            return True
        to_its_middle = [_days_apart((year, month, 15), known) for known in _latest_days(values)]
        return any(abs(span - apart) <= 17 for span in spans if span > 27 for apart in to_its_middle)
    if (0, of_month) in values.years_of or (day[1:] in _ENDS_OF_YEAR and year in values.figures):
        return True
    for known in _latest_days(values):
        apart = _days_apart(day, known)
        slack = 3 if of_month == known[2] else 0  # months differ in length, but end on the day on which they began
        if apart <= days_off or any(abs(span - apart) <= slack for span in spans):
            return True
    return False


def _time_has_source(clock: Clock, values: Values, is_local: bool) -> bool:
    """`is_local` says that the answer names a zone, which may be another than that of its source."""
    minute = int(clock.seconds // 60) % 1440
    readings = (minute, (minute + 720) % 1440) if clock.either_half else (minute,)
    if any(reading in values.minutes for reading in readings):
        return True
    known = list(values.minutes)[-_MOST:]
    if is_local and values.has_zones and any((minute - one) % 30 == 0 for one in known):
        return True
    shifts = {sign * round(span / 60) for span in latest(values.spans, 4) if span < DAY for sign in (1, -1)}
    return any((one + shift) % 1440 in readings for one in known for shift in shifts)


def is_a_known_moment(digits: str, sources: Sources) -> bool:
    """Whether what reads as a decimal is a day or a time that a source has: «17.04», «в 14.30»."""
    dotted = _DOTTED.fullmatch(digits)
    if not dotted:
        return False
    first, second, values = int(dotted[1]), int(dotted[2]), sources.values()
    return (second > 0 and (second, first) in values.years_of) or (
        second < 60 and first * 60 + second in values.minutes
    )


def span_has_source(target: Target, seconds_in_unit: int, values: Values) -> bool:
    """Whether so many hours or days are a known length of time in another unit, or lie between two known moments."""
    if seconds_in_unit >= DAY:
        pairs = combinations(_latest_days(values), 2)
        between = [(_days_apart(a, b) + both_ends) * DAY for a, b in pairs for both_ends in (0, 1)]
    else:
        minutes = list(values.minutes)[-2 * _MOST :]
        between = [(a - b) % 1440 * 60 for a in minutes for b in minutes]
    spans = latest(values.spans, _MOST)
    lengths = [seconds / seconds_in_unit for seconds in (*spans, sum(spans), *between)]
    if seconds_in_unit == 3600:
        lengths += [length + 24 * days for length in lengths for days in (1, 2) if length]
    if seconds_in_unit == 60:
        lengths += [length % 60 for length in lengths]  # the minutes of "2 hours 15 minutes"
    return target.is_among(lengths) or target.is_among(map(int, lengths))


def nearest_moment(moment: Moment, values: Values) -> str | None:
    day = next(filter(None, moment.days or ()), None)
    if moment.clock and (not day or _day_has_source(day, values, 0)):
        stated = moment.clock.seconds / 60
        minute = min(values.minutes, key=lambda one: abs(one - stated), default=None)
        return None if minute is None else _spelled(minute)
    known = day and min(_latest_days(values, 200), key=lambda one: _days_apart(one, day), default=None)
    return known and "{:04}-{:02}-{:02}".format(*known).removeprefix("0000-")


def _spelled(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def _latest_days(values: Values, most: int = _MOST) -> list[Day]:
    return [day for day in latest(values.days, most) if day[2]]


def _days_apart(a: Day, b: Day) -> int:
    """A date with no year is in that of the other."""
    year = a[0] or b[0] or 2000
    return abs((date(a[0] or year, a[1], 1) - date(b[0] or year, b[1], 1)).days + a[2] - b[2])
