"""Every word list, one module a language. A text may mix languages, so each list is read from all of them.

The modules have the same names, which `en.py` explains. Their words are spelled as `flatten` leaves them: in lower
case, with е for ё, and with no apostrophe but that of "'s".
"""

from collections.abc import Iterator
from typing import Any

from . import en, ru

_LANGUAGES = (en, ru)


def _listed_words() -> Iterator[str]:
    for language in _LANGUAGES:
        for written in (value for name, value in vars(language).items() if name.isupper()):
            yield from (" ".join(written.values()) if isinstance(written, dict) else written).split()


LISTED_WORDS = frozenset(_listed_words())  # all that `words` and `meanings` can give


def words(name: str) -> frozenset[str]:
    """A list that is written as words with spaces between them."""
    return frozenset(word for language in _LANGUAGES for word in getattr(language, name).split())


def phrases(name: str) -> str:
    """The source of a pattern for a list that is written as alternatives: "no longer|not any ?more"."""
    sources = (getattr(language, name) for language in _LANGUAGES)
    return "(?:" + "|".join(filter(None, sources)) + ")"


def meanings(name: str) -> dict[str, Any]:
    """What each word means, for a list that is written as a map from a meaning to its words."""
    lists = (getattr(language, name) for language in _LANGUAGES)
    return {word: meaning for each in lists for meaning, spelled in each.items() for word in spelled.split()}


def phrases_by_meaning(name: str) -> dict[str, str]:
    """The source of a pattern for each meaning, for a list that is written as a map from a meaning to alternatives."""
    lists = [getattr(language, name) for language in _LANGUAGES]
    return {meaning: "(?:" + "|".join(each[meaning] for each in lists) + ")" for meaning in lists[0]}


def in_language_of(text: str, name: str) -> str:
    """A text that is written once in each language, in the one that most letters of `text` are from."""
    is_russian = sum("а" <= letter <= "я" for letter in text) > sum("a" <= letter <= "z" for letter in text)
    written: str = getattr(ru if is_russian else en, name)
    return written
