"""A page holds thousands of findings, examples and turns, so it names their fields once. `data.js` unpacks them."""

from typing import Any

from msgspec import Struct, structs


class FindingData(Struct, array_like=True):
    """What a list of findings shows of one."""

    message: str
    check: str
    outcome: str
    count: int
    examples: list[list[Any]]
    defect_class: str | None = None
    slot: str | None = None
    is_remembered: bool = False  # the slot is one of the assistant's memory, so the chat follows its value
    caused_by: str | None = None
    where: str | None = None  # only where it has no example


def packed(record: Struct) -> list[Any]:
    """Its values, without the empty ones at the end."""
    values = list(structs.astuple(record))
    while values and values[-1] in (None, []):
        values.pop()
    return values
