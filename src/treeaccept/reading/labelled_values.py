"""Which label a text gives to a value: "the manager is Oleg, and Irene is the accountant"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from typing import Literal, NamedTuple

from treeaccept.languages import Language
from treeaccept.reading.labels import (
    Kind,
    has_role,
    is_measure,
    kind_of,
    may_be_one_unit,
    speaks_of,
    unit_called,
    unit_of,
    words_of,
)
from treeaccept.reading.readings import Reading
from treeaccept.reading.stance import Stance, clause_around, stance_at
from treeaccept.text import Doc
from treeaccept.text.amounts import CURRENCY, Amount
from treeaccept.text.dates import Moment
from treeaccept.text.doc import Span
from treeaccept.text.names import LEGAL_FORMS, PROPER_NAME
from treeaccept.text.pattern import LETTERS, lazy
from treeaccept.text.search import find_all

_DASH = lazy(r" ?— ?")
_REMARK = lazy(r"[\"»”]? \(\w+\)")  # "Irene (accountant)"
_LINK = r"(?:<links>|[:=—–-])"
_LABEL_THEN_VALUE = rf"\.?(?:(?: \S+){{0,6}}? ?{_LINK}(?: <auxiliaries>)?)? [\"«“]?"
_VALUE_THEN_LABEL = rf"[\"»”]?(?: {_LINK}(?: <articles>)?(?: \w+)?)? \(?"


class Labelled(NamedTuple):
    """A value of a record, with the names of its label."""

    names: Sequence[str]
    value: object
    unit: str | None = None  # a currency's sign or a measure, if the record tells it

    @property
    def kind(self) -> Kind:
        return kind_of(self.value, self.names[0])


class Fault(NamedTuple):
    """How a text gets a labelled value wrong."""

    kind: Literal[
        "absent",
        "denied",
        "guessed",
        "promised",
        "numbered",
        "unread",
        "other_unit",
        "other_label",
        "other_object",
        "other_value",
    ]
    detail: object = None  # the other unit, label, object or value
    is_sure: bool = True


_ABSENT = Fault("absent")
_NUMBERED = Fault("numbered")


def fault_in(text: Doc, own: Labelled, others: Sequence[Labelled]) -> Fault | None:
    """None if the text gives the value, and neither under another label of its record nor after another value."""
    kind = own.kind
    rivals = [other for other in others if other.kind == kind]
    places = {span: _fault_at(text, span, own, rivals) for span in find_all(text, own.value)}
    given = [span for span, fault in places.items() if fault is None]
    if any(_has_label(text, span, own, rivals) for span in given):
        return None
    usurper = next(_usurpers(text, own, rivals, places), None)
    if own.unit and is_measure(own.unit) and any(_stand_ins(text, own, rivals)):  # "Lot 18 has 6 months left"
        given = [span for span in given if unit_at(text, span) or not LETTERS.match(text.flat, span[1] + 1)]
    if not given and set(places.values()) <= {None, _NUMBERED}:
        usurper = usurper or next(_stand_ins(text, own, rivals), None)
    is_a_rival = any(usurper in find_all(text, rival.value) for rival in rivals) if usurper else False
    if usurper and (is_a_rival or not given or usurper < min(given)):  # else, say, the old price after the new
        return Fault("other_value", text.cased[slice(*usurper)], is_sure=is_a_rival or not given)
    return None if given else _mildest(places.values())


def cell_fault(cell: Doc, own: Labelled, others: Sequence[Labelled]) -> Fault | None:
    """The same for the text that a `Label: value` line or a table has under the value's own label."""
    if isinstance(own.value, bool):
        reply = cell.language.lists("answers").pattern(r"\W*+(?:(<yes>|true)|<no>|false)\b").match(cell.flat)
        return _ABSENT if not reply else None if bool(reply[1]) == own.value else Fault("other_value", cell.written)
    rivals = (span for other in others if other.kind == own.kind for span in find_all(cell, other.value))
    stated = (span[0] for span in rivals if stance_at(cell, span, "answer").value == "stated")
    first_rival = min(stated, default=len(cell.flat))
    spans = [span for span in find_all(cell, own.value) if span[0] <= first_rival]
    if own.kind == "name":
        spans = [span for span in spans if _is_whole_name(cell, span)]
    if faults := [_fault_at(cell, span, own, ()) for span in spans]:
        return None if None in faults else _mildest(faults)
    is_rewording = may_be_reworded(own.value, cell) or (own.kind == "word" and len(cell.words) > 1)
    return _ABSENT if is_rewording else Fault("other_value", cell.written)


