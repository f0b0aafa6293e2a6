"""The texts of a tree, with their `{name}` filled for one turn."""

from collections.abc import Callable
from functools import cache
from typing import Any

from treeaccept.judge.shown import field_of
from treeaccept.judge.step import Miss, Step
from treeaccept.tree.schema import PLACEHOLDER

_split: Callable[[str], list[str]] = cache(PLACEHOLDER.split)  # literal text and names in turn


def name_of(value: Any) -> Any:
    return value.get("name") or value.get("id") or value if isinstance(value, dict) else value


def slot_of(text: str) -> str | None:
    """The slot that the text stands for, if it is one placeholder and nothing else."""
    whole = PLACEHOLDER.fullmatch(text)
    return whole[1] if whole else None


def filled(text: str, anchors: dict[str, Any]) -> str:
    """A wording as a user would type it."""
    return PLACEHOLDER.sub(lambda found: str(name_of(anchors.get(found[1], found[0]))), text)


def fill(text: str, step: Step, from_turn: bool = True) -> Any:
    """A lone placeholder gives the value itself. `None` if a name has no value."""
    pieces = _split(text)
    if len(pieces) == 1:
        return text
    if len(pieces) == 3 and not pieces[0] and not pieces[2]:
        return _value(pieces[1], step, from_turn)
    values = [_value(piece, step, from_turn) if place % 2 else piece for place, piece in enumerate(pieces)]
    return None if None in values else "".join(str(name_of(value)) for value in values)


def _value(name: str, step: Step, from_turn: bool) -> Any:
    way = step.way
    value = step.due.get(name) if name in step.said or name in way.carried else None
    if value is None:
        value = way.anchors.get(name)
    if value is None and from_turn:
        value = field_of(step, name)
        if value is None or value == "":
            value = way.labels.get(step.held, name)
    return value


def unfilled(text: str, slot: str | None = None) -> list[Miss]:
    return [Miss("unjudged", "nothing fills {expected}; add an anchor for it, or record it", slot, text)]
