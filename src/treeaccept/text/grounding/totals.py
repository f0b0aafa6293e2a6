"""What the lists in a conversation's sources add up to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from .values import figure_in

_MOST_GROUPS = 12  # a column with more values than this does not sort its records into kinds


class Totals:
    """In each list, the latest comes last."""

    def __init__(self) -> None:
        self.sums: list[float] = []  # of columns, whole and by kind of record; of prices by quantities; and means
        self.counts: list[int] = []  # lengths of lists, and how many records are of one kind
        self.records: dict[str, dict[Any, Any]] = {}  # by their first text, which is mostly their id or name
        self.tables_read = 0

    def read(self, rows: Sequence[Any]) -> None:
        self.tables_read += 1
        self.counts.append(len(rows))
        if len(rows) < 2:
            return
        records = [_flat(row) for row in rows]
        columns = {
            key: [figure_in(record.get(key)) or 0 for record in records]
            for key, item in records[0].items()
            if figure_in(item) is not None
        }
        for record in records if columns else ():
            name = next((item for item in record.values() if type(item) is str), "")
            self.records[name.lower().lstrip("#")] = record
        for places in _kinds(records, columns):
            self.counts.append(len(places))
            self._add(*(sum(column[at] for at in places) for column in columns.values()))
        if len(columns) <= 4:
            for prices, quantities in combinations(columns.values(), 2):
                self._add(sum(price * quantity for price, quantity in zip(prices, quantities, strict=True)))
            self._add(*(sum(column) / len(rows) for column in columns.values()))
        self._add(*map(sum, columns.values()))

    def between(self, names: Iterable[str]) -> Iterator[float]:
        """The sums and differences of the last two records that are named, such as the two legs of a journey."""
        named = [self.records[name] for name in dict.fromkeys(names) if name in self.records][-2:]
        for key in named[0] if len(named) == 2 else ():
            first, second = figure_in(named[0][key]), figure_in(named[1].get(key))
            if first and second:
                yield from (abs(first + second), abs(first - second))

    def _add(self, *sums: float) -> None:
        self.sums += [round(abs(total), 6) for total in sums if total]


def _flat(row: Any) -> dict[Any, Any]:
    """A record's own values, and those one level down, as in `prices.economy`."""
    if type(row) is not dict:
        return {"": row}
    inner = {(key, name): one for key, item in row.items() if type(item) is dict for name, one in item.items()}
    return row | inner if inner else row


def _kinds(records: list[dict[Any, Any]], columns: dict[Any, list[float]]) -> list[list[int]]:
    """The places of the records that share a value, such as a status."""
    kinds = []
    for key, first in records[0].items() if len(records) > 2 else ():
        if type(first) in (str, bool) and key not in columns:
            by_value = defaultdict(list)
            for at, record in enumerate(records):
                by_value[str(record.get(key))].append(at)
            if 1 < len(by_value) <= _MOST_GROUPS:
                kinds += [places for places in by_value.values() if len(places) > 1]
    return kinds
