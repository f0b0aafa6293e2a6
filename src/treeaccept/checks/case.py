"""Whether a whole conversation did what its case says."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from treeaccept.binding.step import Step, Transition
from treeaccept.checks import places
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, proved, unjudged, unrecorded
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue
from treeaccept.text import among, mentions
from treeaccept.text.matching import differences, fits, left_over
from treeaccept.tree.cases import CASE, Case, Write

HAND_OVER = re.compile(r"(?i)transfer.*(back|human|agent|operator|support)|hand_?(off|over)|escalat")


class Deviation(NamedTuple):
    finding: Finding
    tool: str | None = None
    call: Call | None = None  # that should not have been made as it was


class CaseCheck(Check):
    """A conversation lacks a write of its case, adds one or alters one, omits its words, or was cut off."""

    name = CASE
    stage = Stage.CAPABILITY
    defect_class = "followup_action_resolution_gap"
    allows_no_failure = True

    def applies(self, transition: Transition) -> bool:
        return False  # it judges a conversation, once all its turns are bound

    def run(self, step: Step) -> Findings:
        return None


CASE_CHECK = CaseCheck()


def named_case(dialogue: Dialogue) -> str | None:
    turns = [observation.turn for observation in dialogue.observations]
    names = [*(turn.case for turn in turns), *(turn.task_id for turn in turns)]
    return next((str(name) for name in names if isinstance(name, str | int) and name != ""), None)


def calls_in(dialogue: Dialogue) -> list[Call]:
    return [call for observation in dialogue.observations for call in observation.calls or ()]


def is_write(call: Call) -> bool:
    """Whether it changed something of the user's. Handing over to a person or an agent does not."""
    return call.status == "succeeded" and call.tool.does == "write" and not HAND_OVER.search(call.name)


def was_cut_off(dialogue: Dialogue) -> bool:
    """The log says so, or it ends in an error or in the middle of the assistant's work."""
    observations = dialogue.observations
    last = observations[-1]
    if last.error or any(str(one.turn.cut_off).lower() in ("true", "1") for one in observations):
        return True
    keeps_answers = any(one.answer for one in observations)
    return bool(keeps_answers and last.calls and not last.answer and not HAND_OVER.search(last.calls[-1].name))


def deviations(name: str, case: Case, dialogue: Dialogue) -> list[Deviation]:
    """What a conversation that was cut off has not yet done or said is no fault of its own."""
    found = [_with_its_call(one, dialogue) for one in _in_writes(name, case.wanted, dialogue)]
    if was_cut_off(dialogue):
        [finding] = failed(f"case {name}: the conversation was cut off")
        return [Deviation(finding), *(one for one in found if one.call)]
    return found + [Deviation(finding) for finding in _in_words(name, case.must_say, dialogue)]


def _with_its_call(one: Deviation, dialogue: Dialogue) -> Deviation:
    if one.call is None:
        return one
    turn = next(turn for turn in dialogue.observations if turn.calls and turn.calls[-1].number >= one.call.number)
    when, finding = (turn.position, one.call.number), one.finding
    place = places.argument(dialogue, when, finding.slot, finding.actual) if finding.slot else places.call_at(when)
    return one._replace(finding=proved([finding], place)[0])


def _in_words(name: str, texts: Sequence[str], dialogue: Dialogue) -> Iterator[Finding]:
    if texts and all(one.answer is None for one in dialogue.observations):
        yield from unrecorded("answer")
        return
    for text in texts:
        if not any(mentions(one.said, text) for one in dialogue.observations):
            yield from failed(f"case {name}: the assistant never said {{expected}}", expected=text)


def _in_writes(name: str, wanted: list[Write], dialogue: Dialogue) -> Iterator[Deviation]:
    if not dialogue.records_calls():
        yield Deviation(unrecorded("tool_calls")[0])
        return
    named = [write.tool for write in wanted]
    tried = (call for call in calls_in(dialogue) if not call.did_no_work and call.tool.is_done is not False)
    made = [call for call in tried if among((call.name,), named) or _may_change(call)]
    missing, extra = left_over(wanted, made, _is_done_by)
    for write in missing:
        alike = [call for call in extra if among((call.name,), (write.tool,))]
        if alike:
            call = min(alike, key=lambda call: len(list(differences(write.arguments, call.arguments))))
            extra.remove(call)
            yield from (Deviation(finding, call.name, call) for finding in _altered(name, write, call))
        else:
            note = f"case {name}: the write {{detail}} is missing" + (": {expected}" if write.arguments else "")
            [finding] = failed(note, expected=write.arguments, detail=write.tool)
            yield Deviation(finding, write.tool)
    for call in extra:
        yield from (Deviation(finding, call.name, call) for finding in _extra(name, call, named))
    for call in made:
        if call.status == "unknown":
            [finding] = unjudged("{actual} has no recorded result, so it may have failed; record it", actual=call.name)
            yield Deviation(finding, call.name, call)


def _may_change(call: Call) -> bool:
    return call.tool.may_write and not HAND_OVER.search(call.name)


def _is_done_by(write: Write, call: Call) -> bool:
    return bool(among((call.name,), (write.tool,))) and (not write.arguments or fits(write.arguments, call.arguments))


def _altered(name: str, write: Write, call: Call) -> Iterator[Finding]:
    arguments: Any = call.arguments
    if not isinstance(arguments, dict):
        yield from unjudged("the arguments of {actual} are not recorded; record them", actual=call.name)
    elif call.status == "succeeded":
        note = f"case {name}: {{detail}} has {{slot}} {{actual}}, not {{expected}}"
        for key, wanted, actual in differences(write.arguments, arguments):
            yield from failed(note, slot=key, expected=wanted, actual=actual, detail=call.name)


def _extra(name: str, call: Call, named: list[str]) -> list[Finding]:
    if call.status != "succeeded":
        return []
    if call.tool.does is None and not among((call.name,), named):
        return unjudged("nothing tells whether {actual} writes; set its `does` in treeaccept.yaml", actual=call.name)
    return failed(f"case {name}: the write {{detail}} is extra: {{actual}}", actual=call.arguments, detail=call.name)
