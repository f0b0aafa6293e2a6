"""The values that the recordings hold, and for each a wrong one that could take its place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from treeaccept.binding.step import Step
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.languages import Language, language
from treeaccept.mutation.sample import Recording, Site
from treeaccept.reading.labels import kind_of
from treeaccept.text import Doc, iso_date, mentions, same, shown
from treeaccept.text.json_values import labelled_values
from treeaccept.text.periods import period_in
from treeaccept.tree.scenario import Scenario

Scalar = str | int | float
LONGEST_VALUE = 80  # characters; a longer text is a passage
MOST_RIVALS = 50  # that are tried for one value
_FIRST_DIGIT = re.compile(r"[1-9]")
_LAST_DIGIT = re.compile(r"\d(?=\D*$)")


def is_scalar(value: Any) -> bool:
    return type(value) in (int, float) or (isinstance(value, str) and 0 < len(value.strip()) <= LONGEST_VALUE)


def kind_under(label: str, value: Any) -> str:
    return kind_of(value, label)


def sample(name: str, spoken: Language) -> str:
    """What a planted fault says: in this language if its pack has the text, else in English."""
    lists = spoken.lists("samples") if name in spoken.lists("samples") else language("en").lists("samples")
    text: str = lists.entries[name][0]
    return text if name in ("word", "negation") else ". ".join(map(str.capitalize, text.split(". ")))


def recorded_in(observations: Iterable[Observation]) -> Iterator[tuple[str, Any]]:
    """Every labelled value of these turns."""
    for observation in observations:
        turn = observation.turn
        calls = [[call.arguments, call.result] for call in observation.calls or () if not call.did_no_work]
        yield from labelled_values([turn.given, turn.state, turn.fields, turn.rows, turn.evidence, calls])


class Known:
    """What the passing conversations of one scenario hold."""

    def __init__(self, scenario: Scenario, labels: Labels, recordings: Iterable[Recording]) -> None:
        self.labels = labels
        self.steps = [
            view
            for recording in recordings
            for view in recording.outcome.views
            if isinstance(view, Step) and view.transition.scenario is scenario
        ]
        self._values: dict[str, dict[Scalar, None]] = defaultdict(dict)
        anchors = labelled_values(list(scenario.tree.anchor_sets))
        for label, value in (*recorded_in(step.observation for step in self.steps), *anchors):
            if is_scalar(value):
                self._values[labels.slot(label)][value] = None

    def other_object(self, site: Site, slot: str, value: Any) -> Any:
        """A real one that the user is not dealing with; best of all, one that was listed beside it."""
        nearby = [other for label, other in recorded_in(site.earlier) if self.labels.alike(label, slot)]
        if isinstance(value, dict):  # its fellows are the records that have its keys
            records = (record for _, record in recorded_in(site.earlier) if isinstance(record, dict))
            nearby += [{key: record[key] for key in value} for record in records if record.keys() >= value.keys()]
        offered = [
            observation.answer or "" for observation in site.earlier[-1:] if site.step.transition.scenario.is_free
        ]
        talk = [*(observation.turn.user or "" for observation in site.so_far), *offered]
        return _rival(slot, value, [*nearby, *self._values[slot]], talk)

    def other_value(self, site: Site, label: str, value: Any) -> Any:
        """One that this turn has no ground for: a real one if there is any, else one that is made up."""
        if not is_scalar(value):
            return None
        talk = [site.step.observation.answer or "", *(observation.turn.user or "" for observation in site.so_far)]
        if kind_under(label, value) in ("name", "word"):
            at_hand = {other for _, other in recorded_in(site.observations) if is_scalar(other)}
            real = [other for other in self._values[self.labels.slot(label)] if other not in at_hand]
            if (rival := _rival(label, value, real, talk)) is not None:
                return rival
        at_hand = {other for _, other in recorded_in(site.so_far) if is_scalar(other)}
        return _rival(label, value, [other for other in _made_up(label, value) if other not in at_hand], talk)


def _rival(label: str, value: Any, candidates: list[Any], talk: list[str]) -> Any:
    kind, text = kind_under(label, value), shown("\n".join(talk))
    alike = (other for other in candidates if type(other) is type(value) and other != value)
    for _, other in zip(range(MOST_RIVALS), alike, strict=False):
        if kind_under(label, other) == kind and not same(other, value) and not mentions(text, other):
            return other
    return None


def _made_up(label: str, value: Scalar) -> list[Scalar]:
    text, kind = str(value), kind_under(label, value)
    if kind == "date":
        return _earlier_days(text)
    if kind == "name":
        is_month = period_in(f"{text} 2020")
        return [sample(name, Doc(text).language) for name in (("month", "name") if is_month else ("name",))]
    if kind == "word":
        return [sample("word", Doc(text).language)]
    digit = _FIRST_DIGIT if kind == "amount" else _LAST_DIGIT
    return [type(value)(with_other_digit(text, digit, shift)) for shift in (3, 5, 7)] if digit.search(text) else []


def _earlier_days(text: str) -> list[Scalar]:
    day, time = iso_date(text), ""
    if day is None:
        day, time = iso_date(text[:10]), text[10:]
    if day is None:
        return []
    number = date.fromisoformat(day).toordinal()
    return [f"{date.fromordinal(number - days)}{time}" for days in (47, 101) if number > days]


def with_other_digit(text: str, digit: re.Pattern[str], shift: int) -> str:
    return digit.sub(lambda found: str((int(found[0]) + shift) % 9 + 1), text, count=1)


def respelled(written: str, old: Any, new: Any) -> str:
    """`new` in the spelling that a text gave `old`, where both are amounts that differ in their first digit."""
    before, after = str(old), str(new)
    digit = _FIRST_DIGIT.search(after)
    if digit and _FIRST_DIGIT.sub(digit[0], before, count=1) == after and _FIRST_DIGIT.search(written):
        return _FIRST_DIGIT.sub(digit[0], written, count=1)
    return after
