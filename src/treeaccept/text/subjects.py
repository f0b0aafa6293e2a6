"""Which object and which time a text is about."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .dates import Moment
from .doc import Doc, Span
from .folding import fold
from .inflection import same_word
from .languages import phrases, words
from .listing import Listing
from .names import LEGAL_FORMS, core_name, legal_form, reorderings
from .pattern import any_of, lazy
from .periods import named_periods, period_in
from .phrases import phrase_of
from .search import mentions, names_of
from .sentences import sentence_around
from .values import is_date, same

_SMALL_WORDS = words("ARTICLES") | words("PREPOSITIONS") | words("AND")
_TELL_NOTHING = _SMALL_WORDS | LEGAL_FORMS | words("TITLES") | words("KINDS_OF_PLACE")
_AS_OF = lazy(rf"\b{phrases('AS_OF')} (?:\w+,? )?$")
_ASIDE = lazy(rf"(?<!looks )\b{phrases('ASIDES')}\b")
_TIME_CUES = words("TIME_CUES")
_CAPITALISED = r"[A-ZА-Я][\w'-]*"
_FORM = rf"(?i:{any_of(form for form in LEGAL_FORMS if len(form) > 2 or not form.isascii())})"
_COMPANY = lazy(rf"\b(?:{_FORM} [\"«]?{_CAPITALISED}(?: {_CAPITALISED})*[\"»]?|(?:{_CAPITALISED},? ){{1,3}}{_FORM}\b)")
_TWO_WORDS = lazy(rf"\b(?=({_CAPITALISED}) [\"«]?([^\W\d_][\w-]*))")
_SENTENCE_START = lazy(r"[.!?:|\n]\W*$")
_AFTER_WORD = lazy(rf"\b(?=([^\W\d_]+)(:?) [\"«]?({_CAPITALISED}(?: {_CAPITALISED}){{0,2}}))")
_POSSESSOR = lazy(r"\b([A-Z][a-z]+ [A-Z][a-z]+)'s\b")
_PART = lazy(r"[^\W\d_]{3,}|\d{3,}")
_DIGITS = lazy(r"\d+")
_LETTERS = lazy(r"[^\W\d_]+")


def is_another(wanted: object, found: object) -> bool:
    """Whether two values plainly are two things. An id beside a name, or a name in another script, may be one."""
    if same(wanted, found) or isinstance(wanted, bool):
        return False
    if is_date(wanted) or is_date(found):
        return is_date(wanted) and is_date(found)
    pairs = [(one, other) for one in names_of(wanted) for other in names_of(found)]
    if any(mentions(Doc(one), other) or mentions(Doc(other), one) for one, other in pairs):
        return False
    return any(_make_of(one) == _make_of(other) for one, other in pairs)


def _make_of(name: str) -> tuple[object, ...]:
    """Codes are made alike if their letters and digits stand alike; names, if they share a script and are not short."""
    if " " not in name and _DIGITS.search(name):
        return (_LETTERS.sub("a", _DIGITS.sub("0", name)),)
    return fold(core_name(name)).isascii(), name.isupper(), name.islower()


def lookalikes(text: Doc, name: str, labels: Sequence[str]) -> Iterator[str]:
    """Names that stand where this one would: "Pine desk" for "Oak desk", and in a text with no part of it, a company
    for a company, "the patient Tom Baker", or "Tom Baker's"."""
    if not name[:1].isupper() or _DIGITS.search(name):
        return
    parts = Doc(name).words
    if len(parts) == 2 and not mentions(text, parts[0]):
        yield from _with_last_word(text, parts[1])
    if mentions_part(text, name):
        return
    if legal_form(name):
        yield from (company[0] for company in _COMPANY.finditer(text.cased))
    for found in _AFTER_WORD.finditer(text.cased):
        is_title = found[1].isascii() and found[1][0].isupper() and not found[2]  # "Patient Details"
        if not is_title and any(same_word(label.lower(), found[1].lower()) for label in labels):
            yield found[3]
    if reorderings(name):
        yield from _POSSESSOR.findall(text.cased)


def _with_last_word(text: Doc, last: str) -> Iterator[str]:
    for pair in _TWO_WORDS.finditer(text.cased):
        opens_sentence = _SENTENCE_START.search(text.flat, max(0, pair.start() - 6), pair.start()) or not pair.start()
        is_name = pair[1].lower() not in _TELL_NOTHING and (not opens_sentence or pair[2][0].isupper())
        if is_name and same_word(last, pair[2].lower()):
            yield f"{pair[1]} {pair[2]}"


def spoken_of(listing: Listing, objects: Sequence[object]) -> Iterator[object]:
    """Those of the objects that the text names, in full or in part, other than in an aside."""
    for one, places in zip(objects, listing.places(objects), strict=True):
        for number, start, end in places:
            line = listing.lines[number]
            is_a_name = line.cased[start].isupper() or mentions(line, one)  # "by card" may not be the "Gift card"
            if is_a_name and not _is_an_aside(line, (start, end)):
                yield one
                break


def _is_an_aside(text: Doc, span: Span) -> bool:
    """Whether the thing at this place is only compared or offered: "more than Acme", "Shall I show Acme too?"."""
    start, end = sentence_around(text.flat, *span)
    return text.flat.startswith("?", end) or bool(_ASIDE.search(text.flat, start, span[0]))


def mentions_part(text: Doc, value: object, but: str = "") -> bool:
    """Whether the text has a word or a number of the value's name, other than the word `but`: "desk" of "Oak desk"."""
    parts = [part for name in names_of(value) for part in _PART.findall(name) if part.lower() not in _TELL_NOTHING]
    parts = [part for part in parts if part.isalpha() or fold(part) in text.flat]  # a name keeps its figures
    return any(phrase_of(part).find(text) and not same(part, but) for part in parts)


def other_times(text: Doc, slots: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each slot with a date or a period that the text does not have, and what it says "as of" or for in its place."""
    if _TIME_CUES.isdisjoint(text.cues):
        return []
    others = []
    for slot, wanted in slots.items():
        if is_date(wanted):
            dates = [(at, found.end) for at, found in text.quantities() if isinstance(found, Moment) and found.days]
            dates += [(start, end) for start, end, day in named_periods(text.flat) if day.first == day.last]
            spans = [span for span in dates if _AS_OF.search(text.flat, max(0, span[0] - 30), span[0])]
        elif isinstance(wanted, str) and (own := period_in(wanted)):
            periods = (found for found in named_periods(text.flat) if found[2].first != found[2].last)
            spans = [(start, end) for start, end, period in periods if period.months >= own.months]
        else:
            continue
        if spans and not mentions(text, wanted):
            others.append((slot, text.cased[slice(*spans[0])]))
    return others
