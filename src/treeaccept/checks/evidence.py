"""Whether the assistant did real work for its answer, and did not get stuck on a call that fails."""

from collections.abc import Sequence

import msgspec

from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks import places
from treeaccept.checks.base import Check, ConversationCheck, Stage, TreelessCheck
from treeaccept.checks.findings import Finding, Findings, doubt, failed, proved, unrecorded, untested
from treeaccept.dialogue.calls import Call, is_failure, is_outage
from treeaccept.dialogue.observation import Observation
from treeaccept.evidence.facts import When
from treeaccept.text import among
from treeaccept.text.json_values import as_list
from treeaccept.tree.keys import Column, Key, any_added, more_accepted, waiver

_BLANK: tuple[object, ...] = ([None], [""], [{}])  # unlike a call's empty result, these name no query
_ERROR_KEYS = frozenset(
    "error errors error_code error_message is_error isError success ok status status_code code type message detail "
    "details reason traceback".split()
)
TOO_OFTEN = 3  # a second try is only prudent


class Error(TreelessCheck):
    """An error is recorded."""

    name = "error"
    stage = Stage.ERROR
    defect_class = "runtime_capability_gap"
    gate = "business_usefulness_ok"
    ends_conversation = True

    def run(self, step: TurnView) -> Findings:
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


class HasEvidence(Check):
    """`heuristic` is true, the evidence is empty, or a call of the node's failed for good."""

    name = "evidence"
    stage = Stage.EVIDENCE
    defect_class = "runtime_capability_gap"
    keys = (
        waiver(name, Column.SHAPE),
        Key("expected_errors", use="excuses", column=Column.CAPABILITY, place=24, asks_less=any_added),
    )
    gate = "business_usefulness_ok"
    exposes_guess = True

    def applies(self, transition: Transition) -> bool:
        return True  # a waiver does not excuse a guess

    def run(self, step: Step) -> Findings:
        turn, calls = step.observation.turn, step.observation.calls
        if turn.heuristic:
            return failed("a fallback or a guess made the answer")
        if step.work and step.work.is_excused:
            return untested("the tool failed in every sample; add one in which it succeeds")
        if not step.asks[self.name]:
            return None
        if step.work and step.work.faults and turn.evidence is None:
            fault = step.work.faults[-1]
            return failed("{detail} failed: {actual}", actual=fault.result, detail=fault.call and fault.call.name)
        if turn.evidence and _is_only_errors(turn.evidence):
            return failed("the evidence is only an error: {actual}", actual=turn.evidence)
        if step.evidence and turn.evidence not in _BLANK:
            return None
        if step.evidence is None:
            return unrecorded("evidence")
        if calls and turn.evidence is None:
            return failed("{detail} failed: {actual}", actual=calls[-1].result, detail=calls[-1].name)
        return failed("no evidence stands behind the answer")


def _is_only_errors(evidence: object) -> bool:
    """A record that has data beside its `error`, such as a failed payment's, is evidence."""
    return all(isinstance(one, dict) and _ERROR_KEYS.issuperset(one) and is_failure(one) for one in as_list(evidence))


class RepeatedCall(ConversationCheck):
    """The same failing call is sent for the third time."""

    name = "repeated_call"
    stage = Stage.CAPABILITY
    defect_class = "runtime_capability_gap"
    keys = (waiver(name, Column.SHAPE),)
    needs = ("results",)
    gate = "business_usefulness_ok"
    is_own_cause = True

    def findings_by_turn(self, observations: Sequence[Observation]) -> dict[int, list[Finding]]:
        """One finding for each call that keeps failing, at the turn of its third try.

        The count starts again once that call succeeds, or other work does, which may have removed the obstacle.
        """
        tries: dict[bytes, list[When]] = {}  # the times at which each call failed
        loops: dict[bytes, tuple[int, Finding, list[When]]] = {}
        for position, call in ((one.position, call) for one in observations for call in one.calls or ()):
            if call.arguments is None or not (tries or call.status == "failed"):
                continue
            same = msgspec.json.encode([call.name, call.arguments], order="deterministic")
            if call.status == "failed":
                times = tries.setdefault(same, [])
                times.append((position, call.number))
                if len(times) >= TOO_OFTEN:
                    found = _finding(call, is_in_one_turn=times[-TOO_OFTEN][0] == position)
                    if same not in loops or (found.kind, loops[same][1].kind) == ("failed", "doubt"):
                        loops[same] = position, found, times
            elif call.status == "succeeded":
                if len(tries.pop(same, ())) == TOO_OFTEN and loops[same][0] == position:
                    del loops[same]  # a passing outage, which the user never saw
                if call.tool.may_write:
                    tries.clear()
        by_turn: dict[int, list[Finding]] = {}
        for position, found, times in loops.values():
            by_turn.setdefault(position, []).extend(proved([found], *map(places.call_at, times[: places.MOST_PLACES])))
        return by_turn


def _finding(call: Call, is_in_one_turn: bool) -> Finding:
    """Between turns the user may have asked for another try, and an outage is worth a few."""
    say = failed if is_in_one_turn and not is_outage(call.result) else doubt
    note = "sends the same call of {detail} for the third time, and gets “{actual}”"
    return say(note, actual=call.result, detail=call.name)[0]
