"""Binding a pack to a revision, to the allowed fixtures and to a run's evidence."""

from collections.abc import Collection
from pathlib import Path

from treeaccept.errors import InputError, Problem, suggest
from treeaccept.files import json_bytes, refuse_foreign, write_files
from treeaccept.journeys.artifacts import artifact_rejections, digest_of, leads_out_of
from treeaccept.journeys.binder import Rejected, export_rejections, observation_rejections, pack_rejections
from treeaccept.journeys.files import Written, load_written
from treeaccept.journeys.pack import Binding, Export, Observation, Pack, Rejection
from treeaccept.paths import label
from treeaccept.privacy import mask
from treeaccept.settings import OBSERVATION

BINDING, EXPORT = "binding.json", "export.json"


class _Binder:
    def __init__(self, run: Path | None, exports: bool) -> None:
        self.run, self.exports = run, exports
        self.binding = Binding(bound=True)
        self.export: Export | None = None

    def rejections(self, file: Path, revision: str, fixtures: Collection[str]) -> Rejected:
        try:
            [pack] = load_written([file], Pack, Path())
            yield from pack_rejections(pack, revision, fixtures)
            self.export = Export(pack_id=pack.value.pack_id, subject=pack.value.subject)
            if self.run:
                yield from self._run_rejections(self.run, pack.value)
            elif self.exports:
                yield from export_rejections(self.export, pack)
        except InputError as error:
            yield from (("invalid", problem) for problem in error.problems)

    def _run_rejections(self, run: Path, pack: Pack) -> Rejected:
        if leads_out_of(run / OBSERVATION, run):
            message = "is a link that leads out of the run's folder; copy the file in"
            yield "symlink_escape", Problem(label(run / OBSERVATION, Path()), None, message)
            return
        seen: Written[Observation] = load_written([run / OBSERVATION], Observation, Path())[0]
        name, journeys = seen.value.journey_id, {journey.id: journey for journey in pack.journeys}
        if seen.value.pack_id != pack.pack_id:
            raise InputError(seen.problem(f"is not of the pack `{pack.pack_id}`; bind it to its own", "pack_id"))
        if name not in journeys:
            raise InputError(seen.problem(f"the pack has no journey `{name}`; {suggest(name, journeys)}", "journey_id"))
        yield from observation_rejections(seen, pack, journeys[name])
        yield from artifact_rejections(seen, run, journeys[name].budget)
        self.binding = Binding(bound=True, observation_sha256=digest_of(run / OBSERVATION), journey=journeys[name])
        outcomes = {key: getattr(seen.value, key) for key in ("steps", "dimensions", "findings")}
        self.export = Export(pack_id=pack.pack_id, subject=pack.subject, journey_id=name, **outcomes)
        if self.exports:
            yield from export_rejections(self.export, seen)


def bind_pack(
    pack: Path, revision: str, fixtures: Collection[str], run: Path | None, export: Path | None, reports: Path
) -> list[Path]:
    """Gives the files that it wrote. A rejection is kept beside the run, or else in `reports`, and then raised."""
    binder = _Binder(run, exports=export is not None)
    rejected = list(binder.rejections(pack, revision, fixtures))
    receipt = (run if run and run.is_dir() else reports) / BINDING
    if rejected:
        kept = [Rejection(code, f"{found.path}:{found.line or 1}", mask(found.message)) for code, found in rejected]
        problems = [found._replace(message=f"{code}: {found.message}") for code, found in rejected]
        try:
            _write({receipt: Binding(bound=False, rejections=kept)})
        except InputError as error:
            problems += error.problems
        raise InputError(*problems)
    contents: dict[Path, object] = {receipt: binder.binding} if run or receipt.exists() else {}
    return _write(contents | ({export / EXPORT: binder.export} if export else {}))


def _write(values: dict[Path, object]) -> list[Path]:
    for path in values:
        refuse_foreign(path, lambda data: b'"bound": ' in data or b'"authority": "advisory",\n  "pack_id"' in data)
    write_files({path: json_bytes(value) for path, value in values.items()})
    return list(values)
