"""The shipped example: a working assistant, recorded and judged."""

import json
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from servers import recorded, routed, running, serving, untimed

import treeaccept
from treeaccept.cli import main

sys.path.insert(0, str(Path(__file__).parents[1]))

from examples.inventory import Assistant, Fault
from examples.inventory.serve import server

ROOT = Path(__file__).parents[1]
SCENARIOS = ("inventory", "inventory_ru")
FAULTY = ["lost_date", "forgotten_item"]
TASKS = {
    Fault.LOST_DATE: ("stock->supplier", "edge_carryover_gap"),
    Fault.LOST_SAME_DATE: ("stock->aging", "edge_carryover_gap"),
    Fault.IGNORED_SELECTION: ("stock->sales", "edge_carryover_gap"),
    Fault.FORGOTTEN_ITEM: ("supplier->documents", "object_memory_gap"),
    Fault.WRONG_ACTION: ("supplier->documents", "followup_action_resolution_gap"),
    Fault.REPEATED_LOOKUP: ("supplier->documents", "bundle_reuse_gap"),
    Fault.BUYER_AS_SUPPLIER: ("supplier", "field_mapping_gap"),
    Fault.RAW_MOVEMENTS: ("aging", "answer_shape_mismatch"),
    Fault.INVERTED_ORDER: ("documents", "ordering_semantics_mismatch"),
    Fault.BURIED_ANSWER: ("supplier", "business_utility_gap"),
    Fault.RAW_DUMP: ("sales", "business_utility_gap"),
}


def drive(listening, *options):
    with listening as served:
        done = CliRunner().invoke(main, ["drive", "--http", served.url, *map(str, options)])
    assert done.exit_code == 0, done.output


def play(assistant):
    with tempfile.TemporaryDirectory() as out:
        drive(serving(assistant), "--trees", ROOT / "trees", "--out", out)
        return [turn for scenario in SCENARIOS for turn in recorded(f"{out}/{scenario}.drive.jsonl")]


def judge(turns):
    return treeaccept.load_project(ROOT).judge_turns(turns)


def without(turns, *keys):
    return [{key: value for key, value in turn.items() if key not in keys} for turn in turns]


def understanding_only(texts):
    """The healthy assistant, deaf to all but these texts."""
    assistant = Assistant()
    return lambda request: assistant(request if request["user"] in texts else {**request, "user": "?"})


def tasks_of(result):
    return sorted((task.scenario, task.target, task.defect_class) for task in result.tasks)


def in_both(*tasks):
    return sorted((scenario, *task) for scenario in SCENARIOS for task in tasks)


def refused(assistant):
    """The scenarios, after making sure that none is accepted."""
    result = judge(play(assistant))
    assert not result.accepted
    assert [scenario.verdict for scenario in result.matrix.scenarios] == ["not_accepted"] * len(SCENARIOS)
    return result.matrix.scenarios


def broken_families(scenario, target):
    return {row.family for row in scenario.rows if row.id == target and row.status != "pass"}


def failed_checks(scenario, target):
    rows = [row for row in scenario.rows if row.id == target]
    return {(found.check, found.slot) for row in rows for found in row.findings if found.outcome == "cause"}


def check_names(scenario, target):
    return {check for check, _ in failed_checks(scenario, target)}


@pytest.mark.parametrize(("folder", "faults"), [("reports/turns", []), ("examples/faulty", FAULTY)])
def test_shipped_recording_equals_a_fresh_one(tmp_path, folder, faults):
    drive(running(server(faults=faults)), "--trees", ROOT / "trees", "--out", tmp_path)

    def texts(directory):
        return {path.name: untimed(recorded(path)) for path in directory.glob("*.jsonl")}

    assert len(texts(tmp_path)) == len(SCENARIOS)
    assert texts(ROOT / folder) == texts(tmp_path)


def test_assistant_answers_from_the_ledger_and_keeps_conversations_apart():
    assistant = Assistant()

    def ask(conversation, user):
        return assistant({"conversation": conversation, "user": user, "given": {"item": "Pine shelf"}})

    assert {"item": "Oak desk", "quantity": 13} in ask("a", "stock at Riverside on 2020-03-31")["rows"]
    assert ask("b", "остатки на Нагорном на 01.03.2020")["rows"] == [{"item": "Дубовая парта", "quantity": 5}]
    assert ask("a", "who supplied the oak desk?")["fields"] == {"supplier": "Imaginary Timber Works"}
    assert ask("b", "у кого брали дубовую парту?")["fields"] == {"supplier": "Вымышленная мастерская"}
    assert ask("a", "how old is it?")["fields"] == {"age_days": 140}


def test_shipped_project_is_accepted_without_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    done = CliRunner().invoke(main, ["run", "--out", str(tmp_path)])
    assert done.exit_code == 0, done.output
    assert "warning" not in done.output.lower()
    matrix = json.loads((tmp_path / "scenario_acceptance_matrix.json").read_text(encoding="utf-8"))
    assert {scenario["id"]: scenario["score"] for scenario in matrix["scenarios"]} == dict.fromkeys(SCENARIOS, 100)
    assert json.loads((tmp_path / "routing.json").read_text(encoding="utf-8"))["tasks"] == []


def test_healthy_recording_is_accepted_without_its_tags():
    turns = play(Assistant())
    tagged, untagged = judge(turns), judge(without(turns, "node", "family", "given"))

    def samples(result):
        return [(row.id, row.family, row.samples) for scenario in result.matrix.scenarios for row in scenario.rows]

    assert untagged.accepted
    assert not untagged.tasks
    assert samples(untagged) == samples(tagged)


