"""The words of a conversation's sources, in which an id is sought as it is spelled."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, ne
from typing import Any

import msgspec

from treeaccept.evidence.facts import Told, When
from treeaccept.text.cached import cached_property
from treeaccept.text.folding import SPACELESS, flatten
from treeaccept.text.pattern import lazy

_KEPT = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789_-.:@") | frozenset(range(128, 256))
_SPACED_OUT = bytes(byte if byte in _KEPT else 32 for byte in bytes(range(256)).lower())
_MARKS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_OTHER_MARKS = lazy(rf"[^\w\x00-\x7f]|[{SPACELESS}]")
_PARTS = lazy(r"[^\W_]+(?:[_-][^\W_]+)*"), lazy(r"\d+(?:\.\d+)?"), lazy(r"\d+")
_PHONE = lazy(r"\+[\d ()-]+|(?=.*[ (-])[\d ()-]{11,18}")
_DIGITS = lazy(r"\d+[a-z]?$|\d+")
_THOUSANDS_MARK = lazy(r",(?<=\d,)(?=\d{3}\b)")
_DIGIT_OR_AT = re.compile(rb"[\d@]")
_RECENT_BYTES, _RECENT_SOURCES = 1 << 19, 300  # how far back a respelled id is sought; it keeps the time linear
_WHEN = attrgetter("when")
_LATELY = 1 << 14  # characters
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Spellings:
    """Every word and code that is asked for is flattened."""

    def __init__(self, told: Sequence[Told]) -> None:
        self._told = told
        self._written = [_as_text(whole.value) for whole in told]
        self._texts = list(map(_spaced_out, self._written))
        self._first: dict[bytes, When] = {}
        for whole, text in zip(reversed(told), reversed(self._texts), strict=True):
            self._first.update(dict.fromkeys(text.split(), whole.when))

    def has_word(self, word: str, before: When) -> bool:
        return self._first.get(word.encode(errors="replace"), before) < before

    def has_every_figure(self, text: str, before: When) -> bool:
        """Whether each word of the text that has a digit or an `@` is a word of a source."""
        words = _spaced_out(_THOUSANDS_MARK.sub("", text) if "," in text else text).split()
        figures = (word for word in words if not word.isalpha() and _DIGIT_OR_AT.search(word))
        return all(self._first.get(figure, before) < before for figure in figures)

    def has_lately(self, pieces: Sequence[str], before: When) -> bool:
        """Whether the JSON of the latest few sources holds any of these, character for character."""
        texts = (self._written[at][:_LATELY] for at in self._recent(before, _LATELY))
        return any(piece in text for text in texts for piece in pieces)

    def has_part(self, part: str, before: When) -> bool:
        """Whether it is a word or a part of one: the "256" of "128/256GB", the "report_7" of "report_7.csv"."""
        return self.has_word(part, before) or self._first_of_parts.get(part, before) < before

    def spells(self, code: str, before: When, *, as_an_ending: bool = False) -> bool:
        """Whether a source has this id, however it is spaced or hyphenated, or as one part of a longer id."""
        if self.has_part(code, before):
            return True
        letters = [letter for letter in code if letter.isalnum()]
        if _PHONE.fullmatch(code):  # the prefix of its country may be left out, on either side
            letters, as_an_ending = letters[-9:], True
        bare = "".join(letters).encode(errors="replace")
        texts = [self._texts[at] for at in self._recent(before) if bare in self._bare_texts[at]]
        if not texts or not letters:
            return not letters
        start = "" if as_an_ending else r"(?<!\d)" if letters[0].isdigit() else r"(?<![^\W_])"
        end = r"(?!\d)" if letters[-1].isdigit() else r"(?![^\W_])"
        spaced = re.compile(start + r"[ _.:@-]{0,3}".join(letters) + end)
        return any(spaced.search(text.decode()) for text in texts)

    def has_run(self, code: str, before: When) -> bool:
        """Whether a source has these letters and digits in a row. What is read aloud may be any part of an id."""
        bare = code.encode(errors="replace").translate(None, _MARKS)
        return self.has_part(code, before) or any(bare in self._bare_texts[at] for at in self._recent(before))

    def nearest(self, code: str, before: When) -> str | None:
        """The id that differs from this one in the fewest places, as its source spells it; None if none is alike."""
        alike = (word for word in self._as_long_as(code, before, 1) if word.isalpha() == code.isalpha())
        distance, word = min(((distance_between(code, word), word) for word in alike), default=(len(code), ""))
        if distance > (1 if code.isalpha() else len(code) // 2):
            return None
        spelled = re.compile(f"#?{re.escape(word)}", re.IGNORECASE)
        found = (spelled.search(self._written[at]) for at in self._recent(before))
        return next((match[0] for match in found if match), word)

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
    def _bare_texts(self) -> list[bytes]:
        return [text.translate(None, _MARKS) for text in self._texts]

    def _as_long_as(self, code: str, before: When, slack: int) -> list[str]:
        words = set(b"".join(self._texts[at] for at in self._recent(before)).decode().split())
        return [word for word in words if abs(len(word) - len(code)) <= slack]

    def _recent(self, before: When, most_bytes: int = _RECENT_BYTES) -> Iterator[int]:
        """The places of the latest sources."""
        size = 0
        for at in reversed(range(bisect_left(self._told, before, key=_WHEN))[-_RECENT_SOURCES:]):
            yield at
            size += len(self._texts[at])
            if size > most_bytes:
                return


def distance_between(a: str, b: str) -> int:
    """In how many places two ids differ, when they are laid side by side from the start or from the end."""
    from_start = sum(map(ne, a, b))
    if len(a) == len(b):
        return from_start
    return 1 + min(from_start, sum(map(ne, a[::-1], b[::-1])))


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
