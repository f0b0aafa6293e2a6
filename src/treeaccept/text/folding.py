"""Text without the differences that a reader does not count."""

from functools import lru_cache
from unicodedata import decimal, normalize

from .pattern import lazy

# Scripts that put no space between words: each character stands as a word.
SPACELESS = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W\d_{SPACELESS}]"
# Letters of the scripts that have packs, and of their neighbours. These compile much faster than `LETTER`.
SMALL = "[a-z\xdf-\xf6\xf8-\u024f\u03ac-\u03ce\u0430-\u04ff]"
CAPITAL = "[A-Z\xc0-\xd6\xd8-\xde\u0400-\u042f]"
VOWEL_SIGN = "[\u0300-\u036f\u0900-\u0963\u0980-\u0dff]"
_SIGN = "<>=≤≥\u2600-\u27bf\U0001f300-\U0001faff"
WORD = rf"(?:{LETTER}++(?:{VOWEL_SIGN}++{LETTER}*+)*+(?:'s\b|[+#]++(?!\w))?|[{SPACELESS}{_SIGN}])"
GAP = rf"(?:[^\w{SPACELESS}{_SIGN}]|_)*+"

_LETTER = lazy(LETTER)
_UNUSUAL = lazy("[^\x00-\x7f\u0410-\u044f«»—–₽€]")
_QUOTES = lazy("[\"'`«»‘-‟‹›「-』]")
_INNER_APOSTROPHE = lazy(r"'(?<=[^\W\d_]')(?=[^\W\d_])(?![sS]\b)")
_BEFORE_DIGIT = lazy(r"'\d")
_SHORT_YEAR = lazy(r"(?<=[QH][1-4]) ?'(?=\d\d\b)")  # "Q3 '24"
_MILLIONS = lazy(r"M(?:(?<=\d\.\dM)|(?<=\d\dM))\b")
_BARE_MILLIONS = lazy(r"(?<![\w$€£¥₹.#-])(\d+\.\d\d?|\d{2,3}(?=M [a-z]+s\b))M\b")
_DOT_IN_UNIT = lazy(r"[·⋅](?<=[^\W\d].)(?=[h\u0447]\b)")  # "kW·h"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufe0e\ufe0f\ufeff"
# NFKC would join these to their neighbours, or keep them.
_BEFORE_NFKC = {"№": "#", "™": " ", "´": "'"} | dict.fromkeys([*_INVISIBLE, *map(chr, range(0x2060, 0x206A))], "")
_PLAINER = {
    "’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-", "\u2212": "-", "٫": ".", "٬": ",",
    "\u0451": "\u0435", "\u0401": "\u0415",
    "İ": "I", "ı": "i", "ß": "ss", "ẞ": "SS", "ς": "σ", "Σ": "σ", "\u0301": "",
}  # fmt: skip


def fold(text: str) -> str:
    """The text without regard to case, Unicode form, quote marks, invisible characters and runs of space."""
    if text.isascii():
        text = text.lower().replace('"', "").replace("'", "").replace("`", "")
    else:
        text = _QUOTES.sub("", _plain_characters(text).lower())
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def normalise(text: str) -> str:
    """One spelling for each character. Case and all that parts two words remain, and `lower()` keeps its length."""
    if not text.isascii():
        text = _plain_characters(text)
    if "M" in text and _MILLIONS.search(text):  # in lower case and with no currency, they would be metres
        text = _BARE_MILLIONS.sub(r"\1 mln", text)
    if "'" in text:
        text = _INNER_APOSTROPHE.sub("", _SHORT_YEAR.sub(" 20", text) if _BEFORE_DIGIT.search(text) else text)
    return text


def flatten(text: str) -> str:
    """The text as it is searched: normalised, in lower case."""
    return normalise(text).lower()


def is_letter(character: str) -> bool:
    """Whether it is a letter of a script that puts spaces between its words."""
    return character.isalpha() and (character < SPACELESS[0] or bool(_LETTER.match(character)))


def _plain_characters(text: str) -> str:
    unusual = set(_UNUSUAL.findall(text))
    if not unusual:
        return text
    for character in unusual & _BEFORE_NFKC.keys():
        text = text.replace(character, _BEFORE_NFKC[character])
    text = normalize("NFKC", text)
    for character in set(_UNUSUAL.findall(text)):
        if character in _PLAINER:
            text = text.replace(character, _PLAINER[character])
        elif character.isdecimal():
            text = text.replace(character, str(decimal(character)))
    return _DOT_IN_UNIT.sub("", text) if "·" in text or "⋅" in text else text


@lru_cache(maxsize=10_000)
def spelling(label: str) -> str:
    """`As of`, `asOf` and `as_of` are spelled alike."""
    return "".join(filter(str.isalnum, fold(label))) or label
