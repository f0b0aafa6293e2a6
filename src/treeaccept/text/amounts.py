"""Numbers with their separators, signs, scales and currencies. All text here is lower case."""

from decimal import Decimal
from typing import NamedTuple

from .languages import meanings, phrases, words
from .pattern import any_of, lazy

UNITS: dict[str, str] = {sign: sign for sign in meanings("CURRENCIES").values()} | meanings("CURRENCIES")
SCALES: dict[str, int] = meanings("SCALES")
MEASURES: dict[str, str] = meanings("MEASURES")
_MONEY_SCALES: dict[str, int] = meanings("MONEY_SCALES")
_POWERS = SCALES | _MONEY_SCALES | dict.fromkeys(words("THOUSANDS_LETTER"), 3)

_UNIT = any_of(name.replace("$", r"\$") for name in UNITS) + r"(?![\da-zа-я])"
_DIGITS = (
    r"[1-9]\d{0,2}(?:(?: \d{3}){1,8}(?:[.,]\d+)?|(?:,\d\d){0,4}(?:,\d{3}){1,8}(?:\.\d+)?"
    r"|(?:\.\d{3}){1,8}(?:,\d+)?)(?!\d)|\d++(?:[.,]\d++)?"
)
_SCALE = rf"{any_of(words('THOUSANDS_LETTER'))}| ?{any_of(SCALES)}"
_MONEY_SCALE = any_of(_MONEY_SCALES)
_AFTER_SCALE = (
    rf"(?:(?(scale)\.?) ?(?P<unit>{_UNIT}))?"
    rf"(?P<glued>(?!(?:{phrases('ORDINAL_ENDINGS')}|{phrases('GLUED_UNITS')})\b)[a-zа-я_]|[.:]\d)?"
)
_AMOUNT = lazy(rf"(?P<digits>{_DIGITS})(?:(?P<scale>{_SCALE}| ?{_MONEY_SCALE}(?=\.? ?{_UNIT}))\b)?{_AFTER_SCALE}")
_MONEY = lazy(rf"(?P<digits>{_DIGITS})(?:(?P<scale>{_SCALE}| ?{_MONEY_SCALE})\b)?{_AFTER_SCALE}")
_CENTS = lazy(rf"\.?(?: {phrases('AND')})? (\d\d?) ?{any_of(words('CENTS'))}\b")
_SMALLER_PART = lazy(r"\.? (?=[1-9])")
_POINT = lazy(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.\d+)?")
_COMMA = lazy(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
_PER = lazy(rf"\.?(?: {phrases('PER')} | ?/ ?)")
_NEXT_WORD = lazy(rf"[ -]?(?:{phrases('KINDS_OF_DAY')} )?([^\W\d_]+)")


class Amount(NamedTuple):
    """A number, read with a decimal point and with a decimal comma; None is an impossible reading."""

    readings: tuple[Decimal | None, Decimal | None]
    digits: str
    unit: str  # a currency's sign, "%" or nothing
    end: int

    @property
    def value(self) -> Decimal | None:
        point, comma = self.readings
        return comma if point is None else point


def read_amount(text: str, at: int, negative: bool = False, unit: str = "") -> Amount | None:
    """The number whose first digit is at `at`, after the currency `unit`. A code such as "007" or "1.2.3" is none."""
    match = (_MONEY if unit else _AMOUNT).match(text, at)
    if not match:
        return None
    digits, scale, unit_after, glued = match.groups("")
    if (glued and not unit_after) or (digits[0] == "0" and digits[1:2].isdigit()):
        return None
    power, end, unit = _POWERS.get(scale.strip(), 0), match.end() - len(glued), UNITS.get(unit_after, unit)
    point, comma = _readings(digits.replace(" ", ""), power)
    if (unit_after or (scale and point == comma)) and point is not None:
        rest = cents_at(text, end, unit) if unit_after else _smaller_part(text, end, power, unit)
        if rest and rest.value is not None:
            point = max(point, comma or point)  # "1,200 dollars and 5 cents" has no fraction before its cents
            point = comma = point + rest.value
            unit, end = rest.unit, rest.end
    if negative:
        point, comma = point and point.copy_negate(), comma and comma.copy_negate()
    return Amount((point, comma), digits, unit, end)


def _readings(digits: str, power: int) -> tuple[Decimal | None, Decimal | None]:
    if digits.isdigit():
        whole = Decimal(f"{digits}e{power}")
        return whole, whole
    point = Decimal(f"{digits.replace(',', '')}e{power}") if _POINT.fullmatch(digits) else None
    comma = Decimal(f"{digits.replace('.', '').replace(',', '.')}e{power}") if _COMMA.fullmatch(digits) else None
    return point, comma


def cents_at(text: str, at: int, unit: str) -> Amount | None:
    """The "89 коп." of "567 руб. 89 коп."."""
    match = _CENTS.match(text, at)
    return match and Amount((Decimal(match[1]).scaleb(-2), None), match[1], unit, match.end())


def _smaller_part(text: str, at: int, power: int, unit: str) -> Amount | None:
    """The "200 тыс." of "1 млн 200 тыс."."""
    gap = _SMALLER_PART.match(text, at)
    following = gap and _AMOUNT.match(text, gap.end())
    if not following or _POWERS.get((following["scale"] or "").strip(), 0) != power - 3:
        return None
    is_part = following["scale"] or following["unit"]
    return read_amount(text, following.start(), unit=unit) if is_part else None


def measure_at(text: str, at: int) -> str | None:
    """The unit of measure after a number, by its name in the word lists: "day" for "days" and "дней"."""
    match = _NEXT_WORD.match(text, at)
    return match and MEASURES.get(match[1])


def period_after(text: str, at: int) -> str | None:
    """What the amount that ends here is counted by: "month" for "$10 a month"."""
    per = _PER.match(text, at)
    return per and measure_at(text, per.end())


def exact(number: float) -> Decimal:
    """A JSON number as it was meant, without the noise of binary fractions: 0.1 + 0.2 is 0.3."""
    return Decimal(f"{number:.15g}" if isinstance(number, float) else number)