def test_faulty_recording_names_both_faults_and_their_wordings():
    result = treeaccept.load_project(ROOT).judge(*sorted((ROOT / "examples/faulty").glob("*.jsonl")))
    assert not result.accepted
    assert tasks_of(result) == in_both(*(TASKS[fault] for fault in FAULTY))
    assert {(task.target, *task.failing_families) for task in result.tasks} == {
        ("stock->supplier", "colloquial"),
        ("supplier->documents", "pronoun_followup"),
    }


@pytest.mark.parametrize("stripped", [(), ("node", "family", "given")], ids=["tagged", "untagged"])
@pytest.mark.parametrize("fault", Fault)
def test_one_fault_gives_one_task(fault, stripped):
    result = judge(without(play(Assistant([fault])), *stripped))
    assert not result.accepted
    assert tasks_of(result) == in_both(TASKS[fault])


@pytest.mark.parametrize("fault", Fault)
def test_a_task_is_checked_by_its_own_command(fault, cli, tmp_path, monkeypatch):
    for folder in ("trees", "paraphrase_families"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    drive(running(server(faults=[fault])))
    assert cli("run").exit_code == 1
    tasks = routed()
    assert sorted((task["scenario"], task["target"], task["defect_class"]) for task in tasks) == in_both(TASKS[fault])
    for task in tasks:
        check = shlex.split(task["check_command"])[1:]
        assert cli(*check).exit_code == 1
        drive(running(server()), "--task", task["id"])
        assert cli(*check).exit_code == 0
    assert cli("run").exit_code == 0


def test_a_working_root_is_not_enough():
    root_texts = {turn["user"] for turn in play(Assistant()) if turn["node"] == "stock"}
    for scenario in refused(understanding_only(root_texts)):
        assert not broken_families(scenario, "stock")
        assert broken_families(scenario, "supplier") == {"canonical", "colloquial", "ui_selected_object"}


def test_one_polished_wording_is_not_enough():
    polished = {turn["user"] for turn in play(Assistant()) if turn["family"] == "canonical"}
    for scenario in refused(understanding_only(polished)):
        assert {row.status for row in scenario.rows if row.family == "canonical"} == {"pass"}
        assert broken_families(scenario, "stock") == {"colloquial"}
        assert broken_families(scenario, "supplier") == {"colloquial", "ui_selected_object"}


def test_ignoring_the_selected_item_blocks_acceptance():
    for scenario in refused(Assistant([Fault.IGNORED_SELECTION])):
        assert broken_families(scenario, "stock->sales") == {"ui_selected_object"}
        assert failed_checks(scenario, "stock->sales") == {("selected_object", "item")}


@pytest.mark.parametrize(("fault", "check"), [(Fault.FORGOTTEN_ITEM, "focus_object"), (Fault.WRONG_ACTION, "action")])
def test_a_pronoun_that_is_lost_or_misrouted_blocks_acceptance(fault, check):
    for scenario in refused(Assistant([fault])):
        assert broken_families(scenario, "supplier->documents") == {"pronoun_followup"}
        assert check_names(scenario, "supplier->documents") == {check}


def test_losing_the_date_that_the_user_points_to_blocks_acceptance():
    for scenario in refused(Assistant([Fault.LOST_SAME_DATE])):
        assert broken_families(scenario, "stock->aging") == {"canonical", "colloquial"}
        assert failed_checks(scenario, "stock->aging") == {("scope", "date")}


def test_the_wrong_kind_of_answer_blocks_acceptance():
    for scenario in refused(Assistant([Fault.RAW_MOVEMENTS])):
        assert check_names(scenario, "aging") == {"answer_shape"}


def test_an_inverted_chronology_blocks_acceptance():
    for scenario in refused(Assistant([Fault.INVERTED_ORDER])):
        assert check_names(scenario, "documents") == {"order"}


def test_a_direct_answer_that_comes_last_blocks_acceptance():
    for scenario in refused(Assistant([Fault.BURIED_ANSWER])):
        assert check_names(scenario, "supplier") == {"direct_answer"}


def test_a_grounded_but_useless_answer_blocks_acceptance():
    for scenario in refused(Assistant([Fault.RAW_DUMP])):
        assert "usefulness" in check_names(scenario, "sales")
        assert "evidence" not in check_names(scenario, "sales")


@pytest.fixture
def bookshop(cli, tmp_path, monkeypatch):
    """The current folder, with the agent's two logs and the tree drafted from one."""
    shutil.copytree(Path(__file__).parents[1] / "examples/bookshop", tmp_path / "bookshop")
    monkeypatch.chdir(tmp_path / "bookshop")
    cli("draft", "log.jsonl")


def test_a_free_tree_has_no_plan_and_says_what_to_do(cli, bookshop):
    done = cli("plan")
    assert done.exit_code == 2 and "`speech: free`" in done.stderr and "treeaccept run LOG" in done.stderr


def test_a_pass_rate_is_not_advised_for_what_no_rate_forgives(cli, bookshop):
    cli("run", "mended.jsonl", "--out", "base")
    cli("run", "log.jsonl")
    regressions = json.loads(cli("diff", "base", "--format", "json").stdout)["regressions"]
    advised = {cause["target"]: bool(cause["advice"]) for cause in regressions}
    assert advised["change_address"] and not advised["cancel_order"]  # which acted without asking
