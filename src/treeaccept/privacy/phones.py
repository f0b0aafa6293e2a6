"""Finding phone numbers in text, without taking dates, amounts and ids for them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from treeaccept.text.pattern import lazy

from .tags import Span
from .words import with_words

SPACE = "[ \xa0\u2011–-]"
START = r"(?:(?<![^\W_])|(?<=\\n))(?<!\w-)(?<!\d\.)"
_END = r"(?![^\W_]|[-.]\d|-[a-f\d]{4})"
# These shapes are phone numbers whether or not such a line exists: test data is full of numbers that do not.
_SHAPES = (
    r"\+[1-9](?:[ ().\xa0\u2011–-]{0,2}\d){7,14}",  # international
    rf"(?:1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d(?:\.|{SPACE}))\d{{3}}(?:\.|{SPACE})\d{{4}}",  # North American
    rf"(?:[78]{SPACE}?)?\(\d{{3,5}}\){SPACE}?\d{{1,3}}{SPACE}?\d\d{SPACE}?\d\d",  # Russian
    rf"(?:[78]{SPACE}?)?[3489]\d\d{SPACE}\d{{3}}{SPACE}\d\d{SPACE}\d\d|[78]{SPACE}[3489]\d\d{SPACE}?\d{{7}}",
    r"[78]9\d{9}",
    r"0[1-9]\d(?: \d{4} \d{4}|\d \d{3} \d{4}|\d\d \d{3} ?\d{3})",  # British
)
_SHAPED = lazy(rf"{START}(?:{'|'.join(_SHAPES)}){_END}")
_CALLED_PHONE = with_words(
    r"(?i:<phone>|\btel\b|\bmobile|\bfax)(?i:[ _]?<number>)?(?: <is>)?[\\\"'.:=* ]{1,8}"
    rf"(?!\d{{4}}-\d\d-\d\d|\d\d\.\d\d\.\d{{4}})(\(?\d(?:[ ()-]{{0,2}}\d){{6,14}}){_END}"
)
_SIGNED_AMOUNT = lazy(r"\+\d{1,3}(?:[ .\xa0]\d{3}){1,3}|\+\d+\.\d{1,2}|\+\d{1,3}\.\d+|\+\d{8,9}")
_NUMBERED = with_words(r"(?i:<numbered_things>)(?: <number>\.?)?(?: <is>)?[\"' :#№]*$")

_DIGIT_RUN = lazy(
    rf"{START}(?<![+#№$€£])(?<!\d[ ,:/])(?:\(\d{{2,5}}\) ?)?\d++(?:[ ./\xa0\u2011–-]\d++)*+(?![^\W_]|[-:,]\d|-\w)"
)
_DATE_OR_AMOUNT = lazy(
    r"[1-9]\d{0,2}(?:[ .\xa0]\d{3})+(?:\.\d\d?)?|\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}"
    r"|(?:.* )?(?:\d\d?([./-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([./-])\d\d?\2\d\d?)(?: .*)?"
)
_INVITES_A_CALL = with_words(r"(?i)\b<invites_a_call>[ :—-]*$")
_DIGITS = lazy(r"\d+")
_COUNTRIES = "US GB DE FR ES IT NL BE CH AT PL SE PT IE TR UA BY KZ RU IL AE IN CN JP KR ID AU NZ BR MX ZA NG".split()


def find_phones(text: str) -> Iterator[Span]:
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
