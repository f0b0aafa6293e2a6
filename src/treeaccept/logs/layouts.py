"""Where a file holds its JSON records: one a line, in an array, one after another, or as its only value."""

import re
from array import array
from collections.abc import Collection, Hashable, Iterator
from io import BytesIO
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import msgspec

from treeaccept.errors import InputError, refuse
from treeaccept.logs.records import item_places, parse_json
from treeaccept.privacy import mask
from treeaccept.text.printable import clip

MAX_DOCUMENT = 10**9  # bytes of JSON that are read as one piece
MAX_LINE = 64 * 10**6
LARGE = 2 * 10**6  # bytes. Parsed, JSON takes up to ten times its size

# The keys under which exports list records that can be read apart.
LISTS = frozenset(
    "simulations testRunData results samples testCases conversationalTestCases data traces observations trace result "
    "resourceSpans resource_spans batches scopeSpans scope_spans instrumentationLibrarySpans spans "
    "resourceLogs resource_logs scopeLogs scope_logs logRecords log_records".split()
)
_RECORDS = re.compile(rb"\[\s*\{")
_KEY = re.compile(rb'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')
Piece = tuple[int, int, bytes]  # a record's offset, its line and its JSON
_NEXT_VALUE = re.compile(rb"\n\}\s*\n(?=\{)")  # between indented objects, as a console exporter prints them


class Lines:
    def __init__(self, stream: BinaryIO, path: str) -> None:
        self._stream, self._path, self._start = stream, path, stream.tell()

    def rewound(self) -> BinaryIO:
        self._stream.seek(self._start)
        return self._stream

    def __iter__(self) -> Iterator[Piece]:
        offset, number = self.rewound().tell(), 0
        while data := self._stream.readline(MAX_LINE + 1):
            number += 1
            if len(data) > MAX_LINE:
                raise too_long(self._path, number)
            if not data.isspace():
                yield offset, number, data
            offset += len(data)

    def at(self, offset: int) -> bytes:
        self._stream.seek(offset)
        return self._stream.readline()


class Slice(NamedTuple):
    """A part of a large document, with some of its records and all its other keys.

    Its JSON is `heads`, the file's bytes from `start` to `end`, and `tail`.
    """

    line: int  # of `start`
    start: int
    end: int
    heads: tuple[bytes, ...] = ()  # which slices share
    tail: bytes = b""


def _slices_of(data: bytes, whole: Slice, lists: Collection[str]) -> list[Slice]:
    """The value as it is, if it is small or has no such list."""
    if whole.end - whole.start <= LARGE:
        return [whole]
    try:
        return list(_of_object(data, whole, lists)) or [whole]
    except (ValueError, RecursionError):  # no object, or one that only the lenient parser takes
        return [whole]


def _of_object(data: bytes, whole: Slice, lists: Collection[str]) -> Iterator[Slice]:
    members = msgspec.json.decode(memoryview(data)[whole.start : whole.end], type=dict[str, msgspec.Raw])
    listed: dict[str, list[Slice]] = {}
    end = whole.start
    for key, raw in members.items():
        found = _KEY.match(data, end)
        if not found or not data.startswith(memoryview(raw), found.end()):
            raise ValueError("a key is repeated")
        start, end = found.end(), found.end() + len(raw)
        if key in lists and (len(raw) > LARGE or _RECORDS.match(data, start)):
            inner = Slice(whole.line + data.count(b"\n", whole.start, start), start, end)
            is_list = data.startswith(b"[", start)
            listed[key] = list(_of_list(data, inner, lists)) if is_list else _slices_of(data, inner, lists)
    others = {key: raw for key, raw in members.items() if key not in listed}
    for key, slices in listed.items():
        opening = msgspec.json.encode(others | {key: None}).removesuffix(b"null}")
        yield from (one._replace(heads=(opening, *one.heads), tail=one.tail + b"}") for one in slices)


def _of_list(data: bytes, whole: Slice, lists: Collection[str]) -> Iterator[Slice]:
    batches: list[Slice] = []
    for line, start, end in item_places(data, whole.line, whole.start, whole.end):
        if batches and end - batches[-1].start <= LARGE:
            batches[-1] = batches[-1]._replace(end=end)
        else:
            batches.append(Slice(line, start, end))
    for batch in batches:
        for one in _slices_of(data, batch, lists):
            yield one._replace(heads=(b"[", *one.heads), tail=one.tail + b"]")


