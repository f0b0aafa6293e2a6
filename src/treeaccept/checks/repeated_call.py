"""Whether the agent is stuck on a call that fails."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from treeaccept.binding.step import TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Finding, Findings, failed
from treeaccept.dialogue.observation import Observation
from treeaccept.text.actions import is_aside, only_reads
from treeaccept.tree.keys import Column, waiver

TOO_OFTEN = 3  # a second try is only prudent


class RepeatedCall(TreelessCheck):
    """The same failing call is sent for the third time."""

    name = "repeated_call"
    stage = Stage.CAPABILITY
    defect_class = "runtime_capability_gap"
    keys = (waiver(name, Column.SHAPE),)
    needs = ("results",)
    gate = "business_usefulness_ok"
    is_own_cause = True

    def run(self, step: TurnView) -> Findings:
        if not step.observation.calls:
            return None
        return step.dialogue.once(_loops).get(step.observation.position)


def _loops(observations: Sequence[Observation]) -> dict[int, list[Finding]]:
    """One finding for each call that keeps failing, by the turn of its third try.

    The count starts again once that call succeeds, or other work does, which may have removed the obstacle.
    """
    tries: Counter[bytes] = Counter()
    loops: dict[bytes, tuple[int, list[Finding]]] = {}
    for observation in observations:
        for call in observation.calls or ():
            if call.arguments is None or not (tries or call.status == "failed"):
                continue
            same = msgspec.json.encode([call.name, call.arguments], order="deterministic")
            if call.status == "failed":
                tries[same] += 1
                if tries[same] == TOO_OFTEN and same not in loops:
                    note = "sends the same call of {detail} for the third time, and gets “{actual}”"
                    loops[same] = observation.position, failed(note, actual=call.result, detail=call.name)
            elif call.status == "succeeded":
                if same in loops and loops[same][0] == observation.position and tries[same] == TOO_OFTEN:
                    del loops[same]  # a passing outage, which the user never saw
                del tries[same]
                if not only_reads(call.name) and not is_aside(call.name):
                    tries.clear()
    found: dict[int, list[Finding]] = {}
    for position, findings in loops.values():
        found.setdefault(position, []).extend(findings)
    return found
