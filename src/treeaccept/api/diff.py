"""Comparing two matrices, each in a file, a folder of reports or a git revision."""

import os
import subprocess
from pathlib import Path

from treeaccept.api.stored import decode_stored, read_stored
from treeaccept.load.config import load_config
from treeaccept.model.diff import Diff
from treeaccept.model.errors import refuse
from treeaccept.model.matrix import Matrix
from treeaccept.model.paths import AnyPath
from treeaccept.report.diff.compare import compare
from treeaccept.report.diff.from_markdown import side_from_markdown
from treeaccept.report.diff.side import Side, side_of
from treeaccept.report.files import MATRIX_JSON, MATRIX_MD

_NO_MATRIX = Side(None, {})


def diff_matrices(
    base: AnyPath | Matrix, head: AnyPath | Matrix | None = None, *, root: AnyPath = ".", out: AnyPath | None = None
) -> Diff:
    """`head` is by default the present reports. `out` is their folder, now and in revisions."""
    reports = Path(out or Path(root) / load_config(Path(root)).out)
    old = _side(base, Path(root), reports)
    new = _from_folder(reports) if head is None else _side(head, Path(root), reports)
    if new is _NO_MATRIX:
        raise refuse(str(head or reports), None, "has no matrix to compare; write one with `treeaccept run`")
    return compare(old, new)


def _side(source: AnyPath | Matrix, root: Path, reports: Path) -> Side:
    if isinstance(source, Matrix):
        return side_of(source)
    name = os.fspath(source)
    if os.path.exists(name) and not os.path.isdir(name):
        return _parse(read_stored(Path(name)), name)
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    if commit is not None:
        return _from_commit(commit.decode().strip(), name, root, reports)
    if os.path.isdir(name) and (side := _from_folder(Path(name))) is not _NO_MATRIX:
        return side
    raise refuse(name, None, "is neither a matrix file nor a git revision; check the name (in CI, fetch it first)")


def _from_folder(folder: Path) -> Side:
    file = next((folder / name for name in (MATRIX_JSON, MATRIX_MD) if (folder / name).is_file()), None)
    return _parse(read_stored(file), file.as_posix()) if file else _NO_MATRIX


def _from_commit(commit: str, name: str, root: Path, reports: Path) -> Side:
    for file in (MATRIX_JSON, MATRIX_MD):
        path = Path(os.path.relpath(reports / file, root)).as_posix()
        listed = _git(root, "ls-tree", commit, "--", path)
        data = _git(root, "show", f"{commit}:./{path}") if listed else listed
        if data is None:
            raise refuse(
                f"{name}:{path}", None, "git cannot read it; fetch the revision, and keep --out in the repository"
            )
        if data:
            return _parse(data, f"{name}:{path}")
    return _NO_MATRIX


def _git(root: Path, *arguments: str) -> bytes | None:
    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def _parse(data: bytes, path: str) -> Side:
    text = data.decode("utf-8-sig", errors="replace")
    if not text.strip():
        return _NO_MATRIX
    return side_of(decode_stored(data, Matrix, path)) if text.lstrip()[0] in "{[" else side_from_markdown(text, path)
