"""Profiles, journeys and packs, loaded with the same errors as trees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from treeaccept.errors import InputError, Problem
from treeaccept.journeys.journey import Journey
from treeaccept.journeys.pack import Pack
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document
from treeaccept.tree.loading import load_each

Model = TypeVar("Model")


@dataclass
class Written(Generic[Model]):
    value: Model
    document: Document

    def problem(self, message: str, *keys: str | int) -> Problem:
        return Problem(self.document.path, self.document.line(*keys), message)


def load_written(files: Iterable[Path], model: type[Model], root: Path) -> list[Written[Model]]:
    loaded: list[Written[Model]] = []
    problems = load_each(files, root, lambda found: loaded.append(Written(convert(found, model, exact=True), found)))
    if problems:
        raise InputError(*problems)
    return loaded


def repeats(ids: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each id that an earlier one already is, after its place."""
    seen: set[str] = set()
    for place, name in enumerate(ids):
        if name in seen:
            yield place, name
        seen.add(name)


def duplicate_criteria(journey: Written[Journey]) -> Iterator[Problem]:
    criteria = journey.value.criteria
    for index, name in repeats([criterion.id for *_, criterion in criteria]):
        group, place, _ = criteria[index]
        yield journey.problem(f"duplicate criterion id `{name}`; rename one", f"{group}Criteria", place)


def clashing_packs(packs: Iterable[Written[Pack]]) -> Iterator[Problem]:
    """One pack saved twice, as JSON and as YAML, is no clash."""
    firsts: dict[str, Written[Pack]] = {}
    for pack in packs:
        first = firsts.setdefault(pack.value.pack_id, pack)
        if first.value != pack.value:
            message = f"duplicate id `{pack.value.pack_id}`, first in {first.document.path}; rename one"
            yield pack.problem(message, "pack_id")


def duplicates_in_pack(pack: Written[Pack]) -> Iterator[Problem]:
    journeys = pack.value.journeys
    for place, name in repeats([journey.id for journey in journeys]):
        yield pack.problem(f"duplicate journey id `{name}`; rename one", "journeys", place)
    for index, journey in enumerate(journeys):
        for place, name in repeats([step.id for step in journey.steps]):
            yield pack.problem(f"duplicate step id `{name}`; rename one", "journeys", index, "steps", place)
