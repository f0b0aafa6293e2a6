"""Which language a text is in, as far as its script and its commonest words tell."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from unicodedata import name

from .doc import Doc
from .languages import phrases, words
from .pattern import lazy

_COMMON = words("COMMON_WORDS")
_FOREIGN = words("NEIGHBOURS_WORDS")
_SMALL_WORDS = _COMMON | _FOREIGN
_FEWEST_WORDS = 2
_ENOUGH_NAMES = 20

_CODE_OR_QUOTE = lazy(r"`[^`]*`|\"[^\"\n]*\"|«[^»\n]*»|“[^”\n]*”|\n\|.*")
_WORD = lazy(r"[\u3040-\u30ff\u3400-\u9fff]|(?<![^\s(])[^\W\d_]{2,}+(?![\w@/-]|\.\w)")  # or a Chinese sign
_NOT_ASCII = lazy(r"[^\x00-\x7f]")
_RUSSIAN_LETTER = lazy("[а-я]")
_OTHER_WORD = lazy(r"[^\W\d_а-яА-ЯA-Z]{2}")
_NAMES_A_LANGUAGE = lazy(rf"(?i)\b{phrases('LANGUAGE_NAMES')}")


class Language(NamedTuple):
    script: str
    is_known: bool | None  # whether it is the one of that script that has word lists here; None if nothing tells

    def may_be(self, other: "Language") -> bool:
        return self.script == other.script and {self.is_known, other.is_known} != {True, False}


def may_differ(answer: Doc, other: str) -> bool:
    """A quick test, which two plain English or two plain Russian texts fail."""
    if _has_english_letters_only(answer.flat):
        return not _has_english_letters_only(other) or len(_FOREIGN & answer.cues) >= _FEWEST_WORDS
    return bool(_OTHER_WORD.search(answer.cased)) or not _RUSSIAN_LETTER.search(other)


def _has_english_letters_only(text: str) -> bool:
    return text.isascii() or not any(found[0].isalpha() for found in _NOT_ASCII.finditer(text))


def language_of(text: str, quoted: frozenset[str] = frozenset()) -> Language | None:
    """None for a text that is too short or too mixed. Names, quotes and tables keep their script in any language."""
    found = _WORD.findall(_CODE_OR_QUOTE.sub(" ", text))
    plain = [word.lower() for word in found if not word[0].isupper() or word.lower() in _SMALL_WORDS]
    plain = [word for word in plain if word not in quoted]
    script = _main_script(plain)
    if script is None or len(plain) < _FEWEST_WORDS:
        return None
    common, foreign = len(_COMMON.intersection(plain)), len(_FOREIGN.intersection(plain))
    if script == "LATIN" and not common and not foreign:  # terms and commands, as in any language
        return None
    is_clear = max(common, foreign) >= _FEWEST_WORDS and not min(common, foreign)
    return Language(script, common > foreign if is_clear else None)


def language_of_names(values: Iterable[object]) -> Language | None:
    """What the script of some records' values tells."""
    script = _main_script([word for value in islice(values, _ENOUGH_NAMES) for word in _WORD.findall(str(value))])
    return None if script is None else Language(script, None)


def names_a_language(text: str) -> bool:
    return bool(_NAMES_A_LANGUAGE.search(text))


def _main_script(found: list[str]) -> str | None:
    scripts = Counter(name(word[0], "?").split()[0] for word in found)
    return next((script for script, count in scripts.items() if count * 2 > len(found)), None)
