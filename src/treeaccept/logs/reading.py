"""Opening a file of results, and choosing its reader."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from importlib import import_module
from itertools import chain
from operator import attrgetter
from pathlib import PurePath
from typing import Any, BinaryIO

from treeaccept.errors import TOO_DEEP, InputError, refuse, unreadable
from treeaccept.logs.formats import native
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, document_records, first_of, line_records, parse_json
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation
from treeaccept.privacy import mask
from treeaccept.settings import DRIVE_SUFFIX, PYTEST_FILE
from treeaccept.text.printable import clip, some_of

JSON_FORMATS = ("promptfoo", "deepeval", "inspect", "otel", "rasa", "tau2", "chat", "native")  # in the order of trying
FORMATS = (*JSON_FORMATS, "csv", "excel")
_BY_SUFFIX = {".csv": "csv", ".tsv": "csv", ".xlsx": "excel", ".xlsm": "excel", ".xls": "excel", ".ods": "excel"}
_BOM = b"\xef\xbb\xbf"


def read_sources(sources: Iterable[Source], read: Mapping[str, str], format: str | None) -> Iterator[Conversation]:
    paths, as_they_are = Paths(read), Paths({})
    found = (_read_source(s, as_they_are if _is_our_own(s) else paths, format) for s in sources)
    return filter(attrgetter("turns"), chain.from_iterable(found))


def _is_our_own(source: Source) -> bool:
    """We wrote it as native turns, so `read:` is not applied again."""
    return source.location.endswith(DRIVE_SUFFIX) or PurePath(source.location).name == PYTEST_FILE


def _read_source(source: Source, paths: Paths, format: str | None) -> Iterator[Conversation]:
    path, suffix = source.label, PurePath(source.location.lower().removesuffix(".gz")).suffix
    format = format or _BY_SUFFIX.get(suffix)
    try:
        with ExitStack() as stack:
            stream = _seekable(stack.enter_context(source.open()), source, stack)
            if format in ("csv", "excel"):
                yield from getattr(_reader("table"), f"read_{format}")(stream, source, paths)
            else:
                yield from _read_json(stream, source, paths, format, suffix in (".jsonl", ".ndjson"))
    except OSError as error:
        raise unreadable(path, error) from None


def _reader(name: str) -> Any:
    return import_module(f"treeaccept.logs.formats.{name}")


def _seekable(stream: BinaryIO, source: Source, stack: ExitStack) -> BinaryIO:
    """Remote files, pipes and gzip are spooled to a temporary file, since lines are read twice."""
    if source.is_remote or not stream.seekable():
        stream = _spooled(stream, source.label, stack)
    opening = stream.read(len(_BOM))
    if opening.startswith(b"\x1f\x8b"):
        import gzip

        stream.seek(0)
        stream = _spooled(gzip.GzipFile(fileobj=stream), source.label, stack)
        opening = stream.read(len(_BOM))
    stream.seek(len(_BOM) if opening == _BOM else 0)
    return stream


def _spooled(stream: Any, path: str, stack: ExitStack) -> BinaryIO:
    import gzip
    import shutil
    import tempfile
    import zlib

    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    try:
        shutil.copyfileobj(stream, copy)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        copy.seek(0)
        line = 1 + sum(data.endswith(b"\n") for data in copy)
        raise refuse(path, line, "the gzip data is cut off or damaged; compress the file again") from None
    copy.seek(0)
    return copy


def _read_json(
    stream: BinaryIO, source: Source, paths: Paths, format: str | None, by_name: bool
) -> Iterator[Conversation]:
    path, start = source.label, stream.tell()
    is_lines = _is_lines(stream, path, by_name)
    stream.seek(start)
    records = line_records(stream, path) if is_lines else iter(document_records(stream, path))
    first = next(records, None)
    if first is None:
        return
    latest = first
    try:
        format = format or _format_of(first, paths)
        if format == "native" and is_lines:
            stream.seek(start)
            yield from native.read_lines(stream, source, paths)
        elif not source.shard:  # the other formats are not shared out
            yield from _reader(format).read((latest := record for record in chain([first], records)), paths)
    except RecursionError:
        raise latest.fault(TOO_DEEP) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        what = f"has no {error}" if isinstance(error, KeyError) else "has a part of the wrong type"
        raise latest.fault(
            f"this {format or 'JSON'} record {what}; export it again, or name another --format"
        ) from None


def _is_lines(stream: BinaryIO, path: str, by_name: bool) -> bool:
    """Whether each line is a record, rather than the file being one JSON value."""
    lines = ((number, data) for number, data in enumerate(stream, 1) if not data.isspace())
    number, first = next(lines, (0, b""))
    if not first:
        return True
    opening = first.lstrip()[:1]
    if opening not in b"{[" and not by_name:
        formats = "JSON, JSON lines, .csv or .xlsx"
        if first.startswith(b"PK"):
            raise refuse(path, 1, "is a zip archive; unpack it (for Inspect: `inspect log convert --to json`)")
        if opening in b"\xff\xfe\0":
            raise refuse(path, 1, "is not UTF-8; save it as UTF-8")
        seen = clip(mask(first[:500].decode(errors="replace").strip()), 60)
        raise refuse(path, number, f"is in no known format (it starts `{seen}`); save it as {formats}, or move it away")
    if first.strip() in (b"{", b"["):
        return False
    if next(lines, None) is None:
        return opening != b"["
    try:
        parse_json(first, path, number)
    except InputError:
        return by_name
    return True


def _format_of(record: Record, paths: Paths) -> str:
    value = record.value
    telling = ("answer",) if first_of(value, "messages") else ("user", "answer", "node")
    if isinstance(first_of(value, "conversation"), str | int) and first_of(value, *telling) is not None:
        return "native"
    for name in JSON_FORMATS:
        if _reader(name).recognises(record, paths):
            return name
    seen = f"the keys {some_of(list(value), 10)}" if isinstance(value, dict) and value else f"a {type(value).__name__}"
    mend = "add `conversation`, or say where it is under `read:` in treeaccept.yaml, or name a --format"
    raise record.fault(f"no reader knows this record (saw {seen}); {mend}")
