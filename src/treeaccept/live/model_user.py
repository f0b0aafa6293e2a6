"""A model that plays the user of a case, and the signs that it played badly."""

import re
from collections.abc import Callable, Iterator, Sequence

from treeaccept.checks.case import deviations
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.live.plan import PlannedConversation, PlannedTurn
from treeaccept.live.user import Prompt, Script, UserFailed
from treeaccept.reading.questions import facts_asked, questions_in
from treeaccept.reading.replies import asks_leave, reply_to
from treeaccept.text import Doc, mentions
from treeaccept.text.json_values import labelled_values
from treeaccept.text.visible import without_reasoning
from treeaccept.tree.cases import Case

END = "[END]"
_END = re.compile(r"\[END\]|^\W*END\W*$", re.IGNORECASE)
_SPEAKER = re.compile(r"(?im)^\W*(customer|assistant)\W*:[\s*]*")
_TASK = (
    "You write the customer's lines in a dialogue between a customer and a company's assistant. "
    "A line is one short sentence, and has no name or number that you were not given."
)
_NEXT = "Write the customer's next line, and nothing else."
_OR_END = f"If the goal has been met, or the assistant has refused for good, write {END} instead."


def goal_script(planned: PlannedConversation, case: Case, heard: Callable[[], Dialogue]) -> Script:
    """Raises `UserFailed` if the case does not hold and the user may be the reason."""
    has_ended = False
    for _ in range(case.max_turns):
        words = _first_line((yield _prompt(planned, heard().observations)) or "")
        text = _END.sub("", words).strip().strip('"')
        observations = heard().observations
        if not text and not (observations and _END.search(words)):
            raise UserFailed("the model wrote nothing for the user to say")
        # "Yes, please. [END]" is still said, and "Thanks! [END]" need not be.
        if text and not (_END.search(words) and observations and not questions_in(observations[-1].said)):
            yield PlannedTurn(None, None, None, text, {})
        if has_ended := bool(_END.search(words) and observations):
            break
    dialogue = heard()
    has_failed = any(one.finding.kind == "failed" for one in deviations(str(planned.case), case, dialogue))
    if has_failed or not case.writes:  # a case with no writes also holds for a user who never asked
        limit = [f"the user had not ended after {case.max_turns} turns"] if has_failed and not has_ended else []
        if slips := [*_slips(planned, case, dialogue.observations), *limit]:
            raise UserFailed(slips[0])


def _prompt(planned: PlannedConversation, turns: Sequence[Observation]) -> Prompt:
    """A script to go on with: in a chat with the roles swapped, a small model soon speaks as the assistant.

    A fact is shown only when it is asked for, so the model cannot give it sooner.
    """
    lines = [f"The customer's goal: {planned.goal}", "", "Assistant: Hello, how can I help you?"]
    for turn in turns:
        lines += [f"Customer: {turn.user.written}", f"Assistant: {turn.said.written}"]
    asked = _asked_in(turns[-1].said, planned.facts) if turns else []
    lines += ["", *(f"The customer's {label} is: {planned.facts[label]}" for label in asked), _NEXT]
    if turns and not asked:
        lines.append(_OR_END)
    return Prompt([{"role": "system", "content": _TASK}, {"role": "user", "content": "\n".join(lines)}])


def _first_line(reply: str) -> str:
    """What the customer says, without the speaker's name, and without a dialogue that the model went on to write."""
    spoken = (part.strip() for part in _SPEAKER.split(without_reasoning(reply))[::2])
    return next(filter(None, spoken), "")


def _asked_in(said: Doc, facts: dict[str, str]) -> list[str]:
    """All of them, where it is unclear what a question wants."""
    leave = asks_leave(said)
    is_unclear = questions_in(said) and not (leave.value and leave.is_sure)
    return facts_asked(said, facts) or (list(facts) if is_unclear else [])


def _figures(text: str) -> list[str]:
    """Its numbers and ids, as they are written."""
    return [word.strip(".,;:!?()\"'") for word in text.split() if re.search(r"\d", word)]


def _slips(planned: PlannedConversation, case: Case, turns: Sequence[Observation]) -> Iterator[str]:
    """What the user did that could make a sound assistant miss the case."""
    brief = Doc("\n".join([planned.goal or "", *planned.facts.values()]))
    spoken = Doc("\n".join(turn.user.written for turn in turns))
    for place, turn in enumerate(turns):
        known = Doc("\n".join([brief.written, *(earlier.said.written for earlier in turns[:place])]))
        for figure in _figures(turn.user.written):
            if not mentions(known, figure) and figure not in known.written:
                yield f"the user made up {figure}"
        reply = reply_to(turn.user)
        if place and case.writes and reply.is_sure and not reply.value and asks_leave(turns[place - 1].said).is_sure:
            yield "the user said no when asked for leave"
    for label in dict.fromkeys(label for turn in turns for label in facts_asked(turn.said, planned.facts)):
        if not mentions(spoken, planned.facts[label]):
            yield f"the user was asked for the {label}, and did not give it"
    for figure in _figures(planned.goal or ""):
        if not mentions(spoken, figure) and figure not in spoken.written:
            yield f"the user never said the {figure} of the goal"
    for label, value in labelled_values([write.arguments for write in case.wanted]):
        if type(value) in (str, int, float) and mentions(planned.goal or "", value) and not mentions(spoken, value):
            yield f"the user never gave the {label} of the goal"
    if questions_in(turns[-1].said) and not any(call.tool.does == "write" for call in turns[-1].calls or ()):
        yield "the user left while the assistant was waiting for a reply"
