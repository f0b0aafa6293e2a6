"""Recorded values as reports may show them: masked first, then cut to size."""

import re
from typing import Any

import msgspec

from treeaccept.judge.step import Miss
from treeaccept.judge.tally import Example
from treeaccept.privacy import mask_value
from treeaccept.text import iso_date
from treeaccept.text.printable import clip, one_line, printable, some_of
from treeaccept.verdict.matrix import Exchange

_PLACE = re.compile(r"\{(slot|expected|actual|detail)\}")


def quoted(value: Any, slot: str | None = None, limit: int = 500) -> Any:
    """For JSON. A tuple holds alternatives."""
    if isinstance(value, tuple):
        value = value[0] if len(value) == 1 else list(value)
    return _clipped(mask_value(value, slot), limit, depth=8)


def _clipped(value: Any, limit: int, depth: int) -> Any:
    if isinstance(value, dict | list) and not depth:
        return "…"
    if isinstance(value, dict):
        return {_clipped(key, 200, 0): _clipped(value[key], limit, depth - 1) for key in sorted(value)[:100]}
    if isinstance(value, list):
        return [_clipped(item, limit, depth - 1) for item in value[:50]] + ["…"] * (len(value) > 50)
    if isinstance(value, str):
        return iso_date(value) or clip(printable(value), limit)
    return value


def spelled(value: Any) -> str:
    """A quoted value on one line."""
    if isinstance(value, list) and value:
        return some_of([spelled(item) for item in value], 6)
    if value is None or value in ("", []):
        return "nothing"
    return one_line(value if isinstance(value, str) else msgspec.json.encode(value).decode())


def message_of(miss: Miss) -> str:
    def spell(place: re.Match[str]) -> str:
        value = getattr(miss, place[1])
        slot = miss.slot if place[1] in ("expected", "actual") else None
        choices = value if isinstance(value, tuple) else (value,)
        return clip(" or ".join(spelled(quoted(choice, slot)) for choice in choices), 120)

    return _PLACE.sub(spell, miss.note)


def exchanges_of(example: Example) -> list[Exchange]:
    return [
        Exchange(
            turn=index + 1,
            node=None if turn.node is None else str(turn.node),
            user=quoted(turn.user, limit=2000),
            answer=quoted(turn.answer, limit=2000),
            given=quoted(turn.given or None),
            state=quoted(held),
        )
        for index, turn, held in example.turns
    ]
