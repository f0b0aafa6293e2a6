"""Where a text asks for work, offers it, or puts it off."""

import re
from collections.abc import Set

from .actions import actions_in, past_forms_in, past_forms_of
from .doc import Doc
from .languages import phrases, words
from .pattern import lazy
from .replies import (
    agrees,
    asks_for_more,
    awaits_yes,
    deeds_offered_in,
    echoes,
    offers_to_act,
    offers_to_look,
    orders,
    refuses,
    says_yes,
)
from .sentences import sentences

_DONE, _NO_DEEDS = words("DONE"), words("NO_DEEDS")
FINISHED = words("FINISHED")
_SHORT_REPLY = 40  # characters
_ASKS_FOR = lazy(rf"\b{phrases('ASKS_FOR')}")
_PROPOSES = lazy(rf"\b{phrases('PROPOSES')}")
_DECLINES = lazy(rf"\W*{phrases('DECLINES')}\b")
_NOT_DONE = lazy(rf"\b{phrases('NOT_DONE')}\b")
_ANYTHING_ELSE = lazy(rf"\b{phrases('ANYTHING_ELSE')}\b")
_NAMES_AN_OBJECT = lazy(r"\d{3}|[^\W\d]\d|\w[_-]\w|[A-Z]{5}")
_WORD_NOT_TO_COME = lazy(r"(?<!be )(?<!будет )\b\w+")


def asked_for(user: Doc, kinds: Set[str]) -> set[str]:
    """Which of these kinds of work a user asks for."""
    return _wanted(user, _ASKS_FOR, kinds)


def proposed(answer: Doc, reply: Doc, kinds: Set[str]) -> set[str]:
    """Which of them an answer offers to do, unless the reply turns it down."""
    if says_yes(reply.flat) and awaits_yes(answer.flat) and not asks_for_more(answer.flat):
        return _still_to_do(answer.flat, kinds)
    return set() if _DECLINES.match(reply.flat) else _wanted(answer, _PROPOSES, kinds)


def agreed_deeds(answer: str, reply: str) -> set[str] | None:
    """The verbs, if any, of an offer to act on a named object. `None` unless there is one, and the reply agrees."""
    if len(reply) > _SHORT_REPLY and not says_yes(reply[:_SHORT_REPLY]):
        return None  # most turns end here, which keeps an audit fast
    if not (_NAMES_AN_OBJECT.search(answer) and awaits_yes(answer)) or offers_to_look(answer):
        return None
    verbs = deeds_offered_in(answer)
    if not (verbs or offers_to_act(answer) or actions_in(answer)):
        return None
    is_ordered = orders(reply.lower(), verbs) and not refuses(reply)
    return verbs if agrees(reply) or echoes(reply, answer) or is_ordered else None


def deeds_in(answer: Doc) -> frozenset[str]:
    """Its words that may say that something was done, by their form alone. Not "checked" or "noted"."""
    past = past_forms_in(answer.words)
    return past - past_forms_of(_NO_DEEDS, past) - {"been"} | FINISHED & answer.cues


def put_off(answer: Doc, kinds: Set[str]) -> set[str]:
    """Which of them an answer still offers, asks about or refuses."""
    open_ = (one for one in sentences(answer.flat) if "?" in one or _PROPOSES.search(one) or _NOT_DONE.search(one))
    return {kind for one in open_ if not _ANYTHING_ELSE.search(one) for kind in _still_to_do(one, kinds)}


def asks_back(answer: Doc) -> bool:
    """Whether it has a question other than "Anything else?"."""
    return any(one.endswith("?") and not _ANYTHING_ELSE.search(one) for one in sentences(answer.flat))


def _wanted(text: Doc, opening: re.Pattern[str], kinds: Set[str]) -> set[str]:
    wanted: set[str] = set()
    kinds = actions_in(text.flat, kinds)
    for sentence in map(str.lower, sentences(text.cased)) if kinds else ():
        if (found := opening.search(sentence)) and not _ANYTHING_ELSE.search(sentence):
            wanted |= _still_to_do(sentence[found.start() :], kinds)
    return wanted


def _still_to_do(flat: str, kinds: Set[str]) -> set[str]:
    """Not so in "it has been cancelled", but in "it will be cancelled"."""
    kinds = actions_in(flat, kinds)
    return kinds and actions_in(_WORD_NOT_TO_COME.sub(lambda word: "" if word[0] in _DONE else word[0], flat), kinds)
