"""Linting a whole project, or some of its files."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from treeaccept.author.lint_trees import lint_scenario
from treeaccept.load.config import NAMES, load_config
from treeaccept.load.document import Document
from treeaccept.load.scenarios import authored_files, load_each, load_scenarios
from treeaccept.model.errors import InputError, Problem, refuse
from treeaccept.model.paths import AnyPath, label

# A file is known by any of these keys, else by its folder.
_KINDS = {"wordings": ("wordings",), "trees": ("nodes", "edges", "primary_path")}
_FOLDERS = {"trees": "trees", "wordings": "paraphrase_families"}


def lint_files(*paths: AnyPath, root: AnyPath = ".") -> list[Problem]:
    """The findings in these files and folders; by default, in the project. Invalid files raise `InputError`."""
    base = Path(root)
    named = _by_kind([Path(path) for path in paths] or [base], base)
    if not named:
        raise refuse(", ".join(map(str, paths)) or "trees", None, "has nothing to lint; start with `treeaccept init`")
    findings = _lint_trees(named, base)
    return sorted(dict.fromkeys(findings), key=lambda problem: (problem.path, problem.line or 0))


def _project_files(folder: Path) -> dict[str, list[Path]]:
    config = load_config(folder)
    places = _FOLDERS | {kind: path for kind, path in (("trees", config.trees), ("wordings", config.families)) if path}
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
