"""The folders of trees and wordings to scenarios, with all their faults at once."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from treeaccept.errors import InputError, Problem, suggest
from treeaccept.paths import label, visible_files
from treeaccept.text import spelling
from treeaccept.tree.cases import Case, CaseFile
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, read_document
from treeaccept.tree.keys import Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import FAMILIES, PLACEHOLDER, Wording, Wordings, family_name
from treeaccept.tree.validation import load_tree
from treeaccept.tree.variations import varied_wordings

_TO_FILL_IN = re.compile(r"<fill in: \w+>")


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
            for line, found in document.root.search(_TO_FILL_IN) if "<fill" in document.text else ():
                document.fault(line, f"`{found}` stands for personal data of the log; fill this in with a test value")
            problems += sorted(dict.fromkeys(document.problems), key=lambda problem: problem.line or 0)
        except InputError as error:
            problems += error.problems
    return problems


def load_scenarios(
    trees: Iterable[Path], wordings: Iterable[Path], root: Path, keys: tuple[Key, ...], all_trees: bool = True
) -> dict[str, Scenario]:
    """By id. Wordings for an unknown scenario are a fault only if these are `all_trees`."""
    scenarios: dict[str, Scenario] = {}
    case_files: list[Document] = []

    def add_tree(document: Document) -> None:
        if document.get("cases") and not document.get("nodes") and not document.get("id"):
            case_files.append(document)
        elif not (scenario := load_tree(document, keys)):
            return
        elif (first := scenarios.setdefault(scenario.id, scenario)) is not scenario:
            document.fault(document.line("id"), f"duplicate id `{first.id}`, first in {first.path}; rename one")
        else:
            _check_facts(document, scenario, scenario.facts, "user")
            _add_cases(document, scenario, scenario.tree.cases)

    problems = load_each(_with_their_cases(trees), root, add_tree)
    are_sound = bool(scenarios) and not problems
    for document in case_files:
        written = convert(document, CaseFile)
        if scenario := _named_in(document, written.scenario, scenarios, must_exist=are_sound):
            _add_cases(document, scenario, written.cases or {})
        problems += document.problems

    def add_wordings(document: Document) -> None:
        written = convert(document, Wordings)
        if scenario := _named_in(document, written.scenario, scenarios, must_exist=are_sound and all_trees):
            for key, families in (written.wordings or {}).items():
                scenario.wordings += _wordings_under(document, scenario, key, families or {})

    problems += load_each(wordings, root, add_wordings)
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


def _named_in(document: Document, name: str | None, known: dict[str, Scenario], must_exist: bool) -> Scenario | None:
    """The scenario that a file of cases or wordings is for. It need not name the only one."""
    name = name or (next(iter(known)) if len(known) == 1 else "")
    if name not in known and must_exist:
        fault = f"unknown scenario `{name}`" if name else "the file has no `scenario`"
        document.fault(document.line("scenario"), f"{fault}; {suggest(name, known)}")
    return known.get(name)


def _add_cases(document: Document, scenario: Scenario, cases: dict[str, Case]) -> None:
    for name, case in cases.items():
        if not case:
            continue  # it could not be converted
        if "->" in name:
            document.fault(document.line("cases", name), f"`{name}` cannot be a case id; use a name without `->`")
        if scenario.cases.setdefault(name, case) is not case:
            document.fault(document.line("cases", name), f"`{scenario.id}` has a case `{name}` already; rename one")
        if case.says and case.goal:
            document.fault(document.line("cases", name, "goal"), "a case has `says` or a `goal`; keep one of the two")
        for place, write in enumerate(case.writes or ()):
            if len(write) != 1:
                mend = "write `- tool: {argument: value}`, or `- tool: {}` for any arguments"
                document.fault(document.line("cases", name, "writes", place), f"a write is one tool's call; {mend}")
        _check_facts(document, scenario, case.facts, "cases", name)


def _check_facts(document: Document, scenario: Scenario, facts: dict[str, str], *place: str) -> None:
    for name, text in facts.items():
        for slot in PLACEHOLDER.findall(text or ""):
            if any(slot not in anchors for anchors in scenario.tree.anchor_sets):
                line = document.line(*place, "facts", name)
                document.fault(line, f"the fact `{name}` has {{{slot}}}; add `{slot}` to each set of `anchors`")


def _wordings_under(
    document: Document, scenario: Scenario, key: str, families: dict[str, tuple[str, ...]]
) -> Iterator[Wording]:
    """`key` is a node or an edge, as it was typed."""
    target = "->".join(part.strip() for part in key.split("->"))
    source, _, node = target.rpartition("->")
    if target not in scenario.lines:
        is_again = source == node and node in scenario.tree.nodes
        mend = f"give `{node}` an `again` in the tree" if is_again else suggest(key, scenario.lines)
        document.fault(document.line("wordings", key), f"`{scenario.id}` has no node or edge `{key}`; {mend}")
        return
    for typed, texts in families.items():
        family = family_name(typed)
        if not family.startswith(FAMILIES) and (near := get_close_matches(family, FAMILIES, n=1, cutoff=0.88)):
            line = document.line("wordings", key, typed)
            document.fault(line, f"the family `{typed}` is all but `{near[0]}`; mend it")
        for place, text in enumerate(texts or ()):
            line = document.line("wordings", key, typed, place)
            yield Wording(scenario.id, source or None, node, family, text, document.path, line)


def _two_spellings(scenario: Scenario) -> Iterator[Problem]:
    """Records match a slot in any letter case, so `Date` and `date` cannot be two slots."""
    known = {spelling(slot): slot for slot in scenario.tree.anchors}
    for slot, path, line in scenario.slot_mentions():
        if (first := known.setdefault(spelling(slot), slot)) != slot:
            yield Problem(path, line, f"the slot `{slot}` is spelled `{first}` elsewhere; spell it one way")
