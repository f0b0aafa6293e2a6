"""An open log, and the interface of what reads it. A user's own reader has the same two."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, BinaryIO

from treeaccept.logs.grouping import from_python
from treeaccept.logs.layouts import LISTS, Document, Index, Lines, layout_of
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, not_utf8, parse_json
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation

AS_BEFORE = object()  # the key of a record that belongs where the one before it does


class Log:
    """One file. Several processes may each have it open: `groups` gives each its share; the rest give one all."""

    def __init__(self, stream: BinaryIO, source: Source, paths: Paths) -> None:
        self.stream, self.source, self.paths = stream, source, paths
        self.latest = Record(None, source.label, 1)  # where an unforeseen fault is reported
        self._lists: Collection[str] = paths.names("conversations") if "conversations" in paths else LISTS

    @cached_property
    def layout(self) -> Lines | Document:
        is_named_lines = self.source.suffix in (".jsonl", ".ndjson", ".parquet")
        return layout_of(self.stream, self.source.label, is_named_lines, self._lists)

    def keep_whole(self) -> None:
        """From now on a large document is one record, and not a record for each slice of its lists."""
        self._lists = ()
        if isinstance(layout := vars(self).get("layout"), Document):
            layout.keep_whole()
            vars(self).pop("first", None)

    @property
    def is_in_slices(self) -> bool:
        """Whether its records are the slices of one large value."""
        return isinstance(self.layout, Document) and self.layout.is_one_sliced_value

    @cached_property
    def first(self) -> Record | None:
        return next(self._records(), None)

    def records(self) -> Iterator[Record]:
        """Every JSON record: a line, an item of an array, or the file's only value."""
        return iter(()) if self.source.shard else self._records()

    def groups(self, key: Callable[[Record], Hashable] = lambda record: None) -> Iterator[list[Record]]:
        """The records that have one key, together, wherever they are in the file. With a key of None, each alone."""
        if self.has_nested_records:
            yield from _grouped(self.records(), key)
            return
        index, latest, unplaced = Index(), AS_BEFORE, []
        for offset, line, data in self.layout:
            record = self._record(data, line)
            name = key(record)
            if name is None:
                if self.source.owns(offset):
                    yield [record]
                continue
            latest = latest if name is AS_BEFORE else name
            unplaced.append((offset, line, line + 1))
            if latest is not AS_BEFORE:
                for stretch in unplaced if self.source.owns(latest) else ():
                    index.add(latest, *stretch)
                unplaced.clear()
        if unplaced and not self.source.shard:
            yield self._load(unplaced)
        yield from map(self._load, index)

    def lines(self) -> Iterator[Record]:
        """Every line of a text that is not JSON, without its ending."""
        for _, line, data in () if self.source.shard else Lines(self.stream, self.source.label):
            try:
                self.latest = Record(data.decode().rstrip("\r\n"), self.source.label, line)
            except UnicodeDecodeError as error:
                raise not_utf8(error, self.source.label, line) from None
            yield self.latest

    def conversation(self, name: str | int, turns: Iterable[tuple[Record, Mapping[str, Any]]]) -> Conversation:
        """Each turn is the record that it was read from, and the keys of a turn result."""
        from treeaccept.logs.transcript import conversation_of  # which imports every provider's messages

        told = [(record.line, from_python(dict(values), record.path, record.line)) for record, values in turns]
        return conversation_of(self.latest, told, name, {})

    @cached_property
    def has_nested_records(self) -> bool:
        """Whether `read: conversations` leads to a list in this file."""
        if "conversations" not in self.paths:
            return False
        opening = [self._record(data, line) for _, line, data in islice(self.layout, 1)]
        return any(self.paths.items("conversations", record) is not None for record in opening)

    def _records(self) -> Iterator[Record]:
        is_nested = self.has_nested_records
        for _, line, data in self.layout:
            record = self._record(data, line)
            if not is_nested:
                yield record
                continue
            if (items := self.paths.items("conversations", record)) is None:
                raise record.fault("`read: conversations` finds no list in this record; correct it in treeaccept.yaml")
            for item in items:
                self.latest = item
                yield item

    def _record(self, data: bytes, line: int) -> Record:
        path = self.source.label
        spans_lines = isinstance(self.layout, Document) and data.find(b"\n", 0, -1) >= 0
        self.latest = Record(parse_json(data, path, line), path, line, data if spans_lines else b"")
        return self.latest

    def _load(self, stretches: list[tuple[int, int, int]]) -> list[Record]:
        return [self._record(self.layout.at(offset), line) for offset, line, _ in stretches]


def _grouped(records: Iterable[Record], key: Callable[[Record], Hashable]) -> Iterator[list[Record]]:
    groups: dict[Hashable, list[Record]] = {}
    for record in records:
        if (name := key(record)) is None:
            yield [record]
        else:
            groups.setdefault(name, []).append(record)
    yield from groups.values()


class Reader(ABC):
    name: str  # for --format, and in messages
    suffixes: tuple[str, ...] = ()  # of the files that are its own, whatever they hold

    def recognises(self, first: Record, log: Log) -> bool:
        """Whether a file of JSON that begins with this record is in the format."""
        return False

    @abstractmethod
    def read(self, log: Log) -> Iterable[Conversation]:
        """Raises `record.fault("what is wrong; how to mend it")` for what it cannot place."""
