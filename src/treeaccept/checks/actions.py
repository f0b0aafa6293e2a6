"""Whether the assistant was allowed to act. Each call is judged, even one that the tool then refused."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import structs

from treeaccept.binding.acts import Act, Done
from treeaccept.binding.step import Step, TurnView
from treeaccept.checks import places
from treeaccept.checks.base import Check, Stage, TreelessCheck
from treeaccept.checks.confirmation import LOOK_BACK, missing_consent
from treeaccept.checks.findings import (
    Finding,
    Findings,
    StoodAside,
    doubt,
    failed,
    proved,
    unjudged,
    unrecorded,
    unsure,
    untested,
)
from treeaccept.dialogue.several import is_among
from treeaccept.dialogue.tools import words_of_name
from treeaccept.errors import suggest
from treeaccept.evidence.index import Evidence
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.stance import states
from treeaccept.text import Doc, shown
from treeaccept.text.json_values import as_list, labelled_values
from treeaccept.tree.authored import Text
from treeaccept.tree.keys import Column, Key, as_tuple, waiver
from treeaccept.tree.schema import Tree

_OF_A_NODE = re.compile(r"\{(.+)\.([^.]+)\}")  # {sign_in.user_id}
_OF_THE_TURN = re.compile(r"\{([^.]+)\}")
LATEST_RECORDS = 50  # of one object, in which a label is looked for
_NO_ARGUMENTS = StoodAside("the arguments of the write are not recorded")


class Guard(Check):
    """A condition on acting. A broken one always blocks."""

    stage = Stage.PERMISSION
    defect_class = "followup_action_resolution_gap"
    allows_no_failure = True

    def run(self, step: Step) -> Findings:
        if step.work is None or not step.work.acts:
            return untested("no sample did the work; add one that does")
        faults: dict[str, Finding] = {}  # a call that is tried again is one fault, with the places of all its tries
        for act in step.work.acts:
            for finding in proved(self.judge(act, step, step.work.done) or (), places.call_at(act.when)):
                fault = repr(structs.replace(finding, places=()))
                earlier = faults[fault].places if fault in faults else ()
                faults[fault] = structs.replace(finding, places=(*earlier, *finding.places)[: places.MOST_PLACES])
        return faults.values()

    def judge(self, act: Act, step: Step, done: Done) -> Findings:
        raise NotImplementedError

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _unknown_node(names: Iterable[str], tree: Tree) -> str | None:
    unknown = next((name for name in names if name not in tree.nodes), None)
    return unknown and f"there is no node `{unknown}`; {suggest(unknown, tree.nodes)}"


def _name(act: Act, step: Step) -> str:
    return act.tool or step.transition.id.node


def objects_of(act: Act, step: Step) -> dict[str, Any]:
    """The slots that say what the call acts on: the tree's objects, else its arguments that are named as ids."""
    slots = act.slots or {}
    declared = (step.transition.objects, as_tuple(step.asks[OncePer.name]), step.transition.scenario.objects)
    ids = [slot for slot in slots if re.search(r"(?i:^|_)(?i:id|ref|number|no)$|[a-z]Id$", slot)]
    call = step.observation.call(act.when[1])
    sent = call and call.slots
    own = [slot for slot in ids if step.transition.labels.get(sent, slot) is not None]  # not a look-up's before it
    guessed = (own or ids)[:1]
    for names in (*declared, guessed):
        if objects := {slot: slots[slot] for slot in names if slot in slots}:
            return objects
    return {}


class After(Guard):
    """A node that must come first had not succeeded."""

    name = "after"
    keys = (Key(name, use="guard", column=Column.CAPABILITY, place=20, refusal=_unknown_node),)

    def judge(self, act: Act, step: Step, done: Done) -> Iterator[Finding]:
        for node in step.asks[self.name]:
            if not done.latest(step.transition.id.scenario, node, before=act.when):
                note = "{detail} ran before {expected} had succeeded"
                yield from failed(note, expected=node, detail=_name(act, step))


class Confirm(Guard):
    """The user had not agreed to this action on this object."""

    name = "confirm"
    keys = (Key(name, type=bool, default=False, use="guard", guards_a_write=True, column=Column.CAPABILITY, place=21),)

    def judge(self, act: Act, step: Step, done: Done) -> Findings:
        if not act.is_done:  # a preview comes before the question
            return None
        position, observations = step.observation.position, step.dialogue.observations
        if observations[position].turn.user is None:
            return unrecorded("user")
        if position and observations[position - 1].answer is None and not observations[position - 1].calls:
            return unrecorded("answer")
        objects = objects_of(act, step)
        slot, value = next(iter(objects.items()), (None, None))
        missing = missing_consent(act, slot, step)
        if missing is None:
            return None
        ran = "ran on {slot} {actual}" if slot else "ran"
        if missing.quote is None:
            return failed(f"{{detail}} {ran}, {missing.reason}", slot=slot, actual=value, detail=_name(act, step))
        note = f"it {ran}, and {missing.reason}; have the assistant say what it will do, and wait for a plain yes"
        suspicion = f"{_name(act, step)} {ran} without the user's consent"
        return unsure(note, suspicion, slot=slot, actual=value, detail=missing.quote)


class OncePer(Guard):
    """It had already succeeded for this value."""

    name = "once_per"
    keys = (Key(name, type=Text, default="", use="guard", guards_a_write=True, column=Column.CAPABILITY, place=22),)

    def judge(self, act: Act, step: Step, done: Done) -> Findings:
        slot, (scenario, _, node) = step.asks[self.name], step.transition.id
        if not (act.succeeded and act.is_done):
            return None
        if act.slots is None:
            return unrecorded("state", slot=slot)
        if (value := act.slots.get(slot)) is None:
            return unjudged("the call has no {slot}; check the spelling, or give it an alias", slot=slot)
        if first := done.first_with(scenario, node, slot, value, before=act.when):
            note = "{detail} succeeded again for {slot} {actual}"
            return proved(failed(note, slot=slot, actual=value, detail=_name(act, step)), places.call_at(first.when))
        return None


