"""Finding a project's result files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from treeaccept.model.config import Config
from treeaccept.model.judged import Judged
from treeaccept.model.paths import AnyPath, visible_files

RUNS = "runs"  # beside the turn results, for the runs of journeys and packs


def result_paths(results: Sequence[AnyPath], root: Path, config: Config) -> list[Path]:
    if results:
        return [Path(path) for path in results]
    paths, runs = [root / path for path in config.results], root / config.out / RUNS
    return [*filter(Path.exists, paths), runs] if runs.is_dir() else paths


def result_files(paths: Sequence[Path]) -> list[Path]:
    """Each once, however often it is named."""
    files = (file for path in paths for file in (visible_files(path) if path.is_dir() else [path]))
    return list({file.resolve(): file for file in files}.values())


@dataclass
class Others:
    """The judged scenarios that are not trees."""

    judged: dict[str, Judged] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    has_results: bool = False


def judge_others(files: list[Path], root: Path, config: Config, tree_ids: Collection[str]) -> tuple[list[Path], Others]:
    """Judges the runs of journeys and packs among the files, and gives back the turn results."""
    from treeaccept.journeys.catalogue import Catalogue
    from treeaccept.journeys.runs import sort_results

    catalogue, others = Catalogue.load(root, config, tree_ids), Others()
    found = sort_results(files, root, {(root / path).resolve() for path in config.results})
    lists = catalogue.checklists(found.runs, found.observations, others.warnings)
    others.judged = {checklist.id: checklist.judged() for checklist in lists}
    # An observation is advisory, so it cannot stand in for the results of scenarios that gate.
    others.has_results = bool(found.runs or (found.observations and not tree_ids and not catalogue.journeys))
    return found.turns, others
