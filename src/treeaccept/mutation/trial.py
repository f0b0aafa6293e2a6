"""Judging one conversation, and telling whether a copy of it fares worse."""

from copy import copy
from itertools import takewhile
from typing import Any, NamedTuple, cast

from msgspec import structs

from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, TransitionId, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.registry import BUILT_IN, Checks
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.dialogue.tools import Conventions
from treeaccept.judging import Judge
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.tree.cases import CASE
from treeaccept.verdict.blame import Blamed


class Objection(NamedTuple):
    check: str
    target: str  # the node or edge that answers for it


class Outcome(NamedTuple):
    views: list[TurnView]
    findings: list[tuple[Step, Blamed]]

    @property
    def failure(self) -> Objection | None:
        return next((Objection(one.check.name, one.blame.target) for _, one in self.findings if one.blame), None)

    @property
    def gaps(self) -> set[tuple[TransitionId, str, str | None]]:
        """What could not be judged: where, by which check, and on which slot."""
        return {(step.transition.id, one.check.name, one.finding.slot) for step, one in self._unjudged()}

    def objection(self, original: "Outcome") -> Objection | None:
        """A failure; or a turn that became unjudged where that alone keeps the scenario from being accepted."""
        if failure := self.failure:
            return failure
        already = {transition for transition, _, _ in original.gaps}
        for step, one in self._unjudged():
            scenario, target = step.transition.scenario, one.check.target_in(step.transition.id)
            blocks = scenario.role(target) != "supporting" and not scenario.pass_rate(target)
            if blocks and step.transition.id not in already:
                return Objection(one.check.name, target)
        return None

    def _unjudged(self) -> list[tuple[Step, Blamed]]:
        return [(step, one) for step, one in self.findings if one.outcome == "unjudged"]


class Copy:
    """A conversation that may be judged many times, and is read once."""

    def __init__(self, conversation: Conversation, original: "Copy | None" = None) -> None:
        self.conversation, self._original = conversation, original
        self._readings: list[tuple[Conventions, Dialogue]] = []

    def with_turns(self, turns: list[Turn]) -> "Copy":
        return Copy(structs.replace(self.conversation, turns=turns), self)

    def observed(self, conventions: Conventions) -> Dialogue:
        """It shares what was read of the turns with which its original begins too."""
        for known, dialogue in self._readings:
            if known == conventions:  # a mend may tell that a tool writes
                return dialogue
        dialogue = observe(self.conversation, conventions)
        if self._original:
            pairs = zip(self._original.observed(conventions).observations, self.conversation.turns, strict=False)
            shared = [old for old, _ in takewhile(lambda pair: pair[0].turn is pair[1], pairs)]
            dialogue.observations[: len(shared)] = shared
        self._readings.append((conventions, dialogue))
        return dialogue


class Trial:
    """Judges copies of conversations under one set of trees."""

    def __init__(self, rules: Rules, checks: Checks) -> None:
        self.rules, self.checks = rules, checks
        self._since = 0
        of_turns = (self._from_the_change(check) for check in checks if check.name != CASE)  # most copies stop early
        self._judge, self._judge_of_cases = Judge(rules, of_turns), Judge(rules, [checks[CASE]])

    def _from_the_change(self, check: Check) -> Check:
        """A user's own check sees every turn, since it may keep notes of them."""
        if check not in BUILT_IN:
            return check
        spared: Any = copy(check)
        spared.run = lambda step: check.run(step) if step.observation.position >= self._since else None
        return cast(Check, spared)

    def case_failure(self, whole: Copy) -> Objection | None:
        if not any(scenario.cases for scenario in self.rules.scenarios.values()):
            return None
        [judged] = self._judge_of_cases.judge_all([whole.observed(self.rules.conventions)])
        blames = (one.blame for _, one in (judged.play.charged if judged.play else ()))
        return next((Objection(CASE, blame.target) for blame in blames if blame), None)

    def outcome(self, conversation: Copy, since: int = 0) -> Outcome:
        """The turns before the position `since` are bound, but not checked."""
        self._since = since
        [judged] = self._judge.judge_all([conversation.observed(self.rules.conventions)])
        views, charged = judged.views, judged.charged
        return Outcome(views, [(step, one) for step, findings in charged.items() for one in findings])
