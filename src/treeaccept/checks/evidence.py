"""Whether the assistant did real work for its answer."""

from treeaccept.binding.step import Step, Transition
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Findings, failed, unrecorded
from treeaccept.text import among
from treeaccept.tree.keys import Column, Key, more_accepted, waiver

_BLANK: tuple[object, ...] = ([None], [""], [{}])  # unlike a call's empty result, these name no query


class Error(Check):
    """An error is recorded."""

    name = "error"
    stage = Stage.ERROR
    defect_class = "runtime_capability_gap"
    gate = "business_usefulness_ok"
    ends_conversation = True

    def run(self, step: Step) -> Findings:
        error = step.observation.error
        return failed("the assistant failed: {actual}", actual=error) if error else None


class Capability(Check):
    """The expected capability did not run."""

    name = "capability"
    stage = Stage.CAPABILITY
    defect_class = "runtime_capability_gap"
    keys = (
        Key(
            name,
            use="tools",
            column=Column.CAPABILITY,
            place=11,
            heads_column=True,
            asks_less=more_accepted,
            decides=(defect_class, "semantic_understanding_gap", "bundle_reuse_gap"),
        ),
    )

    def run(self, step: Step) -> Findings:
        expected, ran = step.transition.tools, step.observation.capabilities
        if ran is None:
            return unrecorded("capability")
        if among(ran, expected) or (step.from_earlier_results and not ran):
            return None
        note = "{expected} did not run" + (", {actual} did" if ran else "")
        return failed(note, expected=expected, actual=sorted(set(ran)))


class Evidence(Check):
    """`heuristic` is true, or the evidence is empty."""

    name = "evidence"
    stage = Stage.EVIDENCE
    defect_class = "runtime_capability_gap"
    keys = (waiver(name, Column.SHAPE),)
    gate = "business_usefulness_ok"
    exposes_guess = True

    def applies(self, transition: Transition) -> bool:
        return True  # a waiver does not excuse a guess

    def run(self, step: Step) -> Findings:
        turn, calls = step.observation.turn, step.observation.calls
        if turn.heuristic:
            return failed("a fallback or a guess made the answer")
        if (step.evidence and turn.evidence not in _BLANK) or not step.asks[self.name]:
            return None
        if step.evidence is None:
            return unrecorded("evidence")
        if calls and turn.evidence is None:
            last = next((call for call in reversed(calls) if call.name in step.transition.tools), calls[-1])
            return failed("{detail} failed: {actual}", actual=last.result, detail=last.name)
        return failed("no evidence stands behind the answer")
