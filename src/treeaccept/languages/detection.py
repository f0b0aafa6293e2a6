"""Which language a text is in: first by its script, then by its commonest words."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from . import FOLDER, Language, language

_SAMPLE = 400  # characters that are read
_TEXTS_OF_A_CONVERSATION = 12
_ENOUGH = 3  # points that tell a language. A word in lower case gives 2; one with a capital may be a name, and gives 1
_NO_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`]*`|://\S+|@\S+", re.DOTALL)
_WORD = re.compile(r"(?<![A-Za-z\d_/.\\-])(?:[CDJLMNSTcdjlmnst]'(?=\w)|[^\W\d_]++(?![\d_@/]))")
_ENGLISH_CONTRACTION = re.compile(r"'(?:[dmst]|ll|re|ve)\b")
_NO_SPACES = r"([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff])"  # each of these characters counts as a word
_PLAINLY_ENGLISH = re.compile(r" (?:the|you|your|with|that|and|have) [a-z]")  # spares most texts the count
_RUN_OF_PROSE = re.compile(r"(?: [a-z]{2,}+,?){7}")
_ACCENTED_WORD = re.compile(r"[¿¡]|\b[a-z]*[à-öø-ÿ]")  # in lower case, so that it is no name
_RUSSIAN = frozenset("\u044b\u044d\u0451")  # letters that Ukrainian and Bulgarian lack
_UKRAINIAN = frozenset("\u0454\u0456\u0457\u0491")
_NOT_RUSSIAN = frozenset(map(chr, range(0x452, 0x500)))
_SCRIPTS = {"hiragana": "cjk", "katakana": "cjk", "katakana-hiragana": "cjk", "feminine": "latin", "masculine": "latin"}


class Guess(NamedTuple):
    script: str  # "latin", "cyrillic", "cjk"...; nothing for a text with no letters
    languages: tuple[Language, ...]  # those that fit, the best first; none if no word tells
    is_sure: bool  # whether the text says enough to differ from its conversation
    tied: int = 1  # how many of the languages fit best


_SURELY_ENGLISH = Guess("latin", (language("en"),), is_sure=True)
_UNKNOWN_PROSE = Guess("latin", (language("latin"),), is_sure=True)
_NO_LETTERS = Guess("", (), is_sure=False)


def language_of(text: str, fallback: Callable[[], Language] | None = None) -> Language:
    """The text's own language. One that is too short to tell has that of `fallback`, which is only then called."""
    guess = guess_language(text)
    has_no_known_word = guess is _UNKNOWN_PROSE
    if guess.is_sure and len(guess.languages) == 1 and not has_no_known_word:
        return guess.languages[0]
    if fallback:
        around = fallback()
        is_other_script = guess.script not in ("", "latin", script_of(around))
        may_be = around in guess.languages or (has_no_known_word and _is_latin_but_not_english(around))
        if may_be or not (guess.is_sure or is_other_script):
            return around
    if guess.languages and (guess.is_sure or guess.script != "latin" or not text.isascii()):
        return guess.languages[0]
    return _main_language(guess.script or "latin")


def conversation_language(texts: Iterable[str | None]) -> Language:
    """The language that the first texts of a conversation tell together."""
    openings = [text[:_SAMPLE] for text in islice(filter(None, texts), _TEXTS_OF_A_CONVERSATION)]
    guesses = [guess for guess in map(guess_language, openings) if guess.languages]
    telling = [guess for guess in guesses if guess.is_sure] or [guess for guess in guesses if guess.script != "latin"]
    votes = [one for guess in telling for one in guess.languages + guess.languages[: guess.tied]]
    if votes:
        return max(dict.fromkeys(votes), key=votes.count)
    together = " ".join(openings)
    fitting = guess_language(together).languages if _ACCENTED_WORD.search(together) else ()
    return fitting[0] if fitting and language("en") not in fitting else language("en")


def guess_language(text: str) -> Guess:
    """What the text alone tells of its language."""
    sample = _prose_of(text)
    return _SURELY_ENGLISH if sample.isascii() and _PLAINLY_ENGLISH.search(sample) else _guess_by_words(sample)


