"""Where a text mentions a value."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from .amounts import exact
from .doc import Doc, Span
from .folding import CAPITAL, SMALL
from .names import LEGAL_FORMS, legal_form, other_names
from .pattern import any_of, lazy
from .periods import find_periods, period_in, whole_months, year_in
from .phrases import phrase_of
from .visible import visible_text

_FORM_BEFORE = lazy(rf"\b({any_of(LEGAL_FORMS)})\W{{1,3}}$")
_FORM_AFTER = lazy(rf"[\"»”]?,? ({any_of(LEGAL_FORMS)})\b")
_CAPITAL_FOLLOWS = lazy(rf" {CAPITAL}{SMALL}")
_NUMBER_AND_WORD = lazy(rf"\d\.? {SMALL}")
_LONGEST_NAME = 80


def mentions(text: str | Doc, value: object) -> bool:
    """Whether the text names the value: whole words in any inflection, numbers, dates and times in any spelling.

    A string is read as Markdown. An object is named by its name or id, and a list by all its items. Nothing mentions
    an empty value.
    """
    if isinstance(text, str):
        text = shown(text)
    if isinstance(value, str):
        return bool(phrase_of(value).find(text) or next(_in_other_words(text, value), None))
    if parts := parts_of(value):
        return all(mentions(text, part) for part in parts)
    return any(mentions(text, name) for name in names_of(value))


def find_all(text: Doc, value: object) -> Iterator[Span]:
    """Each place that mentions a value which has no parts; its own spelling comes first."""
    for name in names_of(value):
        yield from phrase_of(name).find_all(text)
        yield from _in_other_words(text, name)


@lru_cache(maxsize=16)
def shown(markdown: str) -> Doc:
    """What a user sees of an answer, ready to be searched. The checks of a turn share it."""
    return Doc(visible_text(markdown))


def names_of(value: object) -> list[str]:
    """The texts that name the value: one for a text or a number, and the name and the id of an object."""
    if isinstance(value, str | int):
        return [str(value)]
    if isinstance(value, float):
        return [format(exact(value), "f")]
    if isinstance(value, dict):
        return names_of(value.get("name")) + names_of(value.get("id"))
    return []


def parts_of(value: object) -> list[object]:
    """The items of a list, or the values of an object that has no name and no id."""
    if isinstance(value, dict) and "name" not in value and "id" not in value:
        return [item for item in value.values() if item is not None]
    return list(value) if isinstance(value, list | tuple) else []


def _in_other_words(text: Doc, value: str) -> Iterator[Span]:
    if len(value) > _LONGEST_NAME:
        return
    if period := period_in(value) or (len(value) == 4 and year_in(value)):
        flat, words = text.flat, text.vocabulary
        is_day = period.first == period.last
        spelled = text.periods if is_day else chain(find_periods(flat, words), whole_months(flat, words))
        yield from ((start, end) for start, end, found in spelled if period.agrees_with(found))
        return
    if _NUMBER_AND_WORD.search(value) and not text.vocabulary.is_english:  # the value may be in the text's language
        yield from phrase_of(value, text.vocabulary).find_all(text)
    for name in other_names(value):
        for span in phrase_of(name).find_all(text):
            if _is_that_name(text, span, value):
                yield span


def _is_that_name(text: Doc, span: Span, full_name: str) -> bool:
    """A short name keeps its capital, unlike "the best" for "Best Ltd", and has no other word or legal form."""
    start, end = span
    if text.cased[start].islower() and not text.cased.islower():
        return False
    own = legal_form(full_name)
    if own and not _FORM_AFTER.match(text.flat, end) and _CAPITAL_FOLLOWS.match(text.cased, end):
        return False
    beside = _FORM_BEFORE.search(text.flat, max(0, start - 16), start) or _FORM_AFTER.match(text.flat, end)
    return not (own and beside) or beside[1][:3] == own[:3]