class Document:
    """Its text is held only until its records are found. They are then read and parsed one at a time."""

    def __init__(self, stream: BinaryIO, path: str, lists: Collection[str]) -> None:
        self._stream, self._start = stream, stream.tell()
        if (size := stream.seek(0, 2)) > MAX_DOCUMENT:
            raise refuse(path, 1, "is one JSON value of more than 1 GB; split it, or write one record a line")
        stream.seek(self._start)
        data = stream.read(size - self._start)
        try:
            places = list(item_places(data, 1) if re.match(rb"\s*\[", data) else _value_places(data))
        except (ValueError, RecursionError):  # the lenient parser either takes it, or tells what is wrong
            data = msgspec.json.encode(parse_json(data, path, 1))
            self._stream, self._start, places = BytesIO(data), 0, list(item_places(data, 1))
        self._wholes = [Slice(*place) for place in places]
        self._slices = {one.start: one for whole in self._wholes for one in _slices_of(data, whole, lists)}

    @property
    def is_one_sliced_value(self) -> bool:
        return len(self._wholes) == 1 < len(self._slices)

    def keep_whole(self) -> None:
        self._slices = {whole.start: whole for whole in self._wholes}

    def __iter__(self) -> Iterator[Piece]:
        for start, one in self._slices.items():
            yield start, one.line - sum(head.count(b"\n") for head in one.heads), self.at(start)

    def at(self, offset: int) -> bytes:
        self._stream.seek(self._start + offset)
        one = self._slices[offset]
        return b"".join((*one.heads, self._stream.read(one.end - offset), one.tail))


def _value_places(data: bytes) -> Iterator[tuple[int, int, int]]:
    line, starts = 1, [0, *(found.end() for found in _NEXT_VALUE.finditer(data))]
    for start, end in pairwise([*starts, len(data)]):
        yield line, start, end
        line += data.count(b"\n", start, end)


def too_long(path: str, line: int) -> InputError:
    return refuse(path, line, "this line is longer than 64 MB, which is the limit; write smaller records, one a line")


def layout_of(stream: BinaryIO, path: str, is_named_lines: bool, lists: Collection[str]) -> Lines | Document:
    """`lists` are the keys at which a large document may be cut."""
    start = stream.tell()
    is_lines = _is_lines(stream, path, is_named_lines)
    stream.seek(start)
    return Lines(stream, path) if is_lines else Document(stream, path, lists)


def _is_lines(stream: BinaryIO, path: str, by_name: bool) -> bool:
    beginnings = iter(lambda: stream.readline(MAX_LINE + 1), b"")
    lines = ((number, data) for number, data in enumerate(beginnings, 1) if not data.isspace())
    number, first = next(lines, (0, b""))
    if not first:
        return True
    opening = first[:1000].lstrip()[:1]
    if opening not in b"{[" and not by_name:
        raise _not_json(first[:500], path, number)
    if len(first) > MAX_LINE:
        return by_name
    if first.strip() in (b"{", b"["):
        return False
    if next(lines, None) is None:
        return opening != b"[" and len(first) <= LARGE
    try:
        parse_json(first, path, number)
    except InputError:
        return by_name
    return True


def _not_json(opening: bytes, path: str, line: int) -> InputError:
    if opening.startswith(b"PK"):
        return refuse(path, 1, "is a zip archive; unpack it")
    if opening[:1] in b"\xff\xfe\0":
        return refuse(path, 1, "is not UTF-8; save it as UTF-8")
    seen = clip(mask(opening.decode(errors="replace").strip()), 60)
    mend = "save it as JSON, JSON lines, .csv or .xlsx, or move it away"
    return refuse(path, line, f"is in no known format (it starts `{seen}`); {mend}")


class Index:
    """Where each conversation's lines are, so that a file can be read one conversation at a time.

    Memory does not depend on how conversations are interleaved: it is a few numbers for each stretch of lines.
    """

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
