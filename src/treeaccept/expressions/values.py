"""The values of an expression, and all that can be done with them. Nothing here changes a value."""

import ast
import operator
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,27})(\.\d{1,28})?")  # 007 is an id
_BOOLEANS = {"true": True, "false": False}
_LATEST_SECOND = 10**11  # a later Unix time is in milliseconds


class Unknown(Exception):
    """The expression has no value here. The message says why, and quotes nothing that was recorded."""


def own(value: Any) -> Any:
    """A recorded value, with its number as a decimal, so that 0.1 + 0.2 is 0.3."""
    return Decimal(str(value)) if type(value) in (int, float) else value


def is_number(value: Any) -> bool:
    return isinstance(value, Decimal | int | float) or (isinstance(value, str) and bool(_NUMBER.fullmatch(value)))


def number(value: Any) -> Decimal:
    if not is_number(value):
        raise Unknown("a value is not a number")
    return Decimal(str(value) if isinstance(value, float) else value)


def truth(value: Any) -> bool:
    """As in Python, but for the texts that YAML leaves of `false` and `0`."""
    if isinstance(value, str):
        return bool(number(value)) if is_number(value) else _BOOLEANS.get(value.lower(), bool(value))
    return bool(value)


def time_of(value: Any) -> datetime:
    """From a date, a text in ISO 8601 or a Unix time."""
    if is_number(value) and (seconds := float(value)) >= 10**8:
        return datetime.fromtimestamp(seconds if seconds < _LATEST_SECOND else seconds / 1000, UTC)
    try:
        return datetime.fromisoformat(str(value).strip() if isinstance(value, str | date) else "")
    except ValueError:
        raise Unknown("a value is not a time such as 2024-05-15T15:00:00") from None


def items_of(value: Any) -> list[Any]:
    if not isinstance(value, list | dict):
        raise Unknown("a value is not a list")
    return [own(item) for item in value]


def _comparable(left: Any, right: Any) -> tuple[Any, Any]:
    """The two as one kind, where they spell one. A time with no zone is taken to be in the zone of the other."""
    if is_number(left) and is_number(right):
        return number(left), number(right)
    if isinstance(left, bool) or isinstance(right, bool):
        left, right = (_BOOLEANS.get(one.lower(), one) if isinstance(one, str) else one for one in (left, right))
    if (isinstance(left, date) or isinstance(right, date)) and None not in (left, right):
        first, second = time_of(left), time_of(right)
        if date in (type(left), type(right)):
            return first.date(), second.date()
        return first.replace(tzinfo=first.tzinfo or second.tzinfo), second.replace(tzinfo=second.tzinfo or first.tzinfo)
    return left, right


def equal(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(value, right[key]) for key, value in left.items())
    return bool(operator.eq(*_comparable(left, right)))


def _is_in(value: Any, whole: Any) -> bool:
    if isinstance(whole, str):
        return value in whole
    return any(equal(value, item) for item in items_of(whole))


def _ordered(compare: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    return compare(*_comparable(left, right))


def _reckoned(reckon: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Only numbers, so that nothing is repeated or formatted."""
    return reckon(number(left), number(right))


def _add(left: Any, right: Any) -> Any:
    return number(left) + number(right) if is_number(left) and is_number(right) else left + right


def _subtract(left: Any, right: Any) -> Any:
    return left - right if isinstance(right, timedelta) else operator.sub(*_comparable(left, right))


def _in_units(seconds: int, value: Any) -> Any:
    """A length of time as a number, or a number as a length of time."""
    if isinstance(value, timedelta):
        return number(value.total_seconds()) / seconds
    return timedelta(seconds=float(number(value) * seconds))


def _extreme(pick: Callable[[list[Any]], Any], *values: Any) -> Any:
    items = items_of(values[0] if len(values) == 1 else list(values))
    return pick(list(map(number, items)) if all(map(is_number, items)) else items)


def _decided_by(decisive: bool, values: Any) -> bool:
    """`any` or `all`. An item that is unknown matters only if no other decides."""
    items = items_of(values)
    if any(truth(item) is decisive for item in items if not isinstance(item, Unknown)):
        return decisive
    for item in items:
        if isinstance(item, Unknown):
            raise item
    return not decisive


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: _subtract,
    ast.Mult: partial(_reckoned, operator.mul),
    ast.Div: partial(_reckoned, operator.truediv),
    ast.FloorDiv: partial(_reckoned, operator.floordiv),
    ast.Mod: partial(_reckoned, operator.mod),
    ast.USub: lambda value: -number(value),
    ast.Not: lambda value: not truth(value),
    ast.Eq: equal,
    ast.NotEq: lambda left, right: not equal(left, right),
    ast.Is: equal,
    ast.IsNot: lambda left, right: not equal(left, right),
    ast.Lt: partial(_ordered, operator.lt),
    ast.LtE: partial(_ordered, operator.le),
    ast.Gt: partial(_ordered, operator.gt),
    ast.GtE: partial(_ordered, operator.ge),
    ast.In: _is_in,
    ast.NotIn: lambda value, whole: not _is_in(value, whole),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "date": lambda value: time_of(value).date(),
    "time": time_of,
    "hours": partial(_in_units, 3600),
    "days": partial(_in_units, 86400),
    "len": lambda value: len(value),
    "sum": lambda values: sum(map(number, items_of(values))),
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
    "abs": lambda value: abs(value if isinstance(value, timedelta) else number(value)),
    "any": partial(_decided_by, True),
    "all": partial(_decided_by, False),
}
METHODS: dict[str, Callable[..., Any]] = {  # each refuses a value of another kind
    "lower": str.lower,
    "upper": str.upper,
    "casefold": str.casefold,
    "strip": str.strip,
    "isdigit": str.isdigit,
    "removeprefix": str.removeprefix,
    "removesuffix": str.removesuffix,
    "split": lambda text, separator=None: str.split(text, separator),
    "startswith": lambda text, start: str.startswith(text, tuple(start) if isinstance(start, list) else start),
    "endswith": lambda text, end: str.endswith(text, tuple(end) if isinstance(end, list) else end),
    "count": lambda whole, part: whole.count(part) if isinstance(whole, str) else _count(whole, part),
    "get": lambda record, key, default=None: dict.get(record, str(key), default),
    "keys": lambda record: list(dict.keys(record)),
    "values": lambda record: list(dict.values(record)),
    "items": lambda record: [list(pair) for pair in dict.items(record)],
}


def _count(whole: Any, part: Any) -> int:
    return sum(equal(part, item) for item in items_of(whole))
