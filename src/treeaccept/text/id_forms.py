"""Ids in a text, and which of them look alike."""

from string import ascii_letters, digits

from .pattern import lazy

ID_WORDS = frozenset("id ids number no ref reference code key uuid sku".split())  # the last word of an id's label

_TOKEN = lazy(r"(?<![\w$€£.,:/-])#?[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*+(?![.,:/]\d|\w)")
_NO_ID = lazy(r"\d{4}-\d\d-\d\d.*|\d+-?[a-z]+")  # a date, or a number with its unit
_FORM = str.maketrans(digits + ascii_letters, "9" * len(digits) + "a" * len(ascii_letters), "#")
_LETTERS = lazy("a+")


def written_ids(text: str) -> list[str]:
    """The words that could name an object. The text still has its capitals."""
    return [word for word in _TOKEN.findall(text) if _could_be_id(word)]


def ids_in(text: str) -> list[str]:
    return [plain_id(word) for word in written_ids(text)]


def is_id(value: object) -> bool:
    is_scalar = isinstance(value, str | int) and not isinstance(value, bool)
    return is_scalar and bool(_TOKEN.fullmatch(str(value))) and _could_be_id(str(value))


def plain_id(value: object) -> str:
    return str(value).lstrip("#").lower()


def form_of(value: str) -> str:
    """What ids of one kind share: `W1234` and `#W9876`, or `mia_li_3668` and `omar_davis_3817`."""
    return _LETTERS.sub("a", value.translate(_FORM))


def _could_be_id(word: str) -> bool:
    if word.isalpha():
        return word.isupper() and len(word) >= 5
    return len(word) >= 3 and any(map(str.isdigit, word)) and not _NO_ID.fullmatch(word)
