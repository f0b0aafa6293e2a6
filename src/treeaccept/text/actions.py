"""Kinds of action, as a text speaks of them and as a tool's name tells them."""

from functools import cache, lru_cache
from itertools import pairwise

from .folding import flatten
from .pattern import lazy

# Each kind with the words that speak of it, in any tense. A word that more often names a thing (order, booking,
# payment) stands only in a phrase.
_SPOKEN = {
    "cancel": r"cancel\w*|call(?:s|ed|ing)? off|void(?:ed|ing)?|terminat\w+|revok\w+|unsubscrib\w+"
    r"|отмен\w+|аннулир\w+|расторг\w+|отозва\w+|отзов\w+",
    "create": r"(?:re)?book(?:s|ed)?|booking(?= (?:a|an|the|this|you|your)\b)|reserv(?:e|ed|ing)|creat\w+|ordered"
    r"|(?:to|will|ill|i) order|plac(?:e|ed|ing)|schedul(?:e|ed|ing)|(?:to|will|ill|i) open|opened|regist(?:er|ered)"
    r"|filed|purchas(?:e|ed|ing)|buy|bought|sign(?:ed)? (?:you )?up|enroll?(?:ed)?|set up|subscribed?"
    r"|new (?:booking|reservation|order|appointment|ticket)"
    r"|(?:proceed|go ahead) with (?:the|this|your) (?:booking|reservation|order)"
    r"|(?:за)?бронир(?!овани)\w+|созда\w+|оформ\w+|закаж\w+|заказ(?:ать|ал\w*|ан\w*|ыва\w+)|запис(?:ать|ал\w*|ан\w*)"
    r"|запиш\w+|зарегистрир\w+|(?:за)?резервир\w+|куп(?:ить|ил\w*|лю|лен\w*)|откр(?:ыть|ыл\w*|ыт\w?|ою)",
    "change": r"chang(?:e|es|ed|ing)|updat\w+|modif\w+|edit(?:ed|ing)?|amend\w*|adjust\w*|switch\w*|(?:up|down)grad\w+"
    r"|reschedul\w+|rebook\w*|mov(?:e|ed|ing)|renam\w+|reset\w*|corrected|extend\w*|postpon\w+|set(?! up)"
    r"|измен\w+|(?:по|с)?меня(?:ть|л\w*|ю|ем)|смен(?:ить|ил\w*|ю|а|у|ен\w*)|обнов\w+|перен[еоё]с\w*|исправ\w+"
    r"|продл\w+|сброс\w+|сброш\w+|переимен\w+|(?:от|с)?(?:редактир|корректир)\w+",
    "add": r"add(?:s|ed|ing)?|attach\w*|append\w*|добав\w+|прикреп\w+|подключ\w+",
    "delete": r"delet\w+|remov\w+|eras\w+|удал(?:ить|ил\w*|ю|им|ен\w?|ени\w|я\w+)|убра\w+|убер\w+|отключ\w+",
    "exchange": r"exchang\w+|swap\w*|replac\w+|обмен\w*|замен\w+",
    "return": r"return\w*|send (?:\w+ )?back|возврат\w*|верн(?:уть|ул\w*|у|ем)|возвращ\w+",
    "refund": r"refund\w*|reimburs\w+|credited|money back|возврат\w*|верн(?:уть|ул\w*|у|ем)|возвращ\w+|возме[сщ]\w+",
    "pay": r"pay(?:s|ing)?|paid|charg(?:e|ed|ing)|transfer\w*|wired?|withdraw\w*|deposit(?:ed)?|top(?:ped)? up"
    r"|(?:make|made|process|send) (?:a|the|this|your) payment|(?:о|за)?пла[тч](?:ить|ил\w*|у|ен\w*|а)"
    r"|перев(?:ести|ел\w*|еду|еден\w*|од\w*)|перечисл\w+|спис(?:ать|ал\w*|ан\w*)|спиш\w+|пополн\w+",
    "send": r"(?:re)?sen(?:d|ds|ding|t)|emailed|forward(?:ed)?|issu(?:ed|ing)|(?:to|will|ill|i|can) (?:issue|email)"
    r"|notif(?:y|ied)|отправ(?!лени)\w+|высл\w+|вышл[юе]\w*|посла\w+|пошл[юе]\w*|выда[мнлт]\w*",
    "block": r"(?:b?lock|suspend)(?:ed|ing)?|freez\w+|frozen?|d(?:isabl|eactivat)\w+|paus\w+"
    r"|(?:за)?блокир\w+|заморо[зж]\w+|приостанов\w+",
    "unblock": r"unb?lock\w*|unfreez\w+|unfrozen?|(?:re)?activat\w+|enabl\w+|resum(?:e|ed|ing)|restor\w+"
    r"|разблокир\w+|разморо[зж]\w+|активир\w+|возобнов\w+|восстанов\w+",
    "close": r"clos(?:e|ed|ing|ure)|archiv\w+|закр(?:ыть|ыл\w*|ыт\w*|ою|оем)",
    "hand_over": r"transfer\w*|escalat\w+|hand(?:ed|ing)? (?:\w+ )?(?:over|off)|connect(?:ed|ing)? you"
    r"|перев(?:ести|ел\w*|еду|ожу)|переключ\w+|переда[млнт]\w*|соедин\w+",
}
# The verbs that a tool's name has for each kind.
_IN_NAMES = {
    "cancel": "cancel cancellation void terminate revoke unsubscribe",
    "create": "book rebook reserve create make new place schedule open register file purchase buy order enroll "
    "subscribe signup insert",
    "change": "change update modify edit amend adjust switch upgrade downgrade reschedule rebook move rename reset "
    "extend postpone set patch upsert save",
    "add": "add attach append",
    "delete": "delete remove erase drop",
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
_READS = (
    "get find list search calculate calc compute think lookup look read fetch query retrieve check show view "
    "describe count estimate quote track verify validate authenticate identify load browse select inspect preview "
    "compare convert summarize summarise translate can is has"
)
_READS_LAST = "details info status history balance availability policy summary"  # order_status, with no verb
_STARTS = "make new place open create file issue post send"  # in create_refund, the second word tells the kind
_PAYMENTS = "payment money funds"
_PEOPLE = "human agent agents operator person support specialist representative manager supervisor staff team"

# "Change" may be said of each of these, and a tool that changes may do each.
_CHANGES = frozenset({"add", "delete", "exchange", "block", "unblock"})

_NAME_WORDS = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PATTERNS = {kind: lazy(rf"\b(?:{source})\b") for kind, source in _SPOKEN.items()}


def actions_in(text: str) -> set[str]:
    """The kinds of action that the text speaks of, in any tense."""
    flat = flatten(text)
    return {kind for kind, pattern in _PATTERNS.items() if pattern.search(flat)}


@lru_cache(maxsize=10_000)
def actions_of_tool(name: str) -> frozenset[str]:
    """The kinds by which a text may speak of the tool's work. None if it only reads, or if its name does not tell."""
    words = _words_of(name)
    verb = _verb_in(words)
    if verb is None or verb in _READS.split():
        return frozenset()
    kinds = set(_kinds_by_verb()[verb])
    for before, word in pairwise(words):
        if before in ("and", "or") or (verb in _STARTS.split() and word != "order"):
            kinds.update(_kinds_by_verb().get(word, ()))
    if verb in _STARTS.split() and not set(words).isdisjoint(_PAYMENTS.split()):
        kinds.add("pay")
    if verb == "transfer" and ("to" in words or "back" in words or not set(words).isdisjoint(_PEOPLE.split())):
        is_money = not set(words).isdisjoint([*_PAYMENTS.split(), "account", "card", "savings"])
        kinds = kinds if is_money else {"hand_over"}
    if "change" in kinds:
        return frozenset(kinds | _CHANGES)
    return frozenset(kinds | {"change"} if kinds & _CHANGES else kinds)


@lru_cache(maxsize=10_000)
def only_reads(name: str) -> bool:
    """Whether the tool's name says that it changes nothing: `get_order`, `orders.list`, `orderStatus`."""
    words = _words_of(name)
    verb = _verb_in(words)
    return verb in _READS.split() if verb else bool(words) and words[-1] in _READS_LAST.split()


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORDS.findall(name)]


def _verb_in(words: list[str]) -> str | None:
    """The first verb. One that is a noun too counts only if there is no other: `order_cancel`, `email_search`."""
    nouns = ("order", "email", "mail", "file", "book", "post", "schedule", "return", "refund", "transfer", "check")
    verbs = [word for word in words if word in _kinds_by_verb() or word in _READS.split()]
    verb = next((verb for verb in verbs if verb not in nouns), None)
    if verb or not verbs or (words[-1] in _READS_LAST.split() and verbs[0] != "check"):
        return verb
    return next((verb for verb in verbs if verb != "order"), "order" if words[0] == "order" else None)


@cache
def _kinds_by_verb() -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for kind, verbs in _IN_NAMES.items():
        for verb in verbs.split():
            kinds.setdefault(verb, []).append(kind)
    return kinds
