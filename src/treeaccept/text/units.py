"""The same measure in another unit."""

from decimal import Decimal

from .amounts import exact

# Each unit by its name in the word lists, with the next larger one and how many of it that holds.
_LARGER = {
    "second": ("minute", 60), "minute": ("hour", 60), "hour": ("day", 24), "day": ("week", 7), "month": ("year", 12),
    "mcg": ("mg", 1000), "mg": ("g", 1000), "g": ("kg", 1000), "kg": ("tonne", 1000),
    "mm": ("cm", 10), "cm": ("m", 100), "m": ("km", 1000), "ml": ("l", 1000), "kwh": ("mwh", 1000),
}  # fmt: skip


def conversions(number: float, unit: str | None) -> list[str]:
    """How else a writer would give it: 150 minutes are "2.5 hour" and "2 hour 30 minute"; 0.5 kg are "500 g"."""
    value = exact(number)
    if not value.is_finite() or not 0 < value < 10**12:
        return []
    spellings = [f"{_plain(value * size)} {smaller}" for smaller, (larger, size) in _LARGER.items() if larger == unit]
    if unit in _LARGER:
        larger, size = _LARGER[unit]
        whole, rest = divmod(value, size)
        spellings.append(f"{_plain(value / size)} {larger}")
        if whole and rest:
            spellings += [f"{_plain(whole)} {larger}{joint} {_plain(rest)} {unit}" for joint in ("", " and")]
    return spellings


def _plain(number: Decimal) -> str:
    return format(number.normalize(), "f")
