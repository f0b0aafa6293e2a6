"""What a reply does, whatever it is about: says yes or no, asks for leave, or reports a failure."""

import re

from msgspec import Struct

from treeaccept.languages import WordLists
from treeaccept.reading.readings import Reading
from treeaccept.text.doc import Doc, once_per_doc
from treeaccept.text.pattern import lazy

PLAIN_YES = frozenset({"yes", "go_ahead"})
NOES = frozenset({"no", "dont", "holds_back"})

_CUES = ("holds_back", "dont", "no", "yes", "go_ahead", "weak_yes")  # entries of the pack; the first that fits counts
_CUE = r"\W*(?:" + "".join(f"(?P<{cue}><{cue}>)|" for cue in _CUES) + r"<padding>)(?![\w'-])"
_CLAUSE = lazy(r"((?:[^,.;:!?¿…\n—–]|[.,:](?=\d))+)([,.;:!?…\n—–]*)")
_QUOTED_LINE = lazy(r"(?m)^[ \t]*>.*$")
_QUOTATION = lazy(r'["“«][^"“”«»\n]*["”»]')
_LETTER = lazy(r"[^\W\d_]")
_OTHER_SCRIPT = lazy(r"[^\W\d_a-zà-ÿœºªа-я]")
_SIGNS_OF_YES, _SIGNS_OF_NO = ("👍", "👌", "✅", "+", "+1"), lazy("[👎❌🚫✋🛑]")


class Clause(Struct, frozen=True, gc=False):
    """A part of a reply: the yeses and noes that it opens with, and what is left."""

    text: str
    cues: tuple[str, ...]
    rest: str
    stop: str  # the marks that end it
    only_asks: bool  # for a fact, of someone who has decided

    @property
    def refuses(self) -> bool:
        """Whether it is a no and nothing else: "keep it", but not "keep it cold" or "no onions"."""
        return not self.rest and not NOES.isdisjoint(self.cues)


@once_per_doc
def reply_to(reply: Doc) -> Reading[bool]:
    """Whether the reply is a yes. It is sure only of a plain yes with no reservation, and of a plain no."""
    reply = own_words(reply)
    quote, clauses = reply.written.strip(), clauses_of(reply)
    if _is_plain_no(clauses):
        return Reading(False, True, quote)
    cues = cues_of(reply)
    is_all_known = all(clause.only_asks or not clause.rest for clause in clauses)
    is_yes = quote in _SIGNS_OF_YES or bool(cues & PLAIN_YES) or ("weak_yes" in cues and is_all_known)
    return Reading(is_yes, is_yes and not has_reservation(reply) and not has(reply, "corrections", "wishes"), quote)


def says_yes(reply: Doc) -> bool:
    """Whether the reply is likely a yes. For sorting turns, never for judging one."""
    return reply_to(reply).value


@once_per_doc
def own_words(reply: Doc) -> Doc:
    """The reply without the lines that it quotes."""
    return Doc(_QUOTED_LINE.sub("", reply.written), reply.language) if ">" in reply.written else reply


@once_per_doc
def clauses_of(reply: Doc) -> list[Clause]:
    """The reply's clauses. What stands in quotation marks is left out, unless it is all that there is."""
    unquoted = _QUOTATION.sub(",", reply.flat)
    flat = unquoted if _LETTER.search(unquoted) else reply.flat
    clauses = (_clause(text.strip(), stop, lists_of(reply)) for text, stop in _CLAUSE.findall(flat))
    return [clause for clause in clauses if clause.cues or clause.rest]


def _clause(text: str, stop: str, lists: WordLists) -> Clause:
    cues: list[str] = []
    at = 0
    while found := lists.pattern(_CUE).match(text, at):
        if found.lastgroup and "dont" not in cues:  # "don't proceed" gives no leave
            cues.append(found.lastgroup)
        at = found.end()
    rest = text[at:].strip() if re.search(r"\w", text[at:]) else ""
    if "?" in stop and not rest:
        return Clause(text, (), text, stop, only_asks=False)  # "Yes?" and "Proceed?" give no leave
    inquires, supposes = (lists.phrases(entry).search(text) for entry in ("inquires", "supposes"))
    is_question = "?" in stop or bool(lists.pattern(r"<asks_openly>\b").match(rest))
    return Clause(text, tuple(cues), rest, stop, only_asks=bool(inquires) or (is_question and not supposes))


def cues_of(reply: Doc) -> set[str]:
    """The kinds of yes and no with which its clauses open."""
    return {cue for clause in clauses_of(reply) for cue in clause.cues}


