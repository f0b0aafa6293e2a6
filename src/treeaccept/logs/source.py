"""A file of results, or the share of one that a single process reads, and how it is opened."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import IO, Any, BinaryIO, NamedTuple
from zlib import crc32

import msgspec

from treeaccept.errors import refuse
from treeaccept.logs.layouts import MAX_LINE, too_long
from treeaccept.logs.records import embedded

_MOST_SHARDS = {".jsonl": 16, ".ndjson": 16, ".csv": 4, ".tsv": 4}
_PACKED_OR_ROTATED = re.compile(r"([.-]\d[\d_-]*)?(\.gz)?$")

_BOM = b"\xef\xbb\xbf"
_CHUNK = 2**20
_MOST_GROWTH = 500  # times its packed size. Logs grow by 5 to 100, and only made-up data comes near gzip's 1,000


class Source(NamedTuple):
    location: str  # an absolute path, or an fsspec URL
    label: str  # its name in messages and reports
    size: int
    shard: int = 0
    shards: int = 1
    is_asked_for: bool = False  # by its own name, rather than found in a folder
    beside: tuple["Source", ...] = ()  # all that are read with it, since rotation may have split a log

    @property
    def is_remote(self) -> bool:
        return "://" in self.location

    @property
    def suffix(self) -> str:
        """What the name says of the content: `.csv` for `log.csv.gz`, and for the rotated `log.csv.1`."""
        return PurePath(_PACKED_OR_ROTATED.sub("", self.location.lower())).suffix

    @property
    def most_shards(self) -> int:
        """Each shard scans the whole file, so more would gain nothing; each also holds the text of a CSV file."""
        is_tiny = self.size < 500  # one process must see that a file has no turns
        return 1 if self.is_remote or is_tiny else _MOST_SHARDS.get(Path(self.location).suffix.lower(), 1)

    def owns(self, conversation: object) -> bool:
        return self.shards == 1 or crc32(str(conversation).encode()) % self.shards == self.shard

    def open(self) -> Any:
        if self.is_remote:
            system, path = filesystem_of(self.location, self.label)
            return system.open(path, "rb")
        return Path(self.location).open("rb", buffering=2**14)


def filesystem_of(url: str, label: str) -> tuple[Any, str]:
    try:
        from fsspec.core import url_to_fs

        system, path = url_to_fs(url)
    except (ImportError, ValueError) as error:
        mend = "install the `dask` extra and this storage's package"
        raise refuse(label, None, f"cannot be opened ({error}); {mend}") from None
    return system, path


def opened(source: Source, stack: ExitStack) -> BinaryIO:
    """A stream that can be read twice. What is remote, piped or packed goes to a temporary file."""
    stream: BinaryIO = stack.enter_context(source.open())
    if source.is_remote or not stream.seekable():
        stream = _spooled(_chunks(stream), stack)
    if _opening(stream).startswith(b"\x1f\x8b"):
        stream = _spooled(_gunzipped(stream, source.label), stack)
    if source.suffix == ".parquet" or _opening(stream) == b"PAR1":
        stream = _spooled(_parquet_lines(stream, source.label), stack)
    stream.seek(len(_BOM) if _opening(stream).startswith(_BOM) else 0)
    return stream


def check_growth(unpacked: int, packed: int, path: str) -> None:
    if unpacked > max(MAX_LINE, _MOST_GROWTH * packed):
        raise refuse(path, 1, f"unpacks to over {_MOST_GROWTH} times its size, which is the limit; unpack it yourself")


def _opening(stream: BinaryIO) -> bytes:
    opening = stream.read(4)
    stream.seek(0)
    return opening


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK), b"")


def _spooled(chunks: Iterator[bytes], stack: ExitStack) -> BinaryIO:
    import tempfile

    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    copy.writelines(chunks)
    copy.seek(0)
    return copy


def _gunzipped(stream: BinaryIO, path: str) -> Iterator[bytes]:
    import gzip
    import zlib

    unpacked, line, length = gzip.GzipFile(fileobj=stream), 1, 0
    try:
        while chunk := unpacked.read1(_CHUNK):
            line += chunk.count(b"\n")
            length = len(chunk) - chunk.rfind(b"\n") if b"\n" in chunk else length + len(chunk)
            if length > MAX_LINE:
                raise too_long(path, line)
            check_growth(unpacked.tell() - length, stream.tell(), path)
            yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise refuse(path, line, "the gzip data is cut off or damaged; compress the file again") from None


def _parquet_lines(stream: BinaryIO, path: str) -> Iterator[bytes]:
    """Each row as a line of JSON, so that it may be a record of any format, and its number is its line."""
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise refuse(path, 1, "is Parquet; install treeaccept with the extra `[parquet]`") from None
    encoder = msgspec.json.Encoder(enc_hook=str)
    try:
        for batch in parquet.ParquetFile(stream).iter_batches(batch_size=256):
            yield encoder.encode_lines([_as_record(row) for row in batch.to_pylist(maps_as_pydicts="lossy")])
    except (ArrowException, OSError) as error:
        raise refuse(path, 1, f"is not a whole Parquet file ({error}); write it again") from None


def _as_record(row: dict[str, Any]) -> dict[str, Any]:
    """Tables often keep what is nested as JSON in a text, or in columns such as `state.date`."""
    record: dict[str, Any] = {}
    for name, value in _without_nulls(row).items():
        outer, _, inner = name.partition(".")
        if inner and outer in ("given", "state", "fields", "review"):
            record.setdefault(outer, {})[inner] = value
        else:
            record[name] = value if name in ("user", "answer", "system", "error") else embedded(value)
    return record


def _without_nulls(value: Any) -> Any:
    """Every row has the fields of all the rows, and null in those that it lacked."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
