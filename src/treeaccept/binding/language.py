"""Whether an answer keeps to the language of its conversation."""

from treeaccept.binding.facts import values_in
from treeaccept.binding.in_play import RECENT
from treeaccept.binding.step import Step, TurnView
from treeaccept.text import Doc
from treeaccept.text.tongues import Language, language_of, language_of_names, names_a_language


def switches_language(view: TurnView, answer: Doc) -> bool:
    """Whether the answer is neither in the user's language nor in the assistant's own, and nobody asked for another.

    The user's is that of the question, else of the data. The assistant's is that of its last answer, else of the tree.
    """
    own = language_of(answer.written)
    if own is None:
        return False
    question, position = view.observation.turn.user or "", view.observation.position
    meaning = view.transition.node.meaning if isinstance(view, Step) else ""
    before = view.dialogue.observations[position - 1].answer if position else None
    assistants = language_of(before or "") or _telling(language_of(meaning))
    if not assistants or own.may_be(assistants):
        return False
    users = language_of(question) or _telling(language_of_names(values_in([view.expected_state, view.evidence])))
    if not users or own.may_be(users) or _was_invited(view, own, users):
        return False
    quoted = frozenset(Doc(f"{question} {values_in(view.evidence)}").words)
    return language_of(answer.written, quoted) is not None


def _telling(language: Language | None) -> Language | None:
    """People everywhere write their trees and their data in English."""
    return None if language and language.script == "LATIN" else language


def _was_invited(view: TurnView, language: Language, usual: Language) -> bool:
    """The user writes in it too, or the user or the instructions speak of languages."""
    observations, position = view.dialogue.observations, view.observation.position
    turns = [one.turn for one in (observations[0], *observations[max(1, position - RECENT) : position + 2])]
    spoken = filter(None, (language_of(turn.user or "") or language_of_names([turn.user or ""]) for turn in turns))
    if any(one.may_be(language) and not one.may_be(usual) for one in spoken):
        return True
    return any(names_a_language(f"{turn.system} {turn.user}") for turn in turns)
