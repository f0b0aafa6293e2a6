"""Telling what is said about a secret ("the password is wrong") from the secret ("the password is swordfish")."""

from treeaccept.text.languages import phrases, words
from treeaccept.text.pattern import lazy

_ORDINARY = words("SAID_OF_A_SECRET")
_INFLECTED = lazy(rf".{{3,}}{phrases('SAID_OF_A_SECRET_ENDINGS')}")


def is_ordinary_word(word: str) -> bool:
    """Whether a word tells a state or only links others, as "wrong", "expired" and "your" do."""
    word = word.lower().replace("ё", "е")
    return word in _ORDINARY or word.isdigit() or (word.replace("-", "").isalpha() and bool(_INFLECTED.fullmatch(word)))
