"""Whether what the user sees is of use, and whether an answer that needs an opinion has one."""

from collections.abc import Iterable
from typing import Any, Literal

from treeaccept.binding.placeholders import fill, other_spellings, slot_of, stance_on
from treeaccept.binding.reviews import OUTDATED
from treeaccept.binding.step import Step, Transition
from treeaccept.binding.step_evidence import (
    facts_of,
    listed_with,
    news_of,
    own_evidence,
    records_in,
    tells_any,
    values_in,
)
from treeaccept.checks.answer import DirectAnswer
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.evidence import HasEvidence
from treeaccept.checks.findings import RULE, Finding, Findings, failed, unfilled, unjudged, unrecorded, unsure, untested
from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.evidence.index import key_of
from treeaccept.reading.evasion import malformed_as, says_done
from treeaccept.reading.labels import has_role, kind_of
from treeaccept.reading.lead import lead_of
from treeaccept.reading.listing import listing_of
from treeaccept.reading.readings import Reading
from treeaccept.reading.replies import reports_failure
from treeaccept.reading.stance import denials, stance, states
from treeaccept.text import Doc, mentions, same
from treeaccept.text.ids import is_id
from treeaccept.text.json_values import labelled_values
from treeaccept.tree.keys import Key, loosened, narrowed, never
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import FREE, Tree

_UNREAD = "the rules cannot tell whether the answer says {expected}; ask for a value or a whole phrase: {actual}"
_UNSAID = "the answer does not say {expected}"
_FORBIDDEN = "the answer says {expected}, which it must not"
_BUILT_ON_WITHIN = 20  # turns
_NOTHING_TO_GO_ON = "nothing shows that the answer is useful; add direct_answer or must_say, or record a review"


def _no_switch(prose: object, tree: Tree) -> str | None:
    if str(prose).lower() in ("true", "false", "yes", "no", "on", "off"):
        return "`usefulness` describes a good answer, and switches nothing; say what the answer needs with `must_say`"
    return None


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
            refusal=_no_switch,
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
            note += ": {actual}" if review.reason else ""
            return [Finding("failed", note, actual=review.reason, detail=review.model, by=review.model or RULE)]
        if answer is None:
            return unrecorded("answer")
        turns = step.observation.parts or (step.observation,)  # also before a confirmation
        if fault := next(filter(None, (malformed_as(turn.answer or "") for turn in turns)), None):
            return failed(f"the answer {fault}", actual=answer)
        gaps: list[Finding] = []
        for text in asks["must_say"]:
            if (value := fill(text, step)) is None:
                gaps += unfilled(text)
            elif not (said := _is_said(step, step.observation.text, text, value)).is_sure:
                gaps += unsure(_UNREAD, _UNSAID, expected=value, actual=answer)
            elif not said.value:
                return failed(_UNSAID, expected=value, actual=answer)
        for text in asks["must_not_say"]:
            if (value := fill(text, step)) is None:
                gaps += unfilled(text)
                continue
            for seen in (turn.said for turn in turns):
                reading = stance_on(text, value, step, seen, "topic")
                if not reading.is_sure:
                    gaps += unsure(_UNREAD, _FORBIDDEN, expected=value, actual=seen.written)
                elif reading.value == "stated":
                    return failed(_FORBIDDEN, expected=value, actual=seen.written)
        if gaps or asks["must_say"] or asks[DirectAnswer.name] or (review and review.useful):
            return gaps
        return _by_its_evidence(step, answer)

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        asks = scenario.asks_of(node)
        signs = (DirectAnswer.name, "must_say", "must_not_call")
        has_no_sign = asks[HasEvidence.name] is False and not any(asks[key] for key in signs)
        if has_no_sign and not asks["review"] and scenario.role(node) != "supporting":
            yield f"the usefulness of `{node}` cannot be judged without a review; add `direct_answer` or `must_say`"


