"""Finding e-mail addresses, card numbers and phone numbers in text, without taking dates, amounts and ids for them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from treeaccept.text.pattern import lazy

from .key_names import with_words
from .tags import AT_SIGN, Span

_SPACE = "[ \xa0\u2011–-]"
_START = r"(?:(?<![^\W_])|(?<=\\n))(?<!\w-)(?<!\d\.)"
_END = r"(?![^\W_]|[-.]\d|-[a-f\d]{4})"
# These shapes are phone numbers whether or not such a line exists: test data is full of numbers that do not.
_SHAPES = (
    r"\+[1-9](?:[ ().\xa0\u2011–-]{0,2}\d){7,14}",  # international
    rf"(?:1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d(?:\.|{_SPACE}))\d{{3}}(?:\.|{_SPACE})\d{{4}}",  # North American
    rf"(?:[78]{_SPACE}?)?\(\d{{3,5}}\){_SPACE}?\d{{1,3}}{_SPACE}?\d\d{_SPACE}?\d\d",  # Russian
    rf"(?:[78]{_SPACE}?)?[3489]\d\d{_SPACE}\d{{3}}{_SPACE}\d\d{_SPACE}\d\d|[78]{_SPACE}[3489]\d\d{_SPACE}?\d{{7}}",
    r"[78]9\d{9}",
    r"0[1-9]\d(?: \d{4} \d{4}|\d \d{3} \d{4}|\d\d \d{3} ?\d{3})",  # British
)
_SHAPED = lazy(rf"{_START}(?:{'|'.join(_SHAPES)}){_END}")
_CALLED_PHONE = with_words(
    r"(?i:<phone>|\btel\b|\bmobile|\bfax)(?i:[ _]?<number>)?(?: <is>)?[\\\"'.:=* ]{1,8}"
    rf"(?!\d{{4}}-\d\d-\d\d|\d\d\.\d\d\.\d{{4}})(\(?\d(?:[ ()-]{{0,2}}\d){{6,14}}){_END}"
)
_SIGNED_AMOUNT = lazy(r"\+\d{1,3}(?:[ .\xa0]\d{3}){1,3}|\+\d+\.\d{1,2}|\+\d{1,3}\.\d+|\+\d{8,9}")
_NUMBERED = with_words(r"(?i:<numbered_things>)(?: <number>\.?)?(?: <is>)?[\"' :#№]*$")

_DIGIT_RUN = lazy(
    rf"{_START}(?<![+#№$€£])(?<!\d[ ,:/])(?:\(\d{{2,5}}\) ?)?\d++(?:[ ./\xa0\u2011–-]\d++)*+(?![^\W_]|[-:,]\d|-\w)"
)
_DATE_OR_AMOUNT = lazy(
    r"[1-9]\d{0,2}(?:[ .\xa0]\d{3})+(?:\.\d\d?)?|\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}"
    r"|(?:.* )?(?:\d\d?([./-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([./-])\d\d?\2\d\d?)(?: .*)?"
)
_INVITES_A_CALL = with_words(r"(?i)\b<invites_a_call>[ :—-]*$")
_DIGITS = lazy(r"\d+")
_COUNTRIES = "US GB DE FR ES IT NL BE CH AT PL SE PT IE TR UA BY KZ RU IL AE IN CN JP KR ID AU NZ BR MX ZA NG".split()

_AT_SIGN = lazy(AT_SIGN)
_MAILBOX = r"(?:[\w.+-]|%(?!(?:25)?40))++"
_FILE_TYPE = r"(?:png|jpe?g|svg|jsonl?|ndjson|[ct]sv|xlsx?|ya?ml|txt|log|gz|eval|parquet|html|xml)\b"
_EMAIL = lazy(rf"(?<![\w.%+-]){_MAILBOX}(?:'{_MAILBOX})?{AT_SIGN}(?:[\w-]++\.)+(?!{_FILE_TYPE})[^\W\d_]{{2,}}+")
_MANY_DIGITS = lazy(r"\d(?:[ ()./\xa0\u2011–-]{0,2}\d){6}")
_CARD = lazy(
    rf"{_START}(?:\d{{14,19}}|\d{{4}}({_SPACE})(?:\d{{6}}\1\d{{4,5}}|\d{{4}}\1\d{{4}}\1\d{{4}}))(?![^\W_]|-\w|\.\d)"
)
_ISSUED = lazy(r"(?:4|5[0-8]|2[2-7]|35|6)\d{14,18}(?<=\d{16})|3[47]\d{13}|3[068]\d{12}")


def _find_phones(text: str) -> Iterator[Span]:
    for match in _SHAPED.finditer(text):
        if not (_SIGNED_AMOUNT.fullmatch(match[0]) if match[0][0] == "+" else _follows(_NUMBERED, match)):
            yield Span(*match.span(), "phone")
    for match in _CALLED_PHONE.finditer(text):
        yield Span(*match.span(1), "phone")
    for match in _DIGIT_RUN.finditer(text):
        if 9 <= len(match[0]) <= 20 and _is_national(match):
            yield Span(*match.span(), "phone")


def _follows(words: re.Pattern[str], number: re.Match[str]) -> bool:
    return bool(words.search(number.string, max(0, number.start() - 32), number.start()))


def _is_national(run: re.Match[str]) -> bool:
    """Almost any ten digits are a line in some country, so they must also be grouped its way, or be called a number."""
    number = run[0]
    groups = tuple(_DIGITS.findall(number))
    digits = "".join(groups)
    if not 9 <= len(digits) <= 13 or _follows(_NUMBERED, run):
        return False
    if _follows(_INVITES_A_CALL, run):
        return bool(_national_groupings(digits)) and (" " in number or not _DATE_OR_AMOUNT.fullmatch(number))
    if len(groups) == 1 or _DATE_OR_AMOUNT.fullmatch(number):
        return False
    if digits[0] == "0" and len(digits) >= 10:  # the prefix for a call within the country; no amount starts so
        has_area_code = len(groups) == 2 and " " in number and 3 <= len(groups[0]) <= 5
        return any(has_area_code or groups[0] == grouping[0] for grouping in _national_groupings(digits))
    return (" " in number or "(" in number) and groups in _national_groupings(digits)


@lru_cache(maxsize=4096)
def _national_groupings(digits: str) -> set[tuple[str, ...]]:
    """How these digits are grouped in each country where they are a phone number."""
    import phonenumbers

    groupings = set()
    for country in _COUNTRIES:
        try:
            number = phonenumbers.parse(digits, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            for style in (phonenumbers.PhoneNumberFormat.NATIONAL, phonenumbers.PhoneNumberFormat.INTERNATIONAL):
                written = phonenumbers.format_number(number, style).removeprefix(f"+{number.country_code}")
                groupings.add(tuple(_DIGITS.findall(written)))
    return groupings


def find_personal(text: str) -> Iterator[Span]:
    """Where the personal data of a text stands. The spans may overlap."""
    if _AT_SIGN.search(text):
        for match in _EMAIL.finditer(text):
            yield Span(*match.span(), "email")
    yield from find_cards(text)
    if _MANY_DIGITS.search(text):
        yield from _find_phones(text)


def find_cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text) if _MANY_DIGITS.search(text) else ():
        if is_card("".join(filter(str.isdigit, match[0]))):
            yield Span(*match.span(), "card")


def is_card(digits: str) -> bool:
    """Whether a card network issues such numbers, and the Luhn sum fits."""
    if not _ISSUED.fullmatch(digits):
        return False
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
