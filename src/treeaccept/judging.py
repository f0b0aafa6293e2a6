"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cache

from treeaccept.binding.identify import Identified, Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.registry import Checks
from treeaccept.checks.runner import Runner
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import Blamed, OpenFaults, blame_on
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import Tally

Charged = dict[Step, list[Blamed]]  # the findings of each sample that has any


def tally_conversations(
    rules: Rules,
    checks: Checks,
    conversations: Iterable[Conversation],
    log: FindingLog | None = None,
    more_examples: MoreExamples | None = None,
) -> Tally:
    """`log` is an empty one, where every finding is wanted. The tally has a copy, so it can be used again."""
    log = deepcopy(log)
    judge = Judge(rules, checks, Tally(log=log, more_examples=more_examples or MoreExamples()))
    for conversation in conversations:
        judge.add(observe(conversation))
    if log:
        log.flush()
    return judge.tally


class Judge:
    def __init__(self, rules: Rules, checks: Checks, tally: Tally) -> None:
        self.rules, self.checks, self.tally = rules, checks, tally
        self.identifier = Identifier(rules)
        self._runners = cache(self._runner_for)

    def add(self, dialogue: Dialogue) -> tuple[list[TurnView], Charged]:
        """Counts the conversation, and gives its turns as they were bound, with their findings."""
        faults = OpenFaults()
        memory = Memory(self.rules, dialogue, faults.failed, faults.lost)
        charged: Charged = {}
        context: list[tuple[TurnView, Step | None]] = []  # each with the step before it
        for identified in self.identifier.identify(dialogue):
            try:
                if identified.node:
                    self._add_steps(identified, memory, faults, charged)
                else:
                    view = memory.add_context(identified.observation)
                    self.tally.count_context(view)
                    context.append((view, memory.last_step))
                    faults.forget_healed(view)
            except RecursionError:
                raise refuse(dialogue.path, identified.observation.turn.line, TOO_DEEP) from None
        if context:
            self._check_context(context, memory, charged)
        for step, findings in charged.items():
            self.tally.count_findings(step, findings, memory.views)
        self.tally.conversations.count(memory.views, charged)
        self.tally.turns += len(dialogue.observations)
        return memory.views, charged

    def _add_steps(self, identified: Identified, memory: Memory, faults: OpenFaults, charged: Charged) -> None:
        memory.begin_steps(identified)
        for node in identified.nodes:
            step = memory.add_step(identified, node)
            self.tally.count_sample(step, memory.views)
            if found := self._runners(step.transition).run_step(step):
                charged[step] = faults.blame(step, found)
            if step.parent is None and node.by_parent and (source := memory.came_from(node, step)):
                self.tally.count_undeclared(source, step, memory.views)
            if faults.open:
                faults.forget_healed(step)

    def _check_context(self, context: list[tuple[TurnView, Step | None]], memory: Memory, charged: Charged) -> None:
        """What fails in a turn that is no node is charged to the node before it, else to the first one after.

        In free speech, a conversation that fails before it reaches any node is a failed sample of the root.
        """
        first = next((view for view in memory.views if isinstance(view, Step)), None)
        root = None if first else self.identifier.free_root(memory.dialogue)
        for view, before in context:
            step = before or first
            transition = step.transition if step else root.without_parent if root else None
            found = self._runners(transition).without_tree.run(view) if transition else []
            if failures := [one for one in found if one.finding.kind == "failed"]:
                if step is None:
                    assert root
                    step = first = memory.as_step(view, root)
                    self.tally.count_sample(step, memory.views)
                charged.setdefault(step, []).extend(blame_on(step, failures))

    def _runner_for(self, transition: Transition) -> Runner:
        stood_aside = self.tally.stood_aside.setdefault(transition.id, set())
        return Runner([check for check in self.checks if check.applies(transition)], stood_aside)
