"""When a figure is a fair rounding of a number."""

from decimal import Decimal

from .doc import Doc

_FURTHEST = Decimal("0.05")  # how far off a rounded number may be
_ABOUT = r"(?:\b<about> |[~≈约約] ?)\W?\Z"


def rounds_to(true: Decimal, said: Decimal, roughly: bool = False, has_unit: bool = False) -> bool:
    """Whether `said` is `true`, or at most 5% off and plainly rounded.

    After "about" (`roughly`), zeros at the end only fill places, and the rest may have been cut off. Else it is rounded
    by a scale ("1.23 million"), to three digits or more beside a unit ("$1,234,568"), or from a long fraction ("4.67").
    """
    if not said or abs(true - said) > abs(true) * _FURTHEST:
        return said == true
    if roughly:
        return abs(true - said) < _last_place(said.normalize())
    step = _last_place(said)
    is_long_fraction = step < 1 and _last_place(true) < Decimal("0.01")
    is_plainly_rounded = step > 1 or is_long_fraction or (has_unit and abs(said) >= 100 * step)
    return said == true or (is_plainly_rounded and abs(true - said) <= step / 2)


def is_rough(text: Doc, start: int) -> bool:
    """Whether a word such as "about" stands before the amount that starts here."""
    return bool(text.vocabulary.pattern(_ABOUT).search(text.flat, max(0, start - 20), start))


def _last_place(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))
