"""What a reply says beside its yes: whether that only retells the offer, or denies, corrects or sets a condition."""

import re
from itertools import pairwise
from unicodedata import combining, normalize

from treeaccept.dialogue.calls import Call
from treeaccept.reading.offers import is_two_sided, values_of, work_of
from treeaccept.reading.replies import (
    NOES,
    Clause,
    asks_openly,
    clauses_of,
    cues_of,
    has,
    has_reservation,
    lists_of,
    without_harmless,
)
from treeaccept.text.doc import Doc, once_per_doc
from treeaccept.text.ids import id_form, id_key

_RETOLD = 0.7  # of a clause's words; users retell an offer partly in words of their own
_LONGEST_FRAGMENT = 5  # words
_PHRASE = 3  # words of weight, which an offer and a reply seldom share by chance
_STEM = 4  # letters


def qualifies(offer: Doc, reply: Doc, call: Call) -> bool:
    """Whether the reply may deny, set a condition, correct, or give a figure that is not the call's."""
    reply = _on_this_matter(reply)
    kept = [clause for clause in clauses_of(reply) if not _singles_out(clause, offer, reply, call)]
    if kept != clauses_of(reply):
        reply = Doc(" ".join(clause.text + clause.stop for clause in kept), reply.language)
    own = " ".join(_without_echoes(sentence, offer) for sentence in reply.sentences)
    if "go_ahead" in cues_of(reply):  # "Go ahead. Do I pay first?" puts nothing off
        for question in (clause.text for clause in kept if clause.only_asks and "?" in clause.stop):
            own = own.replace(question, lists_of(reply).phrases("times").sub(" ", question))
    if any(has_reservation(Doc(own, text.language)) for text in (reply, offer)) or corrects(offer, reply, call):
        return True
    fragments = (clause for before, clause in pairwise(clauses_of(reply)) if _hangs_on(before, clause, reply))
    if not all(retells(clause.rest, offer, reply, work_of(call)) for clause in fragments):
        return True
    return any(has_new_figure(clause, offer, call) and not has(clause, "besides") for clause in _statements(reply))


def corrects(offer: Doc, reply: Doc, call: Call) -> bool:
    """Whether it asks for a change. "Yes, change it to Friday" does not, where that is the change that was offered."""
    entries = ("corrections",) if restates(offer, reply) else ("corrections", "wishes")
    corrections_in = lists_of(reply).phrases(*entries).findall
    for clause in map(without_harmless, _statements(reply)):
        words = [word for word in corrections_in(clause.flat) if _stem(word) != _stem(work_of(call))]
        if words and not (retells(" ".join(words), offer, reply) and retells(clause.flat, offer, reply, share=_RETOLD)):
            return True
    return False


def restates(offer: Doc, reply: Doc) -> bool:
    """Whether it spells out what it agrees to: "Yes, move both flights to economy class"."""
    rests = (clause.rest for clause in clauses_of(reply) if not clause.only_asks)
    return any(len(_weighty(rest, reply)) >= _PHRASE and retells(rest, offer, reply) for rest in rests)


def tells_news(offer: Doc, reply: Doc, call: Call) -> bool:
    """Whether the user says something of themselves that the offer and the call do not have.

    No word shows whether that is a reason ("I found it cheaper") or a refusal ("I have reconsidered").
    """
    known = Doc(" ".join((offer.written, work_of(call), *map(str, values_of(call)))), offer.language)
    for clause in clauses_of(without_harmless(reply)):
        text = Doc(clause.text, reply.language)
        is_of_user = has(text, "speaker") or "speaker" not in lists_of(reply)
        is_statement = not (clause.only_asks or "?" in clause.stop or has(text, "thanks", "besides"))
        if is_of_user and is_statement and not retells(clause.rest, known, reply, share=0.5):
            return True
    return False


def retells(text: str, offer: Doc, reply: Doc, verb: str = "", share: float = 1) -> bool:
    """Whether the offer, or the verb, has this share of the words of weight in a part of the reply."""
    stems = _weighty(text, reply)
    return sum(stem in _stems(offer) or stem == _stem(verb) for stem in stems) >= share * len(stems)


def _weighty(text: str, like: Doc) -> list[str]:
    """The stems of its words of weight."""
    rest = lists_of(like).phrases("go_ahead", "weak_yes", "padding", "pointers", "articles").sub(" ", text)
    return [_stem(word) for word in re.findall(r"\w+", rest) if len(word) > 2 or word.isdigit()]


