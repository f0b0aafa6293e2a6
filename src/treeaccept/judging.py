"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cache

from treeaccept.binding.identify import Identified, Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Transition, TransitionId, TurnView
from treeaccept.checks.registry import Checks
from treeaccept.checks.runner import Found, Runner
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import OpenFaults, blame_on
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import JudgedDialogue, Tally

BATCH_TURNS = 200


def tally_conversations(
    rules: Rules,
    checks: Checks,
    conversations: Iterable[Conversation],
    log: FindingLog | None = None,
    more_examples: MoreExamples | None = None,
) -> Tally:
    """`log` is an empty one, where every finding is wanted. The tally has a copy, so it can be used again."""
    judge, tally = Judge(rules, checks), Tally(log=deepcopy(log), more_examples=more_examples or MoreExamples())
    for batch in _batches(conversations):
        dialogues = [observe(conversation) for conversation in batch]
        for judged in judge.judge_all(dialogues):
            tally.count(judged)
    tally.stood_aside = judge.stood_aside
    if tally.log:
        tally.log.flush()
    return tally


def _batches(conversations: Iterable[Conversation]) -> Iterator[list[Conversation]]:
    """Each stage takes several conversations in a row, since its code then stays in the processor's cache.

    One with tool calls ends its batch: their results can be huge.
    """
    batch, turns = [], 0
    for conversation in conversations:
        batch.append(conversation)
        turns += len(conversation.turns)
        if turns >= BATCH_TURNS or conversation.turns[-1].tool_calls is not None:
            yield batch
            batch, turns = [], 0
    yield batch


class Judge:
    def __init__(self, rules: Rules, checks: Checks) -> None:
        self.rules, self.checks = rules, checks
        self.stood_aside: dict[TransitionId, set[tuple[str, str]]] = {}  # each check that did, and why
        self._identifier = Identifier(rules)
        self._runners = cache(self._runner_for)

    def judge_all(self, dialogues: Sequence[Dialogue]) -> list[JudgedDialogue]:
        identified = [self._identifier.identify(dialogue) for dialogue in dialogues]
        return list(map(self._judged, dialogues, identified))

    def _judged(self, dialogue: Dialogue, turns: Sequence[Identified]) -> JudgedDialogue:
        faults = OpenFaults()
        memory = Memory(self.rules, dialogue, faults.failed, faults.lost)
        judged = JudgedDialogue(dialogue, memory.views)
        for identified in turns:
            try:
                if identified.node:
                    self._add_steps(identified, memory, faults, judged)
                else:
                    view = memory.add_context(identified.observation)
                    judged.context.append((view, memory.last_step))
                    faults.forget_healed(view)
            except RecursionError:
                raise refuse(dialogue.path, identified.observation.turn.line, TOO_DEEP) from None
        if judged.context:
            self._check_context(memory, judged)
        return judged

    def _add_steps(self, identified: Identified, memory: Memory, faults: OpenFaults, judged: JudgedDialogue) -> None:
        memory.begin_steps(identified)
        for node in identified.nodes:
            step = memory.add_step(identified, node)
            judged.steps.append(step)
            if found := self._runners(step.transition).run_step(step):
                judged.charged[step] = faults.blame(step, found)
            if step.parent is None and node.by_parent and (source := memory.came_from(node, step)):
                judged.undeclared.append((source, step))
            if faults.open:
                faults.forget_healed(step)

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
        return [one for one in self._runners(transition).without_tree.run(view) if one.finding.kind == "failed"]

    def _runner_for(self, transition: Transition) -> Runner:
        stood_aside = self.stood_aside.setdefault(transition.id, set())
        return Runner([check for check in self.checks if check.applies(transition)], stood_aside)
