"""A project's journeys and packs: finding their runs among the results, and judging them."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from treeaccept.errors import InputError, Problem, suggest
from treeaccept.journeys.bind import BINDING, EXPORT, digest_of
from treeaccept.journeys.checklist import Checklist, add_observation, add_run, journey_checklist, pack_checklist
from treeaccept.journeys.files import Written, clashing_packs, duplicate_criteria, duplicates_in_pack, load_written
from treeaccept.journeys.journey import Journey, JourneyRun, Profile
from treeaccept.journeys.pack import Binding, Observation, Pack, PackJourney
from treeaccept.logs.loading import read_sources
from treeaccept.logs.records import Record, parse_json
from treeaccept.logs.source import Source
from treeaccept.paths import label
from treeaccept.privacy import mask
from treeaccept.settings import OBSERVATION, RUN, RUNS, Config
from treeaccept.text.printable import clip, one_line
from treeaccept.tree.loading import authored_files

_LARGEST_RUN = 50_000_000  # bytes
_RUN_KEYS = ("journeyId", "runId", "runStatus", "testerProfileId")  # three of them make a run
_OF_RESULTS = (".json", ".jsonl", ".ndjson", ".gz", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


class Sorted(NamedTuple):
    turns: list[Path]
    runs: list[Record]
    observations: list[Path]


def sort_results(files: Iterable[Path], root: Path, config: Config) -> Sorted:
    """What lies in a run's own folder is its evidence, unless it holds turns. Shared folders are no run's own."""
    found, others, listed, homes = Sorted([], [], []), [], set(), {root / config.out / RUNS}
    for file in files:
        if file.name == OBSERVATION:
            found.observations.append(file)
            listed |= _listed(file, root) | {file.with_name(BINDING), file.with_name(EXPORT)}
            homes.add(file.parent)
        elif run := _as_run(file, root):
            found.runs.append(run)
            homes |= {file.parent} if file.name == RUN else set()
        else:
            others.append(file)
    shared_folders = [(root / path).resolve() for path in config.results]
    above_shared = {folder for shared in shared_folders for folder in (shared, *shared.parents)}
    homes = {home for home in homes if home.resolve() not in above_shared}
    for file in others:
        if file not in listed and (homes.isdisjoint(file.parents) or _may_hold_turns(file, config.read)):
            found.turns.append(file)
    return found


def _as_run(file: Path, root: Path) -> Record | None:
    with suppress(OSError):  # the reader of turns will say what is wrong
        if file.suffix.lower() == ".json" and file.is_file() and file.stat().st_size < _LARGEST_RUN:
            data = file.read_bytes()
            if sum(f'"{key}"'.encode() in data for key in _RUN_KEYS) >= 3:
                path = label(file, root)
                value = parse_json(data, path, 1)
                if isinstance(value, dict) and len(value.keys() & _RUN_KEYS) >= 3:
                    return Record(value, path, 1, data)
    return None


def _listed(observation: Path, root: Path) -> set[Path]:
    with suppress(OSError, InputError, LookupError, TypeError, AttributeError):  # `bind` says what is wrong
        artifacts = parse_json(observation.read_bytes(), label(observation, root), 1)["artifacts"]
        return {observation.parent / artifact["path"].replace("\\", "/") for artifact in artifacts}
    return set()


def _may_hold_turns(file: Path, read: Mapping[str, str]) -> bool:
    """A missing file, a damaged run and damaged turns count too, so that the reader says what is wrong with them."""
    if file.name == RUN or not file.exists():
        return True
    if file.suffix.lower() not in _OF_RESULTS or not file.is_file():
        return False
    with suppress(InputError, OSError), file.open("rb") as stream:
        source = Source(str(file), file.name, file.stat().st_size)
        return b'"conversation":' in stream.read(4096) or any(read_sources([source], read, None))
    return False


@dataclass
class Catalogue:
    """What is wrong with a pack or its runs is only warned of, since a pack never changes the exit status."""

    root: Path
    journeys: dict[str, Written[Journey]]
    packs: dict[str, Written[Pack]] = field(default_factory=dict)
    pack_faults: list[Problem] = field(default_factory=list)

    @classmethod
    def load(cls, root: Path, config: Config, tree_ids: Collection[str]) -> "Catalogue":
        load_written(authored_files(root / config.profiles), Profile, root)
        catalogue = cls(root, _load_journeys(root, config, tree_ids))
        for file in authored_files(root / config.packs):
            catalogue._add_pack(file)
        if catalogue.pack_faults and not (tree_ids or catalogue.journeys or catalogue.packs):
            raise InputError(*catalogue.pack_faults)  # nothing else could be judged
        return catalogue

    def _add_pack(self, file: Path) -> None:
        try:
            [pack] = load_written([file], Pack, self.root)
        except InputError as error:
            self.pack_faults += error.problems
            return
        if faults := [*duplicates_in_pack(pack), *clashing_packs([*self.packs.values(), pack])]:
            self.pack_faults += faults
        else:
            self.packs.setdefault(pack.value.pack_id, pack)

    def checklists(self, runs: Iterable[Record], observations: Iterable[Path], warnings: list[str]) -> list[Checklist]:
        lists = {name: journey_checklist(journey) for name, journey in self.journeys.items()}
        for record in runs:
            self._add_run(record, lists)
        for pack in self.packs.values():
            for place, journey in enumerate(pack.value.journeys):
                line = pack.document.line("journeys", place)
                found = pack_checklist(pack.value.pack_id, journey, pack.document.path, line)
                lists[found.id] = found
        for fault in {fault.path: fault for fault in reversed(self.pack_faults)}.values():
            warnings.append(f"{clip(one_line(mask(str(fault))), 500)}. The pack is left out; see `treeaccept lint`")
        unfiled: dict[str, PackJourney] = {}
        for file in observations:
            if not self._add_observation(file, lists, unfiled):
                path = label(file, self.root)
                warnings.append(f"{path} is not bound as it stands, so it is left out; see `treeaccept bind`")
        return list(lists.values())

    def _add_run(self, record: Record, lists: dict[str, Checklist]) -> None:
        run = record.shaped(JourneyRun, "see `treeaccept schema run`")
        if run.journey_id not in self.journeys:
            mend = suggest(run.journey_id, self.journeys) if self.journeys else "add it to journeys/"
            raise record.fault(f"unknown journey `{run.journey_id}`; {mend}")
        lines = [item.line for item in record.items("verdict", "criteria")]
        add_run(lists[run.journey_id], self.journeys[run.journey_id].value, run, record.path, lines)

    def _add_observation(self, file: Path, lists: dict[str, Checklist], unfiled: dict[str, PackJourney]) -> bool:
        """A pack that is not in the project is known from its first bound run, and kept in `unfiled`."""
        try:
            binding = Record(parse_json(file.with_name(BINDING).read_bytes(), "", 1), "", 1).shaped(Binding, "")
            [seen] = load_written([file], Observation, self.root)
        except (OSError, InputError):
            return False
        journey, pack = binding.journey, self.packs.get(seen.value.pack_id)
        if journey is None or binding.observation_sha256 != digest_of(file):
            return False
        if pack and (journey not in pack.value.journeys or pack.value.subject != seen.value.subject):
            return False
        found = pack_checklist(seen.value.pack_id, journey, seen.document.path, 1)
        if unfiled.setdefault(found.id, journey) != journey:
            return False
        add_observation(lists.setdefault(found.id, found), journey, seen)
        return True


def _load_journeys(root: Path, config: Config, tree_ids: Collection[str]) -> dict[str, Written[Journey]]:
    journeys: dict[str, Written[Journey]] = {}
    problems: list[Problem] = []
    for journey in load_written(authored_files(root / config.journeys), Journey, root):
        problems += duplicate_criteria(journey)
        if journeys.setdefault(journey.value.id, journey) is not journey or journey.value.id in tree_ids:
            problems.append(journey.problem(f"another scenario has the id `{journey.value.id}`; rename one", "id"))
    if problems:
        raise InputError(*problems)
    return dict(sorted(journeys.items()))
