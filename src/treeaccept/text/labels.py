"""Which label a sentence gives to a value: "the manager is Oleg, and Irene is the accountant"."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import Literal, NamedTuple

from .amounts import MEASURES, UNITS, Amount, measure_at
from .dates import Moment
from .doc import Doc, Span
from .folding import flatten, fold
from .inflection import same_word
from .languages import phrases, words
from .names import PROPER_NAME
from .numerals import numeral_at
from .pattern import any_of, lazy
from .quantities import DIGIT, leading_quantity
from .search import find_all, names_of
from .sentences import clause_around
from .stance import doubt

Kind = Literal["amount", "date", "time", "code", "name", "word"]

_NAMING_LABELS = words("NAMING_LABELS")
_RATE_WORDS = words("RATE_WORDS")
_STATE_LABELS = words("STATE_LABELS")
_FINITE_ENDINGS = words("FINITE_ENDINGS")
_FUTURE = lazy(rf"{phrases('FUTURE')} $")
_SMALL_WORDS = words("ARTICLES") | words("PREPOSITIONS")
_LABEL_WORD = lazy(r"[A-ZА-Я]+(?![a-zа-я])|[^\W\d_][^\W\d_A-ZА-Я]*")
_WORD = lazy(r"[^\W\d_]+")
_ARTICLE = any_of(words("ARTICLES"))
_LINK = rf"(?:{phrases('LINKS')}|[:=—–-])"
_LABEL_THEN_VALUE = lazy(rf"\.?(?:(?: \S+){{0,6}}? ?{_LINK}(?: \w+ly| now)?)? [\"«“]?")
_VALUE_THEN_LABEL = lazy(rf"[\"»”]?(?: {_LINK}(?: {_ARTICLE})?(?: \w+)?)? \(?")
_AFTER_LINK = lazy(rf"(?:\b{phrases('LINKS')}|[:=—–-]) [\"«“]?$")
_REMARK = lazy(r"[\"»”]? \(\w+\)")  # "Irene (accountant)"
_OWN_VALUE = lazy(rf" ?(?:{_LINK} |\W?\d)")
_AFTER_PREPOSITION = lazy(rf"\b{any_of(words('PREPOSITIONS'))}(?: {_ARTICLE})? $")
_NUMBER_SIGN = lazy(rf"(?:(?<!#)#|\b{phrases('NUMBER_SIGNS')}) ?$")
_NAME_GOES_ON = lazy(rf" (?!(?i:{any_of(words('LEGAL_FORMS'))})\b)[A-ZА-Я][a-zа-я]")
_YES_OR_NO = dict.fromkeys(words("YES"), True) | dict.fromkeys(words("NO"), False)


class Labelled(NamedTuple):
    """A value of a record, with the names of its label."""

    names: Sequence[str]
    value: object
    unit: str | None = None  # a currency's sign or a measure, if the record tells it


class Fault(NamedTuple):
    """How a text gets a labelled value wrong."""

    kind: Literal["absent", "doubted", "other_unit", "other_label", "other_object", "other_value"]
    detail: object = None  # how it is doubted, or the other unit, label, object or value


_NOT_AN_AMOUNT = Fault("doubted", "has only something's number for")  # "invoice #45" gives no 45 days


def fault_in(text: Doc, own: Labelled, others: Sequence[Labelled]) -> Fault | None:
    """None if the text gives the value, and neither under another label of its record nor after another value."""
    kind = kind_of(own)
    rivals = [other for other in others if kind_of(other) == kind]
    places = {span: _fault_at(text, span, own, rivals) for span in find_all(text, own.value)}
    given = [span for span, fault in places.items() if fault is None]
    if any(_has_label(text, span, own, rivals) for span in given):
        return None
    usurper = next(_usurpers(text, own, rivals, places), None)
    if own.unit in MEASURES.values() and any(_stand_ins(text, own, rivals)):  # "Lot 18 has 6 months left"
        given = [span for span in given if unit_at(text, span) or not _WORD.match(text.flat, span[1] + 1)]
    if not given and set(places.values()) <= {None, _NOT_AN_AMOUNT}:
        usurper = usurper or next(_stand_ins(text, own, rivals), None)
    is_known = any(usurper in find_all(text, rival.value) for rival in rivals) if usurper else False
    if usurper and (is_known or not given or usurper < min(given)):  # else, say, the old price after the new
        return Fault("other_value", text.cased[slice(*usurper)])
    return None if given else next(filter(None, places.values()), Fault("absent"))


def cell_fault(cell: Doc, own: Labelled, others: Sequence[Labelled]) -> Fault | None:
    """The same for the text that a `Label: value` line or a table has under the value's own label."""
    if isinstance(own.value, bool):
        truth = _YES_OR_NO.get(cell.words[0]) if cell.words else None
        return None if truth == own.value else Fault("absent") if truth is None else Fault("other_value", cell.written)
    rivals = (span for other in others if kind_of(other) == kind_of(own) for span in find_all(cell, other.value))
    first_rival = min((span[0] for span in rivals if not doubt(cell, span)), default=len(cell.flat))
    spans = [span for span in find_all(cell, own.value) if span[0] <= first_rival]
    if kind_of(own) == "name":  # "Birch (once Acme)" and "Acme Holdings" are not Acme
        spans = [
            span for span in spans if "(" not in cell.flat[: span[0]] and not _NAME_GOES_ON.match(cell.cased, span[1])
        ]
    faults = [_fault_at(cell, span, own, ()) for span in spans]
    if faults:
        return None if None in faults else faults[0]
    is_rewording = may_be_reworded(own.value, cell.written) or (kind_of(own) == "word" and len(cell.words) > 1)
    return Fault("absent") if is_rewording else Fault("other_value", cell.written)


