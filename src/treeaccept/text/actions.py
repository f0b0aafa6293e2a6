"""Kinds of action, as a text speaks of them and as a tool's name tells them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from .folding import flatten
from .languages import phrases, phrases_by_meaning
from .pattern import lazy

_SPOKEN = {kind: lazy(rf"\b{source}\b") for kind, source in phrases_by_meaning("ACTIONS").items()}
KINDS = frozenset(_SPOKEN)
_PARTS = lazy(r"\b(?:" + "|".join(f"(?P<{part}>{one})" for part, one in phrases_by_meaning("PARTS").items()) + r")\b")

# Tools have English names, whatever language their agent speaks.
_VERBS = {
    "cancel": "cancel cancellation void terminate revoke unsubscribe discontinue annul withdraw recall",
    "create": "book rebook reserve create make new place schedule open register file purchase buy order enroll "
    "subscribe signup insert checkout",
    "change": "change update modify edit amend adjust switch upgrade downgrade reschedule rebook move rename reset "
    "extend postpone set patch upsert save renew assign",
    "add": "add attach append",
    "delete": "delete remove erase drop purge destroy discard",
    "exchange": "exchange swap replace",
    "return": "return",
    "refund": "refund reimburse",
    "pay": "pay charge transfer wire withdraw deposit topup checkout",
    "send": "send resend email mail forward issue notify post reply",
    "block": "block lock suspend freeze disable deactivate pause",
    "unblock": "unblock unlock unfreeze activate reactivate enable resume restore",
    "close": "close archive resolve",
    "hand_over": "escalate handoff handover",
}
_KINDS_BY_VERB = {
    verb: {kind for kind, verbs in _VERBS.items() if verb in verbs.split()}
    for verb in " ".join(_VERBS.values()).split()
}
_READS = frozenset(
    "get find list search calculate calc compute think lookup look read fetch query retrieve check show view "
    "describe count estimate quote track verify validate authenticate identify login load browse select inspect "
    "preview compare convert summarize summarise translate can is has".split()
)
_ASIDES = frozenset("think log trace telemetry calculate calculator".split())
_ALSO_NOUNS = frozenset("order email mail file book post schedule return refund transfer exchange issue charge".split())
_FACTS = frozenset("details info status history balance availability policy summary rate rates".split())
_STARTS = frozenset("make new place open create file issue post send".split())  # create_refund is a refund
_CARRIES_OUT = frozenset("process initiate request start submit do execute perform handle run api tool".split())
_CASES = frozenset("ticket issue case incident alert dispute complaint conversation thread".split())
_MONEY = frozenset("payment money funds account card savings".split())
_PEOPLE = frozenset("to back human agent agents operator person support specialist representative manager".split())
_CHANGES = frozenset({"add", "delete", "exchange", "block", "unblock"})  # each is a change, and a change may be each
# Other kinds by which a text may speak of a tool's work: a changed flight is "booked", a new ticket "escalated".
ALSO_CALLED = {
    "add": {"create"},
    "cancel": {"delete", "close", "block"},
    "change": {"create"},
    "close": {"cancel", "delete"},
    "create": {"add", "hand_over"},
    "delete": {"cancel", "close"},
    "exchange": {"return"},
    "hand_over": {"send"},
    "pay": {"send", "change", "add", "refund"},
    "refund": {"return", "send", "add", "pay"},
    "send": {"add", "create", "hand_over"},
}
_SIGNS_IN = lazy(rf"\b{phrases('SIGNS_IN')}")
_PAST_FORM = lazy(phrases("PAST_FORMS"))
_VERB_ENDING = lazy(rf"{phrases('VERB_ENDINGS')}$")
_NAME_WORDS = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def actions_in(text: str, among: Iterable[str] = KINDS) -> set[str]:
    """The kinds of action that the text speaks of, in any tense."""
    flat = flatten(text)
    return {kind for kind in among if _SPOKEN[kind].search(flat)}


def stems_of(verbs: Iterable[str]) -> list[str]:
    return [stem for stem in map(_stem_of, verbs) if len(stem) > 2]


@lru_cache(maxsize=4096)
def _stem_of(verb: str) -> str:
    return _VERB_ENDING.sub("", verb)


def _is_form_of(word: str, stem: str) -> bool:
    """A Russian stem may change its last letter («освобожден»), and one more letter makes a noun («отмена»)."""
    if word.isascii():
        return word.startswith(stem) and 0 < len(word) - len(stem) < 6
    return word.startswith(stem[: max(5, len(stem) - 1)]) and 1 < len(word) - len(stem) < 6


def past_forms_in(words: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(_PAST_FORM.fullmatch, words))


def past_forms_of(verbs: Iterable[str], among: Iterable[str]) -> frozenset[str]:
    """Those of the words that say that one of the verbs was done. It takes no list of verbs: "release", "released"."""
    stems = stems_of(verbs)
    openings = tuple(stem[:5] for stem in stems)
    past = past_forms_in(word for word in among if word.startswith(openings))
    return frozenset(word for word in past if any(_is_form_of(word, stem) for stem in stems))


def parts_in(text: str) -> set[str]:
    """The parts of an object that the text names, such as its address."""
    flat = flatten(text)
    return {found.lastgroup for found in _PARTS.finditer(flat) if found.lastgroup}


@lru_cache(maxsize=10_000)
def actions_of_tool(name: str) -> frozenset[str]:
    """The kinds by which a text may speak of the tool's work. Empty if it only reads, or if its name does not tell."""
    words = words_of_name(name)
    verb = _verb_in(words)
    if verb not in _KINDS_BY_VERB:
        return frozenset()
    kinds = set(_KINDS_BY_VERB[verb])
    for before, word in pairwise(words):
        if before in ("and", "or") or (verb in _STARTS and word != "order"):
            kinds.update(_KINDS_BY_VERB.get(word, ()))
    if verb in _STARTS and {"payment", "money", "funds"}.intersection(words):
        kinds.add("pay")
    if verb == "transfer" and _PEOPLE.intersection(words) and not _MONEY.intersection(words):
        kinds = {"hand_over"}
    if "change" in kinds:
        return frozenset(kinds | _CHANGES)
    return frozenset(kinds | {"change"} if kinds & _CHANGES else kinds)


