"""Finding e-mail addresses and card numbers in text, and with them phone numbers."""

from collections.abc import Iterator

from treeaccept.text.pattern import lazy

from .phones import SPACE, START, find_phones
from .tags import AT_SIGN, Span

_AT_SIGN = lazy(AT_SIGN)
_MAILBOX = r"(?:[\w.+-]|%(?!(?:25)?40))++"
_FILE_TYPE = r"(?:png|jpe?g|svg|jsonl?|ndjson|[ct]sv|xlsx?|ya?ml|txt|log|gz|eval|parquet|html|xml)\b"
_EMAIL = lazy(rf"(?<![\w.%+-]){_MAILBOX}(?:'{_MAILBOX})?{AT_SIGN}(?:[\w-]++\.)+(?!{_FILE_TYPE})[^\W\d_]{{2,}}+")
_MANY_DIGITS = lazy(r"\d(?:[ ()./\xa0\u2011–-]{0,2}\d){6}")
_CARD = lazy(
    rf"{START}(?:\d{{14,19}}|\d{{4}}({SPACE})(?:\d{{6}}\1\d{{4,5}}|\d{{4}}\1\d{{4}}\1\d{{4}}))(?![^\W_]|-\w|\.\d)"
)
_ISSUED = lazy(r"(?:4|5[0-8]|2[2-7]|35|6)\d{14,18}(?<=\d{16})|3[47]\d{13}|3[068]\d{12}")


def find_personal(text: str) -> Iterator[Span]:
    """Where the personal data of a text stands. The spans may overlap."""
    if _AT_SIGN.search(text):
        for match in _EMAIL.finditer(text):
            yield Span(*match.span(), "email")
    if _MANY_DIGITS.search(text):
        for match in _CARD.finditer(text):
            if is_card("".join(filter(str.isdigit, match[0]))):
                yield Span(*match.span(), "card")
        yield from find_phones(text)


def is_card(digits: str) -> bool:
    """Whether a card network issues such numbers, and the Luhn sum fits."""
    if not _ISSUED.fullmatch(digits):
        return False
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