@lru_cache(maxsize=8192)
def _guess_by_words(sample: str) -> Guess:
    """Cached, since a short text is asked for itself and for its conversation, and a name comes with every record."""
    words = _WORD.findall(sample.lower() if sample.isupper() and " " in sample else sample)
    common = frozenset(_points_of_words("latin").keys() & words)
    guess, best = _guess_by_common_words(common, "latin")
    if not sample.isascii():
        other, weight = _other_script(words)
        # Every script borrows Latin terms, so only the common words of a language weigh against it.
        if weight > 1.5 * best:
            return _guess_in_script(other, words, is_sure=weight >= _ENOUGH)
    if not best:
        return _UNKNOWN_PROSE if _is_unknown_prose(sample, words) else guess if words else _NO_LETTERS
    is_plain = len(guess.languages) == 1 and guess.languages[0].has_pack and common.issuperset(words)  # "Yes"
    return guess._replace(is_sure=True) if is_plain else guess


@lru_cache(maxsize=8192)
def _guess_by_common_words(words: frozenset[str], script: str) -> tuple[Guess, int]:
    """The best language with those that are at most one word behind it, and its points."""
    points: dict[str, int] = defaultdict(int)
    for word in words:
        for code, point in _points_of_words(script)[word].items():
            points[code] += point
    best = max(points.values(), default=0)
    codes = [code for code in _word_lists()[script] if points.get(code, 0) >= max(best - 2, 1)]
    languages = tuple(map(language, sorted(codes, key=points.__getitem__, reverse=True)))
    return Guess(script, languages, best >= _ENOUGH, list(points.values()).count(best)), best


@cache
def script_of(one: Language) -> str:
    return next((script for script, codes in _word_lists().items() if one.code in codes), one.code)


def _is_latin_but_not_english(one: Language) -> bool:
    """Only in English is a sentence with none of the commonest words rare."""
    return script_of(one) == "latin" and one.code != "en"


def _prose_of(text: str) -> str:
    if "`" in text or "@" in text or "://" in text:
        text = _NO_PROSE.sub(" ", text[: _SAMPLE * 10])
    sample = text[:_SAMPLE]
    if not sample.isascii():
        sample = sample.replace("’", "'")
        sample = re.sub(_NO_SPACES, r" \1 ", sample) if max(sample) >= "\u0e00" else sample
    return _ENGLISH_CONTRACTION.sub("", sample) if "'" in sample else sample


def _guess_in_script(script: str, words: list[str], is_sure: bool) -> Guess:
    if script not in _word_lists():
        return Guess(script, (language(script),), is_sure)
    letters = set("".join([words[0].lower(), *filter(str.islower, words)]))  # a name keeps its letters in any language
    if letters & _NOT_RUSSIAN:
        return Guess(script, (language("uk" if letters & _NOT_RUSSIAN <= _UKRAINIAN else script),), is_sure)
    if letters & _RUSSIAN:
        return Guess(script, (language("ru"),), is_sure)
    others = _guess_by_common_words(frozenset(_points_of_words(script).keys() & words), script)[0].languages
    return Guess(script, others or (*map(language, _word_lists()[script]), language(script)), is_sure, tied=0)


def _other_script(words: list[str]) -> tuple[str, int]:
    """The script other than Latin that has the most points, and those."""
    points: dict[str, int] = defaultdict(int)
    for word in words:
        if not word.isascii() and (script := _script_of_letter(word[0])) != "latin":
            is_symbol = script == "greek" and len(word) < 3  # "5 μg", "π"
            points[script] += 0 if is_symbol else 1 if word[0].isupper() or script == "cjk" else 2
    return max(points.items(), key=lambda item: item[1], default=("", 0))


def _is_unknown_prose(sample: str, words: list[str]) -> bool:
    """Whether a text with no known word is too long, or has too many accents, to be in a language we know."""
    accented = sum(word.islower() and not word.isascii() for word in words)
    return accented >= 2 or bool(_RUN_OF_PROSE.search(sample))


def _main_language(script: str) -> Language:
    return language(next(iter(_word_lists().get(script, [script]))))


@cache
def _script_of_letter(letter: str) -> str:
    name = unicodedata.name(letter, "LATIN").split()[0].lower()
    return "latin" if name in ("fullwidth", "micro", "modifier", "superscript", "vulgar") else _SCRIPTS.get(name, name)


@cache
def _word_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / "common_words.toml").read_text("utf-8"))


@cache
def _points_of_words(script: str) -> dict[str, dict[str, int]]:
    """For each common word, the points that it gives to the languages that have it."""
    points: dict[str, dict[str, int]] = defaultdict(dict)
    for code, words in _word_lists()[script].items():
        for word in words.split():
            points[word][code], points[word.capitalize()][code] = 2, 1
    return dict(points)
