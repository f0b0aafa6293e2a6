"""What the assistant asks of the user: a fact, or leave for some work. For playing and sorting turns."""

from collections.abc import Collection, Iterable, Mapping

from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.reading.offers import deed_in, has_word
from treeaccept.reading.replies import asks_openly, closed_questions, has
from treeaccept.text import Doc, mentions
from treeaccept.text.doc import once_per_doc


@once_per_doc
def questions_in(said: Doc) -> list[Doc]:
    """The sentences that wait for a reply. "Anything else?" does not."""
    return [one for one in said.sentences if _asks(one) and not has(one, "asks_for_more")]


def _asks(sentence: Doc) -> bool:
    has_mark = "?" in sentence.flat or "？" in sentence.written
    return has_mark or has(sentence, "asks_leave", "offers") or any(map(asks_openly, sentence.clauses))


def has_label(text: Doc, label: str) -> bool:
    """Whether the text has each word of the label, in any form."""
    words = [word for word in label_words(label) if len(word) > 2]
    return all(has_word(text, word) or mentions(text, word) for word in words) if words else mentions(text, label)


def facts_asked(said: Doc, facts: Mapping[str, str]) -> list[str]:
    """The labels that its questions have, else that its text has. One that it gives the value of is not asked for."""
    unknown = [label for label, value in facts.items() if not mentions(said, value) or _is_choice(said, value)]
    questions = questions_in(said)
    in_questions = [label for label in unknown if any(has_label(question, label) for question in questions)]
    if in_questions or closed_questions(said):
        return in_questions
    may_ask = questions or has(said, "requests")
    return [label for label in unknown if has_label(said, label)] if may_ask else []


def _is_choice(said: Doc, value: str) -> bool:
    """Whether an open question lists the value: "Which account, checking or savings?"."""
    return any(asks_openly(question) and mentions(question, value) for question in questions_in(said))


def is_leave_for(said: Doc, own_work: Collection[str], other_work: Collection[str], values: Iterable[object]) -> bool:
    """Whether a yes would be for this work and no other, given the words for each and the values that were asked for.

    A bare "Shall I?" means what was just said, or else what the user asked for.
    """

    def names(text: Doc, words: Collection[str]) -> bool:
        return any(has_word(text, word) for word in words)

    questions = closed_questions(said)
    plans = [one for one in said.sentences if has(one, "plans")]
    if any(names(one, other_work) for one in (*questions, *plans)):
        return False
    deeds = [one for one in questions if deed_in(one)] or plans
    has_values = any(mentions(one, value) for value in values for one in deeds)
    if not deeds or has_values or any(names(one, own_work) for one in deeds):
        return names(said, own_work) or not names(said, other_work)
    return names(said, own_work) and all(has(Doc(one.words[-1], said.language), "pointers") for one in deeds)
