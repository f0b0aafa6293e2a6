"""Which object and which time a text is about."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from treeaccept.reading.listing import Listing
from treeaccept.text import Doc, fold, is_date, mentions, same
from treeaccept.text.dates import Moment
from treeaccept.text.doc import Span
from treeaccept.text.inflection import same_word
from treeaccept.text.names import PROPER_NAME, core_name, legal_form
from treeaccept.text.pattern import DIGITS, LETTERS, lazy
from treeaccept.text.periods import period_in
from treeaccept.text.search import names_of, phrase_of

_TWO_WORDS = lazy(r"(?<=[\w,] )(?=([^\W\d_]+) ([^\W\d_]+))")
_PART = lazy(r"[^\W\d_]{3,}|\d{3,}")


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
    if " " not in name and DIGITS.search(name):
        return (LETTERS.sub("a", DIGITS.sub("0", name)),)
    return fold(core_name(name)).isascii(), name.isupper(), name.islower()


def lookalikes(text: Doc, name: str, labels: Sequence[str]) -> Iterator[str]:
    """Names that may stand where this one would: "Pine desk" for "Oak desk"; and in a text with no part of it, a
    company for a company, or a name after its label ("the patient Tom Baker")."""
    if not name[:1].isupper() or DIGITS.search(name):
        return
    parts = Doc(name).words
    if len(parts) == 2 and not mentions(text, parts[0]):
        pairs = _TWO_WORDS.findall(text.cased)
        yield from (f"{first} {last}" for first, last in pairs if first.istitle() and same_word(parts[1], last.lower()))
    for found in () if mentions_part(text, name) else PROPER_NAME.finditer(text.cased):
        before = Doc(text.flat[max(0, found.start() - 30) : found.start()]).words[-1:]
        before += [] if found[0].isascii() else found[0].lower().split()[:-1]  # a label that opens the sentence
        is_labelled = any(same_word(label.lower(), word) for label in labels for word in before)
        if is_labelled or (legal_form(name) and legal_form(found[0].replace("«", ""))):
            yield found[0]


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
    sentence = text.sentence_at(span[0])
    compares = text.language.lists("answers").pattern(r"\b<asides>\b").search(text.flat, sentence.start, span[0])
    return sentence.flat.endswith("?") or bool(compares)


def mentions_part(text: Doc, value: object, but: str = "") -> bool:
    """Whether the text has a word or a number of the value's name, other than the word `but`: "desk" of "Oak desk"."""
    is_small = text.language.lists("answers").pattern("<articles>|<prepositions>|<and>").fullmatch
    parts = [part for name in names_of(value) for part in _PART.findall(core_name(name)) if not is_small(part.lower())]
    parts = [part for part in parts if part.isalpha() or fold(part) in text.flat]  # a name keeps its figures
    return any(phrase_of(part).find(text) and not same(part, but) for part in parts)


def other_times(text: Doc, slots: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each slot with a date or a period that the text does not have, and what it says "as of" or for in its place."""
    lists, others = text.language.lists("answers"), []
    says_as_of = text.may_have(lists, "as_of")
    for slot, wanted in slots.items() if says_as_of or text.periods else ():
        own = period_in(wanted) if isinstance(wanted, str) else None
        if not own or mentions(text, wanted):
            continue
        if says_as_of and is_date(wanted) and lists.pattern(r"\b<as_of> ").search(text.flat):
            dates = [(at, found.end) for at, found in text.quantities() if isinstance(found, Moment) and found.days]
            dates += [(start, end) for start, end, day in text.periods if day.first == day.last]
            as_of = lists.pattern(r"\b<as_of> (?:\w+,? )?$")
            spans = [span for span in dates if as_of.search(text.flat, max(0, span[0] - 30), span[0])]
        else:
            periods = (found for found in text.periods if found[2].first != found[2].last)
            spans = [(start, end) for start, end, period in periods if period.months >= own.months]
        if spans:
            others.append((slot, text.cased[slice(*spans[0])]))
    return others
