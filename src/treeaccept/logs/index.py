"""Where each conversation's lines are, so that a file can be read one conversation at a time."""

from array import array
from collections.abc import Hashable, Iterator


class Index:
    """Memory does not depend on how conversations are interleaved: it is a few numbers for each stretch of lines."""

    def __init__(self) -> None:
        self._stretches = array("q", [0] * 4)  # an offset, a first line, the line after the last, the next stretch
        self._firsts = array("q")
        self._latest: dict[Hashable, int] = {}

    def add(self, conversation: Hashable, offset: int, first: int, end: int) -> None:
        stretches = self._stretches
        if conversation in self._latest:
            stretches[self._latest[conversation] + 3] = len(stretches)
        else:
            self._firsts.append(len(stretches))
        self._latest[conversation] = len(stretches)
        stretches.extend((offset, first, end, 0))

    def __iter__(self) -> Iterator[list[tuple[int, int, int]]]:
        """The stretches of each conversation, as they were added."""
        self._latest.clear()
        for stretch in self._firsts:
            found = []
            while stretch:
                offset, first, end, stretch = self._stretches[stretch : stretch + 4]
                found.append((offset, first, end))
            yield found
