"""Finding e-mail addresses, phone numbers and card numbers in text."""

import re

from treeaccept.text.pattern import lazy

from .tags import tag

_EMAIL = lazy(r"(?<![\w.%+-])[\w.%+-]++(?:'[\w.%+-]++)?@(?:[\w-]++\.)+(?!(?:png|jpe?g|svg)\b)[^\W\d_]{2,}+")
_MANY_DIGITS = lazy(r"\d(?:[ ().\xa0\u2011–-]{0,2}\d){6}")
_SPACE = "[ \xa0\u2011–-]"
_START = r"(?:(?<![^\W_])|(?<=\\n))(?<!\w-)(?<!\d\.)"
_END = r"(?![^\W_]|[-.]\d|-[a-f\d]{4})"
_CARD = lazy(
    rf"{_START}(?:\d{{14,19}}|\d{{4}}({_SPACE})(?:\d{{6}}\1\d{{4,5}}|\d{{4}}\1\d{{4}}\1\d{{4}}))(?![^\W_]|-\w|\.\d)"
)
_ISSUED = lazy(r"(?:4|5[0-8]|2[2-7]|35|6)\d{14,18}(?<=\d{16})|3[47]\d{13}|3[068]\d{12}")
_PHONES = (
    r"\+[1-9](?:[ ().\xa0\u2011–-]{0,2}\d){7,14}",  # international
    rf"(?:1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d(?:\.|{_SPACE}))\d{{3}}(?:\.|{_SPACE})\d{{4}}",  # North American
    rf"(?:[78]{_SPACE}?)?\(\d{{3,5}}\){_SPACE}?\d{{1,3}}{_SPACE}?\d\d{_SPACE}?\d\d",  # Russian
    rf"(?:[78]{_SPACE}?)?[3489]\d\d{_SPACE}\d{{3}}{_SPACE}\d\d{_SPACE}\d\d|[78]{_SPACE}[3489]\d\d{_SPACE}?\d{{7}}",
    r"[78]9\d{9}",
    r"0[1-9]\d(?: \d{4} \d{4}|\d \d{3} \d{4}|\d\d \d{3} ?\d{3})",  # British
)
_PHONE = lazy(rf"{_START}(?:{'|'.join(_PHONES)}){_END}")
_CALLED_PHONE = lazy(
    r"((?i:phone|\btel\b|\bmobile|\bfax|\bтел(?:ефон[ау]?)?\b)(?i:[ _]?(?:number|no))?(?: is)?[\\\"'.:=* ]{1,8})"
    rf"(?!\d{{4}}-\d\d-\d\d|\d\d\.\d\d\.\d{{4}})(\(?\d(?:[ ()-]{{0,2}}\d){{6,14}}){_END}"
)
_NOT_PHONE = lazy(r"\+\d{1,3}(?:[ .\xa0]\d{3}){1,3}|\+\d+\.\d{1,2}|\+\d{1,3}\.\d+|\+\d{8,9}")  # signed amounts
_NUMBERED = lazy(r"(?i:order|invoice|document|ticket|sku|заказ\w*|счет\w*|накладн\w+|инн|снилс)[ :#№]*(?:no\.? ?)?$")


def hide_personal(text: str) -> str:
    if "@" in text:
        text = _EMAIL.sub(lambda match: tag("email", match[0]), text)
    if not _MANY_DIGITS.search(text):
        return text
    text = _PHONE.sub(_hide_phone, _CARD.sub(_hide_card, text))
    return _CALLED_PHONE.sub(lambda match: match[1] + tag("phone", match[2]), text)


def is_card(digits: str) -> bool:
    """Whether a card network issues such numbers, and the Luhn sum fits."""
    if not _ISSUED.fullmatch(digits):
        return False
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _hide_card(match: re.Match[str]) -> str:
    return tag("card", match[0]) if is_card("".join(filter(str.isdigit, match[0]))) else match[0]


def _hide_phone(match: re.Match[str]) -> str:
    number, start = match[0], match.start()
    if number[0] == "+":
        return number if _NOT_PHONE.fullmatch(number) else tag("phone", number)
    return number if _NUMBERED.search(match.string, max(0, start - 24), start) else tag("phone", number)
