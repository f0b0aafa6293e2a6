"""A row of the head beside the same row of the base, and what can be counted in both."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from treeaccept.tree.schema import FREE
from treeaccept.verdict.matrix import Row, ScenarioResult

FALSE_ALARMS = 0.05  # the most that the chance of any, among all tests of tables, may be
_FAILURES = ("cause", "consequence", "inherited")
_FEW_SAMPLES = 10
_NOTABLE = 0.2  # of the conversations in which a step occurred

CauseName = tuple[str, str | None]  # a check and a slot


class Table(NamedTuple):
    """How often something bad happened on each side, and among how many samples."""

    base: int
    base_samples: int
    head: int
    head_samples: int

    @property
    def rise(self) -> float:
        """Of its share."""
        return self.head / (self.head_samples or 1) - self.base / (self.base_samples or 1)

    @property
    def rose(self) -> bool:
        """The same failures among fewer samples are no rise, nor is the same share of more samples."""
        return self.head > self.base and self.rise > 0

    def swapped(self) -> "Table":
        return Table(self.head, self.head_samples, self.base, self.base_samples)


@dataclass(eq=False)
class Pair:
    base: ScenarioResult
    head: ScenarioResult
    old: Row
    new: Row
    conditions: frozenset[str]  # the checks that no rate forgives

    @property
    def is_free(self) -> bool:
        return self.new.family == FREE

    @property
    def is_rated(self) -> bool:
        return (self.new.pass_rate or 1) < 1

    @property
    def failed(self) -> Table:
        return self._table(self.old.failed, self.new.failed)

    @property
    def not_passed(self) -> Table:
        return self._table(self.old.samples - self.old.passed, self.new.samples - self.new.passed)

    @property
    def missed(self) -> Table:
        """The free conversations in which the step did not occur."""
        before, after = heard_in(self.base), heard_in(self.head)
        return Table(before - (self.old.conversations or 0), before, after - (self.new.conversations or 0), after)

    @property
    def occurred_less(self) -> bool:
        """In free conversations, and by enough to mention."""
        missed = self.missed
        occurred_before = 1 - missed.base / (missed.base_samples or 1)
        return self.is_free and missed.rise > 0 and missed.rise >= _NOTABLE * occurred_before

    @property
    def lost_samples(self) -> bool:
        """Not by chance, as when users speak freely, or when a rare error ends a conversation before the row."""
        by_chance = (self.is_free or self.is_rated) and heard_in(self.head) >= heard_in(self.base)
        return self.new.samples < self.old.samples and not by_chance

    @cached_property
    def causes(self) -> dict[CauseName, Table]:
        """Those of either side. In the base, the check may have failed only as a consequence."""
        before, after = _by_slot(self.old, ("cause",)), _by_slot(self.new, ("cause",))
        failed = _by_slot(self.old, _FAILURES)
        return {name: self._table(failed[name], after[name]) for name in before | after}

    @property
    def breaks_new_condition(self) -> bool:
        """Whether a condition on acting fails that never did. Each label of `when` and each rule is one."""
        before, after = _by_slot(self.old, _FAILURES), _by_slot(self.new, _FAILURES)
        return any(check in self.conditions and not before[check, slot] for check, slot in after)

    @property
    def has_too_few_samples(self) -> bool:
        """Whether the head was played so much less than the base that a fall would pass for chance."""
        is_halved = 0 < 2 * self.new.samples <= self.old.samples and self.new.samples < _FEW_SAMPLES
        users_chose_so = self.is_free and 2 * heard_in(self.head) > heard_in(self.base)
        return self.is_rated and is_halved and self.lost_samples and not users_chose_so

    def was_uncovered(self, cause: CauseName) -> bool:
        """Whether it only took the place of another check's failure, which may have hidden it."""
        if cause[0] in self.conditions:
            return False
        before = _by_check(self.old, _FAILURES)
        after = _by_check(self.new, (*_FAILURES, "unjudged"))
        mended = (-self._table(before[check], after[check]).rise for check in before if check != cause[0])
        return max(mended, default=0) >= self.causes[cause].rise / 2

    def _table(self, before: int, after: int) -> Table:
        return Table(min(before, self.old.samples), self.old.samples, min(after, self.new.samples), self.new.samples)


def pairs_of(base: ScenarioResult, head: ScenarioResult, conditions: frozenset[str]) -> list[Pair]:
    before = {(row.id, row.family): row for row in base.rows}
    return [Pair(base, head, old, new, conditions) for new in head.rows if (old := before.get((new.id, new.family)))]


def heard_in(scenario: ScenarioResult) -> int:
    """The conversations that could have reached it. An agent that stops calling tools reaches no tree."""
    return scenario.conversations.total + scenario.conversations.unmatched if scenario.conversations else 0


def _by_slot(row: Row, outcomes: tuple[str, ...]) -> Counter[CauseName]:
    counts = Counter[CauseName]()
    for finding in row.findings:
        if finding.outcome in outcomes:
            counts[finding.check, finding.slot] += finding.count
    return counts


def _by_check(row: Row, outcomes: tuple[str, ...]) -> Counter[str]:
    counts = Counter[str]()
    for (check, _), count in _by_slot(row, outcomes).items():
        counts[check] += count
    return counts
