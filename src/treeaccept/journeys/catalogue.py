"""A project's journeys and packs, and the judging of their runs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from treeaccept.journeys.artifacts import digest_of
from treeaccept.journeys.bind import BINDING
from treeaccept.journeys.checklist import Checklist
from treeaccept.journeys.criteria import add_run, journey_checklist
from treeaccept.journeys.files import Written, duplicate_criteria, load_written
from treeaccept.journeys.rubric import add_observation, pack_checklist
from treeaccept.load.scenarios import authored_files
from treeaccept.model.config import Config
from treeaccept.model.errors import InputError, Problem, suggest
from treeaccept.model.journey import Journey, JourneyRun, Profile
from treeaccept.model.pack import Binding, Observation, Pack, PackJourney
from treeaccept.model.paths import label
from treeaccept.read.records import Record, parse_json


@dataclass
class Catalogue:
    root: Path
    journeys: dict[str, Written[Journey]]
    packs: list[Written[Pack]]

    @classmethod
    def load(cls, root: Path, config: Config, tree_ids: Collection[str]) -> "Catalogue":
        load_written(authored_files(root / config.profiles), Profile, root)
        journeys: dict[str, Written[Journey]] = {}
        problems: list[Problem] = []
        for journey in load_written(authored_files(root / config.journeys), Journey, root):
            problems += duplicate_criteria(journey)
            if journeys.setdefault(journey.value.id, journey) is not journey or journey.value.id in tree_ids:
                problems.append(journey.problem(f"another scenario has the id `{journey.value.id}`; rename one", "id"))
        if problems:
            raise InputError(*problems)
        return cls(root, dict(sorted(journeys.items())), load_written(authored_files(root / config.packs), Pack, root))

    def checklists(self, runs: Iterable[Record], observations: Iterable[Path], warnings: list[str]) -> list[Checklist]:
        """An observation that is not bound is only warned of, since a pack never changes the exit status."""
        lists = {name: journey_checklist(journey) for name, journey in self.journeys.items()}
        for record in runs:
            self._add_run(record, lists)
        planned: dict[str, PackJourney] = {}
        for pack in self.packs:
            for place, journey in enumerate(pack.value.journeys):
                found = pack_checklist(
                    pack.value.pack_id, journey, pack.document.path, pack.document.line("journeys", place)
                )
                lists[found.id], planned[found.id] = found, journey
        for file in observations:
            if not self._add_observation(file, lists, planned):
                warnings.append(
                    f"{label(file, self.root)} is not bound as it stands, so it is left out; see `treeaccept bind`"
                )
        return list(lists.values())

    def _add_run(self, record: Record, lists: dict[str, Checklist]) -> None:
        run = record.shaped(JourneyRun, "see `treeaccept schema run`")
        if run.journey_id not in self.journeys:
            mend = suggest(run.journey_id, self.journeys) if self.journeys else "add it to journeys/"
            raise record.fault(f"unknown journey `{run.journey_id}`; {mend}")
        lines = [item.line for item in record.items("verdict", "criteria")]
        add_run(lists[run.journey_id], self.journeys[run.journey_id].value, run, record.path, lines)

    def _add_observation(self, file: Path, lists: dict[str, Checklist], planned: dict[str, PackJourney]) -> bool:
        try:
            binding = Record(parse_json(file.with_name(BINDING).read_bytes(), "", 1), "", 1).shaped(Binding, "")
            [seen] = load_written([file], Observation, self.root)
        except (OSError, InputError):
            return False
        journey = binding.journey
        if journey is None or binding.observation_sha256 != digest_of(file):
            return False
        found = pack_checklist(seen.value.pack_id, journey, seen.document.path, 1)
        if planned.setdefault(found.id, journey) != journey:
            return False
        add_observation(lists.setdefault(found.id, found), journey, seen)
        return True
