"""A slot that holds several values, because a turn called one tool for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from treeaccept.text import same

MOST_COMPARED = 50  # beyond so many values, only those that are spelled alike are one


class Several(list[Any]):
    """Unlike a plain list, which is one value. `None` among them stands for a call that lacked the slot."""


def one_or_several(values: Iterable[Any]) -> Any:
    """Each value once, in an order that does not depend on that of the calls."""
    spelled = {repr(value): value for value in values}
    distinct: list[Any] = []
    for _, value in sorted(spelled.items()):
        if len(spelled) > MOST_COMPARED or not is_among(value, distinct):
            distinct.append(value)
    return Several(distinct) if len(distinct) > 1 else next(iter(distinct), None)


def values_of(held: Any) -> Sequence[Any]:
    return held if isinstance(held, Several) else () if held is None else (held,)


def is_among(value: Any, values: Sequence[Any]) -> bool:
    return value in values or any(same(value, other) for other in values)
