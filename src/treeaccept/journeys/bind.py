"""Binding a pack to a revision, to the allowed fixtures and to a run's evidence, or telling why it cannot be bound."""

import hashlib
import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from treeaccept.errors import InputError, Problem, suggest
from treeaccept.files import json_bytes, refuse_foreign, write_files
from treeaccept.journeys.files import Written, duplicates_in_pack, load_written, repeats
from treeaccept.journeys.pack import (
    Artifact,
    Binding,
    Budget,
    Export,
    LoggedAction,
    Observation,
    Pack,
    PackJourney,
    Rejection,
)
from treeaccept.logs.records import line_records
from treeaccept.paths import label
from treeaccept.privacy import is_sensitive, mask
from treeaccept.settings import OBSERVATION
from treeaccept.text.json_values import as_list, labelled_values

BINDING, EXPORT = "binding.json", "export.json"

Rejected = Iterator[tuple[str, Problem]]  # each after its code

_OUTCOMES = ("steps", "dimensions", "findings")  # of an observation
_OF_REQUESTS_OR_UI = ["action_log", "screenshot", "trace", "video", "network_summary"]
# For each dimension: the code to give unless one of these kinds is among its own artifacts.
_DIMENSION_NEEDS = {
    "effectiveness": {"missing_persisted_state": ["persisted_state"], "unresolved_requirement": _OF_REQUESTS_OR_UI},
    "usability": {"unresolved_requirement": ["action_log"]},
    "simplicity": {"unresolved_requirement": ["action_log"]},
    "clarity": {"unresolved_requirement": ["screenshot", "video", "trace"]},
    "feel": {"static_feel_claim": ["video", "trace"]},
}


def bind_pack(
    pack: Path, revision: str, fixtures: Collection[str], run: Path | None, export: Path | None, reports: Path
) -> list[Path]:
    """Gives the files that it wrote. A rejection is kept beside the run, or else in `reports`, and then raised."""
    rejected: list[tuple[str, Problem]] = []
    binding, published = Binding(bound=True), None
    try:
        source: Written[Any] = load_written([pack], Pack, Path())[0]
        plan: Pack = source.value
        rejected += _pack_rejections(source, revision, fixtures)
        published = Export(pack_id=plan.pack_id, subject=plan.subject)
        if run and _leads_out_of(run / OBSERVATION, run):
            message = "is a link that leads out of the run's folder; copy the file in"
            rejected.append(("symlink_escape", Problem(label(run / OBSERVATION, Path()), None, message)))
        elif run:
            [source] = load_written([run / OBSERVATION], Observation, Path())
            journey = _journey_of(source, plan)
            rejected += chain(
                _observation_rejections(source, plan, journey), _artifact_rejections(source, run, journey)
            )
            binding = Binding(bound=True, observation_sha256=digest_of(run / OBSERVATION), journey=journey)
            outcomes = {key: getattr(source.value, key) for key in _OUTCOMES}
            published = msgspec.structs.replace(published, journey_id=journey.id, **outcomes)
        if export:
            rejected += _export_rejections(published, source)
    except InputError as error:
        rejected += (("invalid", problem) for problem in error.problems)
    receipt = (run if run and run.is_dir() else reports) / BINDING
    if rejected:
        kept = [Rejection(code, f"{found.path}:{found.line or 1}", mask(found.message)) for code, found in rejected]
        problems = [found._replace(message=f"{code}: {found.message}") for code, found in rejected]
        try:
            _write({receipt: Binding(bound=False, rejections=kept)})
        except InputError as error:
            problems += error.problems
        raise InputError(*problems)
    contents: dict[Path, object] = {receipt: binding} if run or receipt.exists() else {}
    return _write(contents | ({export / EXPORT: published} if export else {}))


def _write(values: dict[Path, object]) -> list[Path]:
    for path in values:
        refuse_foreign(path, lambda data: b'"bound": ' in data or b'"authority": "advisory",\n  "pack_id"' in data)
    write_files({path: json_bytes(value) for path, value in values.items()})
    return list(values)


def _journey_of(seen: Written[Observation], pack: Pack) -> PackJourney:
    name, journeys = seen.value.journey_id, {journey.id: journey for journey in pack.journeys}
    if seen.value.pack_id != pack.pack_id:
        raise InputError(seen.problem(f"is not of the pack `{pack.pack_id}`; bind it to its own", "pack_id"))
    if name not in journeys:
        raise InputError(seen.problem(f"the pack has no journey `{name}`; {suggest(name, journeys)}", "journey_id"))
    return journeys[name]


def _pack_rejections(pack: Written[Pack], revision: str, fixtures: Collection[str]) -> Rejected:
    yield from (("duplicate_id", problem) for problem in duplicates_in_pack(pack))
    if pack.value.subject.source_revision != revision.lower():
        message = f"the subject is {pack.value.subject.source_revision}, not {revision}; give that revision in full"
        yield "revision_mismatch", pack.problem(message, "subject", "source_revision")
    for place, journey in enumerate(pack.value.journeys):
        if journey.fixture_ref not in fixtures:
            message = f"the fixture `{journey.fixture_ref}` is not allowed; review it, and name it with --fixture"
            yield "unknown_fixture", pack.problem(message, "journeys", place, "fixture_ref")


