"""What the diff asks of git."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from treeaccept.errors import InputError, refuse
from treeaccept.settings import NAMES, Config, load_config


class Revision(NamedTuple):
    name: str
    commit: str
    root: Path  # the project's

    def read(self, file: Path) -> bytes | None:
        """None if the revision has no such file."""
        listed = _git(self.root, "ls-tree", self.commit, "--", self._path(file))
        if listed == b"":
            return None
        data = listed and _git(self.root, "show", f"{self.commit}:./{self._path(file)}")
        if data is None:
            mend = "fetch the revision, and keep --out in the repository"
            raise refuse(self.label(file), None, f"git cannot read it; {mend}")
        return data

    def label(self, file: Path) -> str:
        return f"{self.name}:{self._path(file)}"

    def files_named(self, names: Sequence[str]) -> list[Path]:
        """Anywhere in the repository."""
        top = self.root / os.fsdecode(_git(self.root, "rev-parse", "--show-cdup") or b"").strip()
        files = _names(_git(self.root, "ls-tree", "-r", "-z", "--name-only", "--full-tree", self.commit))
        return [Path(os.path.normpath(top / name)) for name in files if name.rpartition("/")[2] in names]

    def edited(self, paths: Sequence[str], head: "Revision | None") -> list[str]:
        """The files at these paths that differ in `head`, or else in the working tree."""
        commits = [self.commit, head.commit] if head else [self.commit]
        listing = _git(self.root, "diff", "--name-only", "--no-renames", "--relative", "-z", *commits, "--", *paths)
        return _names(listing)

    def config(self) -> Config:
        with tempfile.TemporaryDirectory() as folder:
            for name in NAMES:
                if settings := self.read(self.root / name):
                    Path(folder, name).write_bytes(settings)
            try:
                return load_config(Path(folder))
            except InputError:
                return Config()  # its matrix is then searched for

    def _path(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.root)).as_posix()


def revision_named(name: str, root: Path) -> Revision | None:
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return None if commit is None else Revision(name, commit.decode().strip(), root)


def is_committed(path: Path, root: Path) -> bool | None:
    """Whether all that is at this path is as the last commit has it. None where git cannot tell."""
    changes = _git(root, "status", "--porcelain", "--ignored", "--", os.path.abspath(path))
    return None if changes is None else not changes


def _git(root: Path, *arguments: str) -> bytes | None:
    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def _names(listing: bytes | None) -> list[str]:
    return os.fsdecode(listing or b"").split("\0")[:-1]
