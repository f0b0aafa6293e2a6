"""Comparing two matrices, each in a file, a folder of reports or a git revision."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from treeaccept.checks.base import Check
from treeaccept.checks.registry import Checks
from treeaccept.diff.changes import Diff, TreeChange
from treeaccept.diff.compare import compare
from treeaccept.diff.from_markdown import side_from_markdown
from treeaccept.diff.side import Side, side_of
from treeaccept.errors import InputError, refuse
from treeaccept.paths import AnyPath
from treeaccept.plugins import load_checks
from treeaccept.reports import MATRIX_JSON, MATRIX_MD
from treeaccept.settings import NAMES, load_config
from treeaccept.verdict.matrix import Matrix
from treeaccept.verdict.stored import decode_stored, read_stored

_NO_MATRIX = Side(None, {})


class _Revision(NamedTuple):
    name: str
    commit: str
    root: Path

    def read(self, file: Path) -> tuple[bytes, str]:
        """The file's bytes, none if it is absent, and its name for messages."""
        path = Path(os.path.relpath(file, self.root)).as_posix()
        listed = _git(self.root, "ls-tree", self.commit, "--", path)
        data = _git(self.root, "show", f"{self.commit}:./{path}") if listed else listed
        if data is None:
            mend = "fetch the revision, and keep --out in the repository"
            raise refuse(f"{self.name}:{path}", None, f"git cannot read it; {mend}")
        return data, f"{self.name}:{path}"

    def edited(self, paths: list[str], head: "_Revision | None") -> list[str]:
        """The files at these paths that differ in `head`, or else in the working tree."""
        commits = [self.commit, head.commit] if head else [self.commit]
        names = _git(self.root, "diff", "--name-only", "--no-renames", "--relative", "-z", *commits, "--", *paths)
        return (names or b"").decode(errors="replace").split("\0")[:-1]


def diff_matrices(
    base: AnyPath | Matrix,
    head: AnyPath | Matrix | None = None,
    *,
    root: AnyPath = ".",
    out: AnyPath | None = None,
    checks: Iterable[Check | type[Check]] = (),
    plugins: Iterable[str] = (),
) -> Diff:
    """`head` is by default the present reports. `out` is their folder, now and in revisions.

    A user's own checks are needed only where they have their own idea of a weakening.
    """
    known = load_checks(plugins, checks)
    project, config = Path(root), load_config(Path(root))
    reports = Path(out or project / config.out)
    before, after = _resolved(base, project), None if head is None else _resolved(head, project)
    old, new = _side(before, out, known), _from_folder(reports, known) if after is None else _side(after, out, known)
    if new is _NO_MATRIX:
        raise refuse(str(head or reports), None, "has no matrix to compare; write one with `treeaccept run`")
    found = compare(old, new, known)
    if isinstance(before, _Revision) and isinstance(after, _Revision | None) and old is not _NO_MATRIX:
        for path in before.edited([*NAMES, config.families or "paraphrase_families"], after):
            found.changed_expectations.append(TreeChange("", path, "was edited, which the matrix does not show", True))
    return found


def _resolved(source: AnyPath | Matrix, root: Path) -> _Revision | Matrix | str:
    """A revision comes before a file, so that an empty file named `main` cannot stand in for the branch."""
    if isinstance(source, Matrix):
        return source
    name = os.fspath(source)
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return name if commit is None else _Revision(name, commit.decode().strip(), root)


def _side(source: _Revision | Matrix | str, out: AnyPath | None, checks: Checks) -> Side:
    if isinstance(source, Matrix):
        return side_of(source)
    if isinstance(source, _Revision):
        return _from_revision(source, out, checks)
    if os.path.exists(source) and not os.path.isdir(source):
        return _parse(read_stored(Path(source)), source, checks)
    if os.path.isdir(source) and (side := _from_folder(Path(source), checks)) is not _NO_MATRIX:
        return side
    raise refuse(source, None, "is neither a matrix file nor a git revision; check the name (in CI, fetch it first)")


def _from_folder(folder: Path, checks: Checks) -> Side:
    file = next((folder / name for name in (MATRIX_JSON, MATRIX_MD) if (folder / name).is_file()), None)
    return _parse(read_stored(file), file.as_posix(), checks) if file else _NO_MATRIX


def _from_revision(revision: _Revision, out: AnyPath | None, checks: Checks) -> Side:
    reports = Path(out) if out else _reports_of(revision)
    for file in (MATRIX_MD, MATRIX_JSON):  # first the one that is reviewed
        data, path = revision.read(reports / file)
        if data:
            return _parse(data, path, checks)
    return _NO_MATRIX


def _reports_of(revision: _Revision) -> Path:
    """By the revision's own settings, so that moving the reports does not leave the base without a matrix."""
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            if settings := revision.read(revision.root / name)[0]:
                Path(folder, name).write_bytes(settings)
        try:
            return revision.root / load_config(Path(folder)).out
        except InputError as error:
            path, line, _ = error.problems[0]
            raise refuse(f"{revision.name}:{path}", line, "is not valid; name the reports' folder with --out") from None


def _git(root: Path, *arguments: str) -> bytes | None:
    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def _parse(data: bytes, path: str, checks: Checks) -> Side:
    text = data.decode("utf-8-sig", errors="replace")
    if not text.strip():
        return _NO_MATRIX
    return (
        side_of(decode_stored(data, Matrix, path))
        if text.lstrip()[0] in "{["
        else side_from_markdown(text, path, checks)
    )
