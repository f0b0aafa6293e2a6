"""Paths as reports show them: the same on every machine."""

import os
from pathlib import Path

from treeaccept.errors import unreadable
from treeaccept.text.printable import one_line

AnyPath = str | os.PathLike[str]


def label(path: Path, root: Path) -> str:
    """Relative to the project. A file that has nothing in common with the project goes by its name."""
    full, base = Path(os.path.abspath(path)), Path(os.path.abspath(root))
    return one_line(full.name if _is_elsewhere(path, base) else Path(os.path.relpath(full, base)).as_posix())


def as_argument(path: Path, root: Path) -> str:
    """For a command that is run in the project's folder: as `label`, but a file elsewhere keeps its whole path."""
    if _is_elsewhere(path, Path(os.path.abspath(root))):
        return one_line(Path(os.path.abspath(path)).as_posix())
    return label(path, root)


def _is_elsewhere(path: Path, base: Path) -> bool:
    full = Path(os.path.abspath(path))
    if full.drive.lower() != base.drive.lower():  # on Windows, no relative path leads to another drive
        return True
    return path.is_absolute() and full.parts[:2] != base.parts[:2] and len(base.parts) > 1


def visible_files(folder: Path) -> list[Path]:
    """Every file below the folder, in a stable order, but for hidden ones and Office's lock files.

    Links are followed, but to each folder only once, so a link that leads back adds nothing.
    """
    found: list[Path] = []
    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_refuse_folder):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(found, key=Path.as_posix)


def _refuse_folder(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise unreadable(one_line(Path(error.filename).as_posix()), error, "make the folder readable, or move it away")
