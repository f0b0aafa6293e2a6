"""Checksums of what the reports were judged from, by which the diff knows when they are out of date.

They are kept in a cache that git ignores, so that no report changes unless a verdict or a finding does.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from platformdirs import user_cache_path

from treeaccept.errors import InputError
from treeaccept.files import file_name, json_bytes, write_files
from treeaccept.locating import local_files
from treeaccept.paths import label
from treeaccept.reports import MATRIX_JSON, MATRIX_MD, ROUTING_JSON

CACHE = ".treeaccept_cache"


class Inputs(NamedTuple):
    root: Path
    paths: Sequence[Path]  # files and folders; some may not exist


class Checksums(msgspec.Struct):
    matrix: str
    inputs: dict[str, str]  # by path from the project
    is_finished: bool = True

    def wrote(self, matrix: Path) -> bool:
        return self.matrix == _checksum([matrix])

    def changed_inputs(self, root: Path) -> list[str]:
        return [name for name, then in self.inputs.items() if _input_checksum(root / name) != then]


def note_run_begun(root: Path, out: Path) -> None:
    """Until the run has written its reports, those that are there are not its result."""
    if (out / MATRIX_JSON).exists() or (out / MATRIX_MD).exists():
        _store(Checksums("", {}, is_finished=False), root, out)


def store_checksums(inputs: Inputs, out: Path) -> None:
    """Once its reports are written."""
    root = inputs.root
    names = (label(path, root) if _is_inside(path, root) else os.path.abspath(path) for path in inputs.paths)
    _store(Checksums(_checksum([out / MATRIX_JSON]), {name: _input_checksum(root / name) for name in names}), root, out)


def _store(run: Checksums, root: Path, out: Path) -> None:
    ignore = {root / CACHE / ".gitignore": b"*\n"} if _is_inside(out, root) else {}
    with suppress(InputError):  # only the folder of the reports has to be writable
        write_files(ignore | {_note(root, out): json_bytes(run)})


def stored_checksums(root: Path, out: Path) -> Checksums | None:
    try:
        return msgspec.json.decode(_note(root, out).read_bytes(), type=Checksums)
    except (OSError, ValueError):
        return None


def _is_inside(path: Path, root: Path) -> bool:
    return Path(os.path.abspath(path)).is_relative_to(os.path.abspath(root))


def _note(root: Path, out: Path) -> Path:
    """A run that writes outside the project leaves nothing in it."""
    if _is_inside(out, root):
        return root / CACHE / f"{file_name(label(out, root))}.json"
    name = sha256(os.fsencode(f"{root.resolve()} {out.resolve()}")).hexdigest()[:32]
    return user_cache_path("treeaccept", appauthor=False) / "checksums" / f"{name}.json"


def _input_checksum(path: Path) -> str:
    return _checksum([file for file in local_files([path]) if file.name not in (MATRIX_JSON, MATRIX_MD, ROUTING_JSON)])


def _checksum(files: Sequence[Path]) -> str:
    checksum = 0
    for file in filter(Path.is_file, files):
        checksum = crc32(os.fsencode(file.name), checksum)
        with suppress(OSError), file.open("rb") as stream:
            while block := stream.read(2**20):
                checksum = crc32(block, checksum)
    return f"{checksum:08x}"
