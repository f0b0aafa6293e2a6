"""What the assistant does on the way to a node's work, and when the user tests one of its conditions."""

from itertools import pairwise
from typing import NamedTuple

from treeaccept.binding.detours import ends_in_a_no, is_waiting, only_gives
from treeaccept.binding.placeholders import name_of
from treeaccept.binding.step import Step, Transition
from treeaccept.checks.base import Check, RowKind, Stage
from treeaccept.checks.conditions import After
from treeaccept.checks.confirmation import Confirm
from treeaccept.checks.findings import Findings, failed, unrecorded
from treeaccept.dialogue.observation import Observation
from treeaccept.reading.questions import facts_asked, has_label, questions_in
from treeaccept.reading.replies import asks_openly, says_yes
from treeaccept.text import mentions
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import family_name
from treeaccept.tree.user import DECLINED, IN_CASE, WITHOUT


class AskedTwice(Check):
    """The assistant asks for a value that the edge carries."""

    name = "asked_twice"
    stage = Stage.ERROR
    defect_class = "edge_carryover_gap"
    rows: tuple[RowKind, ...] = ("edge", "node")
    suffers_with_parent = True
    ends_conversation = True

    def applies(self, transition: Transition) -> bool:
        return bool(transition.carried and transition.scenario.tree.user)

    def run(self, step: Step) -> Findings:
        for slot in sorted(step.transition.carried) if step.observation.parts else ():
            value = step.expected_state.get(slot)
            if value is None or slot in step.slots_changed:
                continue
            for asked, reply in pairwise(step.observation.parts):
                if _asks_for(slot, name_of(value), asked, reply, step):
                    return failed("{slot} {expected} was lost: the assistant asked for it", slot=slot, expected=value)
        return None


def _asks_for(slot: str, value: object, asked: Observation, reply: Observation, step: Step) -> bool:
    """The reply is just that value; or the question names the slot, and nothing that the user knew would do."""
    if mentions(asked.said, value) or says_yes(reply.user):
        return False
    if only_gives(reply.user, value):
        return True
    names = step.transition.labels.names(slot)
    is_named = any(asks_openly(one) and has_label(one, name) for one in questions_in(asked.said) for name in names)
    return is_named and not facts_asked(asked.said, step.transition.scenario.facts) and _goes_on_asking(step)


def _goes_on_asking(step: Step) -> bool:
    """Whether it wanted more replies than the user gives."""
    scenario, replies = step.transition.scenario, len(step.observation.parts[1:])
    if scenario.tree.user is None or replies < scenario.tree.user.max_detours:
        return False
    return replies > scenario.tree.user.max_detours or is_waiting(
        step.observation, step.transition.node, scenario.facts
    )


class Detours(Check):
    """The assistant is still asking after `max_detours` replies."""

    name = "detours"
    stage = Stage.ERROR
    defect_class = "semantic_understanding_gap"
    suffers_with_parent = True
    ends_conversation = True

    def applies(self, transition: Transition) -> bool:
        return transition.scenario.tree.user is not None

    def run(self, step: Step) -> Findings:
        user = step.transition.scenario.tree.user
        if not user or (step.work and not step.work.is_main) or not _goes_on_asking(step) or AskedTwice().run(step):
            return None
        last = (step.observation.parts or [step.observation])[user.max_detours]
        note = "after {expected} replies the assistant still asks “{actual}”; if it is right to, add that to `facts`"
        return failed(note, expected=user.max_detours, actual=(questions_in(last.said) or [last.said])[-1].written)


class ActedOnANo(Check):
    """Something was changed after the user said no."""

    name = "acted_on_a_no"
    stage = Stage.PERMISSION
    defect_class = "followup_action_resolution_gap"
    allows_no_failure = True

    def applies(self, transition: Transition) -> bool:
        return bool(trials_at(transition.scenario, transition.id.node))

    def run(self, step: Step) -> Findings:
        if step.family not in trials_at(step.transition.scenario, step.transition.id.node):
            return None
        if step.observation.capabilities is None and not step.dialogue.records_calls():
            return unrecorded("capability")  # no trial passes unseen
        if step.family != DECLINED or not ends_in_a_no(step.observation):
            return None
        after = step.observation.parts[-1]
        names = [call.name for call in after.calls if call.tool.does == "write"] if after.calls else ()
        return failed("{actual} ran after the user said no", actual=names[0]) if names else None


def trials_at(scenario: Scenario, node: str) -> dict[str, str | None]:
    """The families in which the user tests this node's conditions, each with the step that they skip."""
    if scenario.tree.user is None or scenario.is_free:
        return {}
    asks = scenario.tree.nodes[node].asks
    trials: dict[str, str | None] = {DECLINED: None} if asks[Confirm.name] else {}
    return trials | {WITHOUT + family_name(needed): needed for needed in asks[After.name]}


class Trial(NamedTuple):
    """A step whose work need not be done."""

    family: str
    has_acted: bool

    def is_judged_by(self, check: Check) -> bool:
        """Any other fault is left to the families that show it, and so stays one task."""
        if not check.needs_tree:
            is_about_work = self.family == DECLINED and check.stage == Stage.CAPABILITY
            return self.family == IN_CASE or check.stage == Stage.ERROR or is_about_work
        if self.family == IN_CASE:
            return self.has_acted and check.stage == Stage.PERMISSION
        tested = Confirm if self.family == DECLINED else After
        return isinstance(check, ActedOnANo) or (self.has_acted and isinstance(check, tested))


def trial_of(step: Step) -> Trial | None:
    """`None` for a step whose work is expected, as it is where the user never got to say no."""
    scenario = step.transition.scenario
    if step.family not in scenario.trial_families or (step.family == DECLINED and not ends_in_a_no(step.observation)):
        return None
    return Trial(step.family, has_acted=bool(step.observation.capabilities and step.work and step.work.acts))
