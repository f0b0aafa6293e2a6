"""What cannot be judged exits 2, says where, and leaves the earlier reports alone."""

import re
import shutil

import pytest
from support import Workspace, healthy, jsonl, tree, turn

import treeaccept

DEEP = "[" * 100_000 + "]" * 100_000
ALIAS_BOMB = "id: bomb\nanchors:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.fixture
def refused(workspace):
    """After one good run: `refused(*args)` runs again, checks that nothing was judged, and gives standard error."""
    assert workspace.run(turns=healthy()).exit_code == 0
    before = workspace.reports()

    def run(*args):
        result = workspace.run(*args)
        assert result.exit_code == 2, result.output
        assert "Traceback" not in result.output
        assert "internal error" not in result.output.lower()
        assert workspace.reports() == before
        return result.stderr

    return run


BAD_LINES = {
    "cut off": ('{"conversation": "c", "user": "wha', "JSON"),
    "not JSON": ("PASSED tests/test_stock.py", "JSON"),
    "not an object": ("[1, 2]", "object"),
    "two objects": ('{"conversation": "a"} {"conversation": "b"}', "JSON"),
    "no conversation": ('{"node": "stock"}', "conversation"),
    "null conversation": ('{"conversation": null, "node": "stock"}', "conversation"),
    "state": (jsonl([turn("stock", state="Riverside")]), "state"),
    "turn": (jsonl([turn("stock", turn="first")]), "turn"),
    "heuristic": (jsonl([turn("stock", heuristic="no")]), "heuristic"),
    "answer": (jsonl([turn("stock", answer={"text": "x"})]), "answer"),
    "tool_calls": (jsonl([turn("stock", tool_calls="snapshot")]), "tool_calls"),
    "review": (jsonl([turn("stock", review={"useful": "yes"})]), "useful"),
    "unknown node": (jsonl([turn("stock") | {"node": "stok"}]), "stok"),
    "unknown scenario": (jsonl([turn("stock", scenario="sales")]), "sales"),
    "not UTF-8": ('{"conversation": "c", "user": "склад"}'.encode("cp1251"), "UTF-8"),
    "deep": (f'{{"conversation": "c", "state": {{"x": {DEEP}}}}}', "nest|deep"),
}


@pytest.mark.parametrize("name", BAD_LINES)
def test_a_bad_line_is_named(workspace, refused, name):
    line, word = BAD_LINES[name]
    good = jsonl(healthy()[:2]) + "\n"
    workspace.write(workspace.TURNS, good.encode() + (line if isinstance(line, bytes) else line.encode()))
    assert re.search(rf"^reports/turns/run\.jsonl:4: .*({word})", refused(), re.MULTILINE)


def test_the_same_position_twice(workspace, refused):
    workspace.write(workspace.TURNS, [turn("stock", turn=1), turn("supplier", turn=2), turn("aging", turn=2)])
    assert re.search(r"run\.jsonl:[23]: .*turn", refused())


def test_a_turn_must_name_its_scenario_where_two_trees_have_its_node(workspace, refused):
    workspace.write("trees/sales.yaml", tree(id="sales"))
    assert re.search(r"run\.jsonl:1: .*scenario", refused())


def test_an_ambiguous_wording(workspace, refused):
    wordings = {"supplier": {"canonical": "More?"}, "aging": {"canonical": "More?"}}
    workspace.write(workspace.WORDINGS, {"scenario": "inventory", "wordings": wordings})
    workspace.write(workspace.TURNS, [turn("stock"), {"conversation": "extra", "user": "more"}])
    assert "run.jsonl:2: " in refused()


BAD_YAML = {
    "syntax": "id: shop\nnodes: [ask\nedges: {\n",
    "tab": "id: shop\nnodes:\n\task: 1\n",
    "empty": "",
    "a list": "- id: shop\n",
    "two documents": "id: a\n---\nid: b\n",
    "not UTF-8": "id: shop\ntitle: Склад\n".encode("cp1251"),
    "NUL": "id: sh\0op\n",
    "deep": f"id: shop\nanchors: {DEEP}\n",
    "deep blocks": "id: shop\nanchors:\n" + "- " * 100_000 + "x\n",
    "alias bomb": ALIAS_BOMB,
    "alias loop": "id: shop\nanchors: &self {again: *self}\n",
    "a list as key": "? [a, b]\n: c\n",
}


@pytest.mark.parametrize("path", [Workspace.TREE, Workspace.WORDINGS])
@pytest.mark.parametrize("name", BAD_YAML)
def test_a_bad_authored_file_is_named(workspace, refused, name, path):
    workspace.write(path, BAD_YAML[name])
    assert re.search(rf"^{path}:\d+: ", refused(), re.MULTILINE)


def test_a_newer_format(workspace, refused):
    workspace.write(workspace.TREE, {"format": 2} | tree())
    assert re.search(r"^trees/inventory\.yaml:1: .*format", refused(), re.MULTILINE)


def test_a_yaml_tag_runs_nothing(workspace, refused):
    workspace.write(workspace.TREE, "id: !!python/object/apply:os.mkdir [made]\n")
    assert "inventory.yaml:1: " in refused()
    assert not (workspace.root / "made").exists()


@pytest.mark.parametrize("content", ["", "\n \r\n"])
def test_results_without_a_turn(workspace, refused, content):
    workspace.write(workspace.TURNS, content)
    assert "turn" in refused()


@pytest.mark.parametrize("folder", ["trees", "reports/turns"])
@pytest.mark.parametrize("keep_folder", [True, False])
def test_nothing_to_judge(workspace, refused, folder, keep_folder):
    shutil.rmtree(workspace.root / folder)
    if keep_folder:
        (workspace.root / folder).mkdir()
    assert folder in refused()


@pytest.mark.parametrize(
    "args",
    [["missing.jsonl"], ["--trees", "missing"], ["--families", "missing"], ["--scenario", "missing"], ["--missing"]],
)
def test_a_bad_argument_is_named(refused, args):
    assert "missing" in refused(*args)


def test_an_output_folder_that_cannot_be_made(workspace, refused):
    workspace.write("taken", "a file")
    assert "taken" in refused("--out", "taken/reports")


@pytest.mark.parametrize("turns", [[], [{"node": "stock"}], [turn("stock", state=7)], ["text"]])
def test_the_api_raises_input_error(judge, turns):
    with pytest.raises(treeaccept.InputError):
        judge(turns)
