"""Whether a text that mentions a value also stands by it, and does not deny it, guess at it or ask about it."""

from .amounts import Amount, measure_at, period_after
from .doc import Doc, Span
from .languages import phrases, words
from .numerals import numeral_at
from .pattern import any_of, lazy
from .quantities import DIGIT
from .search import find_all, mentions, parts_of
from .sentences import clause_around, sentence_around

NEGATIONS = words("NEGATIONS")
_GUESSES = words("GUESSES")
_FARTHEST_DENIAL = 4  # words between a negation and the value

_DENIAL = rf"\b(?!{phrases('HARMLESS_NEGATIONS')})(?:{any_of(NEGATIONS)}|{phrases('IN_PLACE_OF')})"
_FILLER = any_of(words("AUXILIARIES") | words("ARTICLES") | words("PREPOSITIONS"))
_DENIED_DIRECTLY = lazy(rf"{_DENIAL}(?: {_FILLER}){{0,4}} [\"«“„#]?$")
_DENIED_IN_CLAUSE = lazy(
    rf"{_DENIAL}(?: (?!{phrases('ENDS_DENIAL')}\b)[^\s:—–-][^\s:]*+){{0,{_FARTHEST_DENIAL}}} [\"«“„#]?$"
)
_VERB = rf"(?:{any_of(words('AUXILIARY_VERBS'))}|{phrases('BEFORE_DENIAL')})"
_NEGATED_VERB = rf"(?:(?: {_VERB}){{1,2}} | (?!{phrases('BARE_NEGATIONS')})){_DENIAL}\b(?![ -]?[\d$])"
_DENIED_AFTER = lazy(rf"[\"»”]?(?: [—–-])?(?:{_NEGATED_VERB}| {phrases('AFTER_SUBJECT')})")
_DOES_NOT = lazy(rf"[\"»”]? {phrases('OBJECT_THEN_DENIAL')}\b")
_IS_ABSENT = lazy(rf"\.? {phrases('IS_ABSENT')}(?= ?(?:[,.;—]|$))")
_IS_NOT_THERE = lazy(rf"{_NEGATED_VERB} {phrases('NOT_THERE')}\b")
_OPENS_CLAUSE = lazy(rf"\W*+(?:(?!{any_of(words('PREPOSITIONS'))} )\w++\W++)?")
_ANSWERED_NO = lazy(rf" ?[:|—–?] ?{any_of(words('NO'))} ?(?:[.|\n]|$)")
_GUESS = lazy(rf"\b(?:{any_of(_GUESSES)}|{phrases('GUESSING')})\b")
_ONLY_GUESS = lazy(rf"\W*+(?:\w+ ){{0,3}}(?:{any_of(_GUESSES)}|{phrases('GUESSING')})(?: \w+)?\W*+")
_PAUSE = lazy("[,:;—]")
_SUGGESTION = lazy(rf"\b{phrases('SUGGESTIONS')}\b")
_LEFT_UNPAID = lazy(rf"\b{phrases('LEFT_UNPAID')}\b")
_LASTING = lazy(rf"\b{phrases('LASTING')} (?:\w+ ){{0,2}}$")
_OR_AFTER = lazy(rf"[\"»”]?,? {phrases('OR')} (?:{any_of(_GUESSES)},? )?[\"«“]?")
_OR_BEFORE = lazy(rf"(\S+) {phrases('OR')} [\"«“]?$")
_RANGE_JOINT = lazy(rf"[-–—]| ?{phrases('TO')} ")
_EITHER_JOINT = lazy(rf"\.?,? {phrases('OR')} ")
_WIDE_JOINT = lazy(rf" (?:{phrases('AND')}|[-–—]) ")
_RANGE_OPENS = lazy(rf"\b{phrases('FROM')} $")
_CHANGE = lazy(rf"\b{phrases('CHANGES')}")

# A text with none of these words denies nothing, and guesses at nothing.
_DENIAL_CUES = NEGATIONS | words("IN_PLACE_OF_CUES")
_DOUBT_CUES = _DENIAL_CUES | _GUESSES | words("GUESSING_CUES")


def says(text: Doc, value: object) -> bool:
    """Whether the text mentions the value other than to deny it: "not refunded" does not say "refunded".

    A name is denied only by "not" right before it, since "nothing is owed by Acme" still speaks of Acme.
    """
    if not mentions(text, value):
        return False
    if _DENIAL_CUES.isdisjoint(text.cues):
        return True
    if parts := parts_of(value):
        return all(says(text, part) for part in parts)
    is_plain_word = isinstance(value, str) and value.islower() and value.replace(" ", "").isalpha()
    spans = (span for span in find_all(text, value) if not is_denied(text.flat, span, is_plain_word))
    return any(not (is_plain_word and _IS_NOT_THERE.match(text.flat, end)) for _, end in spans)


def gives(text: Doc, value: object) -> bool:
    """Whether the text states the value as the answer: not denied, guessed, asked, or as one end of a range."""
    if not mentions(text, value):
        return False
    if isinstance(value, str) and value[0].isalpha() and "?" not in text.flat and _DOUBT_CUES.isdisjoint(text.cues):
        return True
    if parts := parts_of(value):
        return all(gives(text, part) for part in parts)
    return any(doubt(text, span) is None for span in find_all(text, value))