@lru_cache(maxsize=10_000)
def only_reads(name: str) -> bool:
    """Whether the tool's name says that it changes nothing: `get_order`, `orders.list`, `orderStatus`."""
    words = words_of_name(name)
    verb = _verb_in(words)
    if verb == "check" and words[-1] in ("in", "out"):
        return False
    return verb in _READS if verb else not _FACTS.isdisjoint(words[-1:])


@lru_cache(maxsize=10_000)
def is_aside(name: str) -> bool:
    """Whether the tool serves the agent and not its user: `think`, `log_event`."""
    return not _ASIDES.isdisjoint(words_of_name(name)) and not actions_of_tool(name)


@lru_cache(maxsize=10_000)
def words_of_name(name: str) -> tuple[str, ...]:
    """Of a name in snake case, in camel case or with dots."""
    return tuple(word.lower() for word in _NAME_WORDS.findall(name))


def speaks_of_signing_in(names: Iterable[str], meaning: str) -> bool:
    """Whether a node's or its tools' names, or its meaning, say that it identifies the user."""
    texts = (*(" ".join(words_of_name(name)) for name in names), meaning)
    return any(_SIGNS_IN.search(flatten(text)) for text in texts)


def _verb_in(words: tuple[str, ...]) -> str:
    """The first verb, or "". One that is a noun too counts only if there is no other: `order_cancel`, `file_search`."""
    if "resolve" in words and _CASES.isdisjoint(words):
        return "lookup"  # of a name to an id
    verbs = [word for word in words if word in _KINDS_BY_VERB or word in _READS]
    if plain := [verb for verb in verbs if verb not in _ALSO_NOUNS]:
        is_object = words[0] in _ALSO_NOUNS and words[0] != "order" and plain[0] in ("new", "open", "check", "quote")
        return words[0] if is_object else plain[0]  # book_new_flight, email_quote
    if not verbs or words[-1] in _FACTS:
        return ""
    before = words[: words.index(verbs[0])][-1:]
    if before and not (before[0] in _CARRIES_OUT or before[0].endswith("s")):
        return ""  # `dispute_charge` charges nothing, unlike `process_charge` and `payments.charge`
    return next((verb for verb in verbs if verb != "order"), "order" if words[0] == "order" else "")
