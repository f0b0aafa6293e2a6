"""A large JSON object as several small ones, each with a part of its list of records and with all its other keys."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec

from treeaccept.logs.records import item_places

LARGE = 2 * 10**6  # bytes. Parsed, JSON takes up to ten times its size

# The keys under which exports list records that can be read apart.
LISTS = frozenset(
    "simulations testRunData results samples testCases conversationalTestCases data traces observations trace result "
    "resourceSpans resource_spans batches scopeSpans scope_spans instrumentationLibrarySpans spans "
    "resourceLogs resource_logs scopeLogs scope_logs logRecords log_records".split()
)
_RECORDS = re.compile(rb"\[\s*\{")
_KEY = re.compile(rb'\s*[{,]\s*"(?:[^"\\]|\\.)*"\s*:\s*')


class Slice(NamedTuple):
    """Its JSON is `heads`, the file's bytes from `start` to `end`, and `tail`."""

    line: int  # of `start`
    start: int
    end: int
    heads: tuple[bytes, ...] = ()  # which slices share
    tail: bytes = b""


def slices_of(data: bytes, whole: Slice, lists: Collection[str]) -> list[Slice]:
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
            listed[key] = list(_of_list(data, inner, lists)) if is_list else slices_of(data, inner, lists)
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
        for one in slices_of(data, batch, lists):
            yield one._replace(heads=(b"[", *one.heads), tail=one.tail + b"]")
