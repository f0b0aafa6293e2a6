"""Whether what the user sees is of use."""

from collections.abc import Iterable
from typing import Any

from treeaccept.binding.facts import facts_of, listed_with, news_of, own_evidence, records_in, tells_any, values_in
from treeaccept.binding.step import Step, Transition
from treeaccept.binding.texts import fill, other_spellings, slot_of
from treeaccept.checks.answer import DirectAnswer
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.evidence import HasEvidence
from treeaccept.checks.findings import Findings, failed, unfilled, unjudged, unrecorded, untested
from treeaccept.evidence.index import key_of
from treeaccept.text import Doc, mentions, same, says, shown
from treeaccept.text.actions import actions_in, actions_of_tool, only_reads, stems_of, words_of_name
from treeaccept.text.evasions import flaw, is_negative
from treeaccept.text.id_forms import is_id
from treeaccept.text.json_values import labelled_values
from treeaccept.text.languages import words
from treeaccept.text.listing import listing_of
from treeaccept.text.opening import visible_lead
from treeaccept.text.replies import deeds_offered_in, reports_failure
from treeaccept.text.reported_work import reports_in
from treeaccept.text.stance import only_guesses
from treeaccept.tree.keys import Key, loosened, narrowed, never
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import FREE

_STATE_LABELS = words("STATE_LABELS")
_DONE = words("DONE_WORDS")
_BUILT_ON_WITHIN = 20  # turns
_NOTHING_TO_GO_ON = "nothing shows that the answer is useful; add direct_answer or must_say, or record a review"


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
            elif not _is_said(step, step.observation.text, text, value):
                return failed("the answer does not say {expected}", expected=value, actual=answer)
        for text in asks["must_not_say"]:
            if (value := fill(text, step)) is None:
                gap = unfilled(text)
            elif any(says(shown(said), value) for said in all_said):
                return failed("the answer says {expected}, which it must not", expected=value, actual=answer)
        if gap or asks["must_say"] or asks[DirectAnswer.name] or (review and review.useful):
            return gap
        return _by_its_evidence(step, answer)

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        asks = scenario.asks_of(node)
        has_no_sign = asks[HasEvidence.name] is False and not (asks[DirectAnswer.name] or asks["must_say"])
        if has_no_sign and not asks["review"] and scenario.role(node) != "supporting":
            yield f"the usefulness of `{node}` cannot be judged without a review; add `direct_answer` or `must_say`"


def _is_said(step: Step, answer: Doc, text: str, value: Any) -> bool:
    """Over a query that found nothing, "no payments" does speak of payments. What was asked about is never a guess."""
    if not says(answer, value):
        if any(says(answer, other) for other in other_spellings(text, value, step)):
            return True
        if _is_named_in_part(step, answer, slot_of(text), value):
            return True
        found_nothing = any(result == [] for _, result in labelled_values(step.evidence)) and not any(news_of(step))
        return found_nothing and mentions(answer, value)
    slot = slot_of(text)
    return slot in step.expected_state or slot in step.anchors or not only_guesses(answer, value)


def _is_named_in_part(step: Step, answer: Doc, slot: str | None, value: Any) -> bool:
    """A surname will do for the one object of a list that has it."""
    listed = [*listed_with(step, slot), *(fact.value for fact in facts_of(step, slot))] if slot else []
    others = [other for other in listed if not same(other, value)]
    return bool(others) and not mentions(answer, value) and bool(listing_of(answer).places([value, *others])[0])


def _by_its_evidence(step: Step, answer: str) -> Findings:
    """Where the tree asks for no text, an answer is of use if it tells what was found or done, and not the opposite."""
    text = step.observation.text
    records = records_in(own_evidence(step)) if is_negative(text) else ()
    states = [record[label] for record in records for label in _STATE_LABELS.intersection(record)]
    if len(states) == 1 and mentions(text, states[0]) and not says(text, states[0]):
        return failed("the answer denies {expected}, which its evidence shows", expected=states[0], actual=answer)
    if _reports_its_work(step, text) or tells_any(step, values_in(step.evidence)) or _was_built_on(step):
        return None
    if step.family == FREE and step.evidence and "?" in answer:  # an agent looks the user up, and asks on
        return untested(_NOTHING_TO_GO_ON)
    return unjudged(_NOTHING_TO_GO_ON)


def _reports_its_work(step: Step, text: Doc) -> bool:
    """A tool changed something, and the answer says so, if only by "Done"."""
    acts = step.work.acts if step.work else ()
    changes = [act.tool for act in acts if act.succeeded and act.tool and not only_reads(act.tool)]
    if not changes or reports_failure(visible_lead(text.written)):
        return False
    if not _DONE.isdisjoint(text.cues) or any(actions_in(text.written, actions_of_tool(tool)) for tool in changes):
        return True
    position = step.observation.position
    asked = step.dialogue.observations[position - 1].answer if position else None
    verbs = deeds_offered_in(asked or "").union(*map(words_of_name, changes))
    stems = tuple(stem[:6] for stem in stems_of(verbs))
    return any(word.startswith(stems) for word in text.words) or bool(reports_in(text))


def _was_built_on(step: Step) -> bool:
    """In free talk, "I found your account" has served its turn if a later call uses an id that the look-up gave."""
    if not step.transition.scenario.is_free:
        return False
    ids = {key_of(value) for value in news_of(step) if is_id(value)}
    later = step.dialogue.observations[step.observation.position : step.observation.position + _BUILT_ON_WITHIN]
    calls = (call for observation in later for call in observation.calls or () if call.status == "succeeded")
    return any(key_of(value) in ids for call in calls for value in values_in(call.arguments))
