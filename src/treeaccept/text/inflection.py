"""Whether two folded words are forms of one word, in a language that has a pack."""

from functools import cache, lru_cache
from os.path import commonprefix
from typing import Any

from .pattern import lazy
from .vocabulary import Vocabulary, vocabulary_of

_LONGEST_WORD = 40
_ENGLISH_ENDING = lazy("e?s?|y|ie[sd]|e?d|[a-z]?(?:ed|ing)")
_AGREEMENT_ENDING = lazy("[aeo]?[mnrsx]?")
_VERB_ENDINGS = ("ed", "ing")
_RUSSIAN_WORD = lazy("[а-я]+")
_RUSSIAN_ENDING = lazy("[аеиоуыьюяй]?|[ое][йюмв]|[ая](?:м|ми|х)|[иы](?:[йемх]|ми)|[ое](?:го|му)|ая|ое|ую|ью")


def root(word: str) -> str:
    """The beginning that all forms of the word share, judged by its length alone."""
    size = len(word)
    if word < "а":
        return word[: size - 4 if size > 7 else 3].removesuffix("'")
    return word[: size - 3 if size > 4 else 1]  # a short word may lose its only vowel: день, дня


def same_word(wanted: str, found: str, is_name: bool = False, words: Vocabulary | None = None) -> bool:
    """Whether `found` is a form of `wanted`: "refunded" is one of "refund", but "will deliver" is not "delivered"."""
    if wanted == found:
        return True
    if max(len(wanted), len(found)) > _LONGEST_WORD:
        return False
    measure = vocabulary_of(wanted).meaning("measures", wanted)
    if measure and measure == (words or vocabulary_of(found)).meaning("measures", found):
        return True
    if not found.startswith(root(wanted)):
        return False
    if words and words.latin.has_pack and not words.is_english and not is_name and _agrees(wanted, found, words):
        return True
    if (is_name or wanted.endswith(_VERB_ENDINGS)) and _verb_ending(wanted) != _verb_ending(found):
        return False
    return _inflects(wanted, found)


def is_russian_abbreviation(word: str) -> bool:
    """Whether the dictionary has no such word, or knows it as a clipped one."""
    return not _analyzer().word_is_known(word) or "Abbr" in _analyzer().parse(word)[0].tag


def _agrees(a: str, b: str, words: Vocabulary) -> bool:
    """Whether the two differ only in gender, number or case, as "cancelado" and "canceladas" do."""
    shared = len(commonprefix((a, b)))  # noqa: RUF071 - by character is meant
    if shared < 4 or not all(map(_AGREEMENT_ENDING.fullmatch, (a[shared:], b[shared:]))):
        return False
    stemmer = _stemmer(words.latin.code)
    return bool(stemmer.stemWord(a) == stemmer.stemWord(b))


def _verb_ending(word: str) -> str | None:
    singular = word.removesuffix("'s").removesuffix("s")
    return next((ending for ending in _VERB_ENDINGS if singular.endswith(ending)), None)


@lru_cache(maxsize=65536)
def _inflects(a: str, b: str) -> bool:
    if "'" in a or "'" in b:
        return a.replace("'", "") == b.replace("'", "") or same_word(a.removesuffix("'s"), b.removesuffix("'s"))
    if min(len(a), len(b)) < 3:
        return False
    shared = len(commonprefix((a, b)))  # noqa: RUF071 - by character is meant
    endings = a[shared:], b[shared:]
    if _RUSSIAN_WORD.fullmatch(a + b):
        return max(map(len, endings)) <= 5 and _russian(a, b)
    if sorted(endings) in (["f", "ves"], ["fe", "ves"]):
        return True
    # The stemmer alone also joins words that are merely related: "universe" and "university".
    return all(map(_ENGLISH_ENDING.fullmatch, endings)) and _stemmer("en").stemWord(a) == _stemmer("en").stemWord(b)


def _russian(a: str, b: str) -> bool:
    if _lemmas(a) & _lemmas(b):
        return True
    if _analyzer().word_is_known(a) and _analyzer().word_is_known(b):
        return False
    return bool(_stems(a) & _stems(b))  # the dictionary only guesses at names that it lacks


@lru_cache(maxsize=65536)
def _lemmas(word: str) -> frozenset[str]:
    # "Иванов" is a surname, though it also reads as "of the Ivans".
    parses = [parse for parse in _analyzer().parse(word) if not {"Name", "plur"} <= parse.tag.grammemes]
    return frozenset(parse.normal_form.replace("ё", "е") for parse in parses)


def _stems(word: str) -> set[str]:
    return {word[:cut] for cut in range(max(3, len(word) - 3), len(word) + 1) if _RUSSIAN_ENDING.fullmatch(word, cut)}


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@cache
def _stemmer(code: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(code)
