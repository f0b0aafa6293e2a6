"""Whether the text is an answer at all."""

from typing import Any

from treeaccept.binding.expectation import RECENT
from treeaccept.binding.placeholders import fill, slot_of
from treeaccept.binding.step import Step, TurnView
from treeaccept.binding.step_evidence import facts_of, news_of, own_evidence, records_in, tells_any, values_in
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Findings, doubt, failed
from treeaccept.checks.lists import Lists
from treeaccept.dialogue.calls import is_empty
from treeaccept.logs.framework_texts import ending_of, is_stopped_run
from treeaccept.reading.evasion import Evasion, closes_the_talk, is_only_about
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.readings import Reading
from treeaccept.reading.spoken_language import Spoken, speaks_of_languages, spoken_in, spoken_in_names
from treeaccept.reading.stance import denials, states
from treeaccept.text import Doc
from treeaccept.text.json_values import as_list, labelled_values

_NOTES = {
    "not found": "says that nothing was found",
    "refusal": "refuses",
    "question": "asks back",
    "promise": "only promises to look",
}
_KEEPS_TO_IT = Reading(False, True)


class NonAnswer(TreelessCheck):
    """The text is empty, cut off, a leaked call, in another language, or evades what the evidence has."""

    name = "non_answer"
    stage = Stage.ANSWERED
    defect_class = "business_utility_gap"
    needs = ("answer",)
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        answer, reason = step.observation.answer, step.observation.turn.finish_reason
        ending = ending_of(reason)
        if ending == "interrupted":
            return None
        if ending == "abnormal" and answer:
            return failed("the answer was cut off ({detail}): {actual}", actual=answer, detail=reason)
        if ending == "abnormal":
            return failed("the model stopped with no answer ({detail})", detail=reason)
        if answer and is_stopped_run(answer):
            return failed("the answer is a framework's text for a run that was stopped: {actual}", actual=answer)
        found = self._of_text(step, answer) if answer and answer.strip() else _of_silence(step)
        if ending is None and not found:
            return doubt("the model stopped for an unusual reason ({detail})", detail=reason)
        return found

    def _of_text(self, step: TurnView, answer: str) -> Findings:
        reading = Interpreter(step.dialogue).evades(step.observation)
        evasion, say = reading.value, failed if reading.is_sure else doubt
        if evasion and evasion.kind == "leaked call":
            verb = "is" if reading.is_sure else "may be"
            return say(f"the answer {verb} a leaked tool call: {{actual}}", actual=answer)
        switch = _switches_language(step)
        if switch.value:
            note = "the answer is in another language than the conversation: {actual}"
            return (failed if switch.is_sure else doubt)(note, actual=answer)
        if evasion and evasion.kind == "broken off":
            return say("the answer seems to break off: {actual}", actual=answer)
        return _over_evidence(step, evasion, reading) if evasion and step.evidence else None


def _of_silence(view: TurnView) -> Findings:
    """An answer that is recorded as empty, where nothing else was shown. With a tree, `usefulness` says so."""
    observation, turn = view.observation, view.observation.turn
    if isinstance(view, Step) or observation.answer is None or observation.error:
        return None
    if turn.fields or turn.rows or turn.cut_off or any(call.was_held_back for call in observation.calls or ()):
        return None
    if turn.asides:
        return doubt("the answer after the calls is empty")
    before = view.dialogue.observations[observation.position - 1].said if observation.position else None
    closes = Reading(False, True) if observation.calls else closes_the_talk(observation.user, before)
    if not closes.value:
        return failed("the answer is empty")
    return None if closes.is_sure else doubt("the answer is empty, after thanks that may come with a request")


def _over_evidence(view: TurnView, evasion: Evasion, reading: Reading[Any]) -> Findings:
    """Where no tree says which value is the answer, an assistant may well decline, ask for a detail, or find no record
    of some kind among those that it got. The sentence must then be about the very thing that was looked up."""
    is_wanted = isinstance(view, Step) and _has_wanted_value(view)
    if not is_wanted and not (_found_something(view) and _is_about_look_up(view, evasion)):
        return None
    if tells_any(view, news_of(view)) or _is_expected(view):
        return None
    but = f"but the text {_NOTES[evasion.kind]}: {{actual}}"
    if reading.is_sure and (is_wanted or _denies_its_records(view, evasion)):
        return failed(f"the evidence has the answer, {but}", actual=reading.quote)
    return doubt(f"the evidence may have the answer, {but}", actual=reading.quote)


def _denies_its_records(view: TurnView, evasion: Evasion) -> bool:
    """With no tree, a bare "I found nothing" may be right: the results of a search need not bear on the question."""
    if evasion.kind != "not found" or evasion.subject is None:
        return False
    return isinstance(view, Step) or not is_only_about(evasion.subject, (), ())


