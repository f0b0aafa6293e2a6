"""What may be the id of an object, in any script, and which ids look alike."""

from functools import lru_cache

from .folding import SPACELESS, flatten, normalise
from .pattern import LETTERS, lazy

ID_WORDS = frozenset("id ids number no ref reference code key uuid sku".split())  # the last word of an id's label

_TOKEN = lazy(r"(?<![\w$€£¥₹₽./-])(?!(?<=\d[,:])\d)#?[^\W_]++(?:[_-][^\W_]++)*+(?!_|[./]\d|(?<=\d)[,:]\d)")
_SPACELESS = lazy(f"[{SPACELESS}]")
_SIGN_OF_AN_ID = lazy(r"[0-9A-Z](?:(?<=[0-9])|[A-Z]{4})\S*")
_DATE = lazy(r"\d{4}-\d\d-\d\d")
_NUMBER_AND_WORD = lazy(r"\d+-?([^\W\d_]+)")
_DIGIT = lazy(r"\d")


def id_spans(cased: str) -> list[tuple[int, int]]:
    """The start and the end of each word that could name an object. A counter such as `item_1` is one of them."""
    text = cased if cased.isascii() else _SPACELESS.sub(" ", cased)
    spans, end = [], 0
    for sign in _SIGN_OF_AN_ID.finditer(text):  # only the words around these are read
        start, end = text.rfind(" ", end, sign.start()) + 1 or end, sign.end()
        for first, last in _ids_in_word(text[start:end]):
            spans.append((start + first, start + last))
    return spans


def is_id(value: object) -> bool:
    """Whether the whole of a value could name an object: `A-100`, `#W123`, `mia_li_3668`, `ZFAKYU`, 1042."""
    if not isinstance(value, str | int) or isinstance(value, bool):
        return False
    word = normalise(str(value))
    return " " not in word and _could_be_id(word) and id_spans(word) == [(0, len(word))]


def id_key(value: object) -> str:
    """What all spellings of one id share: `w123` for `#W123`."""
    return flatten(str(value)).lstrip("#")


def id_form(value: str) -> str:
    """What ids of one kind share: `a9999` for `W1234` and `#W9876`."""
    return _DIGIT.sub("9", LETTERS.sub("a", value.replace("#", "")))


@lru_cache(maxsize=8192)
def _ids_in_word(word: str) -> list[tuple[int, int]]:
    return [token.span() for token in _TOKEN.finditer(word) if _could_be_id(token[0])]


def _could_be_id(word: str) -> bool:
    if word.isalpha():
        return len(word) >= 5 and word.isupper() and word.isascii()
    if len(word) < 3 or not _DIGIT.search(word) or _DATE.match(word):
        return False
    with_unit = _NUMBER_AND_WORD.fullmatch(word)  # "10kg", "3-day"
    return not (with_unit and with_unit[1].islower())
