"""The fields and rows that an answer shows: as recorded, else as read from its text."""

import re
from functools import lru_cache
from typing import Any

from treeaccept.binding.step import Step
from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import Slots, Turn
from treeaccept.text import mentions, same, shown_values, visible_text

_REMARK = re.compile(r" \([^()]*\)$")


@lru_cache(maxsize=8)
def _read(answer: str) -> tuple[dict[str, str], list[dict[str, str]]]:
    return shown_values(visible_text(answer))


def fields_of(observation: Observation) -> Slots | None:
    recorded, answer = observation.turn.fields, observation.answer
    return recorded if recorded is not None or not answer else _read(answer)[0] or None


def field_of(step: Step, label: str) -> Any:
    """Of several blocks or table rows in the text, the one that names the turn's object counts."""
    observation, labels = step.observation, step.transition.labels
    if observation.turn.fields is None and step.transition.objects:
        wanted = step.expected_state.get(step.transition.objects[0])
        for row in _read(observation.answer or "")[1]:
            if any(same(cell, wanted) for cell in row.values()) and (value := labels.get(row, label)) is not None:
                return value
    return labels.get(fields_of(observation), label)


def rows_of(observation: Observation) -> list[Any] | None:
    recorded, answer = observation.turn.rows, observation.answer
    return recorded if recorded is not None or not answer else _read(answer)[1] or None


def shows(turn: Turn, shown: Any, value: Any) -> bool:
    """A value read from the text may have lost its full stop, or gained a unit or a remark in brackets."""
    if same(shown, value):
        return True
    if turn.fields is not None or not isinstance(shown, str):
        return False
    bare = _REMARK.sub("", shown)
    is_number = isinstance(value, int | float) or str(value).replace(".", "", 1).isdigit()
    number, _, unit = bare.rpartition(" ")
    with_unit = is_number and unit.isalpha() and same(number, value) and mentions(bare, value)
    return same(bare, value) or same(f"{bare}.", value) or with_unit
