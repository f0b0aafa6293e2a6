"""Native turn results, one a line.

A first pass notes only where each conversation's lines are. The second reads one conversation at a time, so memory
does not depend on how they are interleaved.
"""

from array import array
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from treeaccept.model.turn import Conversation
from treeaccept.read.records import decode_turn, in_order


class _Key(msgspec.Struct, gc=False):
    conversation: str | int


_decode_key = msgspec.json.Decoder(_Key).decode


def read_lines(file: BinaryIO, path: str) -> Iterator[Conversation]:
    offsets, previous = array("q", [0]), array("q", [0])  # by line number
    last_lines: dict[str, int] = {}
    offset = file.tell()
    for number, data in enumerate(file, 1):
        offsets.append(offset)
        offset += len(data)
        try:
            key = str(_decode_key(data).conversation)
        except (ValueError, RecursionError):
            if data.isspace():
                previous.append(0)
                continue
            key = str(decode_turn(data, path, number).conversation)
        previous.append(last_lines.get(key, 0))
        last_lines[key] = number

    tails = array("q", last_lines.values())
    last_lines.clear()
    for number in tails:
        numbers = []
        while number:
            numbers.append(number)
            number = previous[number]
        turns = []
        for number in reversed(numbers):
            file.seek(offsets[number])
            turns.append(decode_turn(file.readline(), path, number))
        yield in_order(turns, path)
