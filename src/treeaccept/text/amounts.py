"""Numbers in figures or in words, with their signs, scales, currencies and measures. All text here is lower case."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .folding import SMALL
from .pattern import lazy
from .vocabulary import Vocabulary

_SIGNS = {
    **dict.fromkeys("USD CAD AUD NZD SGD HKD MXN ARS CLP BRL".split(), "$"),
    **dict.fromkeys(("SEK", "NOK", "DKK"), "kr"),
    "JPY": "¥", "CNY": "¥", "EUR": "€", "GBP": "£", "INR": "₹", "RUB": "₽", "KZT": "₸",
}  # fmt: skip

_WORD_END = rf"(?!{SMALL})"
CURRENCY = rf"(?:<currencies>|<currency_signs>)(?!\d|{SMALL})"
_DIGITS = (
    r"[1-9]\d{0,2}(?:(?:[ ']\d{3}){1,8}(?:[.,]\d+)?|(?:,\d\d){0,4}(?:,\d{3}){1,8}(?:\.\d+)?"
    r"|(?:\.\d{3}){1,8}(?:,\d+)?)(?!\d)|\d++(?:[.,]\d++)?"
)
_SCALE = r"<thousands_letter>\b| ?<scales>"
_MAY_TOUCH = r"(?!(?<!\d\d)g\b)(?:<ordinal_endings>|<glued_units>|<measures>)\b"  # but "5G" is a name
_AFTER_SCALE = (
    rf"(?:(?(scale)\.?(?: <of>)?) ?(?P<unit>{CURRENCY}))?(?P<glued>(?=[^ ])(?!{_MAY_TOUCH})(?:{SMALL}|_)|[.:]\d)?"
)
_AMOUNT = rf"(?P<digits>{_DIGITS})(?:(?P<scale>{_SCALE}| ?<money_scales>(?=\.? ?{CURRENCY})){_WORD_END})?{_AFTER_SCALE}"
_MONEY = rf"(?P<digits>{_DIGITS})(?:(?P<scale>{_SCALE}| ?<money_scales>\b){_WORD_END})?{_AFTER_SCALE}"
_CENTS = r"\.?(?: <and>)? (\d\d?) ?<cents>\b"
_PER = r"\.?(?: <per> | ?/ ?)"
_NEXT_WORD = r"[ -]?(?:<kinds_of_day> )?([^\W\d_]{1,20})"
_SMALLER_PART = lazy(r"\.? (?=[1-9])|(?<=[千万億亿])(?=[1-9])")
_POINT = lazy(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.\d+)?")
_COMMA = lazy(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")

Readings = tuple[Decimal | None, Decimal | None]

_TEXT2NUM_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_NUMBER_WORD = r"(?:<numerals>|<multipliers>|<scales>)\b"
_RUN = rf"\b(?:<minus> )?{_NUMBER_WORD}(?:(?:(?<=dred|sand|lion) <and> |[ -]){_NUMBER_WORD}){{0,20}}"
_NOT_A_NUMBER = r"\b<not_a_number>\Z"
_CURRENCY_AFTER = rf"(?: <of>)? ({CURRENCY})"
_AFTER_DIGIT = lazy(r"(?<=\d )|(?<=\d)")
_WORD = lazy(r"[^\W\d_]{2,80}")
_WORD_OF_RUN = lazy(r"[ -]([^\W\d_]{1,80})")
_MOST_WORDS = 20


class Amount(NamedTuple):
    """A number, read with the decimal mark of its language and with the other one; None is an impossible reading."""

    readings: Readings
    digits: str
    unit: str  # "%", a currency's sign (its code if it has none), or nothing
    end: int  # after its currency, but before its measure
    currency: str = ""  # the ISO code, where the text tells it: "$" and "¥" do not
    measure: str = ""  # by its key in the packs: "day", "kg"
    per: str = ""  # the measure that it is counted by: "month" in "$10 a month"

    @property
    def value(self) -> Decimal | None:
        own, other = self.readings
        return other if own is None else own


def units_agree(a: Amount, b: Amount) -> bool:
    """Whether the two may be in one currency: `¥50` and `50 CNY` may, `50 JPY` and `50 CNY` may not."""
    return a.unit == b.unit and (a.currency == b.currency or not a.currency or not b.currency)


def read_amount(text: str, at: int, words: Vocabulary, negative: bool = False, sign: str = "") -> Amount | None:
    """The number whose first digit is at `at`, after the currency `sign`. A code such as "007" or "1.2.3" is none."""
    match = words.pattern(_MONEY if sign else _AMOUNT).match(text, at)
    if not match:
        return None
    digits, scale, name, glued = match.groups("")
    if (glued and not name) or (digits[0] == "0" and digits[1:2].isdigit()):
        return None
    power, end = _power(scale, words), match.end() - len(glued)
    currency = currency_named(name, words) or currency_named(sign, words)
    point, comma = _readings(digits.replace(" ", "").replace("'", ""), power)
    if (name or (scale and point == comma)) and point is not None:
        rest = _cents_at(text, end, words) if name else _smaller_part(text, end, power, words)
        if rest and rest.value is not None:
            point = max(point, comma or point)  # "1,200 dollars and 5 cents" has no fraction before its cents
            point = comma = point + rest.value
            currency, end = rest.currency or rest.unit or currency, rest.end
    if negative:
        point, comma = point and point.copy_negate(), comma and comma.copy_negate()
    return _amount_ending(text, end, (comma, point) if words.decimal_comma else (point, comma), digits, currency, words)


def _amount_ending(text: str, end: int, readings: Readings, digits: str, currency: str, words: Vocabulary) -> Amount:
    """The amount that ends here, with the measures that follow it. `currency` is a key of the packs."""
    measure = "" if currency else measure_at(text, end, words)
    joint = words.pattern(_PER).match(text, end)
    per = measure_at(text, joint.end(), words) if joint else ""
    code = currency if currency.isupper() else ""
    return Amount(readings, digits, _SIGNS.get(currency, currency), end, code, measure, per)


def currency_named(name: str, words: Vocabulary) -> str:
    """The ISO code or the shared sign that a word or a sign stands for, "%", or nothing."""
    return name and (words.meaning("currency_signs", name) or words.meaning("currencies", name))


def _cents_at(text: str, at: int, words: Vocabulary) -> Amount | None:
    """The cents that follow a currency here: 0.89 in "567 dollars and 89 cents"."""
    match = words.pattern(_CENTS).match(text, at)
    return match and Amount((Decimal(match[1]).scaleb(-2), None), match[1], "", match.end())


def measure_at(text: str, at: int, words: Vocabulary) -> str:
    """The measure that is named here, by its key in the packs: "day" for "days"."""
    match = words.pattern(_NEXT_WORD).match(text, at)
    return words.meaning("measures", match[1]) if match else ""


def exact(number: float) -> Decimal:
    """A JSON number as it was meant, without the noise of binary fractions: 0.1 + 0.2 is 0.3."""
    return Decimal(f"{number:.15g}" if isinstance(number, float) else number)


def _power(scale: str, words: Vocabulary) -> int:
    if not scale:
        return 0
    return int(words.meaning("scales", scale.strip()) or words.meaning("money_scales", scale.strip()) or 3)


def _readings(digits: str, power: int) -> Readings:
    if digits.isdigit():
        whole = Decimal(f"{digits}e{power}")
        return whole, whole
    point = Decimal(f"{digits.replace(',', '')}e{power}") if _POINT.fullmatch(digits) else None
    comma = Decimal(f"{digits.replace('.', '').replace(',', '.')}e{power}") if _COMMA.fullmatch(digits) else None
    return point, comma


def _smaller_part(text: str, at: int, power: int, words: Vocabulary) -> Amount | None:
    """The amount that completes the one before it: the "200 thousand" of "1 million 200 thousand"."""
    gap = _SMALLER_PART.match(text, at)
    following = gap and words.pattern(_AMOUNT).match(text, gap.end())
    if not gap or not following:
        return None
    its_power = _power(following["scale"] or "", words)
    is_part = its_power == power - 3 and (following["scale"] or following["unit"]) if gap[0] else its_power < power
    return read_amount(text, following.start(), words) if is_part else None


def find_numerals(text: str, words: Vocabulary) -> Iterator[tuple[int, Amount]]:
    """Every number in words, and its start."""
    end = 0
    for opening in (words.pattern(_RUN) if words.is_english else _WORD).finditer(text):
        if opening.start() >= end and (amount := numeral_at(text, opening.start(), words)):
            end = amount.end
            yield opening.start(), amount


def numeral_at(text: str, at: int, words: Vocabulary) -> Amount | None:
    """The number that is spelled from `at` on: "forty-two", "two hundred and five dollars", "treinta y uno"."""
    value, end = _read_by_lists(text, at, words) if words.is_english else _read_by_text2num(text, at, words)
    if value is None or (_AFTER_DIGIT.match(text, at) and words.pattern(r"<scales>\b").match(text, at)):
        return None  # the "million" of "5 million" is none
    spelled, name = text[at:end], words.pattern(_CURRENCY_AFTER).match(text, end)
    other_sense = words.pattern(_NOT_A_NUMBER).search(text, max(0, at - 12), end)
    if other_sense and other_sense.start() <= at and not (name or measure_at(text, end, words)):
        return None
    if name and (cents := _cents_at(text, name.end(), words)):
        value, end = value + (cents.value or 0), cents.end
    elif name:
        end = name.end()
    return _amount_ending(text, end, (value, value), spelled, currency_named(name[1], words) if name else "", words)


def _read_by_lists(text: str, at: int, words: Vocabulary) -> tuple[Decimal | None, int]:
    """The value and its end. There is none for words that make no one number, such as "five six"."""
    run = words.pattern(_RUN).match(text, at)
    if not run:
        return None, at
    spelled = run[0].replace("-", " ").split()
    total, group, room = Decimal(0), Decimal(0), 1000
    for word in spelled:
        if power := words.meaning("scales", word):
            total, group, room = total + (group or Decimal(1)).scaleb(int(power)), Decimal(0), 1000
        elif multiplier := words.meaning("multipliers", word):
            group, room = (group or Decimal(1)) * int(multiplier), 100
        elif numeral := words.meaning("numerals", word):
            number = Decimal(numeral)
            if number >= room:
                return None, at
            group, room = group + number, 100 if number >= 100 else 10 if number >= 20 else 0
    return -(total + group) if words.has("minus", spelled[0]) else total + group, run.end()


def _read_by_text2num(text: str, at: int, words: Vocabulary) -> tuple[Decimal | None, int]:
    """The value and the end of the longest run of words that is one number."""
    code, first = words.latin.code, _WORD.match(text, at)
    if code not in _TEXT2NUM_LANGUAGES or not first or (value := _text2num(first[0], code)) is None:
        return None, at
    end = reach = first.end()
    for _ in range(_MOST_WORDS):
        word = _WORD_OF_RUN.match(text, reach)
        if not word:
            break
        reach = word.end()
        if not words.has("and", word[1]):
            if (longer := _text2num(text[at:reach], code)) is None:
                break
            value, end = longer, reach
    return value, end


@lru_cache(maxsize=16384)
def _text2num(spelled: str, code: str) -> Decimal | None:
    from text_to_num import text2num

    try:
        return Decimal(text2num(spelled, code))
    except ValueError:
        return None
