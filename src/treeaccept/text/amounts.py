"""Numbers with their separators, signs, scales and currencies. All text here is lower case."""

from decimal import Decimal
from typing import NamedTuple

from .pattern import any_of, lazy

_UNIT_NAMES = {
    "$": "usd dollar dollars bucks доллар доллара долларов долл",
    "€": "eur euro euros евро",
    "£": "gbp",
    "¥": "jpy cny yen yuan",
    "₹": "inr rupees",
    "₽": "rub rubles roubles руб рубль рубля рублей р",
    "%": "percent процент процента процентов",
}
UNITS = {name: sign for sign, names in _UNIT_NAMES.items() for name in [sign, *names.split()]}
_SCALE_NAMES = {
    3: "thousand тыс тысяча тысячи тысячу тысяч",
    6: "million mln млн миллион миллиона миллионов",
    9: "billion bn млрд миллиард миллиарда миллиардов",
}
SCALES = {name: power for power, names in _SCALE_NAMES.items() for name in names.split()}
_MEASURES = (
    "st|nd|rd|th|x|[kmc]?m|[km]?g(?<!\\dg)|m?l|lbs?|oz|ft|mi|[kmgt]b|m?s|secs?|mins?|h|hrs?|pcs|k?w"
    "|шт|к?г|[кмс]?м|м?л|т|ч|мин"
)

_UNIT = any_of(name.replace("$", r"\$") for name in UNITS)
_AMOUNT = lazy(
    r"(?P<digits>[1-9]\d{0,2}(?:(?: \d{3}){1,8}(?:[.,]\d+)?|(?:,\d\d){0,4}(?:,\d{3}){1,8}(?:\.\d+)?"
    r"|(?:\.\d{3}){1,8}(?:,\d+)?)(?!\d)|\d++(?:[.,]\d++)?)"
    rf"(?:(?P<k>k)\b| ?(?P<scale>{any_of(SCALES)})\b)?"
    rf"(?:(?(scale)\.?) ?(?P<unit>{_UNIT})(?![\da-zа-я]))?"
    rf"(?P<glued>(?!(?:{_MEASURES})\b)[a-zа-я_]|[.:]\d)?"
)
_POINT = lazy(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.\d+)?")
_COMMA = lazy(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")


class Amount(NamedTuple):
    """A number, read with a decimal point and with a decimal comma; None is an impossible reading."""

    readings: tuple[Decimal | None, Decimal | None]
    digits: str
    unit: str
    end: int

    @property
    def value(self) -> Decimal | None:
        point, comma = self.readings
        return comma if point is None else point


def read_amount(text: str, at: int, negative: bool = False, unit: str = "") -> Amount | None:
    """The number whose first digit is at `at`. A code such as "007", "5g" or "1.2.3" is none."""
    match = _AMOUNT.match(text, at)
    if not match:
        return None
    digits, thousands, scale, unit_after, glued = match.groups("")
    if (glued and not unit_after) or (digits[0] == "0" and digits[1:2].isdigit()):
        return None
    bare = digits.replace(" ", "")
    form = f"{'-' if negative else ''}{{}}e{3 if thousands else SCALES.get(scale, 0)}".format
    point: Decimal | None
    comma: Decimal | None
    if bare.isdigit():
        point = comma = Decimal(form(bare))
    else:
        point = Decimal(form(bare.replace(",", ""))) if _POINT.fullmatch(bare) else None
        comma = Decimal(form(bare.replace(".", "").replace(",", "."))) if _COMMA.fullmatch(bare) else None
    return Amount((point, comma), digits, UNITS.get(unit_after, unit), match.end() - len(glued))


def exact(number: float) -> Decimal:
    """A JSON number as it was written, not as its binary fraction."""
    return Decimal(repr(number) if isinstance(number, float) else number)
