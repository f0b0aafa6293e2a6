"""Whether a text mentions a value."""

from .amounts import SCALES, UNITS, exact
from .folding import flatten
from .inflection import root
from .moments import MONTHS
from .pattern import any_of, lazy
from .phrases import WORDS, has_phrase

# Edges at which a verbatim copy is surely the value. At any other edge the text is read term by term.
_MONTH_END = any_of({form[-3:] for name in [*MONTHS, "the"] if name.isascii() for form in (name, name.title())})
_MONTH_OR_SCALE = any_of({form[:3] for name in [*MONTHS, *SCALES] for form in (name, name.title())})
_STOP = r"\*{0,2}(?:[.,;:!?)»\"]\*{0,2}(?!\S)|(?![^\r\n])|(?<![\d*]) |(?<=[^\d*]\*\*) "
_DAYTIME = r"[AP]\.?M\b|[ap]\.? ?m\b|o.?clock|час|утра|вечера|дня|ночи|at night|in the [mae]"
_WORD_START = lazy(r"(?<![^\s(«\"])|(?<=\s\*\*)|(?<=^\*\*)")
_WORD_END = lazy(rf"{_STOP}| (?![\d–—-]|{_DAYTIME}|(?:of )?{_MONTH_OR_SCALE}))")
_NUMBER_START = lazy(
    r"(?:^(?!\d+[.)]\s)|(?<=\S )(?<!inus )(?<!инус )(?<!sion )(?<!рси[яию] )(?<![$€£₽] ))"
    r"(?:\d{4}-|\d{5}|(?!19|20)\d{4}|(?<!\d )\d{3}(?!\d)"  # not a year, nor a group of thousands
    rf"|(?<!\. )(?<!{_MONTH_END} )(?<![A-Z]{{3}} )\d\d?(?!\d))"  # nor a day
)
_NUMBER_END = lazy(rf"{_STOP}| (?![\d–—-]|[A-ZА-Я]{{2}}|{_DAYTIME}|(?:to|and|по|до|и) \d|(?:of )?{_MONTH_OR_SCALE}))")
_OPENS_QUANTITY = frozenset([*MONTHS, *UNITS, "minus", "минус"])


def mentions(text: str, value: object) -> bool:
    """Whether the text names the value: whole words in any inflection, numbers, dates and times in any spelling.

    An object is named by its name or id, and a list by all its items. Nothing mentions an empty value.
    """
    if not isinstance(value, str):
        return _mentions_json(text, value)
    at = text.find(value)
    if at >= 0 and value:
        start, end = (_WORD_START, _WORD_END) if value[0].isalpha() else (_NUMBER_START, _NUMBER_END)
        if start.match(text, at) and end.match(text, at + len(value)):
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
