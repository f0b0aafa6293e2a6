"""Whether a text that has a value also stands by it, and does not deny it or guess at it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Literal

from treeaccept.languages import WordLists
from treeaccept.reading.claims import stem_of
from treeaccept.reading.labels import is_plain_word, words_of
from treeaccept.reading.readings import Reading
from treeaccept.text import Doc
from treeaccept.text.amounts import Amount
from treeaccept.text.doc import Span, once_per_doc
from treeaccept.text.quantities import DIGIT
from treeaccept.text.search import find_all, parts_of

Stance = Literal["stated", "absent", "denied", "guessed"]
# A topic need only be spoken of: "Acme has not paid" states Acme. An answer must be asserted.
Strength = Literal["topic", "answer"]

STATED: Reading[Stance] = Reading("stated", True)
_ABSENT: Reading[Stance] = Reading("absent", True)
_REACH = 200  # characters of its sentence that are read on either side of a clause
_MOST_PLACES = 200  # of one value that are read

_OPENS = r"[\"«“„#]?"
_CLOSES = r"[\"»”]?"
_NEXT_TO = rf"(?: (?:<auxiliaries>|<articles>|<prepositions>)){{0,4}} {_OPENS}"
_NEAR = rf"(?: (?!<and> )\S++){{0,4}} {_OPENS}"
_ANSWERED_NO = r" ?[:|—–?] ?<no> ?(?:[.|\n]|$)"
_GUESS_ALONE = r"(?:^|[,:;—])\W*+(?:\w+ ){0,3}<guesses>(?: \w+)? ?(?:[,:;—.!]|$)"


def stance(text: Doc, value: object, strength: Strength, labels: Sequence[str] = ()) -> Reading[Stance]:
    """How the text stands to the value, at the place where it comes nearest to stating it.

    `labels` are the names under which the data has the value. A list is stated only if all its items are.
    """
    if parts := parts_of(value):
        return max((stance(text, part, strength, labels) for part in parts), key=_distance)
    is_word = is_plain_word(value, labels[0] if labels else "")
    nearest = _ABSENT
    for span in islice(find_all(text, value), _MOST_PLACES):
        reading = stance_at(text, span, strength, labels, is_word)
        if reading is STATED:
            return reading
        if nearest is _ABSENT or _distance(reading) < _distance(nearest):
            nearest = reading
    return nearest


def states(text: Doc, value: object, strength: Strength = "topic") -> bool:
    """Whether the text surely states the value."""
    return stance(text, value, strength) is STATED


def _distance(reading: Reading[Stance]) -> int:
    return 0 if reading is STATED else 2 if reading.is_sure else 1


def stance_at(
    text: Doc, span: Span, strength: Strength, labels: Sequence[str] = (), is_word: bool = False
) -> Reading[Stance]:
    """How the text stands to the value at this place. A plain word, unlike a name or a number, needs a pack."""
    if is_word and not text.language.has_pack and any(map(str.isalpha, text.flat[: span[0]] + text.flat[span[1] :])):
        return Reading("stated", False)
    denial = _denial(text, span, strength, labels, is_word)
    if denial and denial.is_sure:
        return denial
    return (guess_at(text, span) if strength == "answer" else None) or denial or STATED


def clause_around(text: Doc, span: Span) -> Span:
    """The bounds of the clause that holds the span, or of all that it runs over, as "Peters, Irene" does."""
    return text.clause_at(span[0]).start - text.start, text.clause_at(span[1] - 1).end - text.start


@once_per_doc
def denials(text: Doc) -> list[Span]:
    """The words that deny something. "Not only" and "no more than" do not."""
    lists = text.language.lists("answers")
    harmless = text.find(lists, "denies_nothing") if text.negations else []
    excused = {negation for span in harmless for negation in _within(text.negations, *span)}
    return sorted([span for span in text.negations if span not in excused] + text.find(lists, "in_place_of"))


def _within(spans: list[Span], start: int, end: int) -> list[Span]:
    """Those of the sorted spans that lie between these places."""
    return [span for span in spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))] if span[1] <= end]


def _denial(text: Doc, span: Span, strength: Strength, labels: Sequence[str], is_word: bool) -> Reading[Stance] | None:
    """Sure where the denial is next to the value, or is of its label. One that is elsewhere in its clause is not."""
    flat, pattern = text.flat, text.language.lists("answers").pattern
    if pattern(_ANSWERED_NO).match(flat, span[1]):
        return Reading("denied", True)
    if not (denying := denials(text)):
        return None
    start, end = clause_around(text, span)
    found: list[bool] = []  # for each denial that may be of the value, whether it surely is
    for _, after in _within(denying, start, span[0]):
        if pattern(r"\b<ends_denial>\b").search(flat, after, span[0]):
            continue
        if pattern(_NEXT_TO).fullmatch(flat, after, span[0]):
            found.append(True)
        elif (is_word or strength == "answer") and not pattern(r"[:–]| - ").search(flat, after, span[0]):
            found.append(is_word and bool(pattern(_NEAR).fullmatch(flat, after, span[0])))
    if new_statement := pattern(r" (?:<and>|<conditions>|[-–]) ").search(flat, span[1], end):
        end = new_statement.start()
    for _, after in _within(denying, span[1], end) if is_word or strength == "answer" else ():
        if is_word and pattern(r" (?:<auxiliaries> )?<on_offer>\b").match(flat, after):
            found.append(True)  # "a refund is not possible"
        elif not pattern(r" \W?\d").match(flat, after) and not _is_capital(text, after + 1):  # "Irene not Oleg"
            found.append(_denies_label(text, span, end, labels) and not is_word)
    return Reading("denied", any(found), text.cased[start:end].strip()) if found else None


def _denies_label(text: Doc, span: Span, end: int, labels: Sequence[str]) -> bool:
    """Whether a name is what the clause denies the label of: "Irene is not the manager"."""
    rest = Doc(text.flat[span[1] : end], text.language).words
    stems = tuple(map(stem_of, words_of(labels)))
    return _is_capital(text, span[0]) and any(word.startswith(stems) for word in rest)


def guess_at(text: Doc, span: Span) -> Reading[Stance] | None:
    """How the text only guesses at the value at this place, if it does: by "maybe", an "or", a range or a question."""
    lists = text.language.lists("answers")
    if _is_hedged(text, span, lists) or _is_one_of_two_names(text, span, lists):
        return Reading("guessed", True)
    if _is_asked(text, span, lists):
        return Reading("guessed", False)
    may_be_a_range = DIGIT.search(text.flat, *span)
    return _in_range(text, span) if may_be_a_range else None


def _is_hedged(text: Doc, span: Span, lists: WordLists) -> bool:
    """Whether a word such as "maybe" comes before it in its clause, or stands alone beside that: "Irene, I think"."""
    if not text.may_have(lists, "guesses"):
        return False
    (start, end), sentence = clause_around(text, span), text.sentence_at(span[0])
    first, last = max(sentence.start - text.start, start - _REACH), min(sentence.end - text.start, end + _REACH)
    beside = f"{text.flat[first:start]},{text.flat[end:last]}"
    return bool(
        lists.phrases("guesses").search(text.flat, start, span[0]) or lists.pattern(_GUESS_ALONE).search(beside)
    )


def _is_asked(text: Doc, span: Span, lists: WordLists) -> bool:
    """Whether its clause is a question, other than one that suggests it: "How about Irene?"."""
    if "?" not in text.flat:
        return False
    start, end = clause_around(text, span)
    return text.flat.endswith("?", start, end) and not lists.phrases("suggestions").search(text.flat, start, end)


def _is_capital(text: Doc, at: int) -> bool:
    return text.cased[at : at + 2].lstrip('"«“')[:1].isupper()


def _is_one_of_two_names(text: Doc, span: Span, lists: WordLists) -> bool:
    if not text.may_have(lists, "or") or not _is_capital(text, span[0]):
        return False
    pattern = lists.pattern
    after = pattern(rf"{_CLOSES},? <or> (?:<guesses>,? )?").match(text.flat, span[1])
    before = pattern(rf"(\S+) <or> {_OPENS}$").search(text.flat, max(0, span[0] - 40), span[0])
    return bool((after and _is_capital(text, after.end())) or (before and _is_capital(text, before.start(1))))


def _in_range(text: Doc, span: Span) -> Reading[Stance] | None:
    """Sure of "3 to 5 days" and "45 or 50". "From 40 to 45" may be a change, and "it rose from 40 to 45" is one."""
    flat, pattern = text.flat, text.language.lists("answers").pattern
    amounts = ((start, found) for start, found in text.quantities() if isinstance(found, Amount))
    for (start, low), (high_start, high) in pairwise(amounts):
        if start > span[0]:
            break
        if span[0] not in (start, high_start) or low.value is None or high.value is None:
            continue
        measure, high_unit = low.measure, high.unit or high.measure
        if (measure and measure != high_unit) or (low.unit and high_unit and low.unit != high_unit):
            continue
        joint = flat[low.end : high_start] or flat[high_start]  # a dash is read as the start of the second number
        joint = joint.strip().partition(" ")[2] if measure else joint
        if pattern(r"\.?,? ?<or> ?").fullmatch(joint) and not high.per:  # "$120, or $10 a month"
            return Reading("guessed", True)
        opens = pattern(r"\b(?:(<between>)|<from>) $").search(flat, max(0, start - 12), start)
        joints = r"[-–—]| ?<to> ?" + (r"| ?(?:<and>|[-–—]) ?" if opens else "")
        sentence_start = max(text.sentence_at(span[0]).start - text.start, clause_around(text, span)[0] - _REACH)
        is_change = pattern(r"\b<changes>\b").search(flat, sentence_start, start)
        if low.value < high.value and pattern(joints).fullmatch(joint) and not is_change:
            return Reading("guessed", not opens or bool(opens[1]) or flat[sentence_start : opens.start()].strip() == "")
    return None
