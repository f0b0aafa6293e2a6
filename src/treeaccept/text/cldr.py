"""The months, weekdays, currencies and measures of a language as CLDR has them, in the form of a pack's entries."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from .folding import flatten

_MEASURES = {
    "second": "duration-second", "minute": "duration-minute", "hour": "duration-hour", "day": "duration-day",
    "week": "duration-week", "month": "duration-month", "year": "duration-year",
    "mg": "mass-milligram", "g": "mass-gram", "kg": "mass-kilogram", "tonne": "mass-tonne", "lb": "mass-pound",
    "mm": "length-millimeter", "cm": "length-centimeter", "m": "length-meter", "km": "length-kilometer",
    "mile": "length-mile", "hectare": "area-hectare", "ml": "volume-milliliter", "l": "volume-liter",
    "mb": "digital-megabyte", "gb": "digital-gigabyte",
}  # fmt: skip
_COUNTS = (1, 2, 5)  # between them they have each plural form


def entries(code: str, currencies: Iterable[str]) -> dict[str, Any]:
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


def has_decimal_comma(code: str) -> bool:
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
