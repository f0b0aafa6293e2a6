"""A tree with several sets of anchors: each is played, and each conversation is judged with its own."""

import json
import re
from pathlib import Path

import pytest
from servers import RECORDING, healthy, recorded, routed, start_project
from support import conversation, jsonl, tree, without

TREE = Path("trees/orders.yaml")
MARCH, APRIL = "{month: March, order: A-1001}", "{month: April, order: A-2002}"
ORDERS = [
    {"order": "A-1001", "month": "March", "status": "shipped"},
    {"order": "A-2002", "month": "April", "status": "packed"},
]


def anchor(*sets):
    TREE.write_text(re.sub(r"(?m)^anchors:.*", f"anchors: [{', '.join(sets)}]", TREE.read_text()))


def hard_coded(request):
    return healthy(request | {"user": request["user"].replace("April", "March").replace("A-2002", "A-1001")})


@pytest.fixture(autouse=True)
def starter(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(healthy.__globals__, "ORDERS", ORDERS)
    start_project(cli)
    anchor(MARCH, APRIL)


def test_each_set_is_played_and_judged_with_its_own_values(drive, cli):
    assert cli("lint").output == "No findings.\n"
    assert cli("plan").output.startswith("8 conversations, 16 turns")
    drive(healthy)
    assert sum("A-2002" in turn["answer"] for turn in recorded()) == 8
    assert cli("run").exit_code == 0


def test_an_assistant_that_knows_only_one_set_is_not_accepted(drive, cli):
    drive(hard_coded)
    assert cli("run").exit_code == 1
    assert "April" in routed()[0]["summary"]


def test_a_log_with_no_tags_is_judged_with_the_set_that_its_user_named(drive, cli):
    drive(healthy)
    turns = without(recorded(), "scenario", "node", "family", "given")
    RECORDING.unlink()
    Path("reports/turns/own.jsonl").write_text(jsonl(turns))
    assert cli("run").exit_code == 0


def test_a_later_turn_tells_two_sets_with_the_same_opening_apart(workspace, cli):
    shelf = json.loads(json.dumps(conversation("canonical")).replace("Oak desk", "Birch stool"))
    sets = [tree()["anchors"], tree()["anchors"] | {"item": "Birch stool"}]
    project = workspace.load(tree(anchors=sets, stock={"must_say": ["{item}"]}))
    assert project.diagnose(shelf) == []


def test_a_set_that_was_added_and_not_played_is_a_gap(drive, cli):
    anchor(MARCH)
    drive(healthy)
    anchor(MARCH, APRIL)
    assert cli("run").exit_code == 1
    assert {task["defect_class"] for task in routed()} == {"loop_coverage_gap"}


@pytest.mark.parametrize(
    ("anchors", "told"),
    [
        ("{month: [March, April], order: A-1001}", "the anchor `month` is a list"),
        (f"[{MARCH}, {{month: [April]}}]", "the anchor `month` is a list"),
        (f"[{MARCH}, {MARCH}]", "repeats an earlier one"),
        (f"[{MARCH}, {{}}]", "is empty"),
        ("[March, April]", "must be a map"),
    ],
)
def test_anchors_that_cannot_be_played_are_refused(cli, anchors, told):
    TREE.write_text(re.sub(r"(?m)^anchors:.*", f"anchors: {anchors}", TREE.read_text()))
    done = cli("plan")
    assert (done.exit_code, done.stderr.startswith("trees/orders.yaml:7: "), told in done.stderr) == (2, True, True)


def test_lint_and_plan_name_the_set_that_lacks_a_value(cli):
    anchor(MARCH, "{month: April}", "{month: March, order: A-1001, note: x}")
    output = cli("lint").output
    assert "add `order` to set 2 of `anchors`" in output
    assert "set 3 of `anchors` fills every wording as set 1 does" in output
    assert "with set 2 of the anchors" in cli("plan").stderr


@pytest.mark.parametrize("matrix", ["scenario_acceptance_matrix.md", "scenario_acceptance_matrix.json"])
@pytest.mark.parametrize(
    ("assistant", "sets", "weakens"),
    [
        (healthy, [MARCH], True),
        (healthy, [APRIL, MARCH], False),
        (healthy, [MARCH, APRIL, "{month: April, order: A-2002, note: x}"], False),
        (hard_coded, [MARCH, "{month: March, order: A-1001, note: x}"], True),
    ],
    ids=["dropped", "reordered", "added", "replaced, and its failure with it"],
)
def test_dropping_a_set_is_a_weakening(drive, cli, matrix, assistant, sets, weakens):
    drive(assistant)
    cli("run")
    assert "month = April, order = A-2002" in Path("reports", matrix).read_text()
    Path("reports", matrix).rename(matrix)
    anchor(*sets)
    drive(assistant)
    assert cli("run").exit_code == 0
    done = cli("diff", matrix)
    assert (done.exit_code, "weaken" in done.output.lower()) == (int(weakens), weakens), done.output
    if sets == [MARCH]:
        assert "(month = April, order = A-2002) was removed" in done.output
        assert "was added" not in done.output
