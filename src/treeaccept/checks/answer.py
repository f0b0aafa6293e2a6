"""Whether the answer is the kind of thing that was asked for, and opens with it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from treeaccept.binding.answer_fields import fault_of, shares_turn
from treeaccept.binding.placeholders import fill, slot_of, stance_on
from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import facts_of, records_in
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.fields import wrong_in_text
from treeaccept.checks.findings import Findings, failed, unfilled, unrecorded, unsure
from treeaccept.reading.lead import lead_of
from treeaccept.reading.readings import Reading
from treeaccept.reading.stance import STATED, Stance
from treeaccept.text import Doc, among, mentions, same
from treeaccept.tree.keys import Column, Key, more_accepted


class AnswerShape(Check):
    """The answer is another kind of thing."""

    name = "answer_shape"
    stage = Stage.SHAPE
    defect_class = "answer_shape_mismatch"
    keys = (
        Key(name, column=Column.SHAPE, place=12, heads_column=True, asks_less=more_accepted, decides=(defect_class,)),
    )
    gate = "business_usefulness_ok"

    def run(self, step: Step) -> Findings:
        expected, actual = step.asks[self.name], step.observation.turn.answer_shape
        if actual is None:
            return unrecorded("answer_shape")
        if among((actual,), expected):
            return None
        return failed("the answer is {actual}, not {expected}", expected=expected, actual=actual)


class DirectAnswer(Check):
    """The lead does not give it."""

    name = "direct_answer"
    stage = Stage.USEFULNESS
    defect_class = "business_utility_gap"
    keys = (
        Key(
            name,
            use="answers",
            column=Column.DIRECT_ANSWER,
            place=14,
            heads_column=True,
            asks_less=more_accepted,
            decides=(defect_class,),
        ),
    )
    gate = "direct_answer_ok"
    must_be_judged = True

    def run(self, step: Step) -> Findings:
        answer, texts = step.observation.answer, step.asks[self.name]
        if answer is None:
            return unrecorded("answer")
        whole = step.observation.text
        lead = Reading(whole, True) if shares_turn(step) else lead_of(whole)  # only one node can come first
        values = [fill(text, step) for text in texts]
        readings = []
        for text, value in zip(texts, values, strict=True):
            if value is not None:
                readings.append(_stance_of_lead(step, lead.value, text, value))
                if readings[-1] == STATED:
                    return _under_wrong_label(step, slot_of(text), value)
        if None in values:
            return unfilled(texts[values.index(None)])
        say: Callable[..., Findings] = failed
        unread = partial(unsure, suspicion="the answer, after any courtesy, does not open by giving {expected}")
        note = "the answer does not give {expected}"
        if not all(reading.is_sure for reading in readings):
            say, note = unread, "the rules cannot tell whether the answer gives {expected}; have it said plainly"
        elif any(reading.value != "absent" for reading in readings):
            note = "the answer denies {expected}, or only guesses at it"
        elif any(mentions(whole, value) for value in values):
            note = "{expected} comes after the first sentence"
            if not lead.is_sure:
                say, note = unread, note + ", which may be a courtesy; have it come first"
        return say(note + ": {actual}", expected=tuple(values), actual=lead.value.written)


def _stance_of_lead(step: Step, lead: Doc, text: str, value: Any) -> Reading[Stance]:
    """What was asked about only has to be named: "Order 5 has not shipped" does not deny the order."""
    reading = stance_on(text, value, step, lead, "answer")
    return stance_on(text, value, step, lead, "topic") if reading != STATED and _was_asked(step, value) else reading


def _was_asked(step: Step, value: Any) -> bool:
    slots = (*step.slots_given, *step.transition.carried)
    return any(same(value, step.expected_state.get(slot)) for slot in slots)


def _only_label_of(value: Any, evidence: Any) -> str | None:
    labels = {key for record in records_in(evidence) for key in record if same(record[key], value)}
    return labels.pop() if len(labels) == 1 else None


def _under_wrong_label(step: Step, label: str | None, value: Any) -> Findings:
    """The lead has the value, but perhaps as that of another label, or in another unit."""
    label = label or _only_label_of(value, step.evidence)
    if label is None or label in step.transition.node.asks.used_as["labels"]:  # then `fields` has said it
        return None
    fact = next((fact for fact in facts_of(step, label) if same(fact.value, value)), None)
    fault = fault_of(step, label, fact) if fact else None
    return wrong_in_text(step, label, value, fault) if fault and not _was_asked(step, value) else None
