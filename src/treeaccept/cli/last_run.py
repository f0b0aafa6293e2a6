"""What the last `run` in this folder named on its command line, so that `show` can read the same.

It holds this machine's paths, and names modules that get imported. So it is kept in the user's cache, where no
commit can bring or publish it, and not among the reports.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from treeaccept.errors import InputError
from treeaccept.files import write_files
from treeaccept.locating import name_of_results


class Named(msgspec.Struct, frozen=True):
    results: tuple[str, ...] = ()
    trees: str | None = None
    families: str | None = None
    plugins: tuple[str, ...] = ()
    format: str | None = None


def remember(
    results: tuple[str, ...], format: str | None, trees: Path | None, families: Path | None, plugins: tuple[str, ...]
) -> None:
    """A cache that cannot be written costs only the convenience, so it does not fail the run."""
    names = tuple(name_of_results(name, Path()) if "://" in name else name for name in results)  # with no credentials
    named = Named(names, str(trees) if trees else None, str(families) if families else None, plugins, format)
    with suppress(OSError, InputError, UnicodeError):
        if named == Named():
            _note().unlink(missing_ok=True)
        else:
            write_files({_note(): msgspec.json.encode(named)})


def recall(routing: Path) -> Named:
    """Nothing, if something other than `run` has written the tasks since."""
    with suppress(OSError, msgspec.DecodeError):
        if not routing.exists() or routing.stat().st_mtime_ns <= _note().stat().st_mtime_ns:
            return msgspec.json.decode(_note().read_bytes(), type=Named)
    return Named()


def _note() -> Path:
    folder = hashlib.sha256(os.fsencode(Path.cwd())).hexdigest()[:32]
    return user_cache_path("treeaccept", appauthor=False) / "last-run" / f"{folder}.json"