def _is_plain_no(clauses: list[Clause]) -> bool:
    """It is all yeses and noes, and ends in a no; or it opens with a no that nothing takes back."""
    if not clauses:
        return False
    if clauses[-1].refuses and clauses[-1].cues[-1] in NOES and not any(clause.rest for clause in clauses):
        return True
    cues = {cue for clause in clauses for cue in clause.cues}
    may_agree = cues & PLAIN_YES or ("weak_yes" in cues and "holds_back" not in cues)  # "No, that's fine"
    return clauses[0].refuses and not may_agree


@once_per_doc
def has_reservation(reply: Doc) -> bool:
    """Whether any of its words may deny, set a condition or put off. Those in a script with no pack all may."""
    rest = without_harmless(reply)
    is_unread = _OTHER_SCRIPT.search(rest.flat) or _SIGNS_OF_NO.search(rest.flat)
    return bool(is_unread or rest.negations) or has(rest, "no", "dont", "holds_back", "reservations", "times")


@once_per_doc
def without_harmless(text: Doc) -> Doc:
    """The text without what only looks like a reservation, as "no problem" does."""
    return Doc(lists_of(text).phrases("harmless").sub(" ", text.flat), text.language)


@once_per_doc
def without_denied(user: Doc) -> Doc:
    """The text without what it sets aside: "Leeds", of "Leeds, not York"."""
    rest = lists_of(user).pattern(r"(?i)\b<sets_aside> [^,.;!?]*").sub(" ", user.written)
    return user if rest == user.written else Doc(rest, user.language)


def exceptions_in(reply: Doc) -> Doc:
    """The few words after each "but not" or "except"."""
    found = lists_of(reply).pattern(r"(?i)\b<but_not> ((?:[^\s,]+ ?){1,3})").findall(reply.written)
    return Doc(", ".join(found), reply.language)


def narrowings_in(reply: Doc) -> list[Doc]:
    """The clauses that take only a part of what was offered."""
    return [clause for clause in reply.clauses if has(clause, "only")]


def adds_to_a_yes(reply: Doc) -> bool:
    """Whether it agrees and then turns to a further matter: "Yes. Then show me #B200"."""
    return has(reply, "besides") and says_yes(reply)


@once_per_doc
def asks_leave(said: Doc) -> Reading[bool]:
    """Whether the assistant waits for a yes. Any other question that a yes could answer is an unsure yes."""
    if "asks_leave" not in lists_of(said):
        return Reading("?" in said.flat, False)
    asking = closed_questions(said)
    plainly = next((one for one in asking if has(one, "asks_leave", "offers", "asks_if_right")), None)
    if plainly:
        return Reading(True, True, plainly.written)
    return Reading(True, False, asking[0].written) if asking else Reading(False, True)


@once_per_doc
def closed_questions(said: Doc) -> list[Doc]:
    """The sentences that a yes could answer. "Which shall I cancel?" and "Anything else?" are not among them."""
    return [
        sentence
        for sentence in said.sentences
        if ("?" in sentence.flat or has(sentence, "asks_leave", "offers"))
        and not (asks_openly(sentence) or has(next(iter(sentence.clauses), sentence), "asks_for_more"))
    ]


def asks_for_an_answer(said: Doc) -> bool:
    """Whether it has a question other than "Anything else?"."""
    return any("?" in sentence.flat and not has(sentence, "asks_for_more") for sentence in said.sentences)


def asks_openly(sentence: Doc) -> bool:
    """Whether it asks for a detail: "Which one?", "Please let me know your card"."""
    return bool(lists_of(sentence).pattern(r"\W*(?:<padding> )*(?:<leads_in> )?<asks_openly>\b").match(sentence.flat))


@once_per_doc
def reports_failure(said: Doc) -> Reading[bool]:
    """Whether the text tells that something went wrong. A negation alone is an unsure yes."""
    if "failure" not in lists_of(said):
        return Reading(False, False)
    if has(said, "failure"):
        return Reading(True, True, next((one for one in said.sentences if has(one, "failure")), said).written)
    return Reading(True, False, said.written) if said.negations else Reading(False, True)


def finds_nothing(error: str) -> bool:
    """Whether a tool's error is about what was asked for, so that the tool itself works."""
    return has(Doc(error.replace("_", " ")), "nothing_found")


def has(text: Doc, *entries: str) -> bool:
    """Whether the text holds a phrase of one of these entries."""
    lists = lists_of(text)
    return text.may_have(lists, *entries) and bool(lists.phrases(*entries).search(text.flat))


def lists_of(text: Doc) -> WordLists:
    """The `replies` of its language."""
    return text.language.lists("replies")
