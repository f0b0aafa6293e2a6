"""The shape that CONTRIBUTING.md promises."""

import ast
import re
from pathlib import Path

import networkx as nx
import pytest
from support import healthy

import treeaccept
from treeaccept.checks.registry import BUILT_IN
from treeaccept.logs.turn import KEYS

SOURCE = Path(treeaccept.__file__).parent
PAGE = (Path(__file__).parents[1] / "docs/checks.md").read_text(encoding="utf-8")
PLAIN_WORDS = {
    *KEYS,
    "action",
    "anchor",
    "after",
    "when",
    "order",
    "usefulness",
    "wording",
    "object",
}  # which also mean something else


def test_no_module_outside_checks_names_one():
    names = {check.name for check in BUILT_IN} - PLAIN_WORDS
    named = [
        (file.name, node.value)
        for file in SOURCE.rglob("*.py")
        if not {"checks", "starter"} & set(file.relative_to(SOURCE).parts)
        if file != SOURCE / "logs/traces/tool_runs.py"  # its "confirm" is a person's answer
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    ]
    assert named == []


@pytest.mark.parametrize("check", BUILT_IN, ids=lambda check: check.name)
def test_the_table_of_checks_says_what_each_says_of_itself(check):
    [row] = re.findall(rf"(?m)^\| \d+ \| `{check.name}` \|.*", PAGE)
    stage, _, kind, fails_when, defect_class = (cell.strip() for cell in row.strip("|").split("|"))
    sentence = check.__doc__.strip().splitlines()[0].removesuffix(".")
    assert (int(stage), kind, defect_class) == (check.stage, check.rows[0], f"`{check.defect_class}`")
    assert fails_when == sentence[0].lower() + sentence[1:]


@pytest.mark.parametrize("check", [check for check in BUILT_IN if check.gate], ids=lambda check: check.name)
def test_the_table_of_gates_names_each_check_that_shuts_one(check):
    page = (Path(__file__).parents[1] / "docs/verdict.md").read_text(encoding="utf-8")
    [row] = re.findall(rf"(?m)^\| `{check.gate}` \|.*", page)
    assert f"`{check.name}`" in row


def test_a_check_cannot_change_what_it_is_given(workspace):
    seen = []

    class Keeps(treeaccept.Check):
        name, stage, defect_class = "keeps", treeaccept.Stage.USEFULNESS, "business_utility_gap"

        def run(self, step):
            seen.append(step)

    treeaccept.load_project(checks=[Keeps]).judge_turns(healthy())
    for frozen, attribute in ((seen[0], "given"), (seen[0].observation, "answer"), (seen[0].observation.turn, "node")):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(frozen, attribute, None)


def test_a_tree_is_a_frozen_dag(workspace):
    graph = workspace.load().scenarios["inventory"].graph
    assert nx.is_frozen(graph) and nx.is_directed_acyclic_graph(graph)
    assert graph.edges["stock", "aging"]["invariants"] == {"scope": ("warehouse",)}


@pytest.mark.parametrize("name", treeaccept.__all__)
def test_every_public_name_can_be_imported(name):
    assert getattr(treeaccept, name).__name__ == name
