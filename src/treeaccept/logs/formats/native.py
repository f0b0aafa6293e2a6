"""Native turn results, or a project's own records by way of `read:`."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import BinaryIO

import msgspec

from treeaccept.errors import InputError
from treeaccept.logs.grouping import conversations_of, decode_turn, in_order, to_turn
from treeaccept.logs.layouts import MAX_LINE, Index, Lines, too_long
from treeaccept.logs.log import Log
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, first_of, parse_json
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation, Turn


class _Key(msgspec.Struct, gc=False):
    conversation: str | int


_decode_key = msgspec.json.Decoder(_Key).decode


def recognises(first: Record, log: Log) -> bool:
    values = log.paths.applied(first)
    return isinstance(values, dict) and ("conversation" in values or bool(first_of(values, "node", "answer")))


def read(log: Log) -> Iterator[Conversation]:
    if isinstance(log.layout, Lines) and not log.has_nested_records:
        return _read_lines(log.layout.rewound(), log.source, log.paths)
    turns = (to_turn(log.paths.applied(record), record.path, record.line) for record in log.records())
    return conversations_of(turns, log.source.label)


def _read_lines(file: BinaryIO, source: Source, paths: Paths) -> Iterator[Conversation]:
    """As `Log.groups`, but each line is decoded straight into its key, and then straight into a turn."""
    path = source.label

    def decode_mapped(data: bytes, path: str, line: int) -> Turn:
        return to_turn(paths.applied(Record(parse_json(data, path, line), path, line)), path, line)

    def mapped_key(data: bytes) -> _Key:
        record = Record(msgspec.json.decode(data), path, 0)
        name = paths.get("conversation", record)
        return msgspec.convert(record.value if name is None else {"conversation": name}, _Key)

    decode, decode_key = (decode_mapped, mapped_key) if paths else (decode_turn, _decode_key)
    for stretches in _index(file, source, decode_key, decode):
        turns = []
        for offset, first, end in stretches:
            file.seek(offset)
            for number in range(first, end):
                turns.append(decode(file.readline(), path, number))
        yield in_order(turns, path)


def _index(
    file: BinaryIO, source: Source, decode_key: Callable[[bytes], _Key], decode: Callable[[bytes, str, int], Turn]
) -> Index:
    """Of this shard's conversations."""
    index, offset = Index(), file.tell()
    open_key, open_offset, open_line = None, 0, 0
    for number, data in enumerate(chain(file, [b" "]), 1):  # the blank closes the last stretch
        if (length := len(data)) > MAX_LINE:
            raise too_long(source.label, number)
        try:
            key: str | int | None = decode_key(data).conversation
        except (ValueError, RecursionError, InputError):
            key = None if data.isspace() else decode(data, source.label, number).conversation
        if key != open_key:
            if open_key is not None and source.owns(open_key):
                index.add(str(open_key), open_offset, open_line, number)
            open_key, open_offset, open_line = key, offset, number
        offset += length
    return index
