"""Telling an id from a word with a digit in it."""

from treeaccept.text.pattern import lazy

from .sources import Sources

_WORD_LIKE = lazy(r"[^\W\d_]+(?:-?\d\d?)?|(?=.*[^\W\d])\w{1,4}")
_NUMBERED_PART = lazy(r"\d+[a-z]?$|\d+")
_PREFIXED = lazy(r"(?:\D*[\W_]|\D*(?=\d{3})|\D?)(\d+)")


def may_be_a_word(code: str) -> bool:
    """As "MP3", "COVID-19" and "HOTEL" may. Such a code is an id only beside others of its shape."""
    return bool(_WORD_LIKE.fullmatch(code))


def has_twin(code: str, sources: Sources) -> bool:
    """Whether a source has an id of this shape: `PP-118` for `PP-77`, the seat `9A` for `14C`."""
    if len(code) > 4 and code.isalnum():
        twin = sources.nearest_id(code) or ""
        return twin.isupper() and len(twin) == len(code)
    shape = _NUMBERED_PART.sub("0", code)
    words = (word for word in sources.recent_words() if abs(len(word) - len(code)) <= 2 and not word.isalpha())
    return any(_NUMBERED_PART.sub("0", word) == shape and word.isdigit() == code.isdigit() for word in words)


def number_in(code: str) -> str:
    """The digits of an id that is a prefix and a number, such as `INV-0042`; else nothing."""
    match = _PREFIXED.fullmatch(code)
    return match[1] if match else ""
