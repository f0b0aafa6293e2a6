"""What users stored with a release opens whole in every later one. These tests stay for good."""

import json
import shutil
from pathlib import Path

import pytest
from support import REPORTS

import treeaccept

RELEASED = Path(__file__).parent / "released"
PROJECTS = ["dialogue", "inventory", "journeys", "packs", "dialogue-2", "agent"]
MARKDOWN, MATRIX, ROUTING = (f"stored/{name}" for name in REPORTS)


@pytest.fixture
def open_project(tmp_path, monkeypatch):
    """Makes a copy the current folder, with its stored reports in `stored/` too."""

    def opened(name):
        shutil.copytree(RELEASED / name, tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        Path("stored").mkdir()
        for report in REPORTS:
            shutil.copy(Path("reports", report), "stored")

    return opened


def read(path):
    return json.loads(Path(path).read_bytes())


def rows_in(matrix):
    rows = ((scenario["id"], row) for scenario in matrix["scenarios"] for row in scenario["rows"])
    return [(name, row["id"], row["family"], row["status"], row["samples"], row["passed"]) for name, row in rows]


@pytest.mark.parametrize("name", PROJECTS)
def test_the_inputs_give_the_stored_rows_and_tasks(cli, open_project, name):
    open_project(name)
    assert cli("run").exit_code in (0, 1)  # which also replaces the stored reports
    assert rows_in(read("reports/" + REPORTS[1])) == rows_in(read(MATRIX))
    assert {task["id"] for task in read("reports/routing.json")["tasks"]} == {t["id"] for t in read(ROUTING)["tasks"]}


@pytest.mark.parametrize("base", [MARKDOWN, MATRIX])
@pytest.mark.parametrize("name", PROJECTS)
def test_a_stored_matrix_is_a_base_for_the_diff(cli, open_project, name, base):
    open_project(name)
    cli("run")
    done = cli("diff", base, "--format", "json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["regressions"], found["weakened"], found["fixes"], found["added"]) == (
        0,
        [],
        [],
        [],
        [],
    )
    assert [s["base_score"] for s in found["scenarios"]] == [s["score"] for s in read(MATRIX)["scenarios"]]


@pytest.mark.parametrize("base", [MARKDOWN, MATRIX])
def test_a_stored_matrix_still_holds_what_its_tree_asked(cli, open_project, base):
    open_project("inventory")
    tree = Path("trees/inventory.yaml")
    tree.write_text(tree.read_text().replace("scope: [date, warehouse]", "scope: [warehouse]"))
    cli("run")
    done = cli("diff", base)
    assert done.exit_code == 1
    assert "stock->supplier: scope: date was removed" in done.stdout


@pytest.mark.parametrize("name", PROJECTS)
def test_stored_tasks_give_briefs(cli, open_project, name):
    open_project(name)
    stored = read(ROUTING)["tasks"]
    opened = json.loads(cli("tasks", "--format", "json").stdout)["tasks"]
    assert [{key: task[key] for key in old} for old, task in zip(stored, opened, strict=True)] == stored
    assert cli("tasks").stdout.count("## Check the fix") == len(stored)


@pytest.mark.parametrize("base", [MARKDOWN, MATRIX])
def test_a_stored_matrix_still_holds_its_conditions_and_rates(cli, open_project, base):
    open_project("agent")
    tree = Path("trees/bookshop.yaml")
    tree.write_text(
        tree.read_text().replace("    once_per: order_id\n", "").replace("pass_rate: 0.8", "pass_rate: 0.5")
    )
    cli("run")
    done = cli("diff", base)
    assert done.exit_code == 1
    assert "cancel_order: once_per: order_id was removed" in done.stdout and "pass_rate: 0.8 became 0.5" in done.stdout


@pytest.mark.parametrize("base", [MARKDOWN, MATRIX])
@pytest.mark.parametrize("name", ["dialogue", "agent"])
def test_doubts_are_no_regression_from_a_matrix_that_knew_none(open_project, name, base):
    class Unsure(treeaccept.TreelessCheck):
        name, stage, defect_class = "unsure", treeaccept.Stage.VALUES, "field_mapping_gap"

        def run(self, step):
            return treeaccept.doubt("it may be wrong")

    open_project(name)
    matrix = treeaccept.load_project(checks=[Unsure]).judge().matrix
    assert matrix.doubts >= matrix.turns
    assert treeaccept.diff_matrices(base, matrix).outcome == "not_worse"


@pytest.mark.parametrize("name", ["dialogue", "dialogue-2"])
def test_stored_reviews_find_their_turns(open_project, name):
    open_project(name)
    turns = [turn for turn in treeaccept.load_project().turns() if not turn.get("error")]
    assert {turn["review"]["model"] for turn in turns} == {"stand-in"}


@pytest.mark.parametrize("name", ["dialogue", "dialogue-2"])
def test_the_stored_matrix_tells_plan_what_failed(cli, open_project, name):
    open_project(name)
    assert "pronoun_followup" in cli("plan", "--failing").stdout


def test_a_stored_binding_still_binds_its_observation(open_project):
    open_project("packs")
    result = treeaccept.load_project().judge()
    assert not result.warnings
    assert any(row.samples for scenario in result.matrix.scenarios for row in scenario.rows)
