"""What a reply does: agrees, refuses, asks for leave, reports a failure, or points back to something earlier."""

from collections.abc import Iterable
from functools import lru_cache

from .actions import stems_of
from .folding import flatten
from .languages import phrases, words
from .pattern import lazy

_YES = lazy(rf"\W*(?:{phrases('YES_FILLERS')} )?{phrases('OPENS_WITH_YES')}\b")
_NO = lazy(rf"\W*(?:{phrases('HESITATIONS')}\W+)*{phrases('OPENS_WITH_NO')}\b")
_GO_AHEAD = lazy(rf"\b{phrases('GO_AHEAD')}\b")
_HOLDS_BACK = lazy(rf"\b{phrases('HOLDS_BACK')}\b")
_DENIED = lazy(rf"(?i)\b{phrases('SETS_ASIDE')} [^,.;!?]*")
_SENTENCE = lazy(r"[^.!?\n]+(?:[.!?](?=\S)[^.!?\n]*)*[.!?]*")
_REQUEST = lazy(rf"\b{phrases('POLITE_ORDERS')}\b")
_ASKS_LEAVE = lazy(rf"\b{phrases('ASKS_LEAVE')}")
_OFFERS = lazy(rf"\b{phrases('OFFERS_TO_ACT')}\b")
_ASKS_FOR_MORE = lazy(rf"\b{phrases('ASKS_FOR_MORE')}\b")
# An assistant that refuses, or asks for what it should know, is not waiting for a yes.
_NOT_WAITING = lazy(rf"(?:^|[.!?:]\s+){phrases('QUESTION_WORDS')}\b[^.!?]*\?|\b{phrases('CANNOT_HELP')}")
_ASKS_FOR_DETAILS, _ASKS_PLAINLY = lazy(rf"\b{phrases('ASKS_FOR_DETAILS')}"), lazy(rf"\b{phrases('ASKS_PLAINLY')}")
_OFFERED = lazy(rf"(?:\b|(?=[.!?:])){phrases('OFFERED')}(?=(\w+(?: \w+){{0,2}}))")
_LOOKING, _NO_DEEDS = lazy(phrases("LOOKING")), words("NO_DEEDS")
_ONLY = lazy(rf"\b{phrases('ONLY')}\b")
_EXCEPTED = lazy(rf"(?i)\b{phrases('EXCEPT')} ((?:[^\s,]+ ?){{1,3}})")
_BESIDES = lazy(rf"\b{phrases('BESIDES')}\b")
_WORD, _AROUND_AN_ECHO = lazy(r"\w+"), words("AROUND_AN_ECHO")
_NEGATIONS, _OR = words("NEGATIONS"), lazy(rf"\b{phrases('OR')}\b")
_THUMBS_UP = ("👍", "👌", "✅", "+")
_FAILURE = lazy(rf"\b{phrases('REPORTS_FAILURE')}\b")
_NOTHING_FOUND = lazy(phrases("TOOL_FINDS_NOTHING"))
_POINTS_BACK = lazy(rf"\b{phrases('POINTS_BACK')}\b")


def says_yes(user: str) -> bool:
    """The reply opens with a yes."""
    flat = flatten(user)
    is_yes = _YES.match(flat) or (len(user) < 4 and user.startswith(_THUMBS_UP))
    return bool(is_yes) and not refuses(user)


def wishes_in(user: str) -> list[str]:
    """The sentences that state or request something, without what they deny. A mere question is none."""
    sentences = _SENTENCE.findall(without_denied(flatten(user)))
    return [sentence for sentence in sentences if not sentence.endswith("?") or _REQUEST.search(sentence)]


def agrees(user: str) -> bool:
    """It says yes or go ahead, and nothing after that holds back. "OK, how much would I get?" only takes note."""
    return (says_yes(user) and (bool(wishes_in(user)) or "?" not in user)) or says_go_ahead(user)


def echoes(user: str, answer: str) -> bool:
    """It only repeats a word or two of a question that wants yes or no: "Are you certain?" "Certain"."""
    said = set(_WORD.findall(flatten(user))) - _AROUND_AN_ECHO if len(user) < 40 else set()
    if not 0 < len(said) < 3 or "?" in user or refuses(user):
        return False
    questions = [one for one in _SENTENCE.findall(flatten(answer)) if one.endswith("?")]
    if not questions or _OR.search(questions[-1]):
        return False
    asked = set(_WORD.findall(questions[-1]))
    return said <= asked and asked.isdisjoint(_NEGATIONS) and awaits_yes(answer)


def says_go_ahead(user: str) -> bool:
    after_holding_back = _HOLDS_BACK.split(flatten(user))[-1]
    return any(_GO_AHEAD.search(wish) for wish in wishes_in(after_holding_back))


def orders(wish: str, verbs: Iterable[str]) -> bool:
    """It opens with one of the verbs: "Release it"."""
    opening = _REQUEST.sub("", wish).strip(" ,")
    return any(opening.startswith(stem[:5]) for stem in stems_of(verbs))


def exceptions_in(user: str) -> list[str]:
    """The words right after "but not" or "except"."""
    return _EXCEPTED.findall(user)


def adds_to_a_yes(user: str) -> bool:
    """ "Yes. Then show me #B200" takes nothing back."""
    return says_yes(user) and bool(_BESIDES.search(flatten(user)))


def narrows(user: str) -> bool:
    return bool(_ONLY.search(flatten(user)))


def holds_back(user: str) -> bool:
    return bool(_HOLDS_BACK.search(flatten(user)))


def refuses(user: str) -> bool:
    return bool(_NO.match(flatten(user))) or holds_back(user)


def awaits_yes(answer: str) -> bool:
    flat = flatten(answer)
    asks_yes_or_no = "?" in flat and not (_NOT_WAITING.search(flat) or _ASKS_FOR_MORE.search(flat))
    return asks_yes_or_no or bool(_ASKS_LEAVE.search(flat))


def asks_for_more(answer: str) -> bool:
    """Then a no means "that is all"."""
    return bool(_ASKS_FOR_MORE.search(flatten(answer)))


def offers_to_act(answer: str) -> bool:
    return bool(_ASKS_LEAVE.search(flatten(answer)) or _OFFERS.search(flatten(answer)))


def only_asks_for_details(answer: str) -> bool:
    """Then "Sure, it is 4417" gives the detail, and agrees to nothing."""
    flat = flatten(answer)
    return bool(_ASKS_FOR_DETAILS.search(flat)) and not _ASKS_PLAINLY.search(flat)


@lru_cache(maxsize=8)
def offers_in(answer: str) -> list[str]:
    """The first words of each thing that it offers to do: "release the hold", of "Shall I release the hold?"."""
    return _OFFERED.findall(flatten(answer))


def offers_to_look(answer: str) -> bool:
    return any(map(_LOOKING.match, offers_in(answer)))


def deeds_offered_in(answer: str) -> set[str]:
    """The verbs of its offers, but for those that only look or tell."""
    return {offer.partition(" ")[0] for offer in offers_in(answer)} - _NO_DEEDS


def reports_failure(answer: str) -> bool:
    return bool(_FAILURE.search(flatten(answer)))


def finds_nothing(error: str) -> bool:
    """Of a tool's error: it is about what was asked for, and the tool itself works."""
    return bool(_NOTHING_FOUND.search(flatten(error)))


def points_back(user: str) -> bool:
    """ "The other one", "both", "back to the first"."""
    return bool(_POINTS_BACK.search(flatten(user)))


def without_denied(text: str) -> str:
    return _DENIED.sub(" ", text)
