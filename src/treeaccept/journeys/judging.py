"""The scenarios that are not trees. Their package is imported only for a project that has some."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from treeaccept.settings import Config
from treeaccept.verdict.judgement import Judged


@dataclass
class Others:
    """The judged scenarios that are not trees."""

    judged: dict[str, Judged] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    has_results: bool = False


def turn_files(files: list[Path], root: Path, config: Config) -> list[Path]:
    from treeaccept.journeys.catalogue import sort_results

    return sort_results(files, root, config).turns


def judge_others(files: list[Path], root: Path, config: Config, tree_ids: Collection[str]) -> tuple[list[Path], Others]:
    """Judges the runs of journeys and packs among the files, and gives back the turn results."""
    from treeaccept.journeys.catalogue import Catalogue, sort_results

    catalogue, others = Catalogue.load(root, config, tree_ids), Others()
    found = sort_results(files, root, config)
    lists = catalogue.checklists(found.runs, found.observations, others.warnings)
    others.judged = {checklist.id: checklist.judged() for checklist in lists}
    # An observation is advisory, so it cannot stand in for the results of scenarios that gate.
    others.has_results = bool(found.runs or (found.observations and not tree_ids and not catalogue.journeys))
    return found.turns, others