def fault_of_stance(reading: Reading[Stance]) -> Fault | None:
    """None if the value is surely stated."""
    if reading.value == "stated":
        return None if reading.is_sure else Fault("unread", is_sure=False)
    return Fault(reading.value, is_sure=reading.is_sure)


def may_be_reworded(value: object, text: Doc) -> bool:
    """Whether a right text may well lack the value: `true`, `in_transit`, or a word of another language."""
    is_constant = isinstance(value, str) and "_" in value and _is_plain(value.replace("_", ""))
    return isinstance(value, bool) or is_constant or may_be_translated(value, text)


def may_be_translated(value: object, text: Doc) -> bool:
    """Whether the value is a plain word of the data, and may be in another language than the text."""
    return isinstance(value, str) and _is_plain(value) and value.isascii() != (text.language.code == "en")


def _is_plain(word: str) -> bool:
    return word.isalpha() and (word.islower() or word.isupper())


def statement_around(text: Doc, span: Span) -> Span:
    """The clause around the span, with a neighbour that only a dash parts from it: "Manager — Irene"."""
    start, end = clause_around(text, span)
    if text.flat.endswith(("—", "— "), 0, start):
        start = clause_around(text, (start - 1, start))[0]
    if dash := _DASH.match(text.flat, end):
        end = clause_around(text, (dash.end(), dash.end() + 1))[1]
    return start, end


def unit_at(text: Doc, span: Span) -> str | None:
    """The unit of the amount that stands here."""
    for start, found in chain(takewhile(lambda found: found[0] < span[1], text.quantities()), text.numerals):
        if isinstance(found, Amount) and start < span[1] and span[0] < found.end:
            return unit_of(found)
    return None


def only_currency(text: Doc) -> str | None:
    """The currency of a text that names just one."""
    names = text.vocabulary.pattern(rf"(?:(?<![^\W\d])|(?!\w))(?:{CURRENCY}|<currency_signs>(?=\d))").findall(text.flat)
    named = set(map(unit_called, names)) - {"%", None}
    return named.pop() if len(named) == 1 else None


def _mildest(faults: Iterable[Fault | None]) -> Fault:
    """An unsure fault comes first, since the text may be right at that place."""
    return min(filter(None, faults), key=lambda fault: fault.is_sure, default=_ABSENT)


def _is_whole_name(cell: Doc, span: Span) -> bool:
    """Neither "Birch (once Acme)" nor "Acme Holdings" is Acme."""
    following = LETTERS.match(cell.cased, span[1] + 1) if cell.flat.startswith(" ", span[1]) else None
    goes_on = following and following[0].istitle() and following[0].lower() not in LEGAL_FORMS
    return not goes_on and "(" not in cell.flat[: span[0]]


def _fault_at(text: Doc, span: Span, own: Labelled, rivals: Sequence[Labelled]) -> Fault | None:
    pattern, reach = text.language.lists("answers").pattern, max(0, span[0] - 24)
    if fault := fault_of_stance(stance_at(text, span, "answer", own.names, is_word=own.kind == "word")):
        return fault
    if own.kind == "amount":
        if pattern(r"(?:(?<!#)#|\b<number_signs>) ?$").search(text.flat, reach, span[0]):
            return _NUMBERED  # "invoice #45" gives no 45 days
        unit = own.unit and unit_at(text, span)
        if unit and own.unit and not may_be_one_unit(unit, own.unit):
            return Fault("other_unit", unit)
    if has_role(own.names[0], "state_labels") and pattern(r"\b<future> $").search(text.flat, reach, span[0]):
        return Fault("promised")
    if rivals and not _has_label(text, span, own, rivals):
        rival = next((rival for rival in rivals if _has_label(text, span, rival, [own])), None)
        return rival and Fault("other_label", rival.names[0])
    return None


