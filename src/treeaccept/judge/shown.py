"""The fields and rows that an answer shows: as recorded, else as read from its text."""

import re
from functools import lru_cache
from typing import Any

from treeaccept.judge.step import Step
from treeaccept.logs.turn import Slots, Turn
from treeaccept.text import mentions, same, shown_values

_read = lru_cache(maxsize=8)(shown_values)
_REMARK = re.compile(r" \([^()]*\)$")


def fields_of(turn: Turn) -> Slots | None:
    return turn.fields if turn.fields is not None or not turn.answer else _read(turn.answer)[0] or None


def field_of(step: Step, label: str) -> Any:
    """Of several blocks or table rows in the text, the one that names the turn's object counts."""
    turn, labels = step.turn, step.way.labels
    if turn.fields is None and step.way.objects:
        due = step.due.get(step.way.objects[0])
        for row in _read(turn.answer or "")[1]:
            if any(same(cell, due) for cell in row.values()) and (value := labels.get(row, label)) is not None:
                return value
    return labels.get(fields_of(turn), label)


def rows_of(turn: Turn) -> list[Any] | None:
    return turn.rows if turn.rows is not None or not turn.answer else _read(turn.answer)[1] or None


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
