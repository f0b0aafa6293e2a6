"""A file of results, or the share of one that a single process reads."""

import re
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from zlib import crc32

from treeaccept.errors import refuse

_MOST_SHARDS = {".jsonl": 16, ".ndjson": 16, ".csv": 4, ".tsv": 4}
_PACKED_OR_ROTATED = re.compile(r"([.-]\d[\d_-]*)?(\.gz)?$")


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
        raise refuse(
            label, None, f"cannot be opened ({error}); install the `dask` extra and this storage's package"
        ) from None
    return system, path
