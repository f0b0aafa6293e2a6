"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from itertools import repeat, zip_longest

from treeaccept.binding.identify import Identified, Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, Transition, TransitionId, TurnView
from treeaccept.checks.registry import Checks
from treeaccept.checks.runner import CheckResults, Found
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.logs.batches import batches_of
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import OpenFaults, blame_on
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import JudgedDialogue, Tally


def tally_conversations(
    rules: Rules,
    checks: Checks,
    conversations: Iterable[Conversation],
    log: FindingLog | None = None,
    more_examples: MoreExamples | None = None,
) -> Tally:
    """`log` is an empty one, where every finding is wanted. The tally has a copy, so it can be used again."""
    judge, tally = Judge(rules, checks), Tally(log=deepcopy(log), more_examples=more_examples or MoreExamples())
    for batch in batches_of(conversations):
        dialogues = [observe(conversation) for conversation in batch]
        tally.count(judge.judge_all(dialogues))
    tally.stood_aside = judge.stood_aside
    if tally.log:
        tally.log.flush()
    return tally


class Judge:
    def __init__(self, rules: Rules, checks: Checks) -> None:
        self.rules, self.checks = rules, checks
        self.stood_aside: dict[tuple[str, str], set[TransitionId]] = {}  # where each check did, by its name and why
        self._identifier = Identifier(rules)
        self._names_at = cache(self._names_that_apply)

    def judge_all(self, dialogues: Sequence[Dialogue]) -> list[JudgedDialogue]:
        """Side by side: the first step of each conversation is bound and checked, then the second, and so on."""
        identified = [self._identifier.identify(dialogue) for dialogue in dialogues]
        judged, results = [JudgedDialogue(dialogue) for dialogue in dialogues], CheckResults()
        for steps in zip_longest(*map(self._steps_of, judged, identified, repeat(results))):
            alike = defaultdict(list)
            for step in filter(None, steps):
                alike[self._names_at(step.transition)].append(step)
            for names, steps_alike in alike.items():
                results.check_steps([self.checks[name] for name in names], steps_alike)
        for reason, views in results.stood_aside.items():
            transitions = {view.transition for view in views if isinstance(view, Step)}
            self.stood_aside.setdefault(reason, set()).update(transition.id for transition in transitions)
        return judged

    def _steps_of(self, judged: JudgedDialogue, turns: Sequence[Identified], results: CheckResults) -> Iterator[Step]:
        """Each must be checked into `results` before the next is asked for, since a fault changes what is expected."""
        faults = OpenFaults()
        memory = Memory(self.rules, judged.dialogue, faults.failed, faults.lost)
        judged.views = memory.views
        try:
            for identified in turns:
                if not identified.node:
                    view = memory.add_context(identified.observation)
                    judged.context.append((view, memory.last_step))
                    faults.forget_healed(view)
                    continue
                memory.begin_steps(identified)
                for node in identified.nodes:
                    step = memory.add_step(identified, node)
                    judged.steps.append(step)
                    yield step
                    if step in results.found:
                        judged.charged[step] = faults.blame(step, results.found[step])
                    if step.parent is None and node.by_parent and (source := memory.came_from(node, step)):
                        judged.undeclared.append((source, step))
                    if faults.open:
                        faults.forget_healed(step)
        except RecursionError:
            raise refuse(judged.dialogue.path, identified.observation.turn.line, TOO_DEEP) from None
        if judged.context:
            self._check_context(memory, judged)

    def _check_context(self, memory: Memory, judged: JudgedDialogue) -> None:
        """What fails in a turn that is no node is charged to the node before it, else to the first one after.

        In free speech, a conversation that fails before it reaches any node is a failed sample of the root.
        """
        root = None if judged.steps else self._identifier.free_root(judged.dialogue)
        for view, before in judged.context:
            step = before or next(iter(judged.steps), None)
            if step and (failures := self._failures(step.transition, view)):
                judged.charged.setdefault(step, []).extend(blame_on(step, failures))
            elif not step and root and (failures := self._failures(root.without_parent, view)):
                judged.steps.append(step := memory.as_step(view, root))
                judged.charged[step] = blame_on(step, failures)

    def _failures(self, transition: Transition, view: TurnView) -> list[Found]:
        checks = (self.checks[name] for name in self._names_at(transition))
        results = CheckResults.of_turns([check for check in checks if not check.needs_tree], [view])
        return [one for one in results.found[view] if one.finding.kind in ("failed", "doubt")]

    def _names_that_apply(self, transition: Transition) -> tuple[str, ...]:
        """Of the checks. A user's own may not be hashable."""
        return tuple(check.name for check in self.checks if check.applies(transition))
