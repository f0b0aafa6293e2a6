"""A conversation as a play of its case, and the node that answers for each thing that differs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treeaccept.binding.rules import Rules, TreeNode
from treeaccept.binding.step import Step, TurnView, as_step
from treeaccept.checks.case import CASE_CHECK, Deviation, deviations, named_case
from treeaccept.checks.findings import unjudged
from treeaccept.checks.runner import CheckResults
from treeaccept.text import among
from treeaccept.tree.cases import CASE, case_of_conversation
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.blame import Blame, Blamed

UNKNOWN = ""  # the plays of all the cases that a tree lacks are counted under this id


class CasePlay(NamedTuple):
    """A conversation that plays a case, and what is charged to it for not keeping to that case."""

    case: str
    end: Step  # the last turn, standing at the root
    charged: list[tuple[Step, Blamed]]
    stand_ins: set[Step]  # the steps that are no sample of their node, as for a write that never came
    has_wrong_write: bool


def play_of(
    rules: Rules, views: Sequence[TurnView], charged: Mapping[Step, Sequence[Blamed]], results: CheckResults
) -> CasePlay | None:
    """`None` unless it names a case, and a tree that it may be of has cases. `charged` is what other checks found."""
    dialogue, trees = views[0].dialogue, _trees_with_cases(rules, views)
    named = named_case(dialogue)
    name = named or case_of_conversation(dialogue.observations[0].turn.conversation)
    scenario = next((tree for tree in trees if name in tree.cases), None)
    if scenario:
        found = deviations(name, scenario.cases[name], dialogue)
    elif trees and named:
        [finding] = unjudged("the tree has no case {actual}; add it, or correct the name in the log", actual=name)
        scenario, name, found = trees[0], UNKNOWN, [Deviation(finding)]
    else:
        return None
    nodes = rules.nodes[scenario.id]
    end = as_step(views[-1], nodes[scenario.root].without_parent, CASE)
    placed = [(_step_for(one, views, nodes, end), one) for one in found]
    steps = [
        (step, one._replace(finding=finding))
        for step, one in placed
        for finding in results.not_known(CASE_CHECK, step, [one.finding])
    ]
    blamed = [(step, _blamed(step, one, charged)) for step, one in steps]
    has_wrong_write = any(one.call and one.finding.kind == "failed" for _, one in steps)
    return CasePlay(name, end, blamed, {step for step, _ in steps}.difference(views), has_wrong_write)


def _trees_with_cases(rules: Rules, views: Sequence[TurnView]) -> list[Scenario]:
    """Of those that the conversation reached or is tagged with; of all, if there are none."""
    own = {view.transition.id.scenario for view in views if isinstance(view, Step)}
    own.update(str(view.observation.turn.scenario) for view in views if view.observation.turn.scenario is not None)
    own.intersection_update(rules.scenarios)
    return [tree for name, tree in rules.scenarios.items() if tree.cases and (name in own or not own)]


def _step_for(one: Deviation, views: Sequence[TurnView], nodes: Mapping[str, TreeNode], end: Step) -> Step:
    """The step that made the call; else a stand-in at the tool's node, or at the root. So is a gap, which blocks."""
    if one.tool is None or one.finding.kind != "failed":
        return end
    own = [node.without_parent.id for node in nodes.values() if among((one.tool,), node.without_parent.tools)]
    shown_in = [view for view in views if any(call is one.call for call in view.observation.calls or ())]
    for view in shown_in:
        if isinstance(view, Step) and view.transition.id._replace(source=None) in own:
            return view
    node = nodes[own[0].node if own else end.transition.id.node]
    return as_step(shown_in[0] if shown_in else end, node.without_parent, CASE)


def _blamed(step: Step, one: Deviation, charged: Mapping[Step, Sequence[Blamed]]) -> Blamed:
    if one.finding.kind != "failed":
        return Blamed(CASE_CHECK, one.finding, step, "unjudged", None)
    for other, findings in charged.items():
        for found in findings:
            if found.blame and _explains(found, other, one, step):
                return Blamed(CASE_CHECK, one.finding, step, "consequence", found.blame)
    return Blamed(CASE_CHECK, one.finding, step, "cause", Blame(step.transition.id.node, CASE_CHECK.defect_class))


def _explains(found: Blamed, at: Step, one: Deviation, step: Step) -> bool:
    """Whether another check has a task for the same fault: in the wrong call itself, or in ending the conversation."""
    if at.transition.scenario is not step.transition.scenario:
        return False
    if one.call:
        return at is step and found.check.stage < CASE_CHECK.stage
    return found.check.ends_conversation and at.observation is step.observation
