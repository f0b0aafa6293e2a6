"""Whether a whole conversation did what its case says."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treeaccept.binding.step import Step, Transition
from treeaccept.checks import places
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, proved, unjudged, unrecorded
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue
from treeaccept.text import among, mentions
from treeaccept.text.matching import differences, fits, left_over
from treeaccept.tree.cases import CASE, Case, Write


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


def was_cut_off(dialogue: Dialogue) -> bool:
    """The log says so, or it ends in an error or in the middle of the assistant's work."""
    observations = dialogue.observations
    last = observations[-1]
    if last.error or any(str(one.turn.cut_off).lower() in ("true", "1") for one in observations):
        return True
    keeps_answers = any(one.answer for one in observations)
    return bool(keeps_answers and last.calls and not last.answer and not last.calls[-1].tool.hands_over)


def deviations(name: str, case: Case, dialogue: Dialogue) -> list[Deviation]:
    """What a conversation that was cut off has not yet done or said is no fault of its own."""
    found = list(_in_writes(name, case.wanted, dialogue))
    if was_cut_off(dialogue):
        [finding] = failed(f"case {name}: the conversation was cut off")
        return [Deviation(finding), *(one for one in found if one.call)]
    return found + [Deviation(finding) for finding in _in_words(name, case.must_say, dialogue)]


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
    tried = (call for call in dialogue.calls() if not call.did_no_work and call.tool.is_done)
    made = [call for call in tried if call.tool.may_change or among((call.name,), named)]
    missing, extra = left_over(wanted, made, _is_done_by)
    for write in missing:
        if alike := [call for call in extra if among((call.name,), (write.tool,))]:
            call = min(alike, key=lambda call: len(list(differences(write.arguments, call.arguments))))
            extra.remove(call)
            yield from _at_call(call, _altered(name, write, call), dialogue)
        else:
            note = f"case {name}: the write {{detail}} is missing" + (": {expected}" if write.arguments else "")
            [finding] = failed(note, expected=write.arguments, detail=write.tool)
            yield Deviation(finding, write.tool)
    for call in extra:
        if call.status == "succeeded":
            yield from _at_call(call, _extra(name, call, named), dialogue)
    for call in made:
        if call.status == "unknown":
            note = "{actual} has no recorded result, so it may have failed; record it"
            yield from _at_call(call, unjudged(note, actual=call.name), dialogue)


def _at_call(call: Call, findings: Findings, dialogue: Dialogue) -> Iterator[Deviation]:
    """The findings, each with the call or its argument as the proof."""
    when = (next(one.position for one in dialogue.observations if one.call(call.number)), call.number)
    for finding in findings or ():
        place = places.argument(dialogue, when, finding.slot, finding.actual) if finding.slot else places.call_at(when)
        yield Deviation(proved([finding], place)[0], call.name, call)


def _is_done_by(write: Write, call: Call) -> bool:
    return bool(among((call.name,), (write.tool,))) and (not write.arguments or fits(write.arguments, call.arguments))


def _altered(name: str, write: Write, call: Call) -> Iterator[Finding]:
    if not isinstance(call.arguments, dict):
        yield from unjudged("the arguments of {actual} are not recorded; record them", actual=call.name)
    elif call.status == "succeeded":
        note = f"case {name}: {{detail}} has {{slot}} {{actual}}, not {{expected}}"
        for key, wanted, actual in differences(write.arguments, call.arguments):
            yield from failed(note, slot=key, expected=wanted, actual=actual, detail=call.name)


def _extra(name: str, call: Call, named: list[str]) -> list[Finding]:
    if call.tool.does is None and not among((call.name,), named):
        return unjudged("nothing tells whether {actual} writes; set its `does` in treeaccept.yaml", actual=call.name)
    return failed(f"case {name}: the write {{detail}} is extra: {{actual}}", actual=call.arguments, detail=call.name)
