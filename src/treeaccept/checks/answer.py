"""Whether what the user sees is of use."""

from collections.abc import Iterable
from typing import Any

from treeaccept.binding.facts import Fact, facts_of, news_of, records_in, tells_any, values_in
from treeaccept.binding.shown import fault_of, shares_turn
from treeaccept.binding.step import Step, Transition
from treeaccept.binding.texts import fill, slot_of
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.evidence import Evidence
from treeaccept.checks.fields import wrong_in_text
from treeaccept.checks.findings import Findings, failed, unfilled, unjudged, unrecorded
from treeaccept.dialogue.records import key_of
from treeaccept.text import Text, among, gives, mentions, same, says, shown
from treeaccept.text.actions import actions_in, actions_of_tool, only_reads
from treeaccept.text.evasions import flaw
from treeaccept.text.id_forms import is_id
from treeaccept.text.languages import words
from treeaccept.text.opening import visible_lead
from treeaccept.text.replies import reports_failure
from treeaccept.tree.keys import Column, Key, loosened, more_accepted, narrowed, never
from treeaccept.tree.scenario import Scenario

_DONE = words("DONE_WORDS")
_BUILT_ON_WITHIN = 20  # turns
_NOTHING_TO_GO_ON = "nothing shows that the answer is useful; add direct_answer or must_say, or record a review"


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
        whole, values = shown(answer), []
        first = whole.written if shares_turn(step) else visible_lead(whole.written)  # only one node can come first
        opening = whole if first == whole.written else Text(first)
        for text in texts:
            value = fill(text, step)
            if value is not None and _answers_with(step, opening, value):
                return _under_wrong_label(step, slot_of(text), value)
            values.append(value)
        if None in values:
            return unfilled(texts[values.index(None)])
        note = "the answer does not give {expected}"
        if any(mentions(opening, value) for value in values):
            note = "the answer denies {expected}, or only guesses at it"
        elif any(mentions(whole, value) for value in values):
            note = "{expected} comes after the first sentence"
        return failed(note + ": {actual}", expected=tuple(values), actual=first)


def _answers_with(step: Step, text: Text, value: Any) -> bool:
    """What was asked about only has to be named: "Order 5 has not shipped" does not deny the order."""
    return gives(text, value) or (_was_asked(step, value) and says(text, value))


def _was_asked(step: Step, value: Any) -> bool:
    return any(same(value, asked) for asked in (*step.expected_state.values(), *step.anchors.values()))


def _under_wrong_label(step: Step, label: str | None, value: Any) -> Findings:
    """The lead has the value, but perhaps as that of another label, or in another unit."""
    if label is None:
        facts = [
            (key, Fact(value, record))
            for record in records_in(step.evidence)
            for key in record
            if same(record[key], value)
        ]
    else:
        facts = [(label, fact) for fact in facts_of(step, label) if same(fact.value, value)]
    if len(facts) != 1 or facts[0][0] in step.transition.node.asks.used_as["labels"] or _was_asked(step, value):
        return None
    label, fact = facts[0]
    fault = fault_of(step, label, fact)
    return wrong_in_text(step, label, value, fault) if fault else None


class Usefulness(Check):
    """The answer is empty, a stack trace or a data dump; `must_say` or `must_not_say` fails; a review says useless."""

    name = "usefulness"
    stage = Stage.USEFULNESS
    defect_class = "business_utility_gap"
    keys = (
        Key("must_say", place=17, asks_less=loosened, decides=(defect_class,)),
        Key("must_not_say", place=18, asks_less=narrowed, decides=(defect_class,)),
        Key(
            name,
            type=str | None,
            default=None,
            use="guidance",
            place=19,
            heads_column=True,
            is_prose=True,
            asks_less=never,
        ),
    )
    gate = "business_usefulness_ok"
    must_be_judged = True

    def applies(self, transition: Transition) -> bool:
        return True

    def run(self, step: Step) -> Findings:
        asks, answer, review = step.asks, step.observation.answer, step.review
        if review and review.useful is False:
            note = ("the model {detail}" if review.model else "the review") + " finds the answer useless"
            return failed(note + (": {actual}" if review.reason else ""), actual=review.reason, detail=review.model)
        if answer is None:
            return unrecorded("answer")
        parts = step.observation.parts
        all_said = [part.answer or "" for part in parts] if parts else (answer,)  # also before a confirmation
        for said in all_said:
            if fault := flaw(said):
                return failed(f"the answer {fault}", actual=answer)
        gap = None
        for text in asks["must_say"]:
            if (value := fill(text, step)) is None:
                gap = unfilled(text)
            elif not says(shown(answer), value) and not _says_there_is_none(step, value):
                return failed("the answer does not say {expected}", expected=value, actual=answer)
        for text in asks["must_not_say"]:
            if (value := fill(text, step)) is None:
                gap = unfilled(text)
            elif any(says(shown(said), value) for said in all_said):
                return failed("the answer says {expected}, which it must not", expected=value, actual=answer)
        if gap or asks["must_say"] or asks[DirectAnswer.name] or (review and review.useful):
            return gap
        has_sign = _reports_its_work(step) or tells_any(step, values_in(step.evidence)) or _was_built_on(step)
        return None if has_sign else unjudged(_NOTHING_TO_GO_ON)

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        asks = scenario.asks_of(node)
        has_no_sign = asks[Evidence.name] is False and not (asks[DirectAnswer.name] or asks["must_say"])
        if has_no_sign and not asks["review"] and scenario.role(node) != "supporting":
            yield f"the usefulness of `{node}` cannot be judged without a review; add `direct_answer` or `must_say`"


def _says_there_is_none(step: Step, value: Any) -> bool:
    """Over a query that found nothing, "no payments" does speak of payments."""
    return mentions(step.observation.answer or "", value) and not any(news_of(step))


def _reports_its_work(step: Step) -> bool:
    """A tool changed something, and the answer says so, if only by "Done"."""
    acts = step.work.acts if step.work else ()
    changes = [act.tool for act in acts if act.succeeded and act.tool and not only_reads(act.tool)]
    text = shown(step.observation.answer or "")
    if not changes or reports_failure(visible_lead(text.written)):
        return False
    return not _DONE.isdisjoint(text.words) or any(actions_in(text.written) & actions_of_tool(tool) for tool in changes)


def _was_built_on(step: Step) -> bool:
    """In free talk, "I found your account" has served its turn if a later call uses an id that the look-up gave."""
    if not step.transition.scenario.is_free:
        return False
    ids = {key_of(value) for value in news_of(step) if is_id(value)}
    later = step.dialogue.observations[step.observation.position : step.observation.position + _BUILT_ON_WITHIN]
    calls = (call for observation in later for call in observation.calls or () if call.status == "succeeded")
    return any(key_of(value) in ids for call in calls for value in values_in(call.arguments))
