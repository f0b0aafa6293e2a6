"""Going through recorded JSON values."""

from collections.abc import Iterator
from typing import Any


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def labelled_values(record: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    """Every value at any depth, with the nearest label above it."""
    yield label, record
    if isinstance(record, dict):
        for key, value in record.items():
            if isinstance(value, (dict, list)):
                yield from labelled_values(value, key)
            else:
                yield key, value
    elif isinstance(record, list):
        for value in record:
            yield from labelled_values(value, label)
