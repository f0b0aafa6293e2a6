"""Linting a whole project, or some of its files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from treeaccept.author.lint_journeys import lint_journey
from treeaccept.author.lint_trees import lint_scenario
from treeaccept.journeys.files import Written, duplicates_in_pack, load_written, repeats
from treeaccept.load.config import NAMES, load_config
from treeaccept.load.document import Document
from treeaccept.load.scenarios import authored_files, load_each, load_scenarios
from treeaccept.model.errors import InputError, Problem, refuse
from treeaccept.model.journey import Journey, Profile
from treeaccept.model.pack import Pack
from treeaccept.model.paths import AnyPath, label

# A file is known by any of these keys, else by its folder.
_KINDS = {
    "wordings": ("wordings",),
    "trees": ("nodes", "edges", "primary_path"),
    "packs": ("pack_id", "journeys", "schema"),
    "journeys": ("passCriteria", "testerProfile", "tasks"),
    "profiles": ("perspective", "role"),
}
_FOLDERS = {kind: kind for kind in _KINDS} | {"wordings": "paraphrase_families"}


def lint_files(*paths: AnyPath, root: AnyPath = ".") -> list[Problem]:
    """The findings in these files and folders; by default, in the project. Invalid files raise `InputError`."""
    base = Path(root)
    named = _by_kind([Path(path) for path in paths] or [base], base)
    if not named:
        raise refuse(", ".join(map(str, paths)) or "trees", None, "has nothing to lint; start with `treeaccept init`")
    findings = [*_lint_trees(named, base), *_lint_journeys(named, base)]
    for pack in load_written(named.get("packs", []), Pack, base):
        findings += duplicates_in_pack(pack)
    return sorted(dict.fromkeys(findings), key=lambda problem: (problem.path, problem.line or 0))


def _project_files(folder: Path) -> dict[str, list[Path]]:
    config = load_config(folder)
    configured = structs.asdict(config) | {"wordings": config.families}
    places = {kind: configured[kind] or default for kind, default in _FOLDERS.items()}
    return {kind: files for kind, path in places.items() if (files := authored_files(folder / path))}


def _by_kind(paths: Sequence[Path], root: Path) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = defaultdict(list)
    problems: list[Problem] = []
    for path in paths:
        project = path.parent if path.name in NAMES else path
        if project.is_dir() and ((found := _project_files(project)) or project == root):
            for kind, files in found.items():
                named[kind] += files
            continue
        for file in authored_files(path) if path.exists() else [path]:
            problems += load_each([file], root, lambda document, file=file: named[_kind(document, file)].append(file))  # type: ignore[misc]
    if problems:
        raise InputError(*problems)
    return named


def _kind(document: Document, file: Path) -> str:
    by_key = (kind for kind, keys in _KINDS.items() if any(document.get(key) for key in keys))
    by_folder = (kind for kind, folder in _FOLDERS.items() if folder in file.parts)
    if kind := next(by_key, None) or next(by_folder, None):
        return kind
    raise refuse(document.path, 1, f"is none of: {', '.join(_KINDS)}; see `treeaccept schema` for their keys")


def _with_companions(files: list[Path], beside: list[Path], kind: str, root: Path) -> list[Path]:
    """The named files of a kind, else those of the project that the files `beside` them belong to."""
    if files or not beside:
        return list({file.resolve(): file for file in files}.values())
    homes = (*beside[0].parents[:3], root)
    return next((found for home in homes if (found := _project_files(home).get(kind))), [])


def _lint_trees(named: dict[str, list[Path]], root: Path) -> list[Problem]:
    trees, wordings = named.get("trees", []), named.get("wordings", [])
    all_trees = _with_companions(trees, wordings, "trees", root)
    if wordings and not all_trees:
        raise refuse(
            label(wordings[0], root), 1, "these wordings have no tree; lint it with them, or add one to trees/"
        )
    companions = _with_companions([], all_trees, "wordings", root) if not (trees and wordings) else []
    scenarios = load_scenarios(
        all_trees, _with_companions([*wordings, *companions], [], "wordings", root), root, bool(wordings)
    )
    asked = {label(file, root) for file in (*trees, *wordings)}
    return [
        problem
        for scenario in scenarios.values()
        if scenario.path in asked or any(wording.path in asked for wording in scenario.wordings)
        for problem in lint_scenario(scenario)
    ]


def _lint_journeys(named: dict[str, list[Path]], root: Path) -> Iterator[Problem]:
    """Profiles are checked against where there are any, or where the journeys stand in a project."""
    files = _with_companions(named.get("journeys", []), [], "journeys", root)
    own = _with_companions(named.get("profiles", []), [], "profiles", root)
    profiles, journeys = load_written(own, Profile, root), load_written(files, Journey, root)
    known = [profile.value.id for profile in load_written(_with_companions([], files, "profiles", root), Profile, root)]
    in_project = any(_FOLDERS["journeys"] in (file.parent.name, label(file, root).split("/")[0]) for file in files)
    groups: tuple[list[Written[Any]], ...] = (profiles, journeys)
    for group in groups:
        for place, name in repeats([written.value.id for written in group]):
            yield group[place].problem(f"duplicate id `{name}`; rename one", "id")
    known += [profile.value.id for profile in profiles]
    for journey in journeys:
        yield from lint_journey(journey, known if known or in_project else None)
