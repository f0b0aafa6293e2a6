"""The conditions on acting that a tree sets. Each call is judged, even one that the tool then refused."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import structs

from treeaccept.binding.acts import Act, Done
from treeaccept.binding.step import Step
from treeaccept.checks import places
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Finding, Findings, failed, proved, unjudged, unrecorded, untested
from treeaccept.dialogue.multiple_values import is_among
from treeaccept.dialogue.tools import words_of_name
from treeaccept.errors import suggest
from treeaccept.evidence.index import Evidence
from treeaccept.reading.stance import states
from treeaccept.text import Doc, shown
from treeaccept.text.cached import cached_property
from treeaccept.text.json_values import as_list, labelled_values
from treeaccept.tree.authored import Text
from treeaccept.tree.keys import Column, Key, as_tuple
from treeaccept.tree.schema import Tree

_OF_A_NODE = re.compile(r"\{(.+)\.([^.]+)\}")  # {sign_in.user_id}
_OF_THE_TURN = re.compile(r"\{([^.]+)\}")
_NAMED_AS_ID = re.compile(r"(?i:^|_)(?i:id|ref|number|no)$|[a-z]Id$")
_LATEST_RECORDS = 50  # of one object, in which a label is looked for


class Attempt:
    """One act of a step, with what was known before it."""

    def __init__(self, act: Act, step: Step, done: Done) -> None:
        self.act, self.step, self.done = act, step, done
        self.name = act.call.name if act.call else step.transition.id.node
        self.labels = step.transition.labels

    @cached_property
    def objects(self) -> dict[str, Any]:
        """The slots that say what it acts on: the tree's objects, else its first argument that is named as an id."""
        slots, transition = self.act.slots or {}, self.step.transition
        for names in (transition.objects, as_tuple(self.step.asks[OncePer.name]), transition.scenario.objects):
            if objects := {slot: slots[slot] for slot in names if slot in slots}:
                return objects
        ids, sent = list(filter(_NAMED_AS_ID.search, slots)), self.act.call and self.act.call.slots
        own = [slot for slot in ids if self.labels.get(sent, slot) is not None]  # not those of a look-up before it
        return {slot: slots[slot] for slot in (own or ids)[:1]}

    def records(self) -> Iterator[Any]:
        """The earlier records of each of its objects, the latest first."""
        evidence = self.step.dialogue.once(Evidence)
        for slot, value in self.objects.items():
            yield from islice(evidence.about(value, slot, self.labels, before=self.act.when), _LATEST_RECORDS)

    def latest_of(self, node: str) -> Act | None:
        """The last act of this node that had succeeded."""
        return self.done.latest(self.step.transition.id.scenario, node, before=self.act.when)


class Condition(Check):
    """A condition on acting. A broken one always blocks."""

    stage = Stage.PERMISSION
    defect_class = "followup_action_resolution_gap"
    allows_no_failure = True

    def run(self, step: Step) -> Findings:
        if step.work is None or not step.work.acts:
            return untested("no sample did the work; add one that does")
        faults: dict[str, Finding] = {}  # a call that is tried again is one fault, with the places of all its tries
        for act in step.work.acts:
            for finding in proved(self.judge(Attempt(act, step, step.work.done)) or (), places.call_at(act.when)):
                fault = repr(structs.replace(finding, places=()))
                earlier = faults[fault].places if fault in faults else ()
                faults[fault] = structs.replace(finding, places=(*earlier, *finding.places)[: places.MOST_PLACES])
        return faults.values()

    def judge(self, attempt: Attempt) -> Findings:
        raise NotImplementedError

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _unknown_node(names: Iterable[str], tree: Tree) -> str | None:
    unknown = next((name for name in names if name not in tree.nodes), None)
    return unknown and f"there is no node `{unknown}`; {suggest(unknown, tree.nodes)}"


class After(Condition):
    """A node that must come first had not succeeded."""

    name = "after"
    keys = (Key(name, use="guard", column=Column.CAPABILITY, place=20, refusal=_unknown_node),)

    def judge(self, attempt: Attempt) -> Iterator[Finding]:
        for node in attempt.step.asks[self.name]:
            if not attempt.latest_of(node):
                yield from failed("{detail} ran before {expected} had succeeded", expected=node, detail=attempt.name)