def _is_said(step: Step, answer: Doc, text: str, value: Any) -> Reading[bool]:
    """Over a query that found nothing, "no payments" does speak of payments. What was asked about is never a guess."""
    slot, reading = slot_of(text), stance_on(text, value, step, answer, "topic")
    if reading.value == "stated":
        may_be_guessed = slot not in step.expected_state and slot not in step.anchors and kind_of(value) != "word"
        as_answer = stance_on(text, value, step, answer, "answer") if may_be_guessed else reading
        return Reading(not (as_answer.value == "guessed" and as_answer.is_sure), reading.is_sure)
    if any(states(answer, other) for other in other_spellings(text, value, step)):
        return Reading(True, True)
    found_nothing = any(result == [] for _, result in labelled_values(step.evidence)) and not any(news_of(step))
    is_said = _is_named_in_part(step, answer, slot, value) or (found_nothing and mentions(answer, value))
    return Reading(is_said, is_said or reading.is_sure)


def _is_named_in_part(step: Step, answer: Doc, slot: str | None, value: Any) -> bool:
    """A surname will do for the one object of a list that has it."""
    listed = [*listed_with(step, slot), *(fact.value for fact in facts_of(step, slot))] if slot else []
    others = [other for other in listed if not same(other, value)]
    return bool(others) and not mentions(answer, value) and bool(listing_of(answer).places([value, *others])[0])


def _by_its_evidence(step: Step, answer: str) -> Findings:
    """Where the tree asks for no text, an answer is of use if it tells what was found or done, and not the opposite."""
    text = step.observation.text
    records = records_in(own_evidence(step)) if denials(text) else ()
    labelled = ((label, value) for record in records for label, value in record.items())
    found = [value for label, value in labelled if has_role(label, "state_labels") and len(label_words(label)) == 1]
    reading = stance(text, found[0], "topic") if len(found) == 1 else None
    if reading and reading.value == "denied" and reading.is_sure:
        return failed("the answer denies {expected}, which its evidence shows", expected=found[0], actual=answer)
    if _reports_its_work(step, text) or tells_any(step, values_in(step.evidence)) or _was_built_on(step):
        return None
    declines = reports_failure(text).value
    if declines and step.asks["must_not_call"]:  # a refusal is what the tree asks for
        return None
    if step.family == FREE and step.evidence and (declines or "?" in answer):  # it looks up, then refuses or asks on
        return untested(_NOTHING_TO_GO_ON)
    return unjudged(_NOTHING_TO_GO_ON)


def _reports_its_work(step: Step, text: Doc) -> bool:
    """A tool changed something, and the answer says so, if only by "Done"."""
    acts = step.work.acts if step.work else ()
    writes = [act.call.name for act in acts if act.succeeded and act.call and act.does != "read"]
    return bool(writes) and not reports_failure(lead_of(text).value).value and says_done(text, writes)


def _was_built_on(step: Step) -> bool:
    """In free talk, "I found your account" has served its turn if a later call uses an id that the look-up gave."""
    if not step.transition.scenario.is_free:
        return False
    ids = {key_of(value) for value in news_of(step) if is_id(value)}
    later = step.dialogue.observations[step.observation.position : step.observation.position + _BUILT_ON_WITHIN]
    calls = (call for observation in later for call in observation.calls or () if call.status == "succeeded")
    return any(key_of(value) in ids for call in calls for value in values_in(call.arguments))


class Reviewed(Check):
    """The answer has no review, though the node requires one or an earlier answer was found useless."""

    name = "review"
    stage = Stage.COVERAGE
    defect_class = COVERAGE_GAP
    keys = (Key(name, type=Literal["required"] | None, default=None, place=20, decides=(defect_class,)),)

    def applies(self, transition: Transition) -> bool:
        return True

    def run(self, step: Step) -> Findings:
        if step.review is OUTDATED:
            return unjudged("an earlier answer was found useless, and this one has no review; run `treeaccept review`")
        if step.asks[self.name] and (step.review is None or step.review.useful is None):
            return unjudged("the node requires a review; run `treeaccept review`, or record one")
        return None