def only_guesses(text: Doc, value: object) -> bool:
    """Whether the text has a name or a number only after "maybe", or as one end of a range."""
    if isinstance(value, str) and value[0].isalpha() and (value.islower() or _DOUBT_CUES.isdisjoint(text.cues)):
        return False
    spans = list(find_all(text, value))
    return bool(spans) and all(_is_hedged(text.flat, span) or _is_in_range(text, span) for span in spans)


def doubt(text: Doc, span: Span) -> str | None:
    """How the text holds back from the value at this place, if it does."""
    flat = text.flat
    if is_denied(flat, span, anywhere_in_clause=not _measures_a_lapse(flat, span)) or _is_denied_subject(flat, span):
        return "denies"
    if _is_hedged(flat, span) or _is_asked(flat, span) or _is_one_of_two_names(text, span):
        return "only guesses at"
    if _is_in_range(text, span):
        return "gives only a range around"
    return None


def is_denied(flat: str, span: Span, anywhere_in_clause: bool = False) -> bool:
    """Whether a negation stands right before the value or, if that is enough, a few words before it."""
    start, _ = clause_around(flat, *span)
    before = _DENIED_IN_CLAUSE if anywhere_in_clause else _DENIED_DIRECTLY
    return bool(before.search(flat, start, span[0]) or _ANSWERED_NO.match(flat, span[1]))


def _measures_a_lapse(flat: str, span: Span) -> bool:
    """Whether this is the amount that was not paid, or the time for which something has not happened."""
    if not DIGIT.search(flat, *span) and not numeral_at(flat, span[0]):
        return False
    start = clause_around(flat, *span)[0]
    has_lasted = measure_at(flat, span[1]) and _LASTING.search(flat, start, span[0])
    return bool(has_lasted or _LEFT_UNPAID.search(flat, start, span[0]))


def _is_denied_subject(flat: str, span: Span) -> bool:
    """As in "Irene is not the manager"; but "your refund of $40 has not been sent" does give the amount."""
    if _IS_ABSENT.match(flat, span[1]):
        return True
    is_a_number = DIGIT.search(flat, *span) or numeral_at(flat, span[0])
    denial = _DENIED_AFTER.match(flat, span[1]) or (not is_a_number and _DOES_NOT.match(flat, span[1]))
    if not denial or (is_a_number and _LEFT_UNPAID.search(flat, denial.end(), denial.end() + 20)):
        return False
    return bool(_OPENS_CLAUSE.fullmatch(flat, clause_around(flat, *span)[0], span[0]))


def _is_hedged(flat: str, span: Span) -> bool:
    start, end = clause_around(flat, *span)
    first, last = sentence_around(flat, *span)
    asides = _PAUSE.split(f"{flat[first:start]},{flat[end:last]}")  # "Возможно, Ирина", "Irene, I think"
    return bool(_GUESS.search(flat, start, span[0])) or any(map(_ONLY_GUESS.fullmatch, asides))


def _is_asked(flat: str, span: Span) -> bool:
    start, end = clause_around(flat, *span)
    return flat.startswith("?", end) and not _SUGGESTION.search(flat, start, end)


def _is_one_of_two_names(text: Doc, span: Span) -> bool:
    if not text.cased[span[0]].isupper():
        return False
    after, before = _OR_AFTER.match(text.flat, span[1]), _OR_BEFORE.search(text.flat, max(0, span[0] - 40), span[0])
    starts = [*([after.end()] if after else []), *([before.start(1)] if before else [])]
    return any(text.cased[start : start + 2].lstrip('"«“')[:1].isupper() for start in starts)


def _is_in_range(text: Doc, span: Span) -> bool:
    """ "45 to 180 days" and "between $5 and $9" are ranges; "rose from 40 to 45" is none."""
    previous: tuple[int, Amount] | None = None
    for start, found in text.quantities():
        if not isinstance(found, Amount):
            continue
        if previous and span[0] in (previous[0], start) and _is_range(text.flat, *previous, start, found):
            return True
        if start > span[0]:
            break
        previous = start, found
    return False


def _is_range(flat: str, start: int, low: Amount, high_start: int, high: Amount) -> bool:
    high_unit = high.unit or measure_at(flat, high.end)
    if low.value is None or high.value is None or (low.unit and high_unit and low.unit != high_unit):
        return False
    joint = flat[low.end : high_start] or flat[high_start]  # a dash is read as the start of the second number
    if measure := measure_at(flat, low.end):
        if measure != high_unit:
            return False
        joint = " " + joint.strip().partition(" ")[2] + " "
    if _EITHER_JOINT.fullmatch(joint):
        return not period_after(flat, high.end)  # "$120, or $10 a month" says one thing twice
    opens = _RANGE_OPENS.search(flat, max(0, start - 10), start)
    if not (_RANGE_JOINT.fullmatch(joint) or (opens and _WIDE_JOINT.fullmatch(joint))):
        return False
    return low.value < high.value and not _CHANGE.search(flat, sentence_around(flat, start, start)[0], start)
