"""The stock ledger: an in-memory SQLite database and the queries that the assistant runs on it."""

import sqlite3
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# Every query reads `scoped`: the movements that the question is about.
SCOPED = """
    WITH scoped AS (
        SELECT * FROM movements
        WHERE date <= coalesce(:date, date)
          AND warehouse = coalesce(:warehouse, warehouse)
          AND item = coalesce(:item, item)
    )"""

STOCK = """
    SELECT item, sum(iif(buyer IS NULL, quantity, -quantity)) AS quantity
    FROM scoped GROUP BY item HAVING sum(iif(buyer IS NULL, quantity, -quantity)) > 0 ORDER BY item"""

PURCHASES = """
    SELECT document, date, item, quantity, supplier FROM scoped WHERE supplier IS NOT NULL ORDER BY date DESC"""

SALES = "SELECT document, date, item, quantity, buyer FROM scoped WHERE buyer IS NOT NULL ORDER BY date DESC"

MOVEMENTS = "SELECT document, date, item, iif(buyer IS NULL, quantity, -quantity) AS quantity FROM scoped ORDER BY date"

# First in, first out: sales use up the oldest purchases.
LOTS = """
    SELECT document, date, item, min(quantity, unsold) AS quantity,
           CAST(julianday(coalesce(:date, (SELECT max(date) FROM movements))) - julianday(date) AS INTEGER) AS age_days
    FROM (
        SELECT *, sum(quantity) OVER (ORDER BY date, document)
                  - (SELECT coalesce(sum(quantity), 0) FROM scoped WHERE buyer IS NOT NULL) AS unsold
        FROM scoped WHERE supplier IS NOT NULL
    )
    WHERE unsold > 0 ORDER BY date"""


@dataclass(frozen=True)
class Scope:
    """What a question is about. A slot that is None narrows nothing."""

    date: str | None = None
    warehouse: str | None = None
    item: str | None = None


class Ledger:
    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(Path(__file__).with_name("ledger.sql").read_text(encoding="utf-8"))

    def query(self, select: str, scope: Scope) -> list[Record]:
        return [dict(row) for row in self._db.execute(SCOPED + select, asdict(scope))]
