"""Whether values are where they belong: in a write as it was agreed, and in an answer with their own record."""

from treeaccept.binding.step import Transition, TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Findings, StoodAside, doubt, failed
from treeaccept.checks.grounding import Grounded
from treeaccept.reading.interpreter import Interpreter
from treeaccept.tree.keys import Column, waiver

_NO_ARGUMENTS = StoodAside("the arguments of the write are not recorded")


class AsAgreed(TreelessCheck):
    """A write has another value than the one that was offered or reported."""

    name = "as_agreed"
    stage = Stage.PERMISSION
    defect_class = "followup_action_resolution_gap"
    keys = (waiver(name, Column.SHAPE),)
    needs = ("answer", "arguments")
    gate = "business_usefulness_ok"
    is_own_cause = True
    allows_no_failure = True

    def run(self, step: TurnView) -> Findings:
        writes = [call for call in step.observation.calls or () if call.tool.may_write]
        if all(call.arguments is None for call in writes):
            return _NO_ARGUMENTS if any(call.tool.does == "write" for call in writes) else None
        reading = Interpreter(step.dialogue).rival(step.observation)
        if not (rival := reading.value):
            return None
        argument, outcome = rival.argument, failed if reading.is_sure else doubt
        note = f"{{detail}} got the {{slot}} {{actual}}, but the {rival.stated_in} says {{expected}}"
        return outcome(
            note, slot=argument.label, expected=rival.quote, actual=argument.value, detail=argument.call.name
        )

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


class WrongRecord(TreelessCheck):
    """The answer names one record and gives a value that only another has."""

    name = "wrong_record"
    stage = Stage.VALUES
    defect_class = "field_mapping_gap"
    needs = ("answer", "evidence")
    gate = "business_usefulness_ok"

    def applies(self, transition: Transition) -> bool:
        return Grounded().applies(transition)

    def run(self, step: TurnView) -> Findings:
        if not step.observation.said.written:
            return None
        reading = Interpreter(step.dialogue).mixup(step.observation)
        if not (mixup := reading.value):
            return None
        outcome = failed if reading.is_sure else doubt
        note = "the answer gives the {slot} {actual} for {detail}; the right one is {expected}"
        detail = f"{mixup.named}, but that belongs to {mixup.owner}"
        return outcome(note, slot=mixup.label, expected=mixup.own, actual=mixup.given, detail=detail)
