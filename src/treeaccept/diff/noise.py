"""Telling a change from noise: in rows that have a pass rate, in steps that users take freely, and in doubts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from statistics import NormalDist
from typing import NamedTuple

from treeaccept.diff.changes import Cause
from treeaccept.diff.pairs import FALSE_ALARMS, Pair, Table
from treeaccept.verdict.matrix import ScenarioResult

_POWER = 0.8  # with which the repeats that we advise would show a rise of the same size


class Doubts(NamedTuple):
    """Those of one check in one scenario, in the head and in the base."""

    scenario: str
    check: str
    table: Table
    is_rise: bool  # and not only of doubts that took the place of the same check's failures
    gating: bool

    def as_cause(self) -> Cause:
        table = self.table
        now, then = f"{table.head:,} in {table.head_samples:,} turns", f"{table.base:,} in {table.base_samples:,}"
        return Cause(self.scenario, self.check, None, None, [f"more doubts: {now}, was {then}"], [], self.gating)


def doubts_of(base: ScenarioResult, head: ScenarioResult) -> list[Doubts]:
    """For each check that has any. A matrix from before format 3 counts no turns by check, and so gives none."""
    before, found = {count.check: count for count in base.checks}, []
    for new in head.checks:
        old = before.get(new.check)
        if old and (old.doubts or new.doubts):
            table = Table(min(old.doubts, old.turns), old.turns, min(new.doubts, new.turns), new.turns)
            flagged = Table(old.doubts + old.failed, old.turns, new.doubts + new.failed, new.turns)
            found.append(Doubts(head.id, new.check, table, table.rose and flagged.rose, head.gating))
    return found


class _Test(NamedTuple):
    scenario: str
    target: str
    tables: tuple[Table, ...]  # one for each family


Tests = dict[_Test, set[Pair | Doubts]]  # each with what it would show to have changed
Measured = list[tuple[Pair, Table]]


class Significant(NamedTuple):
    """The rows, and the doubts of checks, whose change is beyond chance."""

    worse: set[Pair | Doubts]
    better: set[Pair | Doubts]


def significant(pairs: Iterable[Pair], doubts: Iterable[Doubts] = ()) -> Significant:
    """All are tested together, so that the chance of any false alarm stays within one bound."""
    rises: Tests = {_Test(one.scenario, one.check, (one.table,)): {one} if one.is_rise else set() for one in doubts}
    falls: Tests = {}
    by_target: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        if pair.is_rated and pair.old.samples and pair.new.samples:
            by_target[pair.head.id, pair.new.id].append(pair)
        if pair.is_free and pair.missed.base_samples and pair.missed.head_samples:
            _add_tests(rises, [(pair, pair.missed)])
    for families in by_target.values():
        for measured in ([(pair, pair.failed) for pair in families], [(pair, pair.not_passed) for pair in families]):
            _add_tests(rises, measured)
            _add_tests(falls, [(pair, table.swapped()) for pair, table in measured])
        for measured, uncovered in _by_cause(families):
            _add_tests(rises, measured, uncovered)
    return Significant(_standing(rises), _standing(falls))


def _by_cause(families: Sequence[Pair]) -> Iterator[tuple[Measured, set[Pair]]]:
    """Each cause in all families, with the rows where it only took another's place."""
    for cause in {cause for pair in families for cause in pair.causes}:
        measured = [(pair, pair.causes.get(cause, pair.failed._replace(base=0, head=0))) for pair in families]
        yield measured, {pair for pair, table in measured if table.rise > 0 and pair.was_uncovered(cause)}


def _add_tests(tests: Tests, measured: Measured, excused: Iterable[Pair] = ()) -> None:
    """Of each row, and of all together. Two measures that give the same tables are one test."""
    telling = [(pair, table) for pair, table in measured if table.base or table.head]
    for rows in [*([one] for one in telling), telling] if telling else ():
        first = rows[0][0]
        family = first.new.family if len(rows) == 1 else ""
        test = _Test(first.head.id, f"{first.new.id} {family}", tuple(table for _, table in rows))
        tests.setdefault(test, set()).update({pair for pair, table in rows if table.rise > 0}.difference(excused))


def _standing(tests: Tests) -> set[Pair | Doubts]:
    if not any(tests.values()):
        return set()
    from treeaccept.diff.exact import beyond_chance

    stands = beyond_chance([test.tables for test in tests])
    return {pair for rows, is_beyond in zip(tests.values(), stands, strict=True) if is_beyond for pair in rows}


def repeats_to_settle(table: Table, repeats: int, rows: int) -> int:
    """How many, on each side, would tell a rise of this size from chance in a matrix of so many rows."""
    before, after = table.base / table.base_samples, table.head / table.head_samples
    deviations = NormalDist().inv_cdf(1 - FALSE_ALARMS / rows) + NormalDist().inv_cdf(_POWER)
    both = (before + after) / 2
    samples = 2 * both * (1 - both) * (deviations / table.rise) ** 2
    return max(repeats + 1, ceil(samples * repeats / table.head_samples))
