"""The names of the conversations that we play. A name tells whether its play was whole.

orders-24d4d6851a                        a planned conversation of a whole play
orders-24d4d6851a.2                      its second repeat
orders-24d4d6851a.2.unfinished-9f3c01be  the same, from a play that did not go through the whole plan
orders-24d4d6851a.sample                 what `init` wrote
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from treeaccept.logs.source import Source

DRIVE_SUFFIX, PYTEST_FILE = ".drive.jsonl", "pytest.jsonl"  # the turn results that we write
UNFINISHED, SAMPLE = "unfinished", "sample"
_NAME = re.compile(rf"(.*-[0-9a-f]{{10}})(?:\.(\d+))?(?:\.({SAMPLE}|{UNFINISHED}-\w+))?", re.DOTALL)
_FIRST_NAME = re.compile(rb'\{"conversation": "([^"]*)"')


class PlayedName(NamedTuple):
    planned: str  # the id in the plan
    repeat: int = 1
    mark: str = ""

    def __str__(self) -> str:
        repeat = f".{self.repeat}" if self.repeat > 1 else ""
        return self.planned + repeat + (f".{self.mark}" if self.mark else "")

    @property
    def is_unfinished(self) -> bool:
        return self.mark.startswith(UNFINISHED)


def played_name(conversation: object) -> PlayedName | None:
    found = _NAME.fullmatch(str(conversation))
    return PlayedName(found[1], int(found[2] or 1), found[3] or "") if found else None


def is_sample(conversation: object) -> bool:
    played = played_name(conversation)
    return played is not None and played.mark == SAMPLE


def without_samples(sources: Sequence[Source]) -> list[Source]:
    """The sample results count only while there are no others, so that they never cover for a user's own."""
    return [source for source in sources if not _holds_samples(source)] or list(sources)


def _holds_samples(source: Source) -> bool:
    if source.is_remote or not source.size or not source.location.endswith(DRIVE_SUFFIX):
        return False
    try:
        with source.open() as stream:
            first = _FIRST_NAME.match(stream.readline(1000))
    except OSError:
        return False  # its reader says why
    return first is not None and is_sample(first[1].decode(errors="replace"))
