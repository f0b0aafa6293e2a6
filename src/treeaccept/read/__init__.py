"""Files of turn results to conversations."""

from collections.abc import Iterator
from pathlib import Path

from treeaccept.model.errors import refuse
from treeaccept.model.turn import Conversation
from treeaccept.read.native import read_lines


def read_file(file: Path, path: str) -> Iterator[Conversation]:
    try:
        with file.open("rb") as stream:
            yield from read_lines(stream, path)
    except OSError as error:
        raise refuse(path, None, f"cannot be read ({error.strerror}); check the path") from None
