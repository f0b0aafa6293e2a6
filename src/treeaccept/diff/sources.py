"""Comparing two matrices, each in a file, a folder of reports or a git revision."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from treeaccept.checks.base import Check
from treeaccept.checks.registry import Checks
from treeaccept.diff.changes import Diff, TreeChange
from treeaccept.diff.compare import compare
from treeaccept.diff.from_markdown import matrix_from_markdown
from treeaccept.diff.revision import Revision, is_committed, revision_named
from treeaccept.diff.settings_changes import changes_outside_matrix
from treeaccept.errors import refuse
from treeaccept.freshness import stored_checksums
from treeaccept.paths import AnyPath, label
from treeaccept.plugins import load_checks
from treeaccept.reports import MATRIX_JSON, MATRIX_MD
from treeaccept.reports.committed import as_committed
from treeaccept.reports.stored import decode_stored, read_stored
from treeaccept.settings import NAMES, Config, load_config
from treeaccept.text.printable import some_of
from treeaccept.verdict.matrix import Matrix

Source = Revision | Matrix | str
_FORMS = (MATRIX_JSON, MATRIX_MD)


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
    finder = _Finder(Path(root), load_config(Path(root)), Path(out) if out else None, load_checks(plugins, checks))
    before, after = finder.resolved(base), None if head is None else finder.resolved(head)
    new = finder.present() if after is None else finder.matrix(after)
    if new is None:
        raise refuse(str(head or finder.reports), None, "has no matrix to compare; write one with `treeaccept run`")
    if after is None or (isinstance(after, str) and finder.is_present(Path(after))):
        finder.refuse_stale()
    old = finder.matrix(before)
    if not isinstance(before, Revision):
        return compare(old, new, finder.checks)
    notes: list[TreeChange] = []
    if old is None:
        old, notes = finder.elsewhere(before, new)
    other_changes: list[str] = []
    if old and isinstance(after, Revision | None):
        other_changes = list(changes_outside_matrix(before, after))
        edited = before.edited([*NAMES, finder.config.families or "paraphrase_families"], after)
        notes += [TreeChange("", path, "was edited", True) for path in edited]
    found = compare(old, new, finder.checks, other_changes)
    found.changed_expectations += notes
    return found


@dataclass
class _Finder:
    """Gives each matrix as the Markdown keeps it."""

    root: Path
    config: Config
    out: Path | None
    checks: Checks

    @property
    def reports(self) -> Path:
        return self.out or self.root / self.config.out

    def resolved(self, source: AnyPath | Matrix) -> Source:
        """A revision comes before a file, so that a file named `main` cannot stand in for the branch."""
        if isinstance(source, Matrix):
            return source
        return revision_named(os.fspath(source), self.root) or os.fspath(source)

    def matrix(self, source: Source) -> Matrix | None:
        """None for a revision that has none among its reports."""
        if isinstance(source, Matrix):
            return as_committed(source)
        if isinstance(source, Revision):
            return self._in_revision(source, self.out or self.root / source.config().out)
        file = _matrix_file(Path(source)) if os.path.isdir(source) else Path(source)
        if file is None or not os.path.exists(source):
            mend = "check the name (in CI, fetch it first)"
            raise refuse(source, None, f"is neither a matrix file nor a git revision; {mend}")
        return self._parsed(read_stored(file), file.as_posix())

    def present(self) -> Matrix | None:
        file = _matrix_file(self.reports)
        return self._parsed(read_stored(file), file.as_posix()) if file else None

    def is_present(self, path: Path) -> bool:
        return self.reports.resolve() in (path.resolve(), path.resolve().parent if path.name in _FORMS else None)

    def refuse_stale(self) -> None:
        file, run = _matrix_file(self.reports), stored_checksums(self.root, self.reports)
        mend = "write it again with `treeaccept run`, without --scenario or --task"
        if file is None:
            return
        path = label(file, self.root)
        if run is None:
            if self._came_with_checkout(file):
                raise refuse(path, None, f"came with the checkout, and no run has judged this change; {mend}")
        elif not run.is_finished:
            raise refuse(path, None, "is not this change's result: the last `treeaccept run` failed; mend that first")
        elif not run.wrote(file):
            raise refuse(path, None, f"is not what the last run wrote; {mend}")
        elif changed := run.changed_inputs(self.root):
            raise refuse(path, None, f"is older than {some_of(changed, 3)}; {mend}")

    def _came_with_checkout(self, file: Path) -> bool:
        """Where git cannot tell, the Markdown alone is the sign: a run writes the JSON too."""
        committed = is_committed(file, self.root)
        return file.name == MATRIX_MD if committed is None else committed

    def elsewhere(self, revision: Revision, head: Matrix) -> tuple[Matrix | None, list[TreeChange]]:
        """The project or its reports may have moved since the revision. Another project's matrix is only named."""
        folders = dict.fromkeys(file.parent for file in revision.files_named(_FORMS))
        matrices = {folder: found for folder in folders if (found := self._in_revision(revision, folder))}
        names = {scenario.id for scenario in head.scenarios}
        ours = [folder for folder, found in matrices.items() if any(one.id in names for one in found.scenarios)]
        ours = ours or [folder for folder in matrices if self._may_be_ours(folder)]
        if len(ours) > 1:
            places = some_of([revision.label(folder) for folder in ours], 4)
            mend = "save the right one with `git show`, and name that file"
            raise refuse(revision.name, None, f"has no matrix where this project's is, but one in {places}; {mend}")
        if ours:
            return matrices[ours[0]], [TreeChange("", revision.label(ours[0]), "holds the base's matrix", True)]
        note = "holds a matrix of other scenarios, which was not compared"
        return None, [TreeChange("", revision.label(folder), note, True) for folder in matrices]

    def _may_be_ours(self, folder: Path) -> bool:
        return _matrix_file(folder) is None or folder.resolve().is_relative_to(self.root.resolve())

    def _in_revision(self, revision: Revision, folder: Path) -> Matrix | None:
        for file in (folder / MATRIX_MD, folder / MATRIX_JSON):  # first the one that is reviewed
            if (data := revision.read(file)) is not None:
                return self._parsed(data, revision.label(file))
        return None

    def _parsed(self, data: bytes, path: str) -> Matrix:
        text = data.decode("utf-8-sig", errors="replace")
        if not text.strip():
            raise refuse(path, None, "is empty; name a matrix, or a git revision, which may have none yet")
        if text.lstrip()[0] in "{[":
            return as_committed(decode_stored(data, Matrix, path))
        return matrix_from_markdown(text, path, self.checks)


def _matrix_file(folder: Path) -> Path | None:
    return next((folder / name for name in _FORMS if (folder / name).is_file()), None)
