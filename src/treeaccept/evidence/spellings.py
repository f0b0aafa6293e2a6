"""The words of a conversation's sources, in which an id is sought as it is spelled."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter, ne
from typing import Any

import msgspec

from treeaccept.evidence.facts import Told, When
from treeaccept.text.cached import cached_property
from treeaccept.text.folding import SPACELESS, flatten
from treeaccept.text.pattern import lazy

_KEPT = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789_-+.:@") | frozenset(range(128, 256))
_SPACED_OUT = bytes(byte if byte in _KEPT else 32 for byte in bytes(range(256)).lower())
_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_OTHER_MARKS = lazy(rf"[^\w\x00-\x7f]|[{SPACELESS}]")
_PARTS = lazy(r"[^\W_]+(?:[_-][^\W_]+)*"), lazy(r"\d+(?:\.\d+)?"), lazy(r"\d+")
_PHONE = lazy(r"\+[\d ()-]+|(?=.*[ (-])[\d ()-]{11,18}")
_DIGITS = lazy(r"\d+[a-z]?$|\d+")
_THOUSANDS_MARK = lazy(r",(?<=\d,)(?=\d{3}\b)")
_DIGIT_OR_AT = re.compile(rb"[\d@]")
_RECENT_BYTES, _RECENT_SOURCES = 1 << 19, 300  # how far back a respelled id is sought; it keeps the time linear
_LATELY = 1 << 15  # bytes
_WHEN = attrgetter("when")
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Spellings:
    """Every word and code that is asked for is flattened."""

    def __init__(self, told: Sequence[Told]) -> None:
        self._told = told
        self._written = [_as_text(whole.value) for whole in told]
        self._spaced = list(map(_spaced_out, self._written))
        self._first: dict[bytes, When] = {}
        for whole, text in zip(reversed(told), reversed(self._spaced), strict=True):
            self._first.update(dict.fromkeys(text.split(), whole.when))

    def has_word(self, word: str, before: When) -> bool:
        return self._first.get(word.encode(errors="replace"), before) < before

    def has_any_word(self, words: frozenset[bytes]) -> bool:
        return not self._first.keys().isdisjoint(words)

    def has_every_figure(self, text: str, before: When) -> bool:
        """Whether each word of the text that has a digit or an `@` is a word of a source."""
        for word in _spaced_out(_THOUSANDS_MARK.sub("", text) if "," in text else text).split():
            if not word.isalpha() and self._first.get(word, before) >= before and _DIGIT_OR_AT.search(word):
                return False
        return True

    def has_lately(self, pieces: Sequence[str], before: When) -> bool:
        """Whether the JSON of the latest few sources holds any of these, character for character."""
        texts = reversed(self._written[self._recent(before, _LATELY)])
        return any(text.find(piece, 0, _LATELY) >= 0 for text in texts for piece in pieces)

    def has_part(self, part: str, before: When) -> bool:
        """Whether it is a word or a part of one: the "256" of "128/256GB", the "report_7" of "report_7.csv"."""
        return self.has_word(part, before) or self._first_of_parts.get(part, before) < before

    def has_run(self, code: str, before: When) -> bool:
        """Whether a source has these letters and digits in a row. What is read aloud may be any part of an id."""
        bare = code.encode(errors="replace").translate(None, _MARKS)
        return self.has_part(code, before) or bare in b" ".join(self._bare[self._recent(before)])

    def spells(self, code: str, before: When, *, as_an_ending: bool = False) -> bool:
        """Whether a source has this id, however it is spaced or hyphenated, or as one part of a longer id."""
        letters = "".join(filter(str.isalnum, code))
        if not letters or self.has_part(code, before):
            return True
        if _PHONE.fullmatch(code):  # the prefix of its country may be left out, on either side
            letters, as_an_ending = letters[-9:], True
        if not self.has_run(letters, before):
            return False
        start = "" if as_an_ending else r"(?<!\d)" if letters[0].isdigit() else r"(?<![^\W_])"
        end = r"(?!\d)" if letters[-1].isdigit() else r"(?![^\W_])"
        return bool(re.search(start + r"[ _.:@+-]{0,3}".join(letters) + end, self._recent_text(before)))

    def nearest(self, code: str, before: When) -> str | None:
        """The id that differs from this one in the fewest places, as its source spells it; None if none is alike."""
        alike = (word for word in self._as_long_as(code, before, 1) if word.isalpha() == code.isalpha())
        distance, word = min(((distance_between(code, word), word) for word in alike), default=(len(code), ""))
        if distance > (1 if code.isalpha() else len(code) // 2):
            return None
        latest_first = "\n".join(reversed(self._written[self._recent(before)]))
        spelled = re.search(f"#?{re.escape(word)}", latest_first, re.IGNORECASE)
        return spelled[0] if spelled else word

    def has_twin(self, code: str, before: When) -> bool:
        """Whether a source has an id of this shape: `PP-118` for `PP-77`, the seat `9A` for `14C`."""
        if len(code) > 4 and code.isalnum():
            twin = self.nearest(code, before) or ""
            return twin.isupper() and len(twin) == len(code)
        shape = _DIGITS.sub("0", code)
        words = (word for word in self._as_long_as(code, before, 2) if not word.isalpha())
        return any(_DIGITS.sub("0", word) == shape and word.isdigit() == code.isdigit() for word in words)

    @cached_property
    def _first_of_parts(self) -> dict[str, When]:
        first: dict[str, When] = {}
        for word, when in self._first.items():
            for part in () if word.isalpha() else _parts_of(word):
                first[part] = min(when, first.get(part, when))
        return first

    @cached_property
    def _bare(self) -> list[bytes]:
        return [text.translate(None, _MARKS) for text in self._spaced]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._spaced)))

    def _as_long_as(self, code: str, before: When, slack: int) -> list[str]:
        return [word for word in set(self._recent_text(before).split()) if abs(len(word) - len(code)) <= slack]

    def _recent_text(self, before: When) -> str:
        return b"\n".join(self._spaced[self._recent(before)]).decode()

    def _recent(self, before: When, most_bytes: int = _RECENT_BYTES) -> slice:
        """The latest sources, down to the one that passes so many bytes."""
        stop = bisect_left(self._told, before, key=_WHEN)
        start = bisect_left(self._ends, self._ends[stop - 1] - most_bytes) if stop else 0
        return slice(max(start, stop - _RECENT_SOURCES), stop)


def distance_between(a: str, b: str) -> int:
    """In how many places two ids differ, when they are laid side by side from the start or from the end."""
    from_start = sum(map(ne, a, b))
    return from_start if len(a) == len(b) else 1 + min(from_start, sum(map(ne, a[::-1], b[::-1])))


@lru_cache(maxsize=4096)
def _parts_of(word: bytes) -> list[str]:
    text = word.decode()
    return [] if text.isalpha() else [part for pattern in _PARTS for part in pattern.findall(text)]


def _as_text(value: Any) -> str:
    try:
        return value if type(value) is str else _encode(value).decode()
    except (UnicodeError, TypeError, OverflowError):  # half a surrogate pair; an odd key in a tree's value
        return str(value)


def _spaced_out(text: str) -> bytes:
    """The text in lower case, with spaces for its punctuation. Bytes are split fastest."""
    if not text.isascii():
        text = _OTHER_MARKS.sub(" ", flatten(text).replace("–", "-"))
    spaced = text.encode(errors="replace").replace(b"\\n", b" ").replace(b"\\t", b" ").replace(b'":', b" ")
    return (spaced.translate(_SPACED_OUT) + b" ").replace(b". ", b" ")
