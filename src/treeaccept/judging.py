"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone.

An audit takes the same way. It has no trees, so all its turns are context, and their findings belong to no row.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from itertools import repeat, zip_longest

from treeaccept.binding.identify import Identified, Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, Transition, TurnView, as_step
from treeaccept.checks.base import Check
from treeaccept.checks.coverage import writes_outside_trees
from treeaccept.checks.detours import Trial, trial_of
from treeaccept.checks.opinions import with_opinions
from treeaccept.checks.runner import CheckResults, Found
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.garbage_collection import free_cycles
from treeaccept.logs.grouping import batches_of
from treeaccept.logs.turn import Conversation
from treeaccept.text import among
from treeaccept.tree.cases import CASE
from treeaccept.tree.schema import FREE
from treeaccept.verdict.blame import OpenFaults, blame_on
from treeaccept.verdict.cases import play_of
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import NO_TREE, JudgedDialogue, Tally


def tally_conversations(
    rules: Rules,
    checks: Iterable[Check],
    conversations: Iterable[Conversation],
    log: FindingLog | None = None,
    more_examples: MoreExamples | None = None,
    is_audit: bool = False,
    known: Container[str] = (),
) -> Tally:
    """`log` is an empty one, where every finding is wanted. The tally has a copy, so it can be used again."""
    judge = Judge(rules, checks, is_audit, known)
    tally = Tally(log=deepcopy(log), more_examples=more_examples or MoreExamples())
    for batch in batches_of(conversations):
        tally.count(*judge.judge_with_results([observe(conversation, rules.conventions) for conversation in batch]))
        free_cycles()  # a text and its sentences refer to each other
    if tally.log:
        tally.log.flush()
    return tally


class Judge:
    """In an audit, a turn's tags name no node, and a conversation is judged though it reaches no tree.

    `known` are the ids of the findings that are set aside.
    """

    def __init__(
        self, rules: Rules, checks: Iterable[Check], is_audit: bool = False, known: Container[str] = ()
    ) -> None:
        self.rules, self.is_audit, self.known = rules, is_audit, known
        self.checks = {check.name: check for check in with_opinions(checks, rules.opinions)}
        self._has_cases = CASE in self.checks and any(tree.cases for tree in rules.scenarios.values())
        self._identifier = Identifier(rules)
        self._names_at = cache(self._names_that_apply)
        self._has_node = cache(lambda tool: bool(among((tool,), list(rules.by_tool))))

    def judge_all(self, dialogues: Sequence[Dialogue]) -> list[JudgedDialogue]:
        return self.judge_with_results(dialogues)[0]

    def judge_with_results(self, dialogues: Sequence[Dialogue]) -> tuple[list[JudgedDialogue], CheckResults]:
        """Side by side: the first step of each conversation is bound and checked, then the second, and so on."""
        batch, results = list(map(JudgedDialogue, dialogues)), CheckResults(self.rules.opinions, self.known)
        identified = list(map(self._identified, dialogues))
        for steps in zip_longest(*map(self._steps_of, batch, identified, repeat(results))):
            alike = defaultdict(list)
            for step in filter(None, steps):
                alike[self._names_at(step.transition, trial_of(step))].append(step)
            for names, steps_alike in alike.items():
                results.check_steps([self.checks[name] for name in names], steps_alike)
        self._check_context(batch, results)
        for judged in batch:
            self._charge_rest(judged, results)
            if self._has_cases and judged.views and not self.is_audit:
                self._charge_play(judged, results)
        return batch, results

    def _identified(self, dialogue: Dialogue) -> list[Identified]:
        if self.is_audit:
            return [Identified(observation, None, FREE, None, ()) for observation in dialogue.observations]
        return self._identifier.identify(dialogue)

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
                    if node is identified.node:
                        judged.turns.append((step, node.scenario.id))
                    yield step
                    if step in results.found:
                        judged.charged[step] = faults.blame(step, results.found[step])
                    if step.parent is None and node.by_parent and (source := memory.came_from(node, step)):
                        judged.undeclared.append((source, step))
                    if faults.open:
                        faults.forget_healed(step)
        except RecursionError:
            raise refuse(judged.dialogue.path, identified.observation.turn.line, TOO_DEEP) from None

    def _check_context(self, batch: Sequence[JudgedDialogue], results: CheckResults) -> None:
        """A turn that is no node gets those checks of the node before it, else after it, that need no tree."""
        alike = defaultdict(list)
        for judged in filter(lambda judged: judged.context, batch):
            root = None if judged.steps or self.is_audit else self._identifier.free_root(judged.dialogue)
            first = judged.steps[0].transition if judged.steps else root.without_parent if root else None
            for view, before in judged.context if first or self.is_audit else ():
                transition = before.transition if before else first
                judged.turns.append((view, transition.id.scenario if transition else NO_TREE))
                alike[self._names_at(transition)].append(view)
        for names, views in alike.items():
            results.check_turns([self.checks[name] for name in names if not self.checks[name].needs_tree], views)

    def _charge_rest(self, judged: JudgedDialogue, results: CheckResults) -> None:
        """Charges what context turns showed, and the writes that escape a tree's conditions."""
        steps_before = dict(judged.context)
        for view, scenario in judged.turns:
            found = [] if isinstance(view, Step) else results.found.get(view, [])
            if scenario == NO_TREE:
                judged.uncharged += blame_on(None, found) if found else ()
                continue
            found = [one for one in found if one.finding.kind in ("failed", "doubt")]
            if view.observation.calls and self.rules.scenarios[scenario].has_guards:
                found += writes_outside_trees(view, self._has_node)
            if found:
                step = view if isinstance(view, Step) else steps_before[view] or self._first_step(judged, view, found)
                judged.charged.setdefault(step, []).extend(blame_on(step, found))

    def _charge_play(self, judged: JudgedDialogue, results: CheckResults) -> None:
        judged.play = play_of(self.rules, judged.views, judged.charged, results)
        for step, blamed in judged.play.charged if judged.play else ():
            judged.charged.setdefault(step, []).append(blamed)

    def _first_step(self, judged: JudgedDialogue, view: TurnView, found: Sequence[Found]) -> Step:
        """In free speech, a conversation that goes wrong before any node is a sample of the root. A doubt is none."""
        if judged.steps:
            return judged.steps[0]
        root = self._identifier.free_root(judged.dialogue)
        assert root
        step = judged.views[view.index] = as_step(view, root.without_parent, FREE)
        if any(one.finding.kind != "doubt" for one in found):
            judged.steps.append(step)
        return step

    def _names_that_apply(self, transition: Transition | None, trial: Trial | None = None) -> tuple[str, ...]:
        """Of the checks. A user's own may not be hashable."""
        checks = (check for check in self.checks.values() if not transition or check.applies(transition))
        return tuple(check.name for check in checks if not trial or trial.is_judged_by(check))