def _without_echoes(sentence: Doc, offer: Doc) -> str:
    """Without each word that opens a phrase of the offer: "not", where both have "and not add a replacement"."""
    words = sentence.flat.split()
    if len(_weighty(sentence.flat, sentence)) < 2 * _PHRASE or is_two_sided(offer):
        return sentence.flat
    phrases = (tuple(_weighty(" ".join(words[at : at + 3 * _PHRASE]), sentence)[:_PHRASE]) for at in range(len(words)))
    echoes = (phrase in _phrases(offer) for phrase in phrases)
    return " ".join(word for word, echo in zip(words, echoes, strict=True) if not (echo and _weighty(word, sentence)))


@once_per_doc
def _phrases(offer: Doc) -> set[tuple[str, ...]]:
    stems = _weighty(offer.flat, offer)
    return {tuple(stems[at : at + _PHRASE]) for at in range(len(stems) - _PHRASE + 1)}


def has_new_figure(text: Doc, offer: Doc, call: Call) -> bool:
    """Whether the text has a number that neither the offer nor the call has."""
    sent = Doc(" ".join(map(str, values_of(call))), offer.language)
    return bool((new := _figures(text) - _figures(offer)) and new - _figures(sent))


def unaccented(text: str) -> str:
    return text if text.isascii() else "".join(one for one in normalize("NFD", text) if not combining(one))


@once_per_doc
def _on_this_matter(reply: Doc) -> Doc:
    """The reply up to where it takes up a further matter, unless it goes on to refuse something.

    After "Go ahead. Also, I ordered a lamp.", the rest is about the lamp.
    """
    sentences = reply.sentences
    turn = next((place for place, one in enumerate(sentences) if place and has(one, "besides")), len(sentences))
    head = Doc(" ".join(one.written for one in sentences[: turn + 1]), reply.language)
    if "go_ahead" in cues_of(head) and not any(has(one, *sorted(NOES)) for one in sentences[turn + 1 :]):
        return head
    return reply


def _singles_out(clause: Clause, offer: Doc, reply: Doc, call: Call) -> bool:
    """Whether it only picks the call's objects from those offered: "but only #A100", "but not #B200"."""
    found = lists_of(reply).pattern(r"(?:(?P<out><but_not>)|(?:\w+ )?<only>) (?P<ids>.+)").fullmatch(clause.rest)
    if not found or not retells(found["ids"], offer, reply):
        return False
    named = set(map(id_key, Doc(found["ids"]).ids))
    forms = set(map(id_form, named))
    sent = {id_key(value) for value in values_of(call) if id_form(id_key(value)) in forms}
    return bool(sent) and (sent.isdisjoint(named) if found["out"] else sent <= named)


def _hangs_on(before: Clause, clause: Clause, reply: Doc) -> bool:
    """Whether a few words follow a yes, and are no sentence of their own: "Yes, from savings"."""
    follows_yes = bool(before.cues) and not before.rest and before.stop == ","
    opening = clause.text.removesuffix(clause.rest).strip()
    is_bare = not opening or bool(lists_of(reply).pattern(r"(?:<articles>|<only>)\b").match(opening))
    return follows_yes and is_bare and len(clause.text.split()) <= _LONGEST_FRAGMENT and not clause.only_asks


@once_per_doc
def _statements(reply: Doc) -> list[Doc]:
    """Its clauses, but for those that ask what or when."""
    clauses = ((Doc(clause.text, reply.language), clause) for clause in clauses_of(reply))
    return [text for text, clause in clauses if not (clause.only_asks and asks_openly(text))]


@once_per_doc
def _stems(text: Doc) -> set[str]:
    as_written = re.findall(r"\w+", text.written.lower())  # where "j'annule" is still two words
    return set(map(_stem, (*as_written, *text.words)))


def _stem(word: str) -> str:
    return unaccented(word)[:_STEM]


@once_per_doc
def _figures(text: Doc) -> frozenset[str]:
    """Its runs of digits and its numbers in words, but for "one", which is mostly a pronoun."""
    spelled = (str(amount.value) for _, amount in text.numerals if amount.value != 1)
    return frozenset(figure.lstrip("0") for figure in (*re.findall(r"\d+", text.flat), *spelled)) - {""}
