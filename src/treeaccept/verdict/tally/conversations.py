"""The part of a tally that counts whole conversations: how many pass, in every repeat, and how many a fault hurts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self
from zlib import crc32

from msgspec import field

from treeaccept.binding.step import Step
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.logs.conversation_names import played_name
from treeaccept.tree.schema import FREE
from treeaccept.verdict.blame import Blame, Blamed
from treeaccept.verdict.matrix import Conversations
from treeaccept.verdict.tally.counts import Counts

FOLLOWED = 2000  # conversations of a scenario whose repeats are followed: those with the lowest fingerprints

Harm = Blame | str  # a task, or a key that the results do not record


class ConversationCounts(Counts):
    """Those that reach one scenario."""

    total: int = 0
    not_passed: int = 0
    hurt: Counter[Harm] = field(default_factory=Counter)
    reached: Counter[str] = field(default_factory=Counter)  # by node or edge, in free speech
    repeats: Counter[int] = field(default_factory=Counter)  # by fingerprint
    unsteady: set[int] = field(default_factory=set)  # the fingerprints that did not always pass

    def add(self, other: Self) -> None:
        Counts.add(self, other)
        self._keep_lowest()

    def count(self, scenario: str, steps: Sequence[Step], charged: Mapping[Step, Sequence[Blamed]]) -> None:
        """One conversation, with its steps and findings in all scenarios."""
        fingerprint = _fingerprint(steps)
        self.total += 1
        self.repeats[fingerprint] += 1
        if harms := _harms(charged, scenario):
            self.not_passed += 1
            self.hurt.update(harms)
            self.unsteady.add(fingerprint)
        if len(self.repeats) > 2 * FOLLOWED:
            self._keep_lowest()
        free = [step.transition.id for step in steps if step.family == FREE and step.transition.id.scenario == scenario]
        for target in {target for taken in free for target in (taken.node, taken.edge) if target}:
            self.reached[target] += 1

    def summary(self, unmatched: int) -> Conversations:
        self._keep_lowest()
        return Conversations(
            total=self.total,
            passed=self.total - self.not_passed,
            unmatched=unmatched,
            repeats=sorted(self.repeats.values())[len(self.repeats) // 2] if self.repeats else 1,
            distinct=len(self.repeats),
            always_passing=len(self.repeats) - len(self.unsteady),
        )

    def _keep_lowest(self) -> None:
        if len(self.repeats) > FOLLOWED:
            self.repeats = Counter(dict(sorted(self.repeats.items())[:FOLLOWED]))
            self.unsteady.intersection_update(self.repeats)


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
