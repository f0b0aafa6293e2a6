"""Faults in an answer that lists records: their order is inverted, or one is left out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import factorial, prod

from msgspec import structs

from treeaccept.binding.shown import telling_keys
from treeaccept.checks import mends
from treeaccept.mutation.editing import spliced
from treeaccept.mutation.listed import Rows, rows_in
from treeaccept.mutation.mutant import Mutant
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import Known, is_scalar, kind_under
from treeaccept.text import Doc, sort_keys

BEYOND_CHANCE = 24  # orders in which the numbers could have come: those of four rows
_KINDS_OF_KEY = ("date", "time", "amount", "name", "code", "word")  # the likeliest to be sorted by comes first


def row_faults(site: Site, sites: Sequence[Site], known: Known) -> Iterator[Mutant]:
    """For a node whose answers are mostly lists. Elsewhere a list is a detail that the answer may cut short."""
    rows, samples = rows_in(site), list(filter(None, map(rows_in, sites)))
    if rows is None or (len(samples) * 2 <= len(sites) and not site.step.observation.turn.rows):
        return
    order = _order_of(site, samples)
    if order and _direction(rows, order[0]):
        yield _inverted(site, rows, *order)
    yield _one_left_out(site, rows)


def _order_of(site: Site, samples: list[Rows]) -> tuple[str, str] | None:
    """The key and the direction by which all the node's answers are sorted, unless that may well be chance.

    It takes dates; or a question that asks for an order; or so many numbers that they would hardly fall so.
    """
    first, node = samples[0].records[0], site.step.transition.node
    orders = []
    for key in filter(lambda key: is_scalar(first[key]), first):
        directions = {_direction(rows, key) for rows in samples} - {""}
        if directions in ({"asc"}, {"desc"}):
            orders.append((kind_under(key, first[key]), key, str(directions.pop())))
    if not orders:
        return None
    kind, key, direction = min(orders, key=lambda order: _KINDS_OF_KEY.index(order[0]))
    asked = Doc(" ".join((node.meaning, node.guidance or "", site.step.observation.turn.user or "")))
    columns = {frozenset(record.get(key) for record in rows.records) for rows in samples}
    is_ranking = kind == "amount" and prod(factorial(len(column)) for column in columns) >= BEYOND_CHANCE
    is_asked_for = asked.language.lists("samples").pattern(r"\b<asks_for_order>\b").search(asked.flat)
    return (key, direction) if kind in ("date", "time") or is_ranking or is_asked_for else None


def _direction(rows: Rows, key: str) -> str | None:
    """Empty if the rows are all alike under this key, and `None` if they are not sorted by it."""
    values = [record.get(key) for record in rows.records]
    for keys in sort_keys(values)[:1] if all(map(is_scalar, values)) else ():
        steps = {"asc" if first < second else "desc" for first, second in pairwise(keys) if first != second}
        if len(steps) < 2:
            return "".join(steps)
    return None


def _inverted(site: Site, rows: Rows, key: str, direction: str) -> Mutant:
    entries = [rows.text.cased[start:end] for start, end in reversed(rows.spans)]
    turn = site.observations[-1].turn
    answer = spliced(rows.text, dict(zip(rows.spans, entries, strict=True)))
    turn = structs.replace(turn, answer=answer, rows=turn.rows and turn.rows[::-1], review=None)
    return Mutant(site, "rows_inverted", site.turns_with(turn), mends.for_order(key, direction), key)


def _one_left_out(site: Site, rows: Rows) -> Mutant:
    """The last, as when a limit cuts the list."""
    turn = site.observations[-1].turn
    cut = {(rows.spans[-2][1], rows.spans[-1][1]): ""} if rows.spans else {}
    turn = structs.replace(turn, answer=spliced(rows.text, cut), rows=turn.rows and turn.rows[:-1], review=None)
    gone = rows.records[-1][rows.key]
    tried = [mend for key in (rows.key, *telling_keys(rows.records)) for mend in mends.for_rows(key)]
    return Mutant(site, "row_left_out", site.turns_with(turn), tried, rows.key, (gone, None))