def may_be_reworded(value: object, text: str) -> bool:
    """Whether a right text may well lack the value: `true`, `in_transit`, or an English word in a Russian text."""
    if not isinstance(value, str):
        return isinstance(value, bool)
    is_word = value.replace("_", "").isalpha() and (value.islower() or value.isupper())
    return is_word and ("_" in value or value.isascii() != "".join(_WORD.findall(text)).isascii())


def kind_of(labelled: Labelled) -> Kind:
    """Only values of one kind can be mistaken for each other."""
    name = next(iter(names_of(labelled.value)), "")
    quantity, rest = leading_quantity(fold(name))
    if isinstance(quantity, Moment):
        return "date" if quantity.days else "time"
    if isinstance(quantity, Amount) and not DIGIT.search(rest):
        return "code" if _NAMING_LABELS.issuperset(label_words(labelled.names[0])[-1:]) else "amount"
    if DIGIT.search(name) and " " not in name:
        return "code"
    return "name" if name[:1].isupper() else "word"


@lru_cache(maxsize=4096)
def label_words(label: str) -> list[str]:
    """`checkInDate` and `check_in_date` are "check", "in" and "date"."""
    return [flatten(word) for word in _LABEL_WORD.findall(label)]


def unit_named_by(label: str) -> str | None:
    """The unit of `days`, `days_overdue`, `weight_kg` or `price_usd`; `fee_month` and `min_price` have none."""
    parts = label_words(label)
    if not parts or not _RATE_WORDS.isdisjoint(parts):
        return None
    return unit_called(parts[-1]) or (unit_called(parts[0]) if parts[0].endswith("s") else None)


def unit_called(name: str) -> str | None:
    return UNITS.get(name) or MEASURES.get(name)


def unit_at(text: Doc, span: Span) -> str | None:
    """The unit of the amount that stands here."""
    written = text.flat[slice(*span)]
    amount = leading_quantity(written)[0] or numeral_at(written, 0)
    return amount.unit if isinstance(amount, Amount) and amount.unit else measure_at(text.flat, span[1])


def only_currency(text: Doc) -> str | None:
    """The currency of a text that names just one."""
    named = {unit for name, unit in UNITS.items() if name in (text.words if name.isalpha() else text.flat)} - {"%"}
    return named.pop() if len(named) == 1 else None


def _fault_at(text: Doc, span: Span, own: Labelled, rivals: Sequence[Labelled]) -> Fault | None:
    if how := doubt(text, span):
        return Fault("doubted", how)
    if kind_of(own) == "amount":
        if _NUMBER_SIGN.search(text.flat, max(0, span[0] - 10), span[0]):
            return _NOT_AN_AMOUNT
        unit = own.unit and unit_at(text, span)
        if unit and unit != own.unit and (unit, own.unit) != ("lb", "£"):
            return Fault("other_unit", unit)
    is_state = not _STATE_LABELS.isdisjoint(label_words(own.names[0]))
    if is_state and _FUTURE.search(text.flat, max(0, span[0] - 24), span[0]):
        return Fault("doubted", "only promises")
    if rivals and not _has_label(text, span, own, rivals):
        rival = next((rival for rival in rivals if _has_label(text, span, rival, [own])), None)
        return rival and Fault("other_label", rival.names[0])
    return None