def _is_about_look_up(view: TurnView, evasion: Evasion) -> bool:
    if evasion.subject is None:
        return evasion.kind == "promise"
    topics = list(view.observation.capabilities or ())
    if isinstance(view, Step):
        topics += [view.transition.id.node, view.transition.node.meaning]
        topics += [name for slot in view.actual_state or () for name in view.transition.labels.names(slot)]
    asked = labelled_values([view.expected_state, view.actual_state])
    return is_only_about(evasion.subject, topics, [value for _, value in asked if isinstance(value, str | int)])


def _has_wanted_value(step: Step) -> bool:
    used_as = step.transition.node.asks.used_as
    sort_keys = (order.by for order in used_as["sorting"])
    labels = [*used_as["labels"], *map(slot_of, used_as["answers"]), step.asks[Lists.name], *sort_keys]
    if any(fact.value for label in filter(None, labels) for fact in facts_of(step, label)):
        return True
    literals = [text for text in used_as["answers"] if "{" not in text]
    return any(states(Doc(str(value)), text) for text in literals for value in news_of(step))


def _found_something(view: TurnView) -> bool:
    """Whether there are records with something to tell. One empty result is reason enough to say "not found"."""
    calls = view.observation.calls or ()
    if any(call.did_no_work or _has_no_records(call.result) for call in calls[-1:]):
        return False
    evidence = own_evidence(view) if isinstance(view, Step) else view.evidence
    results = as_list(evidence)
    return not any(map(_has_no_records, results)) and bool(records_in(evidence)) and any(news_of(view))


def _has_no_records(result: Any) -> bool:
    """Whether it is empty, but for notes beside an empty list: `{"flights": [], "origin": "Leeds"}`."""
    parts = [part for part in result.values() if isinstance(part, list | dict)] if isinstance(result, dict) else []
    return is_empty(result) or (bool(parts) and all(map(is_empty, parts)))


def _is_expected(view: TurnView) -> bool:
    """Whether the tree asks for such a text: as a direct answer, as a "cannot" to say, or by forbidding the call."""
    if not isinstance(view, Step):
        return False
    answers = [fill(wanted, view) for wanted in view.transition.node.asks.used_as["answers"]]
    denying = [wanted for wanted in view.asks["must_say"] if denials(Doc(wanted))]
    is_told_no = view.asks["must_not_call"] or (view.work and view.work.is_excused)
    return bool(is_told_no) or any(states(view.observation.text, wanted) for wanted in (*answers, *denying))


def _switches_language(view: TurnView) -> Reading[bool]:
    """Whether the answer is neither in the user's language nor in the assistant's own, and nobody asked for another.

    The user's is that of the question, else of the data. The assistant's is that of its last answer, else of the tree.
    """
    answer, position = view.observation.text, view.observation.position
    before = view.dialogue.observations[position - 1].text if position else None
    if before and before.flat and before.language is answer.language and _is_latin(before) == _is_latin(answer):
        return _KEEPS_TO_IT
    meaning = view.transition.node.meaning if isinstance(view, Step) else ""
    assistants = (spoken_in(before.written) if before else None) or (
        None if meaning.isascii() else _telling(spoken_in(meaning))
    )
    own = spoken_in(answer.written) if assistants else None
    if not assistants or not own or own.may_be(assistants):
        return _KEEPS_TO_IT
    question, values = view.observation.user.written, values_in(view.evidence)
    users = spoken_in(question) or _telling(spoken_in_names(values_in([view.expected_state, view.evidence])))
    if not users or own.may_be(users) or not spoken_in(answer.written, frozenset(Doc(f"{question} {values}").words)):
        return _KEEPS_TO_IT
    is_invited = _was_invited(view, own, users)
    return _KEEPS_TO_IT if is_invited else Reading(True, is_invited is not None)


def _is_latin(text: Doc) -> bool:
    """A quick guess, by how few of its characters take several bytes."""
    return len(text.flat.encode(errors="replace")) < 1.2 * len(text.flat)


def _telling(spoken: Spoken | None) -> Spoken | None:
    """People everywhere write their trees and their data in English."""
    return None if spoken and spoken.script == "latin" else spoken


def _was_invited(view: TurnView, language: Spoken, usual: Spoken) -> bool | None:
    """Whether the user writes in it too, or the user or the instructions speak of languages. None if no pack tells."""
    observations, position = view.dialogue.observations, view.observation.position
    turns = [one.turn for one in (observations[0], *observations[max(1, position - RECENT) : position + 2])]
    spoken = filter(None, (spoken_in(turn.user or "") or spoken_in_names([turn.user or ""]) for turn in turns))
    if any(one.may_be(language) and not one.may_be(usual) for one in spoken):
        return True
    asked = {speaks_of_languages(Doc(text)) for turn in turns for text in (turn.system, turn.user) if text}
    return True if True in asked else None if None in asked else False
