"""Whether the agent is stuck on a call that fails."""

from collections.abc import Sequence

import msgspec

from treeaccept.checks.base import ConversationCheck, Stage
from treeaccept.checks.findings import Finding, doubt, failed
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.failures import is_outage
from treeaccept.dialogue.observation import Observation
from treeaccept.tree.keys import Column, waiver

TOO_OFTEN = 3  # a second try is only prudent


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
        tries: dict[bytes, list[int]] = {}  # the turns in which each call failed
        loops: dict[bytes, tuple[int, Finding]] = {}
        for position, call in ((one.position, call) for one in observations for call in one.calls or ()):
            if call.arguments is None or not (tries or call.status == "failed"):
                continue
            same = msgspec.json.encode([call.name, call.arguments], order="deterministic")
            if call.status == "failed":
                turns = tries.setdefault(same, [])
                turns.append(position)
                if len(turns) >= TOO_OFTEN:
                    found = _finding(call, is_in_one_turn=turns[-TOO_OFTEN] == position)
                    if same not in loops or (found.kind, loops[same][1].kind) == ("failed", "doubt"):
                        loops[same] = position, found
            elif call.status == "succeeded":
                if len(tries.pop(same, ())) == TOO_OFTEN and loops[same][0] == position:
                    del loops[same]  # a passing outage, which the user never saw
                if call.tool.may_write:
                    tries.clear()
        by_turn: dict[int, list[Finding]] = {}
        for position, found in loops.values():
            by_turn.setdefault(position, []).append(found)
        return by_turn


def _finding(call: Call, is_in_one_turn: bool) -> Finding:
    """Between turns the user may have asked for another try, and an outage is worth a few."""
    say = failed if is_in_one_turn and not is_outage(call.result) else doubt
    note = "sends the same call of {detail} for the third time, and gets “{actual}”"
    return say(note, actual=call.result, detail=call.name)[0]
