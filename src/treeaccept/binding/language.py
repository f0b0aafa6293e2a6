"""Whether an answer keeps to the language of its conversation."""

from treeaccept.binding.facts import values_in
from treeaccept.binding.focus import RECENT
from treeaccept.binding.step import Step, TurnView
from treeaccept.reading.readings import Reading
from treeaccept.reading.spoken_language import Spoken, speaks_of_languages, spoken_in, spoken_in_names
from treeaccept.text import Doc

_KEEPS_TO_IT = Reading(False, True)


def switches_language(view: TurnView) -> Reading[bool]:
    """Whether the answer is neither in the user's language nor in the assistant's own, and nobody asked for another.

    The user's is that of the question, else of the data. The assistant's is that of its last answer, else of the tree.
    """
    answer, position = view.observation.text, view.observation.position
    before = view.dialogue.observations[position - 1].text if position else None
    if before and before.flat and before.language is answer.language and _is_latin(before) == _is_latin(answer):
        return _KEEPS_TO_IT
    meaning = view.transition.node.meaning if isinstance(view, Step) else ""
    assistants = (spoken_in(before.written) if before else None) or _telling(spoken_in(meaning))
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
