"""Whether a text mentions a value."""

from .amounts import SCALES, UNITS, exact
from .folding import flatten
from .inflection import root
from .moments import MONTHS
from .pattern import any_of, lazy
from .phrases import WORDS, has_phrase

# Edges at which a verbatim copy is surely the value. At any other edge the text is read term by term.
_BINDS_NEXT = any_of({name[-3:] for name in [*MONTHS, "minus", "минус", "version", "версия", "версии", "версию"]})
_BINDS_LAST = any_of({name[:3] for name in [*MONTHS, *SCALES, "of ", "in ", "at ", "утра", "вечера", "час", "ночи"]})
_CLEAR_START = lazy(
    r"(?:(?<![^\s(«\"])|(?<=\s\*\*))[^\W\d]"
    rf"|(?<=[^\d\s.,$€£₽] )(?<!(?i:{_BINDS_NEXT}) )\d|^(?!\d+[.)]\s)\d"
)
_CLEAR_END = lazy(
    r"(?<!\d)\*{0,2}[.,;:!?)»\"]?(?!\S)"
    rf"|[.,;:!?)]?$|[.,;:!?)]\s(?!\d)| (?=[^\W\d])(?!(?i:{_BINDS_LAST}|[ap]\.? ?m\b|o.?clock|дня))"
)
_OPENS_QUANTITY = frozenset([*MONTHS, *UNITS, "minus", "минус"])


def mentions(text: str, value: object) -> bool:
    """Whether the text names the value: whole words in any inflection, numbers, dates and times in any spelling.

    An object is named by its name or id, and a list by all its items. Nothing mentions an empty value.
    """
    if not isinstance(value, str):
        return _mentions_json(text, value)
    at = text.find(value)
    if at >= 0 and value and _CLEAR_START.match(text, at) and _CLEAR_END.match(text, at + len(value)):
        return True
    text, phrase = flatten(text), flatten(value)
    first = WORDS.match(phrase)
    if first and root(first[0]) not in text and first[0] not in _OPENS_QUANTITY:
        return False
    return has_phrase(text, phrase)


def _mentions_json(text: str, value: object) -> bool:
    if isinstance(value, int):
        return mentions(text, str(value))
    if isinstance(value, float):
        return mentions(text, format(exact(value), "f").removesuffix(".0"))
    if isinstance(value, dict):
        if "name" in value or "id" in value:
            return mentions(text, value.get("name")) or mentions(text, value.get("id"))
        value = [item for item in value.values() if item is not None]
    return isinstance(value, list | tuple) and bool(value) and all(mentions(text, item) for item in value)
