"""When a conversation took place, as far as its log tells."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time

from treeaccept.dialogue.observation import Observation
from treeaccept.expressions.values import Unknown, time_of
from treeaccept.text import Doc
from treeaccept.text.dates import Moment
from treeaccept.text.pattern import lazy

_STATED = lazy(
    r"(?im)(?:^[\W_]{0,8}|[.!] +)(?:the )?(?:current (?:date(?: and |/| ?)time|date|time)|today(?:['’]s date)?)"
    r"\**(?: is:?|:)\** +(?:[a-z]+day,? )?(.{8,60})"
)
_ISO = lazy(
    r"\d{4}-\d\d-\d\d(?P<clock>[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?(?![\d:]| ?[AaPp]\.?[Mm]))?"
)

Times = tuple[datetime, ...]  # one; the two ends of a day whose time is not told; or none


def times_of(observations: Sequence[Observation]) -> list[Times]:
    """For each turn. What the assistant was told comes before a timestamp, since a test may play another day."""
    times: list[Times] = []
    stated: Times = ()
    recorded: Times = ()
    for turn in (observation.turn for observation in observations):
        stated = _stated_in(turn.system or "") or stated
        with suppress(Unknown, ValueError, OverflowError, OSError):
            recorded = (time_of(turn.timestamp),)
        is_that_day = len(stated) == 2 and recorded and recorded[0].date() == stated[0].date()
        times.append(recorded if is_that_day else stated or recorded)
    return times


def _stated_in(prompt: str) -> Times:
    """Nothing if the prompt states two different times, as in an example."""
    found = set()
    for statement in _STATED.finditer(prompt):
        with suppress(ValueError):
            found.add(_opening_time(statement[1]))
    found.discard(())
    return found.pop() if len(found) == 1 else ()


def _opening_time(text: str) -> Times:
    if iso := _ISO.match(text):
        moment = datetime.fromisoformat(iso[0])
        return (moment,) if iso["clock"] else _ends_of(moment.date())
    written = re.match(r"\w+ \w+,? \d{4}", text)  # May 15, 2024
    for _, quantity in Doc(written[0] if written else "").quantities():
        if isinstance(quantity, Moment) and quantity.days and (day := quantity.days[0]):
            return _ends_of(date(*day))
    return ()


def _ends_of(day: date) -> Times:
    return datetime.combine(day, time.min), datetime.combine(day, time(23, 59, 59))
