"""The words by which the values and the sentences of one text are read."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from treeaccept.languages import Language, WordLists, every_pack, joined, language, packs
from treeaccept.languages.detection import script_of

from .folding import flatten
from .pattern import lazy

_ENGLISH = language("en")
_LIKE_A_DATE = r"\b<date_shapes>\b|^<relative_days>$"
_CYRILLIC = lazy("[\u0400-\u04ff]")

_MEASURES = {
    "second": "duration-second", "minute": "duration-minute", "hour": "duration-hour", "day": "duration-day",
    "week": "duration-week", "month": "duration-month", "year": "duration-year",
    "mg": "mass-milligram", "g": "mass-gram", "kg": "mass-kilogram", "tonne": "mass-tonne", "lb": "mass-pound",
    "mm": "length-millimeter", "cm": "length-centimeter", "m": "length-meter", "km": "length-kilometer",
    "mile": "length-mile", "hectare": "area-hectare", "ml": "volume-milliliter", "l": "volume-liter",
    "mb": "digital-megabyte", "gb": "digital-gigabyte",
}  # fmt: skip
_COUNTS = (1, 2, 5)  # between them they have each plural form


class Vocabulary(WordLists):
    """The signs that all languages share, and one language for each script of a text.

    Two languages of one script never meet: Spanish "once" is 11. Those of two scripts have no word in common, so
    English reads the Latin words of any other script's text, and Russian the Cyrillic words of an English one.
    """

    def __init__(self, latin: Language, other: Language | None) -> None:
        shared = language("shared").lists("values").entries
        languages = [latin, other] if other else [latin]
        files = [one.lists(topic).entries for one in languages for topic in ("grammar", "values")]
        from_cldr = [one.code for one in languages if len(one.code) == 2 and "months" not in one.lists("values")]
        files += [_cldr_entries(code, shared["currency_signs"]) for code in from_cldr]
        super().__init__(joined([*files, shared]))
        self.latin = latin
        self.is_english = latin is _ENGLISH
        self.decimal_comma = any(map(_has_decimal_comma, from_cldr))  # whether "1.234" is first of all 1234


_vocabulary = cache(Vocabulary)


def vocabulary_of(text: str, own: Language = _ENGLISH) -> Vocabulary:
    """That of a text in this language."""
    script = script_of(own)
    if script == "cyrillic":
        return _vocabulary(_ENGLISH, own)
    has_cyrillic = not text.isascii() and _CYRILLIC.search(text)
    is_named = own.code != script  # prose with no known word may be terse English
    return _vocabulary(own if script == "latin" and is_named else _ENGLISH, language("ru") if has_cyrillic else None)


@lru_cache(maxsize=4096)
def vocabulary_of_value(flat: str) -> Vocabulary:
    """That of a value which stands in no text: English, unless it has the form of another language's date."""
    if (" " in flat or flat[-1:].isalpha()) and every_pack("values").pattern(_LIKE_A_DATE).search(flat):
        for one in map(language, packs()):
            if one.lists("values").pattern(_LIKE_A_DATE).search(flat):
                words = vocabulary_of(flat, one)
                if words.pattern(r"\b(?:<months>|<weekdays>|<relative_days>)\b").search(flat):
                    return words
    return vocabulary_of(flat)


def _cldr_entries(code: str, currencies: Iterable[str]) -> dict[str, Any]:
    """The months, weekdays, currencies and measures of a language as CLDR has them, as a pack's entries."""
    from babel import Locale
    from babel.numbers import get_currency_name
    from babel.units import format_unit

    locale = Locale.parse(code)
    return {
        "months": _calendar_names(locale.months),
        "weekdays": _calendar_names(locale.days),
        "currencies": {
            currency: _spellings(get_currency_name(currency, count, locale) for count in _COUNTS)
            for currency in currencies
            if currency.isupper()
        },
        "measures": {
            measure: _spellings(format_unit(count, unit, locale=locale).replace(str(count), "") for count in _COUNTS)
            for measure, unit in _MEASURES.items()
        },
    }


def _has_decimal_comma(code: str) -> bool:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(code) == ","


def _calendar_names(names: Any) -> dict[str, list[str]]:
    tables = [names[context][width] for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    return {str(number): _spellings(table[number] for table in tables) for number in tables[0]}


def _spellings(names: Iterable[str]) -> list[str]:
    """Patterns for the names, with their accents and without."""
    flat = {flatten(name).strip(" .") for name in names}
    plain = {re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)) for name in flat}
    return sorted(map(re.escape, flat | plain))
