"""Native turn results, or a project's own records by way of `read:`."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import msgspec

from treeaccept.model.errors import InputError
from treeaccept.model.turn import Conversation, Turn
from treeaccept.read.mapping import Paths
from treeaccept.read.records import Record, first_of, parse_json
from treeaccept.read.turns import conversations_of, decode_turn, in_order, to_turn


class _Key(msgspec.Struct, gc=False):
    conversation: str | int


_decode_key = msgspec.json.Decoder(_Key).decode


def recognises(record: Record, paths: Paths) -> bool:
    values = paths.applied(record)
    return isinstance(values, dict) and ("conversation" in values or bool(first_of(values, "node", "answer")))


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    records = list(records)
    turns = (to_turn(paths.applied(record), record.path, record.line) for record in records)
    return conversations_of(turns, records[0].path)


def read_lines(file: BinaryIO, path: str, paths: Paths) -> Iterator[Conversation]:
    """A first pass notes only where each conversation's lines are. The second reads one conversation at a time, so
    memory does not depend on how they are interleaved."""

    def decode_mapped(data: bytes, path: str, line: int) -> Turn:
        return to_turn(paths.applied(Record(parse_json(data, path, line), path, line)), path, line)

    def mapped_key(data: bytes) -> _Key:
        record = Record(msgspec.json.decode(data), path, 0)
        name = paths.get("conversation", record)
        return msgspec.convert(record.value if name is None else {"conversation": name}, _Key)

    decode = decode_mapped if paths else decode_turn
    offsets, previous, tails = _index(
        file, mapped_key if paths else _decode_key, lambda data, line: decode(data, path, line)
    )
    for number in tails:
        numbers = []
        while number:
            numbers.append(number)
            number = previous[number]
        turns = []
        for number in reversed(numbers):
            file.seek(offsets[number])
            turns.append(decode(file.readline(), path, number))
        yield in_order(turns, path)


def _index(
    file: BinaryIO, decode_key: Callable[[bytes], _Key], decode: Callable[[bytes, int], Turn]
) -> tuple["array[int]", "array[int]", "array[int]"]:
    """By line number, its offset and the conversation's line before it; and each conversation's last line."""
    offsets, previous = array("q", [0]), array("q", [0])
    last_lines: dict[str, int] = {}
    offset = file.tell()
    for number, data in enumerate(file, 1):
        offsets.append(offset)
        offset += len(data)
        try:
            key = str(decode_key(data).conversation)
        except (ValueError, RecursionError, InputError):
            if data.isspace():
                previous.append(0)
                continue
            key = str(decode(data, number).conversation)
        previous.append(last_lines.get(key, 0))
        last_lines[key] = number
    return offsets, previous, array("q", last_lines.values())
