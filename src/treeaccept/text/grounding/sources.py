"""What a conversation has been told so far, kept so that a value can be looked up in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from treeaccept.text.folding import flatten
from treeaccept.text.pattern import lazy

from .totals import Totals
from .values import Values

_KEPT = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789_-.:@") | frozenset(range(128, 256))
_SPACED_OUT = bytes(byte if byte in _KEPT else 32 for byte in bytes(range(256)).lower())
_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_OTHER_MARKS = lazy(r"[^\w\x00-\x7f]")
_PHONE = lazy(r"\+[\d ()-]+|(?=.*[ (-])[\d ()-]{11,18}")
_RECENT_BYTES, _RECENT_SOURCES = 1 << 20, 300  # how far back a respelled id is sought
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Sources:
    """Texts and JSON values. Adding one costs nothing: it is split into words when a word is first asked for, and
    parsed only when a value is not among the words."""

    def __init__(self) -> None:
        self._sources: list[Any] = []
        self._texts: list[bytes] = []  # of the sources that have been split into words
        self._prompt_words: frozenset[bytes] = frozenset()  # of the first long text, which conversations often share
        self._words: set[bytes] = set()
        self._values: Values | None = None
        self._totals: Totals | None = None
        self._parsed = 0  # how many sources are in `_values`

    def add(self, *sources: Any) -> None:
        for source in sources:
            if source is not None:
                self._sources.append(source)

    def has_word(self, word: str) -> bool:
        """Whether a source has this very word, which is in lower case."""
        if len(self._texts) < len(self._sources):
            self._split()
        sought = word.encode(errors="replace")
        return sought in self._words or sought in self._prompt_words

    def has_lately(self, fragment: str) -> bool:
        """Whether a recent source has these characters, which are in lower case and hold no space."""
        self._split()
        sought = fragment.encode()
        return any(sought in text for text in self._recent_texts())

    def spells(self, code: str, *, as_an_ending: bool = False) -> bool:
        """Whether a source has this id, however it is spaced or hyphenated, or as one part of a longer id."""
        if self.has_word(code):
            return True
        letters = [letter for letter in code if letter.isalnum()]
        if _PHONE.fullmatch(code):  # the prefix of its country may be left out, on either side
            letters, as_an_ending = letters[-9:], True
        bare = "".join(letters).encode(errors="replace")
        texts = [text for text in self._recent_texts() if bare in text.translate(None, _MARKS)]
        if not texts or not letters:
            return not letters
        before = "" if as_an_ending else r"(?<!\d)" if letters[0].isdigit() else r"(?<![^\W_])"
        after = r"(?!\d)" if letters[-1].isdigit() else r"(?![^\W_])"
        spaced = re.compile(before + r"[ _.:-]{0,3}".join(letters) + after)
        return any(spaced.search(text.decode()) for text in texts)

    def values(self) -> Values:
        self._values = self._values or Values()
        for source in self._sources[self._parsed :]:
            self._values.read(source)
        self._parsed = len(self._sources)
        return self._values

    def totals(self) -> Totals:
        self._totals = self._totals or Totals()
        for table in self.values().tables[self._totals.tables_read :]:
            self._totals.read(table)
        return self._totals

    def recent_words(self) -> set[str]:
        self._split()
        return set(b"".join(self._recent_texts()).decode().split())

    def nearest_id(self, code: str) -> str | None:
        """The id that differs from this one in the fewest places, as its source spells it; None if none is alike."""
        code, words = code.lstrip("# "), self.recent_words()
        alike = (word for word in words if abs(len(word) - len(code)) <= 1 and word.isalpha() == code.isalpha())
        distance, nearest = min(((_distance(code, word), word) for word in alike), default=(len(code), ""))
        return self._as_spelled(nearest) if distance <= (1 if code.isalpha() else len(code) // 2) else None

    def _as_spelled(self, word: str) -> str:
        for source in reversed(self._sources[-_RECENT_SOURCES:]):
            text = _as_text(source).decode()
            at = text.lower().find(word)
            if at >= 0 and text[at : at + len(word)].lower() == word:
                return text[at - (text[at - 1 : at] == "#") : at + len(word)]
        return word

    def _split(self) -> None:
        for source in self._sources[len(self._texts) :]:
            if not self._prompt_words and type(source) is str and 1000 < len(source) < 200_000:
                text, self._prompt_words = _split_prompt(source)
            else:
                text = _spaced_out(source)
                self._words.update(text.split())
            self._texts.append(text)

    def _recent_texts(self) -> Iterator[bytes]:
        size = 0
        for text in reversed(self._texts[-_RECENT_SOURCES:]):
            yield text
            size += len(text)
            if size > _RECENT_BYTES:
                return


def _as_text(source: Any) -> bytes:
    if type(source) is str:
        return source.encode(errors="replace")
    try:
        return _encode(source)
    except (UnicodeError, TypeError, OverflowError):  # half a surrogate pair; an odd key in a tree's value
        return str(source).encode(errors="replace")


def _spaced_out(source: Any) -> bytes:
    """The source in lower case, with spaces for its punctuation. Bytes are split fastest."""
    text = _as_text(source)
    if not text.isascii():
        text = _OTHER_MARKS.sub(" ", flatten(text.decode()).replace("–", "-")).encode()
    if b"\\" in text:
        text = text.replace(b"\\n", b" ").replace(b"\\t", b" ")
    return (text.replace(b'":', b" ").translate(_SPACED_OUT) + b" ").replace(b". ", b" ")


@lru_cache(maxsize=16)
def _split_prompt(prompt: str) -> tuple[bytes, frozenset[bytes]]:
    text = _spaced_out(prompt)
    return text, frozenset(text.split())


def _distance(a: str, b: str) -> int:
    """In how many places two ids differ, when they are laid side by side from the start or from the end."""
    from_start = sum(x != y for x, y in zip(a, b, strict=False))
    if len(a) == len(b):
        return from_start
    return 1 + min(from_start, sum(x != y for x, y in zip(a[::-1], b[::-1], strict=False)))
