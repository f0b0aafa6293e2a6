"""The same measure in another unit."""

from decimal import Decimal

from .amounts import exact

# The size of each measure in the first of its kind. The names are the keys of `measures` in the packs.
_KINDS = (
    {"second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"},
    {"month": "1", "year": "12"},
    {"g": "1", "mcg": "1e-6", "mg": "1e-3", "kg": "1e3", "quintal": "1e5", "tonne": "1e6"}
    | {"oz": "28.349523125", "lb": "453.59237"},
    {"m": "1", "mm": "1e-3", "cm": "1e-2", "km": "1e3", "ft": "0.3048", "mile": "1609.344"},
    {"hectare": "1", "acre": "0.40468564224"},
    {"ml": "1", "l": "1e3"},
    {"mb": "1", "gb": "1e3", "tb": "1e6"},
    {"mbps": "1", "gbps": "1e3"},
    {"kwh": "1", "mwh": "1e3"},
)
_SIZES = {measure: kind for kind in _KINDS for measure in kind}
_MOST_PARTS = 1000  # a writer seldom goes further than from grams to kilograms


def convert(number: Decimal, measure: str, to: str) -> Decimal | None:
    """The number in another measure; None if that is of another kind."""
    sizes = _SIZES.get(measure, {})
    if to not in sizes:
        return number if to == measure else None
    return number * Decimal(sizes[measure]) / Decimal(sizes[to])


def measures_like(measure: str) -> list[str]:
    """The other measures of its kind."""
    return [other for other in _SIZES.get(measure, ()) if other != measure]


def conversions(number: float, unit: str | None) -> list[str]:
    """How else a writer would give it: 150 minutes are "2.5 hour" and "2 hour 30 minute"; 0.5 kg are "500 g"."""
    value = exact(number)
    if not unit or not value.is_finite() or not 0 < value < 10**12:
        return []
    spellings = []
    for other in measures_like(unit):
        if parts := _parts_in(unit, other):
            spellings.append(f"{_plain(value * parts)} {other}")
        elif parts := _parts_in(other, unit):
            whole, rest = divmod(value, parts)
            spellings.append(f"{_plain(value / parts)} {other}")
            if whole and rest:
                spellings += [f"{_plain(whole)} {other}{joint} {_plain(rest)} {unit}" for joint in ("", " and")]
    return spellings


def _parts_in(larger: str, smaller: str) -> int:
    """How many of the smaller measure make the larger, if that is a handy whole number; else 0."""
    parts = convert(Decimal(1), larger, smaller) or 0
    return int(parts) if parts % 1 == 0 and parts <= _MOST_PARTS else 0


def _plain(number: Decimal) -> str:
    return format(number.normalize(), "f")
