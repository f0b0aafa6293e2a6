"""The folders of trees and wordings to scenarios, with all their faults at once."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path

from treeaccept.errors import InputError, Problem, suggest
from treeaccept.paths import label, visible_files
from treeaccept.text import spelling
from treeaccept.tree.cases import Case, CaseFile, check_cases, is_case_file
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, Item, read_document
from treeaccept.tree.keys import Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import FAMILIES, PLACEHOLDER, Wording, Wordings, family_name
from treeaccept.tree.validation import load_tree
from treeaccept.tree.variations import varied_wordings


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
            _refuse_placeholders(document, document.root)
            problems += sorted(dict.fromkeys(document.problems), key=lambda problem: problem.line or 0)
        except InputError as error:
            problems += error.problems
    return problems


def _refuse_placeholders(document: Document, item: Item) -> None:
    if not isinstance(item.value, str):
        for inner in item.value.values() if isinstance(item.value, dict) else item.value:
            _refuse_placeholders(document, inner)
    elif found := re.search(r"<fill in: \w+>", item.value):
        document.fault(item.line, f"`{found[0]}` stands for personal data of the log; fill this in with a test value")


def load_scenarios(
    trees: Iterable[Path], wordings: Iterable[Path], root: Path, keys: tuple[Key, ...], all_trees: bool = True
) -> dict[str, Scenario]:
    scenarios: dict[str, Scenario] = {}
    case_files: list[Document] = []

    def add_tree(document: Document) -> None:
        if is_case_file(document):
            case_files.append(document)
            return
        scenario = load_tree(document, keys)
        _check_now(document)
        if scenario and (first := scenarios.setdefault(scenario.id, scenario)) is not scenario:
            document.fault(document.line("id"), f"duplicate id `{first.id}`, first in {first.path}; rename one")
        elif scenario:
            _check_facts(document, scenario, scenario.facts, "user")
            _add_cases(document, scenario, scenario.tree.cases)

    problems = load_each(_with_their_cases(trees), root, add_tree)
    has_every_tree = bool(scenarios) and not problems
    for document in case_files:
        _add_case_file(document, scenarios, has_every_tree)
        problems += document.problems
    all_loaded = all_trees and bool(scenarios) and not problems
    problems += load_each(wordings, root, lambda document: _add_wordings(document, scenarios, all_loaded))
    problems += (problem for scenario in scenarios.values() for problem in _two_spellings(scenario))
    if problems:
        raise InputError(*problems)
    for scenario in scenarios.values():
        scenario.varied = list(varied_wordings(scenario)) if scenario.tree.vary else []
    return dict(sorted(scenarios.items()))


def _with_their_cases(trees: Iterable[Path]) -> list[Path]:
    """So that a tree that is named alone keeps the cases in `NAME.cases.yaml`, `NAME.2.cases.yaml` and so on."""
    files = dict.fromkeys(trees)
    stems = {file.with_suffix("") for file in files}
    for folder in sorted({file.parent for file in files}):
        for file in sorted(folder.glob("*.cases.yaml")):
            stem = file.with_name(file.name.removesuffix(".cases.yaml"))
            if stem in stems or (stem.suffix[1:].isdigit() and stem.with_suffix("") in stems):
                files[file] = None
    return list(files)


def _add_case_file(document: Document, scenarios: dict[str, Scenario], has_every_tree: bool) -> None:
    written = convert(document, CaseFile)
    name = written.scenario or (next(iter(scenarios)) if len(scenarios) == 1 else "")
    if name in scenarios:
        _add_cases(document, scenarios[name], written.cases or {})
    elif has_every_tree:
        fault = f"unknown scenario `{name}`" if name else "the file has no `scenario`"
        document.fault(document.line("scenario"), f"{fault}; {suggest(name, scenarios)}")


def _add_cases(document: Document, scenario: Scenario, cases: dict[str, Case]) -> None:
    check_cases(document, cases)
    for name, case in cases.items():
        _check_facts(document, scenario, (case and case.facts) or {}, "cases", name)
        if scenario.cases.setdefault(name, case) is not case:
            document.fault(document.line("cases", name), f"`{scenario.id}` has a case `{name}` already; rename one")


def _check_facts(document: Document, scenario: Scenario, facts: dict[str, str], *place: str) -> None:
    for name, text in facts.items():
        for slot in PLACEHOLDER.findall(text or ""):
            if any(slot not in anchors for anchors in scenario.tree.anchor_sets):
                line = document.line(*place, "facts", name)
                document.fault(line, f"the fact `{name}` has {{{slot}}}; add `{slot}` to each set of `anchors`")


def _check_now(document: Document) -> None:
    now = document.get("now")
    if now and isinstance(now.value, str) and not now.is_null:
        try:
            datetime.fromisoformat(now.value)
        except ValueError:
            document.fault(now.line, f"`now` is `{now.value}`; write it as 2024-05-15 or 2024-05-15T15:00:00")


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


def _add_wordings(document: Document, scenarios: dict[str, Scenario], all_trees_loaded: bool) -> None:
    """Wordings for an unknown scenario are a fault only if `scenarios` are all that there are."""
    written = convert(document, Wordings)
    name = written.scenario or (next(iter(scenarios)) if len(scenarios) == 1 else None)
    if name is None or name not in scenarios:
        if all_trees_loaded:
            fault = f"unknown scenario `{name}`" if name else "the file has no `scenario`"
            document.fault(document.line("scenario"), f"{fault}; {suggest(name or '', scenarios)}")
        return
    scenario = scenarios[name]
    for key, families in (written.wordings or {}).items():
        target = "->".join(part.strip() for part in key.split("->"))
        if target not in scenario.lines:
            first, _, node = target.partition("->")
            is_again = first == node and node in scenario.tree.nodes
            mend = f"give `{node}` an `again` in the tree" if is_again else suggest(key, scenario.lines)
            document.fault(document.line("wordings", key), f"`{name}` has no node or edge `{key}`; {mend}")
            continue
        source = scenario.edges[target].source if target in scenario.edges else None
        for family, texts in (families or {}).items():
            if near := _misspelt(family_name(family)):
                line = document.line("wordings", key, family)
                document.fault(line, f"the family `{family}` is all but `{near}`; mend it")
            for place, text in enumerate(texts or ()):
                line = document.line("wordings", key, family, place)
                scenario.wordings.append(
                    Wording(name, source, scenario.node_of(target), family_name(family), text, document.path, line)
                )


def _misspelt(family: str) -> str | None:
    if family.startswith(FAMILIES):
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(family, FAMILIES, n=1, cutoff=0.88)), None)
