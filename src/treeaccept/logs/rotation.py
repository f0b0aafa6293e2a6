"""Refusing a conversation that rotation has split over two files. Ids are local to a file, so one id is no proof."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from treeaccept.errors import InputError, refuse
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation

# `bot.jsonl.1`, `bot.jsonl.2024-05-01` and `bot.jsonl-20240501.gz`: only rotation puts a number after the extension.
_ROTATED = re.compile(r"(\.[a-z]+)[.-]\d[\d_-]*(\.gz)?$")
_UNIQUE_ID = re.compile(r"[0-9a-fA-F]{12}|\d[0-9A-Za-z]{18}")  # a UUID or its like
_Stem = Callable[[str], str]


class _Ends(NamedTuple):
    opening: tuple[object, ...]  # how the conversation starts
    last_turn: int | None


class Rotation:
    """Each process looks into the other files itself, and only where a conversation gives a reason to."""

    def __init__(self, read: Callable[[Source], Iterable[Conversation]]) -> None:
        self._read = read
        self._ends: dict[str, dict[str, _Ends]] = {}
        self._rings: dict[_Stem, dict[str, Source]] = {}

    def checked(self, source: Source, conversations: Iterable[Conversation]) -> Iterable[Conversation]:
        rotated, numbered = (self._before(source, stem_of) for stem_of in (_unrotated, _unnumbered))
        for conversation in conversations:
            first = conversation.turns[0]
            name = str(first.conversation)
            if first.turn is not None and first.turn > 1:  # its beginning is missing, or it counts on from elsewhere
                for other in source.beside:
                    ends = self._ends_in(other).get(name) if other.location != source.location else None
                    if ends and ends.last_turn == first.turn - 1:
                        raise _split(conversation, other)
            elif kin := rotated or (numbered if numbered and _UNIQUE_ID.search(name) else None):
                ends = self._ends_in(kin).get(name)
                if ends and ends.opening != _opening(conversation) and not name.startswith("line "):
                    raise _split(conversation, kin)
            yield conversation

    def _before(self, source: Source, stem_of: _Stem) -> Source | None:
        if stem_of not in self._rings:
            self._rings[stem_of] = _ring(source.beside, stem_of)
        return self._rings[stem_of].get(source.location)

    def _ends_in(self, source: Source) -> dict[str, _Ends]:
        if source.location not in self._ends:
            self._ends[source.location] = {
                str(found.turns[0].conversation): _Ends(_opening(found), found.turns[-1].turn)
                for found in self._read(source)
            }
        return self._ends[source.location]


def _opening(conversation: Conversation) -> tuple[object, ...]:
    """Two runs of one test open alike."""
    first = conversation.turns[0]
    return (first.node,) if first.node is not None else (None, hash(first.user))


def _unrotated(name: str) -> str:
    return _ROTATED.sub(r"\1", name)


def _unnumbered(name: str) -> str:
    return re.sub(r"\.gz$|[\d._-]", "", name)


def _ring(sources: Iterable[Source], stem_of: _Stem) -> dict[str, Source]:
    """For each file, the one before it among those with its stem. The first gets the last: the newest has no number."""
    alike: dict[str, list[Source]] = {}
    for source in sorted(sources, key=lambda source: list(map(int, re.findall(r"\d+", source.location)))):
        alike.setdefault(stem_of(source.location), []).append(source)
    rings = (ring for ring in alike.values() if len(ring) > 1)
    return {source.location: ring[place - 1] for ring in rings for place, source in enumerate(ring)}


def _split(conversation: Conversation, other: Source) -> InputError:
    first = conversation.turns[0]
    fault = f"conversation `{first.conversation}` is partly in {other.label}"
    mend = "join the files into one, the oldest first, or give the conversations different ids"
    return refuse(conversation.path, first.line, f"{fault}; {mend}")
