"""Whether the text is an answer at all."""

from typing import Any

from treeaccept.binding.facts import facts_of, news_of, own_evidence, records_in, tells_any
from treeaccept.binding.language import switches_language
from treeaccept.binding.step import Step, TurnView
from treeaccept.binding.texts import fill, slot_of
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Findings, failed
from treeaccept.checks.lists import Lists
from treeaccept.text import Doc, says
from treeaccept.text.evasions import (
    Evasion,
    asks_for,
    breaks_off,
    evasions,
    is_evasive,
    is_only_about,
    leaks_tool_call,
)
from treeaccept.text.json_values import as_list, labelled_values
from treeaccept.text.replies import agrees, awaits_yes
from treeaccept.text.tongues import may_differ

_CUT_OFF = frozenset(
    "length max_tokens max_output_tokens model_length model_context_window_exceeded token_limit incomplete "
    "content_filter content-filter content_filtered safety recitation".split()
)
_NOTES = {
    "not found": "says that nothing was found",
    "no access": "refuses",
    "refusal": "refuses",
    "question": "asks back",
    "promise": "only promises to look",
}


class NonAnswer(TreelessCheck):
    """The text is cut off, a leaked call, in another language, or evades what the evidence has."""

    name = "non_answer"
    stage = Stage.ANSWERED
    defect_class = "business_utility_gap"
    needs = ("answer",)
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        answer, reason = step.observation.answer, step.observation.turn.finish_reason
        if reason and reason.lower().rpartition(".")[2] in _CUT_OFF:
            return failed("the answer was cut off ({detail}): {actual}", actual=answer, detail=reason)
        if not answer:
            return None
        if leaks_tool_call(answer):
            return failed("the answer is a leaked tool call: {actual}", actual=answer)
        if breaks_off(answer):
            return failed("the answer breaks off: {actual}", actual=answer)
        text = step.observation.text
        asked = step.observation.turn.user or (step.transition.node.meaning if isinstance(step, Step) else "")
        if may_differ(text, asked) and switches_language(step, text):
            return failed("the answer is in another language than the conversation: {actual}", actual=answer)
        if not step.evidence or not is_evasive(text):
            return None
        found = evasions(text, any_question=isinstance(step, Step))
        evasion = next((evasion for evasion in found if _evades(step, evasion)), None)
        if evasion is None or tells_any(step, news_of(step)) or _is_expected(step):
            return None
        note = f"the evidence has the answer, but the text {_NOTES[evasion.kind]}: {{actual}}"
        return failed(note, actual=evasion.sentence.written)


def _evades(view: TurnView, evasion: Evasion) -> bool:
    """Where no tree says which value is the answer, an assistant may well decline, ask for a detail, or find no record
    of some kind among those that it got. The sentence must then be about the very thing that was looked up."""
    if isinstance(view, Step) and _has_wanted_value(view):
        return True
    if not _found_something(view):
        return False
    if evasion.kind == "promise":
        return True
    if evasion.kind == "question":
        return asks_for(evasion.sentence, _held_labels(view))
    if evasion.kind == "refusal" and not isinstance(view, Step):
        return False
    asked = [view.expected_state, view.actual_state]
    values = [value for _, value in labelled_values(asked) if isinstance(value, str | int)]
    return is_only_about(evasion.sentence, _topics(view), values)


def _has_wanted_value(step: Step) -> bool:
    used_as = step.transition.node.asks.used_as
    sort_keys = (order.by for order in used_as["sorting"])
    labels = [*used_as["labels"], *map(slot_of, used_as["answers"]), step.asks[Lists.name], *sort_keys]
    if any(fact.value for label in filter(None, labels) for fact in facts_of(step, label)):
        return True
    literals = [text for text in used_as["answers"] if "{" not in text]
    return any(says(Doc(str(value)), text) for text in literals for value in news_of(step))


def _found_something(view: TurnView) -> bool:
    """Whether there are records with something to tell. One empty result is reason enough to say "not found"."""
    calls = view.observation.calls or ()
    if any(call.status == "failed" or _is_empty(call.result) for call in calls[-1:]):
        return False
    evidence = own_evidence(view) if isinstance(view, Step) else view.evidence
    results = as_list(evidence)
    return not any(map(_is_empty, results)) and bool(records_in(evidence)) and any(news_of(view))


def _is_empty(result: Any) -> bool:
    """Such as `[]`, `{"orders": [], "page": 1}` or `{"found": false}`; but not a record whose `tags` are empty."""
    if not isinstance(result, dict):
        return result in ([], None)
    blanks = sum(not value for value in result.values())
    return not any(value and isinstance(value, list | dict) for value in result.values()) and blanks * 3 >= len(result)


def _topics(view: TurnView) -> list[str]:
    """Words for what was looked up."""
    topics = [*(view.observation.capabilities or ()), *_held_labels(view)]
    if isinstance(view, Step):
        topics += [view.transition.id.node, view.transition.node.meaning]
    return topics


def _held_labels(view: TurnView) -> list[str]:
    if not isinstance(view, Step):
        return []
    return [name for slot in view.actual_state or () for name in view.transition.labels.names(slot)]


def _is_expected(view: TurnView) -> bool:
    """The text asked for leave and got it; or the tree asks for it, as a direct answer or a "cannot" to say."""
    following = view.dialogue.observations[view.observation.position + 1 : view.observation.position + 2]
    if following and awaits_yes(view.observation.answer or "") and agrees(following[0].turn.user or ""):
        return True
    if not isinstance(view, Step):
        return False
    text = view.observation.text
    answers = [fill(wanted, view) for wanted in view.transition.node.asks.used_as["answers"]]
    evasive = [wanted for wanted in view.asks["must_say"] if is_evasive(Doc(wanted))]
    is_told_no = view.asks["must_not_call"] or (view.work and view.work.is_excused)
    return bool(is_told_no) or any(says(text, wanted) for wanted in (*answers, *evasive))