def _has_label(text: Doc, span: Span, labelled: Labelled, rivals: Sequence[Labelled]) -> bool:
    """Whether the clause ties the value at this place to the label, with no rival's label in between."""
    start, end = clause_around(text.flat, *span)
    if remark := _REMARK.match(text.flat, span[1]):
        end = remark.end()
    in_the_way = [cue for rival in rivals for cue in _cues(text, start, end, rival, [labelled])]
    return any(
        _ties(text.flat, cue, span) and not any(min(cue, span) < other < max(cue, span) for other in in_the_way)
        for cue in _cues(text, start, end, labelled, rivals)
    )


def _ties(flat: str, cue: Span, value: Span) -> bool:
    if cue < value:
        return bool(_LABEL_THEN_VALUE.fullmatch(flat, cue[1], value[0]))
    return bool(_VALUE_THEN_LABEL.fullmatch(flat, value[1], cue[0])) and not _OWN_VALUE.match(flat, cue[1])


def _cues(text: Doc, start: int, end: int, labelled: Labelled, rivals: Sequence[Labelled]) -> Iterator[Span]:
    """The words that name this label and no rival's. In "the total after tax", the tax is not what is spoken of."""
    shared = {word for rival in rivals for name in rival.names for word in label_words(name)}
    own = {word for name in labelled.names for word in label_words(name)} - shared
    own = own - _SMALL_WORDS or own
    for word in _WORD.finditer(text.flat, start, end):
        is_cue = any(_is_form_of(cue, word[0]) for cue in own if cue[0] == word[0][0])
        if is_cue and not _AFTER_PREPOSITION.search(text.flat, max(start, word.start() - 24), word.start()):
            yield word.span()


def _is_form_of(cue: str, word: str) -> bool:
    """Also the verb of a noun: "supplied" for `supplier`, "departs" for `departure`."""
    shared = len(commonprefix((cue, word)))  # noqa: RUF071 - by character is meant
    has_its_stem = shared >= max(5, len(cue) - 4) or (shared > 2 and cue[shared:] == "er")
    return same_word(cue, word) or (has_its_stem and word[shared:] in _FINITE_ENDINGS)


def _usurpers(text: Doc, own: Labelled, rivals: Sequence[Labelled], places: Iterable[Span]) -> Iterator[Span]:
    """Other values of the same kind that the text ties to this label."""
    clauses = {clause_around(text.flat, *cue) for cue in _cues(text, 0, len(text.flat), own, rivals)}
    if not clauses:
        return
    known = [span for rival in rivals for span in find_all(text, rival.value)]
    for start, end in sorted(clauses):
        for span in [*(span for span in known if start <= span[0] < end), *_unknown_values(text, start, end, own)]:
            is_own = any(first < span[1] and span[0] < last for first, last in places)
            if not is_own and _has_label(text, span, own, rivals) and not doubt(text, span):
                yield span


def _stand_ins(text: Doc, own: Labelled, rivals: Sequence[Labelled]) -> Iterator[Span]:
    """In a text that lacks the value: a rival's value with no label, or another amount in the value's own unit."""
    known = {span: rival for rival in rivals for span in find_all(text, rival.value)}
    if kind_of(own) == "name":
        yield from (span for span, rival in known.items() if not _has_label(text, span, rival, [own]))
    elif own.unit:
        amounts = ((start, found.end) for start, found in text.quantities() if isinstance(found, Amount))
        yield from (span for span in amounts if span not in known and unit_at(text, span) == own.unit)


def _unknown_values(text: Doc, start: int, end: int, own: Labelled) -> Iterator[Span]:
    """Whatever looks like a value of this kind, right after "is" or a colon."""
    kind = kind_of(own)
    if kind == "name":
        spans = [name.span() for name in PROPER_NAME.finditer(text.cased, start, end)]
    else:
        wanted = Amount if kind == "amount" else Moment if kind in ("date", "time") else ()
        clause = Doc(text.flat[start:end])
        spans = [(start + at, start + found.end) for at, found in clause.quantities() if isinstance(found, wanted)]
    return (span for span in spans if _AFTER_LINK.search(text.flat, start, span[0]))