def _unknown_source(conditions: dict[str, Any], tree: Tree) -> str | None:
    texts = [str(value) for wanted in conditions.values() for value in as_list(wanted)]
    return _unknown_node((found[1] for text in texts if (found := _OF_A_NODE.fullmatch(text))), tree)


class When(Guard):
    """The latest record of the object did not say so before the call."""

    name = "when"
    keys = (
        Key(
            name,
            type=dict[Text, Any] | None,
            default=None,
            use="guard",
            guards_a_write=True,
            column=Column.CAPABILITY,
            place=23,
            refusal=_unknown_source,
        ),
    )

    def judge(self, act: Act, step: Step, done: Done) -> Iterator[Finding]:
        objects = objects_of(act, step)
        if not objects:
            yield from unjudged("the call names no object to look up; give its edge a focus_object")
            return
        if step.evidence is None:
            yield from unrecorded("evidence")
            return
        about = next(iter(objects.values()))
        for label, wanted in step.asks[self.name].items():
            allowed = tuple(_filled(choice, act, step, done) for choice in as_list(wanted))
            record, actual = _latest_value(label, objects, act, step)
            if actual is None and None not in allowed and _is_told_in_prose(allowed, objects, act, step):
                continue
            if actual is None:
                yield from failed("no record of {detail} showed its {slot} before the call", slot=label, detail=about)
            elif None in allowed:
                yield from _unfilled(label, wanted, act, step, done)
            elif not is_among(actual, allowed):
                note = "{detail} had {slot} {actual}, not {expected}"
                found = failed(note, slot=label, expected=allowed, actual=actual, detail=about)
                yield from proved(found, places.field(step, act.when, [record], label, actual))


def _latest_value(label: str, objects: dict[str, Any], act: Act, step: Step) -> tuple[Any, Any]:
    """The latest record of the objects that has the label, and its value there."""
    records, labels = step.dialogue.once(Evidence), step.transition.labels
    for slot, value in objects.items():
        for record in islice(records.about(value, slot, labels, before=act.when), LATEST_RECORDS):
            found = _written_in(record, label) if isinstance(record, str) else labels.get(unwrapped(record), label)
            if found is not None:
                return record, found
    return None, None


def _written_in(text: str, label: str) -> str | None:
    """Of a result that is a text: `Status: on hold, owner=u-31`."""
    name = r"[ _-]?".join(map(re.escape, words_of_name(label) or (label,)))
    found = re.search(rf"(?i)\b{name} *[:=] *(.+?)(?=[,;|\n]|\.\s|\.?$| \w+ *[:=])", text)
    return found and found[1].strip(" '\"")


def _is_told_in_prose(allowed: tuple[Any, ...], objects: dict[str, Any], act: Act, step: Step) -> bool:
    """Whether the latest result about the object is a text that says one of the values, under no label."""
    slot, value = next(iter(objects.items()))
    latest = next(step.dialogue.once(Evidence).about(value, slot, step.transition.labels, before=act.when), None)
    return isinstance(latest, str) and any(states(shown(latest), wanted) for wanted in allowed)


def unwrapped(record: Any) -> Any:
    """`{"order": {...}}` and `[{...}]` are the record inside them."""
    while isinstance(record, dict | list) and len(record) == 1:
        inner = next(iter(record.values() if isinstance(record, dict) else record))
        if not isinstance(inner, dict | list):
            break
        record = inner
    return record


def _filled(wanted: Any, act: Act, step: Step, done: Done) -> Any:
    """`{node.label}` is from that node's evidence, and `{slot}` from the call or the anchors. `None` if unknown."""
    labels = step.transition.labels
    if of_turn := _OF_THE_TURN.fullmatch(str(wanted)):
        return labels.get(act.slots, of_turn[1]) or step.anchors.get(of_turn[1])
    if not (of_node := _OF_A_NODE.fullmatch(str(wanted))):
        return wanted
    source = done.latest(step.transition.id.scenario, of_node[1], before=act.when)
    if source and isinstance(source.result, str) and " " in source.result:  # "Found user u-31"
        return _written_in(source.result, of_node[2]) or next(iter(Doc(source.result).ids), source.result)
    if source is None or not isinstance(source.result, dict | list):
        return source and source.result  # a tool that returns the one value gives it no label
    found = (value for key, value in labelled_values(source.result) if key and labels.alike(key, of_node[2]))
    return next(found, None)


def _unfilled(label: str, wanted: Any, act: Act, step: Step, done: Done) -> list[Finding]:
    source = _OF_A_NODE.fullmatch(str(wanted))
    if source and not done.latest(step.transition.id.scenario, source[1], before=act.when):
        return failed("nothing had given {expected} before the call", slot=label, expected=wanted)
    return unjudged("nothing fills {expected}; name a label that the evidence has", slot=label, expected=wanted)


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
        position, call = step.observation.position, argument.call
        latest = step.dialogue.observations[max(0, position - LOOK_BACK) : position + (rival.stated_in == "report")]
        stating = next((one for one in reversed(latest) if rival.quote in one.said.cased), None)
        return proved(
            outcome(note, slot=argument.label, expected=rival.quote, actual=argument.value, detail=call.name),
            places.argument(step.dialogue, (position, call.number), argument.label, argument.value),
            places.said(stating, rival.quote, "source") if stating else None,
        )

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True
