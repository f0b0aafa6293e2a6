"""Which wordings a user's text fits."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from treeaccept.text import fold
from treeaccept.tree.schema import PLACEHOLDER, Wording

_HOLE = "\ue000"  # a private-use character that stands for a placeholder


def phrase(text: str) -> str:
    """A user's text without what does not matter: case, spacing, quotes and final punctuation."""
    return fold(text).rstrip(" .?!…,;:。")


class Match(NamedTuple):
    wording: Wording
    literal: int  # how many characters the wording spells out
    caught: dict[str, str]


class _Pattern:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.slots = PLACEHOLDER.findall(wording.text)
        template = phrase(PLACEHOLDER.sub(_HOLE, wording.text.replace(_HOLE, "")))
        self.pieces = template.split(_HOLE)
        self.words = {word for word in template.split() if _HOLE not in word}
        self.literal = len(template) - len(self.slots)

    def match(self, text: str) -> Match | None:
        first, last = self.pieces[0], self.pieces[-1]
        if not self.slots:
            return Match(self.wording, self.literal, {}) if text == first else None
        if not (text.startswith(first) and text.endswith(last)):
            return None
        start, end, values = len(first), len(text) - len(last), []
        for piece in self.pieces[1:-1]:
            found = text.find(piece, start + 1, end)
            if found < 0:
                return None
            values.append(text[start:found])
            start = found + len(piece)
        if start >= end:
            return None
        return Match(self.wording, self.literal, dict(zip(self.slots, (*values, text[start:end]), strict=True)))


class Matcher:
    """Each wording is filed under its rarest word, so that a text is tried against few of them."""

    def __init__(self, wordings: Iterable[Wording]) -> None:
        patterns = [_Pattern(wording) for wording in wordings]
        uses = Counter(word for pattern in patterns for word in pattern.words)
        self._by_word: dict[str, list[_Pattern]] = defaultdict(list)
        for pattern in patterns:
            self._by_word[min(sorted(pattern.words), key=uses.__getitem__, default="")].append(pattern)
        self.matches = lru_cache(maxsize=4096)(self._matches)

    def _matches(self, user: str) -> list[Match]:
        """The most literal first."""
        text = phrase(user)
        tried = (pattern for word in self._by_word.keys() & {"", *text.split()} for pattern in self._by_word[word])
        found = [match for pattern in tried if (match := pattern.match(text))]
        return sorted(found, key=lambda match: (-match.literal, match.wording.path, match.wording.line))
