"""The part of a tally that counts whole conversations: how many pass, in every repeat, and how many a fault hurts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_high
from typing import Self
from zlib import crc32

from treeaccept.binding.step import Step
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.logs.played import played_name
from treeaccept.tree.schema import FREE
from treeaccept.verdict.blame import Blame, Blamed
from treeaccept.verdict.matrix import Conversations

FOLLOWED = 2000  # conversations of a scenario whose repeats are followed: those with the lowest fingerprints

Harm = Blame | str  # a task, or a key that the results do not record


@dataclass(slots=True)
class ScenarioCounts:
    total: int = 0
    not_passed: int = 0
    hurt: Counter[Harm] = field(default_factory=Counter)
    reached: Counter[str] = field(default_factory=Counter)  # by node or edge, in free speech
    repeats: dict[int, int] = field(default_factory=dict)  # by fingerprint
    unsteady: set[int] = field(default_factory=set)  # the fingerprints that did not always pass

    def add(self, other: Self) -> None:
        self.total += other.total
        self.not_passed += other.not_passed
        self.hurt += other.hurt
        self.reached += other.reached
        self.unsteady |= other.unsteady
        for fingerprint, count in other.repeats.items():
            self.repeats[fingerprint] = self.repeats.get(fingerprint, 0) + count
        self.keep_lowest()

    def keep_lowest(self) -> None:
        if len(self.repeats) > FOLLOWED:
            self.repeats = dict(sorted(self.repeats.items())[:FOLLOWED])
            self.unsteady.intersection_update(self.repeats)


@dataclass
class ConversationCounts:
    unmatched: int = 0  # those that reached no tree
    by_scenario: defaultdict[str, ScenarioCounts] = field(default_factory=lambda: defaultdict(ScenarioCounts))

    def add(self, other: Self) -> None:
        self.unmatched += other.unmatched
        for scenario, counts in other.by_scenario.items():
            self.by_scenario[scenario].add(counts)

    def count(self, steps: Sequence[Step], charged: Mapping[Step, Sequence[Blamed]]) -> None:
        if not steps:
            self.unmatched += 1
            return
        fingerprint, scenarios, reached = _fingerprint(steps), set(), set[tuple[str, str]]()
        for step in steps:
            taken = step.transition.id
            scenarios.add(taken.scenario)
            if step.family == FREE:
                reached.update((taken.scenario, target) for target in (taken.node, taken.edge) if target)
        for scenario in scenarios:
            counts = self.by_scenario[scenario]
            counts.total += 1
            counts.repeats[fingerprint] = counts.repeats.get(fingerprint, 0) + 1
            if charged and (harms := _harms(charged, scenario)):
                counts.not_passed += 1
                counts.hurt.update(harms)
                counts.unsteady.add(fingerprint)
            if len(counts.repeats) > 2 * FOLLOWED:
                counts.keep_lowest()
        for scenario, target in reached:
            self.by_scenario[scenario].reached[target] += 1

    def of(self, scenario: str) -> Conversations:
        counts = self.by_scenario[scenario]
        counts.keep_lowest()
        return Conversations(
            total=counts.total,
            passed=counts.total - counts.not_passed,
            unmatched=self.unmatched,
            repeats=median_high(counts.repeats.values() or [1]),
            distinct=len(counts.repeats),
            always_passing=len(counts.repeats) - len(counts.unsteady),
        )


def _fingerprint(steps: Sequence[Step]) -> int:
    """Repeats are known by their names if we played them, since an error may cut one short; else by their texts."""
    observations = steps[0].dialogue.observations
    if played := played_name(observations[0].turn.conversation):
        texts = [played.planned]
    else:
        texts = [seen.turn.user or f"{seen.turn.node} {seen.turn.family}" for seen in observations]
    data = "\n".join(texts).encode(errors="replace")
    return crc32(data) << 32 | len(data)


def _harms(charged: Mapping[Step, Sequence[Blamed]], scenario: str) -> set[Harm]:
    harms: set[Harm] = set()
    for step, findings in charged.items():
        for one in findings if step.transition.id.scenario == scenario else ():
            if one.blame:
                harms.add(one.blame)
            elif one.finding.kind == "unrecorded":
                harms.add(one.finding.detail)
            elif one.outcome == "unjudged":
                harms.update(Blame(target, COVERAGE_GAP) for target in _targets(step, one))
    return harms


def _targets(step: Step, one: Blamed) -> list[str]:
    taken = step.transition.id
    return [(taken.edge if row == "edge" else None) or taken.node for row in one.check.rows]
