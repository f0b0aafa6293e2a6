"""The folders of trees and wordings to scenarios, with all their faults at once."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from treeaccept.errors import InputError, Problem
from treeaccept.paths import label, visible_files
from treeaccept.text import spelling
from treeaccept.tree.document import Document, read_document
from treeaccept.tree.keys import Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import PLACEHOLDER
from treeaccept.tree.validation import load_tree
from treeaccept.tree.wordings import add_wordings


def authored_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return [file for file in visible_files(path) if file.suffix.lower() in (".yaml", ".yml", ".json")]


def load_each(files: Iterable[Path], root: Path, load: Callable[[Document], object]) -> list[Problem]:
    """Hands each file to `load`, and gathers the problems of all."""
    problems: list[Problem] = []
    for file in files:
        try:
            document = read_document(file, label(file, root))
            load(document)
            problems += sorted(dict.fromkeys(document.problems), key=lambda problem: problem.line or 0)
        except InputError as error:
            problems += error.problems
    return problems


def load_scenarios(
    trees: Iterable[Path], wordings: Iterable[Path], root: Path, keys: tuple[Key, ...], all_trees: bool = True
) -> dict[str, Scenario]:
    scenarios: dict[str, Scenario] = {}

    def add_tree(document: Document) -> None:
        scenario = load_tree(document, keys)
        if scenario and (first := scenarios.setdefault(scenario.id, scenario)) is not scenario:
            document.fault(document.line("id"), f"duplicate id `{first.id}`, first in {first.path}; rename one")

    problems = load_each(trees, root, add_tree)
    all_loaded = all_trees and bool(scenarios) and not problems
    problems += load_each(wordings, root, lambda document: add_wordings(document, scenarios, all_loaded))
    problems += (problem for scenario in scenarios.values() for problem in _two_spellings(scenario))
    if problems:
        raise InputError(*problems)
    return dict(sorted(scenarios.items()))


def _two_spellings(scenario: Scenario) -> Iterator[Problem]:
    """Records match a slot in any letter case, so `Date` and `date` cannot be two slots."""
    places = [
        (edge.invariants.carried + edge.invariants.used_as["dropped"], scenario.path, scenario.lines[edge.id])
        for edge in scenario.edges.values()
    ]
    places += [(tuple(PLACEHOLDER.findall(wording.text)), wording.path, wording.line) for wording in scenario.wordings]
    places += [
        (tuple(anchors), scenario.path, scenario.lines[scenario.root]) for anchors in scenario.tree.anchor_sets[1:]
    ]
    known = {spelling(slot): slot for slot in scenario.tree.anchors}
    for slots, path, line in places:
        for slot in slots:
            if (first := known.setdefault(spelling(slot), slot)) != slot:
                yield Problem(path, line, f"the slot `{slot}` is spelled `{first}` elsewhere; spell it one way")