class OncePer(Condition):
    """It had already succeeded for this value."""

    name = "once_per"
    keys = (Key(name, type=Text, default="", use="guard", guards_a_write=True, column=Column.CAPABILITY, place=22),)

    def judge(self, attempt: Attempt) -> Findings:
        act, slot, (scenario, _, node) = attempt.act, attempt.step.asks[self.name], attempt.step.transition.id
        if not act.succeeded or act.is_preview:
            return None
        if act.slots is None:
            return unrecorded("state", slot=slot)
        if (value := act.slots.get(slot)) is None:
            return unjudged("the call has no {slot}; check the spelling, or give it an alias", slot=slot)
        if first := attempt.done.first_with(scenario, node, slot, value, before=act.when):
            note = "{detail} succeeded again for {slot} {actual}"
            return proved(failed(note, slot=slot, actual=value, detail=attempt.name), places.call_at(first.when))
        return None


def _unknown_source(conditions: dict[str, Any], tree: Tree) -> str | None:
    texts = [str(value) for wanted in conditions.values() for value in as_list(wanted)]
    return _unknown_node((found[1] for text in texts if (found := _OF_A_NODE.fullmatch(text))), tree)


class When(Condition):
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

    def judge(self, attempt: Attempt) -> Findings:
        if not attempt.objects:
            return unjudged("the call names no object to look up; give its edge a focus_object")
        if attempt.step.evidence is None:
            return unrecorded("evidence")
        conditions = attempt.step.asks[self.name].items()
        return [finding for label, wanted in conditions for finding in _unmet(label, wanted, attempt)]


def _unmet(label: str, wanted: Any, attempt: Attempt) -> list[Finding]:
    """What is wrong with the value that the latest record with this label had."""
    allowed, about = tuple(_filled(choice, attempt) for choice in as_list(wanted)), next(iter(attempt.objects.values()))
    for record in attempt.records():
        actual = _written_in(record, label) if isinstance(record, str) else attempt.labels.get(unwrapped(record), label)
        if actual is not None:
            break
    else:
        latest = next(attempt.records(), None)
        if isinstance(latest, str) and None not in allowed and any(states(shown(latest), one) for one in allowed):
            return []  # "It is pending"
        return failed("no record of {detail} showed its {slot} before the call", slot=label, detail=about)
    if None in allowed:
        if (source := _OF_A_NODE.fullmatch(str(wanted))) and not attempt.latest_of(source[1]):
            return failed("nothing had given {expected} before the call", slot=label, expected=wanted)
        return unjudged("nothing fills {expected}; name a label that the evidence has", slot=label, expected=wanted)
    if is_among(actual, allowed):
        return []
    note = "{detail} had {slot} {actual}, not {expected}"
    found = failed(note, slot=label, expected=allowed, actual=actual, detail=about)
    return proved(found, places.field(attempt.step, attempt.act.when, [record], label, actual))


def _written_in(text: str, label: str) -> str | None:
    """Of a result that is a text: `Status: on hold, owner=u-31`."""
    name = r"[ _-]?".join(map(re.escape, words_of_name(label) or (label,)))
    found = re.search(rf"(?i)\b{name} *[:=] *(.+?)(?=[,;|\n]|\.\s|\.?$| \w+ *[:=])", text)
    return found and found[1].strip(" '\"")


def unwrapped(record: Any) -> Any:
    """`{"order": {...}}` and `[{...}]` are the record inside them."""
    while isinstance(record, dict | list) and len(record) == 1:
        inner = next(iter(record.values() if isinstance(record, dict) else record))
        if not isinstance(inner, dict | list):
            break
        record = inner
    return record


def _filled(wanted: Any, attempt: Attempt) -> Any:
    """`{node.label}` is from that node's evidence, and `{slot}` from the call or the anchors. `None` if unknown."""
    if of_turn := _OF_THE_TURN.fullmatch(str(wanted)):
        return attempt.labels.get(attempt.act.slots, of_turn[1]) or attempt.step.anchors.get(of_turn[1])
    if not (of_node := _OF_A_NODE.fullmatch(str(wanted))):
        return wanted
    source = attempt.latest_of(of_node[1])
    if source and isinstance(source.result, str) and " " in source.result:  # "Found user u-31"
        return _written_in(source.result, of_node[2]) or next(iter(Doc(source.result).ids), source.result)
    if source is None or not isinstance(source.result, dict | list):
        return source and source.result  # a tool that returns the one value gives it no label
    found = (value for key, value in labelled_values(source.result) if key and attempt.labels.alike(key, of_node[2]))
    return next(found, None)
