"""The values of a column as keys that compare the way a reader orders them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from math import isfinite
from typing import Any

from .amounts import Amount, exact
from .dates import Moment
from .folding import fold
from .pattern import DIGITS
from .quantities import leading_quantity, whole_quantity
from .values import instant, is_date

_BLANKS = (None, "", "-", "—", "–", "n/a", "N/A")


def sort_keys(values: list[Any]) -> list[list[Any]]:
    """Each possible reading of the column, one key a value: two if its dates may be day-first or month-first.

    There is none if only some cells are dates or numbers. A blank cell takes its neighbour's key, so that it
    neither breaks an order nor shows one.
    """
    if keys := _machine_written(values):
        return [keys]
    filled = [value for value in values if value not in _BLANKS]
    if not filled:
        return [[""] * len(values)]
    if len(filled) < len(values):
        return [_with_blanks(values, keys) for keys in sort_keys(filled)]
    texts = [_text(value) for value in values]
    mixed = any(isinstance(value, int | float) or is_date(value) for value in values)
    return _moments(texts) or _amounts(texts) or ([] if mixed else _texts(texts))


def _texts(texts: list[str]) -> list[list[Any]]:
    """As in a dictionary; and, where that differs, with the numbers in them as numbers: "2h" before "10h"."""
    natural = [DIGITS.sub(lambda digits: digits[0].zfill(20), text) for text in texts]
    differs = any((a < b) != (x < y) for (a, b), (x, y) in zip(pairwise(texts), pairwise(natural), strict=True))
    return [texts, natural] if differs else [texts]


def _machine_written(values: list[Any]) -> list[Any] | None:
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return list(values)
    if kinds != {str}:
        return None
    if values[0][4:5] == "-":
        with suppress(ValueError):
            moments = list(map(datetime.fromisoformat, values))
            return moments if len({moment.tzinfo is None for moment in moments}) == 1 else None
    with suppress(ValueError):
        return list(map(int, values))
    with suppress(ValueError):
        numbers = list(map(float, values))
        return numbers if isfinite(sum(numbers)) else None
    return None


def _with_blanks(values: list[Any], keys: list[Any]) -> list[Any]:
    remaining, key = iter(keys), keys[0]
    return [key := key if value in _BLANKS else next(remaining) for value in values]


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("name", value.get("id", value))
    return format(exact(value), "f") if isinstance(value, float) else fold(str(value))


def _moments(texts: list[str]) -> list[list[Any]]:
    moments = []
    for text in texts:
        moment = whole_quantity(text)
        if not isinstance(moment, Moment):
            return []
        moments.append(moment)
    if len({moment.days is None for moment in moments}) > 1:
        return []
    return _columns([[day and instant(day, m) for day in m.days or ((0, 0, 0),) * 2] for m in moments])


def _amounts(texts: list[str]) -> list[list[Any]]:
    cells, measures = [], set()
    for text in texts:
        amount, rest = leading_quantity(text)
        if not isinstance(amount, Amount) or any(map(str.isdigit, rest)):
            return []
        cells.append(amount.readings)
        measures.add(rest.strip(" .")[:2])
    # "1,200" is a thousand and two hundred, unless another cell shows that the comma is decimal.
    return _columns(cells)[:1] if len(measures - {""}) <= 1 else []


def _columns(cells: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """The ways of reading that fit every cell; if none does, each cell as it can be read."""
    first, second = map(list, zip(*cells, strict=True))
    columns = [column for column in ([first] if first == second else [first, second]) if None not in column]
    return columns or [[b if a is None else a for a, b in cells]]
