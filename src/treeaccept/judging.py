"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone."""

from collections.abc import Iterable
from functools import cache

from treeaccept.binding.identify import Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.registry import Checks
from treeaccept.checks.runner import Found, Runner
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import Blamed, OpenFaults, blame_on
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import Tally


def tally_conversations(
    rules: Rules,
    checks: Checks,
    conversations: Iterable[Conversation],
    log: FindingLog | None = None,
    more_examples: MoreExamples | None = None,
) -> Tally:
    judge = _Judge(rules, checks, Tally(log=log, more_examples=more_examples or MoreExamples()))
    for conversation in conversations:
        judge.add(observe(conversation))
    if log:
        log.flush()
    return judge.tally


class _Judge:
    def __init__(self, rules: Rules, checks: Checks, tally: Tally) -> None:
        self.rules, self.checks, self.tally = rules, checks, tally
        self.identifier = Identifier(rules)
        self._runners = cache(self._runner_for)

    def add(self, dialogue: Dialogue) -> None:
        faults, tally = OpenFaults(), self.tally
        memory = Memory(self.rules, dialogue, faults.failed, faults.lost)
        charged: dict[Step, list[Blamed]] = {}
        for identified in self.identifier.identify(dialogue):
            try:
                view: TurnView
                if identified.node:
                    view = step = memory.add_step(identified, identified.node)
                    tally.count_sample(step, memory.views)
                    if found := self._runners(step.transition).run(step):
                        charged[step] = faults.blame(step, found)
                    if step.parent is None and (source := memory.came_from(identified.node, step)):
                        tally.count_undeclared(source, step, memory.views)
                else:
                    view = memory.add_context(identified.observation)
                    tally.count_context(view)
                    if (last := memory.last_step) and (found := self._check_context(view, last)):
                        charged.setdefault(last, []).extend(blame_on(last, found))
                if faults.open:
                    faults.forget_healed(view)
            except RecursionError:
                raise refuse(dialogue.path, identified.observation.turn.line, TOO_DEEP) from None
        for step, findings in charged.items():
            tally.count_findings(step, findings, memory.views)
        tally.conversations.count(memory.views, charged)
        tally.turns += len(dialogue.observations)

    def _check_context(self, view: TurnView, last: Step) -> list[Found]:
        """A turn that is no node is charged to the node before it, and so only with what failed."""
        found = self._runners(last.transition).without_tree.run(view)
        return [one for one in found if one.finding.kind == "failed"]

    def _runner_for(self, transition: Transition) -> Runner:
        return Runner([check for check in self.checks if check.applies(transition)])
