"""Whether a date, a time or a length of time is in the sources, or follows from those that are."""

from collections.abc import Iterable
from datetime import date
from itertools import combinations

from treeaccept.evidence.facts import When
from treeaccept.evidence.figures import DAY, Figures, minutes_of
from treeaccept.text.dates import Clock, Day

_MOST = 12  # of the latest dates, times and lengths of time are reckoned with


class Calendar:
    """The dates and times that were known at one moment."""

    def __init__(self, figures: Figures, before: When) -> None:
        self._figures, self._before = figures, before

    def has_day(self, day: Day) -> bool:
        """A month has a source if it lies within the dates at hand."""
        days, before, (year, month, of_month) = self._figures.days, self._before, day
        if of_month:
            return any(days.has((one, month, of_month), before) for one in ((year, 0) if year else (-1,)))
        if any(days.between((0, month, 0), (0, month, 31), before)):
            return True
        return self.surrounds(day)

    def surrounds(self, day: Day) -> bool:
        """Whether some known date is no later than it, and some no earlier."""
        earlier, later = ((1, 1, 0), (*day[:2], day[2] or 31)), (day, (9999, 12, 31))
        return all(any(self._figures.days.between(*dates, self._before)) for dates in (earlier, later))

    def days_from_known(self, day: Day) -> list[int]:
        """How far it is from each of the latest dates, and from the first, which is often today's."""
        known = self._figures.dates(2 * _MOST, self._before)
        return [days_apart(day, one) for one in (*known, *self._figures.dates(2, (0, 0)))]

    def is_a_span_away(self, day: Day, stated_spans: Iterable[float]) -> bool:
        """Whether a known length of time lies between it and a known date. Months and years differ in length."""
        spans = [span / DAY for span in (*stated_spans, *self._figures.spans.latest(_MOST, self._before))]
        distances = self.days_from_known(day)
        return any(
            abs(span - apart) <= (0 if span % 1 == 0 else 3) for span in spans if span >= 1 for apart in distances
        )

    def has_time(self, clock: Clock) -> bool:
        return any(self._figures.minutes.has(minute, self._before) for minute in minutes_of(clock))

    def minutes_from_known(self, clock: Clock) -> list[int]:
        known = self._figures.minutes.latest(2 * _MOST, self._before)
        return [min((minute - one) % 1440, (one - minute) % 1440) for minute in minutes_of(clock) for one in known]

    def is_a_span_later(self, clock: Clock, stated_spans: Iterable[float]) -> bool:
        spans = {round(span / 60) for span in (*stated_spans, *self._figures.spans.latest(4, self._before))}
        return not spans.isdisjoint(self.minutes_from_known(clock))

    def lengths_in(self, unit: float) -> list[float]:
        """The known lengths of time and those between known moments, in a unit of so many seconds."""
        if unit >= DAY:
            pairs = combinations([*self._figures.dates(_MOST, self._before), *self._figures.dates(2, (0, 0))], 2)
            between = [(days_apart(a, b) + both_ends) * DAY for a, b in pairs for both_ends in (0, 1)]
        else:
            minutes = self._figures.minutes.latest(2 * _MOST, self._before)
            between = [(a - b) % 1440 * 60 for a in minutes for b in minutes]
        spans = self._figures.spans.latest(_MOST, self._before)
        lengths = [seconds / unit for seconds in (*spans, sum(spans), *between)]
        return [*lengths, *map(int, lengths), *(length % 60 for length in lengths if unit == 60)]  # "2 h 15 min"

    def nearest_day(self, day: Day) -> str | None:
        known = min(self._figures.dates(200, self._before), key=lambda one: days_apart(one, day), default=None)
        return known and "{:04}-{:02}-{:02}".format(*known).removeprefix("0000-")

    def nearest_time(self, clock: Clock) -> str | None:
        known = self._figures.minutes.latest(200, self._before)
        minute = min(known, key=lambda one: abs(one - clock.seconds / 60), default=None)
        return None if minute is None else f"{minute // 60:02}:{minute % 60:02}"


def days_apart(a: Day, b: Day) -> int:
    """A date with no year is in that of the other."""
    year = a[0] or b[0] or 2000
    return abs((date(a[0] or year, a[1], 1) - date(b[0] or year, b[1], 1)).days + a[2] - b[2])
