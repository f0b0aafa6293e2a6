"""Telling the runs of journeys and packs, and their evidence, from turn results."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from treeaccept.errors import InputError
from treeaccept.journeys.bind import BINDING, EXPORT
from treeaccept.logs.reading import read_sources
from treeaccept.logs.records import Record, parse_json
from treeaccept.logs.source import Source
from treeaccept.paths import label
from treeaccept.settings import OBSERVATION, RUN, RUNS, Config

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
