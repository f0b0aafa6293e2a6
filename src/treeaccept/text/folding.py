"""Text without the differences that a reader does not count."""

from functools import lru_cache
from unicodedata import normalize

from .pattern import lazy

# Scripts that put no space between words: each character stands as a word.
_SPACELESS = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W\d_{_SPACELESS}]"
_VOWEL_SIGN = "[\u0300-\u036f\u0900-\u0963\u0980-\u0dff]"
_SIGN = "<>=≤≥\u2600-\u27bf\U0001f300-\U0001faff"
WORD = rf"(?:{LETTER}++(?:{_VOWEL_SIGN}++{LETTER}*+)*+(?:'s\b|[+#]++(?!\w))?|[{_SPACELESS}{_SIGN}])"
GAP = rf"(?:[^\w{_SPACELESS}{_SIGN}]|_)*+"

_INVISIBLE = lazy("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
_QUOTES = lazy("[\"'`«»‘-‟‹›ʼ「-』]")
_UNUSUAL = lazy("[^\x00-\x7fА-я«»—₽€]")
_MARKUP = lazy(r"\*(?<!\d\*)|\*(?!\d)|[`\\]|</?(?:b|i|u|em|strong|code|mark)>|\]\([^\s()\[]*+\)")
_INNER_APOSTROPHE = lazy(r"'(?<=[^\W\d_]')(?=[^\W\d_])(?!s\b)")


def fold(text: str) -> str:
    """The text without regard to case, Unicode form, ё/е, quote marks, invisible characters and runs of space."""
    if text.isascii():
        text = text.lower().replace('"', "").replace("'", "").replace("`", "")
    else:
        text = _QUOTES.sub("", _lower(text))
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


@lru_cache(maxsize=16)
def flatten(text: str) -> str:
    """Like `fold`, for searching: Markdown is gone, but lines and all that parts two words remain."""
    if text.isascii():
        text = text.lower()
    else:
        # NFKC would glue these signs, as letters, to their neighbours.
        text = _lower(text.replace("№", "#").replace("™", " ")).replace("’", "'").replace("ʼ", "'")
    if "*" in text or "`" in text or "\\" in text or "<" in text or "]" in text:
        text = _MARKUP.sub("", text)
    return _INNER_APOSTROPHE.sub("", text) if "'" in text else text


def _lower(text: str) -> str:
    if not _UNUSUAL.search(text):
        return text.lower()
    text = normalize("NFKC", _INVISIBLE.sub("", text).replace("´", "'")).casefold()
    return text.replace("ё", "е").replace("\u0301", "").replace("\u2010", "-").replace("\u2212", "-")


@lru_cache(maxsize=10_000)
def spelling(label: str) -> str:
    """`As of`, `asOf` and `as_of` are spelled alike."""
    return "".join(filter(str.isalnum, fold(label))) or label
