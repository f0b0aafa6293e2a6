"""Telling the runs of journeys and packs, and their evidence, from turn results."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from treeaccept.journeys.bind import BINDING, EXPORT, OBSERVATION
from treeaccept.model.errors import InputError
from treeaccept.model.paths import label
from treeaccept.read.records import Record, first_of, parse_json

_LARGEST_RUN = 50_000_000  # bytes
_ALWAYS_TURNS = (".jsonl", ".gz", ".csv", ".tsv", ".xlsx")


class Sorted(NamedTuple):
    turns: list[Path]
    runs: list[Record]
    observations: list[Path]


def sort_results(files: Iterable[Path], root: Path, shared_folders: Collection[Path]) -> Sorted:
    """What lies in a run's own folder is its evidence. A folder that all results share is no run's own."""
    found, others, listed, homes = Sorted([], [], []), [], set(), set()
    for file in files:
        if file.name == OBSERVATION:
            found.observations.append(file)
            listed |= _listed(file, root) | {file.with_name(BINDING), file.with_name(EXPORT)}
        elif run := _as_run(file, root):
            found.runs.append(run)
        else:
            others.append(file)
        if file.name in (OBSERVATION, "run.json") and file not in others[-1:]:
            homes.add(file.parent)
    homes -= {home for home in homes if home.resolve() in shared_folders}
    for file in others:
        if file not in listed and (file.suffix.lower() in _ALWAYS_TURNS or homes.isdisjoint(file.parents)):
            found.turns.append(file)
    return found


def _as_run(file: Path, root: Path) -> Record | None:
    with suppress(OSError):  # the reader of turns will say what is wrong
        if file.suffix.lower() == ".json" and file.is_file() and file.stat().st_size < _LARGEST_RUN:
            data = file.read_bytes()
            if b'"journeyId"' in data and (b'"runStatus"' in data or b'"runId"' in data):
                path = label(file, root)
                record = Record(parse_json(data, path, 1), path, 1, data)
                return record if first_of(record.value, "journeyId") is not None else None
    return None


def _listed(observation: Path, root: Path) -> set[Path]:
    with suppress(OSError, InputError, LookupError, TypeError, AttributeError):  # `bind` says what is wrong
        artifacts = parse_json(observation.read_bytes(), label(observation, root), 1)["artifacts"]
        return {observation.parent / artifact["path"].replace("\\", "/") for artifact in artifacts}
    return set()