def _observation_rejections(seen: Written[Observation], pack: Pack, journey: PackJourney) -> Rejected:
    if seen.value.subject != pack.subject:
        yield "revision_mismatch", seen.problem("the subject is not the pack's; observe that revision", "subject")
    for place, artifact in enumerate(seen.value.artifacts):
        if artifact.source_revision != seen.value.subject.source_revision:
            message = f"the artifact `{artifact.id}` comes from another revision; capture it again"
            yield "mixed_revisions", seen.problem(message, "artifacts", place)
    for name in ("actions", "seconds", "judge_calls", "retries"):
        used, allowed = getattr(seen.value.observer, name), getattr(journey.budget, f"max_{name}")
        if used > allowed:
            message = f"{name} is {used}, and the budget {allowed}; observe again"
            yield "budget_exceeded", seen.problem(message, "observer", name)
    yield from _references(seen, journey)
    yield from _requirements(seen, journey)


def _references(seen: Written[Observation], journey: PackJourney) -> Rejected:
    steps, artifacts = [step.id for step in journey.steps], {artifact.id for artifact in seen.value.artifacts}
    for key, id_key in (("artifacts", "id"), ("steps", "id"), ("dimensions", "dimension"), ("findings", "id")):
        for place, name in repeats([getattr(item, id_key) for item in getattr(seen.value, key)]):
            yield "duplicate_id", seen.problem(f"`{name}` is twice in `{key}`; rename or remove one", key, place)
    for key, step_key in (("steps", "id"), ("findings", "step"), ("judge", "step")):
        for place, item in enumerate(getattr(seen.value, key)):
            if (name := getattr(item, step_key)) not in steps:
                message = f"the journey has no step `{name}`; {suggest(name, steps)}"
                yield "unknown_step", seen.problem(message, key, place)
    for key in _OUTCOMES:
        for place, item in enumerate(getattr(seen.value, key)):
            for name in sorted(set(item.artifacts) - artifacts):
                message = f"no artifact has the id `{name}`; list it in `artifacts`"
                yield "missing_artifact", seen.problem(message, key, place)


def _requirements(seen: Written[Observation], journey: PackJourney) -> Rejected:
    kinds = {artifact.id: artifact.kind for artifact in seen.value.artifacts}
    planned = {step.id: step for step in journey.steps}
    mend = "attach one, or mark it blocked"
    for place, step in enumerate(seen.value.steps):
        wanted = planned.get(step.id)
        if wanted and len(step.outcomes) > len(wanted.assertions):
            message = f"the step `{step.id}` has more outcomes than assertions; give one for each, in order"
            yield "invalid", seen.problem(message, "steps", place)
        if wanted and any(outcome.status != "blocked" for outcome in step.outcomes):
            for kind in sorted(set(wanted.evidence_required).difference(map(kinds.get, step.artifacts))):
                message = f"the step `{step.id}` is judged with no {kind}; {mend}"
                yield "unresolved_requirement", seen.problem(message, "steps", place)
    for place, found in enumerate(seen.value.dimensions):
        for code, any_of in _DIMENSION_NEEDS[found.dimension].items():
            if found.outcome != "blocked" and not any(kinds.get(name) in any_of for name in found.artifacts):
                message = f"{found.dimension} is judged with no {' or '.join(any_of)}; {mend}"
                yield code, seen.problem(message, "dimensions", place)


def _export_rejections(export: Export, source: Written[Any]) -> Rejected:
    for key, value in msgspec.json.decode(msgspec.json.encode(export)).items():
        for place, part in enumerate(as_list(value)):
            values = (found for label, found in labelled_values(part) if label != "source_revision")
            if any(isinstance(found, str) and is_sensitive(found) for found in values):
                message = f"`{key}` holds credentials or personal data; take them out, or bind without --export"
                yield "sensitive_export", source.problem(message, key, place)


def digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _leads_out_of(file: Path, folder: Path) -> bool:
    return not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def _artifact_rejections(seen: Written[Observation], folder: Path, journey: PackJourney) -> Rejected:
    """By where its files are, which bytes they hold, and what the action log shows."""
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
        yield from _log_rejections(seen, log, journey.budget)


def _file(artifact: Artifact, folder: Path) -> Path:
    return folder / artifact.path.replace("\\", "/")


def _fault(artifact: Artifact, folder: Path) -> tuple[str, str] | None:
    climbs = posixpath.normpath(artifact.path.replace("\\", "/")).split("/")[0] == ".."
    if climbs or PureWindowsPath(artifact.path).anchor or "\0" in artifact.path:
        return "unsafe_path", "has a path that is absolute or climbs out; keep it inside the run's folder"
    file = _file(artifact, folder)
    if _leads_out_of(file, folder):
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
