"""The JSON files of an earlier run, read back."""

from pathlib import Path
from typing import TypeVar

from treeaccept.errors import unreadable
from treeaccept.logs.records import Record, first_of, parse_json
from treeaccept.reports import ROUTING_JSON
from treeaccept.verdict.matrix import MATRIX_FORMAT, ROUTING_FORMAT, Matrix, Routing

Stored = TypeVar("Stored", Matrix, Routing)
_MEND = "write it with `treeaccept run`"


def read_stored(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise unreadable(file.as_posix(), error, _MEND) from None


def decode_stored(data: bytes, model: type[Stored], path: str) -> Stored:
    record = Record(parse_json(data, path, 1), path, 1)
    newest: int = MATRIX_FORMAT if model is Matrix else ROUTING_FORMAT
    if (version := first_of(record.value, "format")) not in (None, *range(1, newest + 1)):
        raise record.fault(f"has format {version}, and this release reads up to {newest}; upgrade treeaccept")
    return record.shaped(model, _MEND)


def stored_routing(out: Path) -> Routing:
    file = out / ROUTING_JSON
    return decode_stored(read_stored(file), Routing, file.as_posix())
