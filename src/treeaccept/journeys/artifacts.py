"""An observation's files: where they are, which bytes they hold, and what the action log shows."""

import hashlib
import os
import posixpath
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from treeaccept.journeys.binder import Rejected
from treeaccept.journeys.files import Written
from treeaccept.journeys.pack import Artifact, Budget, LoggedAction, Observation
from treeaccept.logs.records import line_records
from treeaccept.paths import label


def digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def leads_out_of(file: Path, folder: Path) -> bool:
    return not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def artifact_rejections(seen: Written[Observation], folder: Path, budget: Budget) -> Rejected:
    logs: dict[Path, str] = {}
    logs_are_sound = True
    for place, artifact in enumerate(seen.value.artifacts):
        if fault := _fault(artifact, folder):
            yield fault[0], seen.problem(f"the artifact `{artifact.id}` {fault[1]}", "artifacts", place)
            logs_are_sound &= artifact.kind != "action_log"
        elif artifact.kind == "action_log":
            file = _file(artifact, folder)
            logs[file.resolve()] = label(file, Path())
    if logs_are_sound:
        log = (action for file, path in logs.items() for action in _read_log(file, path))
        yield from _log_rejections(seen, log, budget)


def _file(artifact: Artifact, folder: Path) -> Path:
    return folder / artifact.path.replace("\\", "/")


def _fault(artifact: Artifact, folder: Path) -> tuple[str, str] | None:
    climbs = posixpath.normpath(artifact.path.replace("\\", "/")).split("/")[0] == ".."
    if climbs or PureWindowsPath(artifact.path).anchor or "\0" in artifact.path:
        return "unsafe_path", "has a path that is absolute or climbs out; keep it inside the run's folder"
    file = _file(artifact, folder)
    if leads_out_of(file, folder):
        return "symlink_escape", "is behind a link that leads out of the run's folder; copy the file in"
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return "missing_artifact", f"is not at {artifact.path}; restore it, or mend the path"
    if digest_of(file) != artifact.sha256.lower():
        return "digest_mismatch", "does not have the bytes that its sha256 names; capture it again"
    return None


def _read_log(file: Path, path: str) -> Iterator[LoggedAction]:
    with file.open("rb") as lines:
        for record in line_records(lines, path):
            yield record.shaped(LoggedAction, "each line needs `step`, `attempt`, `actor` and `action`")


def _log_rejections(seen: Written[Observation], log: Iterator[LoggedAction], budget: Budget) -> Rejected:
    actions, attempts, helped = 0, Counter[str](), Counter[tuple[str, str]]()
    for entry in log:
        actions += 1
        attempts[entry.step] = max(attempts[entry.step], entry.attempt)
        if entry.actor == "observer":
            helped[entry.step, entry.action] += 1
    observer, retries = seen.value.observer, attempts.total() - len(attempts)
    if helped != Counter((repair.step, repair.action) for repair in observer.repairs):
        message = "the log and `repairs` disagree on what the observer did; list each of its actions in both"
        yield "hidden_repair", seen.problem(message, "observer", "repairs")
    if retries > observer.retries:
        message = f"the log has {retries} retries, and `retries` says {observer.retries}; record them all"
        yield "unrecorded_retry", seen.problem(message, "observer", "retries")
    for name, used, allowed in (("actions", actions, budget.max_actions), ("retries", retries, budget.max_retries)):
        if used > allowed >= getattr(observer, name):
            message = f"the log has {used} {name}, and the budget {allowed}; observe again"
            yield "budget_exceeded", seen.problem(message, "observer", name)
