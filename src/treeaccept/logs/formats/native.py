"""Native turn results, or a project's own records by way of `read:`."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import BinaryIO

import msgspec

from treeaccept.errors import InputError
from treeaccept.logs.grouping import conversations_of, decode_turn, in_order, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, first_of, parse_json
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation, Turn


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


def read_lines(file: BinaryIO, source: Source, paths: Paths) -> Iterator[Conversation]:
    """A first pass notes only where each conversation's lines are. The second reads one conversation at a time, so
    memory does not depend on how they are interleaved."""
    path = source.label

    def decode_mapped(data: bytes, path: str, line: int) -> Turn:
        return to_turn(paths.applied(Record(parse_json(data, path, line), path, line)), path, line)

    def mapped_key(data: bytes) -> _Key:
        record = Record(msgspec.json.decode(data), path, 0)
        name = paths.get("conversation", record)
        return msgspec.convert(record.value if name is None else {"conversation": name}, _Key)

    decode, decode_key = (decode_mapped, mapped_key) if paths else (decode_turn, _decode_key)
    stretches, firsts = _index(file, source, decode_key, decode)
    for stretch in firsts:
        turns = []
        while stretch:
            offset, first, end, stretch = stretches[stretch : stretch + 4]
            file.seek(offset)
            for number in range(first, end):
                turns.append(decode(file.readline(), path, number))
        yield in_order(turns, path)


def _index(
    file: BinaryIO, source: Source, decode_key: Callable[[bytes], _Key], decode: Callable[[bytes, str, int], Turn]
) -> tuple["array[int]", "array[int]"]:
    """The stretches of lines of this shard's conversations, and where each conversation's first one is.

    A stretch is four numbers: its offset, its first line, the line after its last, and where the next stretch is.
    """
    stretches, firsts = array("q", [0] * 4), array("q")
    latest: dict[str, int] = {}
    offset, open_key, is_ours = file.tell(), None, False
    for number, data in enumerate(chain(file, [b" "]), 1):  # the blank closes the last stretch
        try:
            key: str | int | None = decode_key(data).conversation
        except (ValueError, RecursionError, InputError):
            key = None if data.isspace() else decode(data, source.label, number).conversation
        if key != open_key:
            if is_ours:
                stretches[-2] = number
            open_key, name = key, str(key)
            is_ours = key is not None and source.owns(name)
            if is_ours:
                if name in latest:
                    stretches[latest[name] + 3] = len(stretches)
                else:
                    firsts.append(len(stretches))
                latest[name] = len(stretches)
                stretches.extend((offset, number, 0, 0))
        offset += len(data)
    return stretches, firsts
