"""The words that tell of secrets and personal data. Masking does not wait to know a language, so all packs count."""

import re

from treeaccept.languages import every_pack
from treeaccept.text.folding import flatten
from treeaccept.text.pattern import lazy

_WORDS = every_pack("privacy")


def with_words(template: str) -> re.Pattern[str]:
    """A pattern, compiled on first use, in which `<name>` stands for that list."""
    return lazy(_WORDS.filled(template))


def is_ordinary_word(word: str) -> bool:
    """Whether a word tells a state or only links others, as "wrong", "expired" and "your" do.

    It tells what is said about a secret ("the password is wrong") from the secret ("the password is swordfish").
    """
    word = flatten(word)
    is_inflected = word.replace("-", "").isalpha() and _WORDS.pattern(r".{3,}<ordinary_endings>").fullmatch(word)
    return word.isdigit() or bool(is_inflected or _WORDS.pattern("<said_of_a_secret>").fullmatch(word))
