"""Where a text asks for work, offers it, or puts it off."""

import re
from collections.abc import Set

from .actions import actions_in
from .languages import phrases, words
from .pattern import lazy
from .prepared import Text
from .sentences import sentences

_DONE = words("DONE")
_ASKS_FOR = lazy(rf"\b{phrases('ASKS_FOR')}")
_PROPOSES = lazy(rf"\b{phrases('PROPOSES')}")
_DECLINES = lazy(rf"\W*{phrases('DECLINES')}\b")
_NOT_DONE = lazy(rf"\b{phrases('NOT_DONE')}\b")
_ANYTHING_ELSE = lazy(rf"\b{phrases('ANYTHING_ELSE')}\b")
_WORD_NOT_TO_COME = lazy(r"(?<!be )(?<!будет )\b\w+")


def asked_for(user: Text, kinds: Set[str]) -> set[str]:
    """Which of these kinds of work a user asks for."""
    return _wanted(user, _ASKS_FOR, kinds)


def proposed(answer: Text, reply: Text, kinds: Set[str]) -> set[str]:
    """Which of them an answer offers to do, unless the reply turns it down."""
    return set() if _DECLINES.match(reply.flat) else _wanted(answer, _PROPOSES, kinds)


def put_off(answer: Text, kinds: Set[str]) -> set[str]:
    """Which of them an answer still offers, asks about or refuses."""
    open_ = (one for one in sentences(answer.flat) if "?" in one or _PROPOSES.search(one) or _NOT_DONE.search(one))
    return {kind for one in open_ if not _ANYTHING_ELSE.search(one) for kind in _still_to_do(one, kinds)}


def asks_back(answer: Text) -> bool:
    """Whether it has a question other than "Anything else?"."""
    return any(one.endswith("?") and not _ANYTHING_ELSE.search(one) for one in sentences(answer.flat))


def _wanted(text: Text, opening: re.Pattern[str], kinds: Set[str]) -> set[str]:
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