def _has_label(text: Doc, span: Span, labelled: Labelled, rivals: Sequence[Labelled]) -> bool:
    """Whether the clause ties the value at this place to the label, with no rival's label in between."""
    start, end = statement_around(text, span)
    if remark := _REMARK.match(text.flat, span[1]):
        end = remark.end()
    in_the_way = [cue for rival in rivals for cue in _cues(text, start, end, rival, [labelled])]
    return any(
        _ties(text, cue, span) and not any(min(cue, span) < other < max(cue, span) for other in in_the_way)
        for cue in _cues(text, start, end, labelled, rivals)
    )


def _ties(text: Doc, cue: Span, value: Span) -> bool:
    flat, pattern = text.flat, text.language.lists("answers").pattern
    if cue < value:
        return bool(pattern(_LABEL_THEN_VALUE).fullmatch(flat, cue[1], value[0]))
    has_own_value = pattern(rf" ?(?:{_LINK} |\W?\d)").match(flat, cue[1])
    return bool(pattern(_VALUE_THEN_LABEL).fullmatch(flat, value[1], cue[0])) and not has_own_value


def _cues(text: Doc, start: int, end: int, labelled: Labelled, rivals: Sequence[Labelled]) -> Iterator[Span]:
    """The words that name this label and no rival's. In "the total after tax", the tax is not what is spoken of."""
    own = _telling_words(tuple(labelled.names), tuple(name for rival in rivals for name in rival.names), text.language)
    after_preposition = text.language.lists("answers").pattern(r"\b<prepositions>(?: <articles>)? $")
    for word in LETTERS.finditer(text.flat, start, end):
        cues = own.get(word[0][0])
        is_cue = cues and any(speaks_of(word[0], cue, text.language) for cue in cues)
        if is_cue and not after_preposition.search(text.flat, max(start, word.start() - 24), word.start()):
            yield word.span()


@lru_cache(maxsize=1024)
def _telling_words(names: tuple[str, ...], rivals: tuple[str, ...], language: Language) -> dict[str, list[str]]:
    """The words of a label's names that its rivals lack, by their initial."""
    own = words_of(names) - words_of(rivals)
    is_small = language.lists("answers").pattern("<articles>|<prepositions>").fullmatch
    by_initial = defaultdict(list)
    for word in {word for word in own if not is_small(word)} or own:
        by_initial[word[0]].append(word)
    return by_initial


def _usurpers(text: Doc, own: Labelled, rivals: Sequence[Labelled], places: Iterable[Span]) -> Iterator[Span]:
    """Other values of the same kind that the text ties to this label."""
    clauses = {statement_around(text, cue) for cue in _cues(text, 0, len(text.flat), own, rivals)}
    known = [span for rival in rivals for span in find_all(text, rival.value)] if clauses else []
    for start, end in sorted(clauses):
        for span in [*(span for span in known if start <= span[0] < end), *_unknown_values(text, start, end, own)]:
            is_own = any(first < span[1] and span[0] < last for first, last in places)
            if not is_own and _has_label(text, span, own, rivals) and stance_at(text, span, "answer").value == "stated":
                yield span


def _stand_ins(text: Doc, own: Labelled, rivals: Sequence[Labelled]) -> Iterator[Span]:
    """In a text that lacks the value: a rival's value with no label, or another amount in the value's own unit."""
    known = {span: rival for rival in rivals for span in find_all(text, rival.value)}
    if own.kind == "name":
        yield from (span for span, rival in known.items() if not _has_label(text, span, rival, [own]))
    elif own.unit:
        amounts = (((start, found.end), found) for start, found in text.quantities() if isinstance(found, Amount))
        units = ((span, unit_of(found)) for span, found in amounts if span not in known)
        yield from (span for span, unit in units if unit and may_be_one_unit(unit, own.unit))


def _unknown_values(text: Doc, start: int, end: int, own: Labelled) -> Iterator[Span]:
    """Whatever looks like a value of this kind, right after "is" or a colon."""
    if own.kind == "name":
        spans = [name.span() for name in PROPER_NAME.finditer(text.cased, start, end)]
    else:
        wanted = Amount if own.kind == "amount" else Moment if own.kind in ("date", "time") else ()
        clause = Doc(text.flat[start:end], text.language)
        spans = [(start + at, start + found.end) for at, found in clause.quantities() if isinstance(found, wanted)]
    after_link = text.language.lists("answers").pattern(r"(?:\b<links>|[:=—–-]) [\"«“]?$")
    return (span for span in spans if after_link.search(text.flat, start, span[0]))
