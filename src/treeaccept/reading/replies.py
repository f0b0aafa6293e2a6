"""What a reply does, whatever it is about: says yes or no, asks for leave, or reports a failure."""

import re
from typing import Literal

from msgspec import Struct

from treeaccept.languages import Language, WordLists
from treeaccept.reading.readings import Reading
from treeaccept.text.doc import Doc
from treeaccept.text.pattern import lazy

Cue = Literal["yes", "weak_yes", "no", "holds_back"]

_CUE = r"\W*(?:(?P<holds_back><holds_back>)|(?P<no><no>)|(?P<yes><yes>)|(?P<weak_yes><weak_yes>)|<padding>)(?![\w'-])"
_CLAUSE = lazy(r"((?:[^,.;:!?…\n—–]|[.,:](?=\d))+)([,.;:!?…\n—–]*)")
_QUOTED_LINE = lazy(r"(?m)^[ \t]*>.*$")
_SIGNS_OF_YES = ("👍", "👌", "✅", "+", "+1")


class Clause(Struct, frozen=True, gc=False):
    """A part of a reply: the yeses and noes that it opens with, and what is left."""

    cues: list[Cue]
    rest: str
    is_question: bool

    @property
    def refuses(self) -> bool:
        """ "No" and "keep it" do; "no onions" and "keep it cold" do not."""
        return not self.rest and ("no" in self.cues or "holds_back" in self.cues)


def reply_to(reply: Doc) -> Reading[bool]:
    """Whether the reply is a yes. It is sure only of a plain yes with no reservation, and of a plain no."""
    reply = own_words(reply)
    quote, clauses = reply.written.strip(), clauses_of(reply)
    if quote in _SIGNS_OF_YES:
        return Reading(True, True, quote)
    if _is_plain_no(clauses):
        return Reading(False, True, quote)
    cues = {cue for clause in clauses for cue in clause.cues}
    is_all_known = all(clause.is_question or not clause.rest for clause in clauses)
    is_yes = "yes" in cues or ("weak_yes" in cues and is_all_known)
    return Reading(is_yes, is_yes and not has_reservation(reply), quote)


def own_words(reply: Doc) -> Doc:
    """The reply without the lines that it quotes."""
    return Doc(_QUOTED_LINE.sub("", reply.written), reply.language) if ">" in reply.written else reply


def clauses_of(reply: Doc) -> list[Clause]:
    cue_at, clauses = _lists(reply.language).pattern(_CUE).match, []
    for text, stop in _CLAUSE.findall(reply.flat):
        cues, at = [], 0
        while found := cue_at(text, at):
            cues += [found.lastgroup] if found.lastgroup else []
            at = found.end()
        rest = text[at:].strip() if re.search(r"\w", text[at:]) else ""
        if "?" in stop and not rest:
            cues, rest = [], text  # "Yes?" asks
        if cues or rest:
            clauses.append(Clause(cues, rest, "?" in stop))
    return clauses


def _is_plain_no(clauses: list[Clause]) -> bool:
    """It opens with a no that no yes follows; or it is all yeses and noes, and ends in a no."""
    if not clauses:
        return False
    if clauses[-1].refuses and clauses[-1].cues[-1] != "yes" and not any(clause.rest for clause in clauses):
        return True
    return clauses[0].refuses and not any("yes" in clause.cues for clause in clauses)


def has_reservation(reply: Doc) -> bool:
    """Whether any of its words may deny, correct, put off or set a condition."""
    lists = _lists(reply.language)
    rest = Doc(lists.pattern(r"\b<harmless>\b").sub(" ", reply.flat), reply.language)
    return bool(rest.negations or lists.pattern(r"\b(?:<no>|<holds_back>|<reservations>)\b").search(rest.flat))


def asks_leave(said: Doc) -> Reading[bool]:
    """Whether the assistant waits for a yes. Any other question that a yes could answer is an unsure yes."""
    if "asks_leave" not in _lists(said.language):
        return Reading(any(map(_is_question, said.sentences)), False)
    closed = [one for one in said.sentences if not has(one, "asks_for_more") and not _asks_openly(one)]
    if asking := next((one for one in closed if has(one, "asks_leave")), None):
        return Reading(True, True, asking.written)
    if question := next(filter(_is_question, closed), None):
        return Reading(True, False, question.written)
    return Reading(False, True)


def _is_question(sentence: Doc) -> bool:
    return "?" in sentence.flat


def _asks_openly(sentence: Doc) -> bool:
    """It wants a detail, as "Which order shall I cancel?" does."""
    opening = r"\W*(?:\w+ you )?(?:<padding> )*<asks_openly>\b"
    return bool(_lists(sentence.language).pattern(opening).match(sentence.flat))


def reports_failure(said: Doc) -> Reading[bool]:
    """Whether the text tells that something went wrong. A negation alone is an unsure yes."""
    if "failure" not in _lists(said.language):
        return Reading(False, False)
    for sentence in said.sentences if has(said, "failure") else ():
        if has(sentence, "failure"):
            return Reading(True, True, sentence.written)
    return Reading(True, False, said.written) if said.negations else Reading(False, True)


def finds_nothing(error: str) -> bool:
    """Whether a tool's error is about what was asked for, so that the tool itself works."""
    return has(Doc(error), "nothing_found")


def has(text: Doc, entry: str) -> bool:
    """Whether the text holds a phrase of this entry of its language's `replies`."""
    return bool(_lists(text.language).pattern(rf"(?<![^\W_])<{entry}>(?![^\W_])").search(text.flat))


def _lists(language: Language) -> WordLists:
    return language.lists("replies")
