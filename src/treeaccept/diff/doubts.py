"""The doubts of each check in the head, beside those in the base."""

from typing import NamedTuple

from treeaccept.diff.changes import Cause
from treeaccept.diff.pairs import Table
from treeaccept.verdict.matrix import ScenarioResult


class Doubts(NamedTuple):
    """Of one check in one scenario."""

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
