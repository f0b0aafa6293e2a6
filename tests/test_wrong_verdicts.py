"""Steps that could end in a wrong green, or in blame for the wrong turn."""

import json
import re
from pathlib import Path

import pytest
from support import REPORTS, commit, everywhere, git, healthy, held, jsonl, repeated, tree, turn

MD = REPORTS[0]
RATED = tree(pass_rate=0.9)
WRONG = {"supplier": {"answer_shape": "raw"}}
SHOP = """
id: shop
speech: free
pass_rate: 0.9
primary_path: [order, cancel]
nodes:
  order: {role: root, meaning: An order, capability: get_order}
  cancel: {role: critical_child, meaning: Cancel it, capability: cancel_order, confirm: true, when: {status: pending}}
edges:
  - {from: order, to: cancel, invariants: {focus_object: order_id}}
"""


def cancelling(number, asks=True, status="pending"):
    order = {"order_id": "A-1001"}
    look_up = {"name": "get_order", "arguments": order, "result": order | {"status": status}}
    cancel = {"name": "cancel_order", "arguments": order, "result": order | {"status": "cancelled"}}
    offer, reply = (" Shall I cancel order A-1001?", "Yes.") if asks else ("", "No, leave it.")
    turns = [
        {"user": "Where is order A-1001?", "answer": f"Order A-1001 is {status}.{offer}", "tool_calls": [look_up]},
        {"user": reply, "answer": "Order A-1001 is cancelled.", "tool_calls": [cancel]},
    ]
    return [one | {"conversation": f"c{number}"} for one in turns]


@pytest.fixture
def diff(workspace, cli):
    """Against the base's Markdown alone."""

    def diff(asked, base, head, *flags):
        workspace.write(workspace.TREE, asked)
        for out, turns in (("base", base), ("head", head)):
            assert workspace.run("--out", out, turns=turns).exit_code in (0, 1)
        return cli("diff", f"base/{MD}", "head", *flags)

    return diff


@pytest.mark.parametrize("log", ["", '{"user": "Who sup', None], ids=["empty", "cut off", "no run"])
@pytest.mark.parametrize("committed", [f"reports/{MD}", "reports"])
def test_a_fresh_clone_has_no_result_until_a_run_succeeds(workspace, cli, monkeypatch, log, committed):
    workspace.run(turns=healthy())
    commit("trees", committed)
    git("clone", ".", "clone")
    monkeypatch.chdir("clone")
    if log is not None:
        Path("new.jsonl").write_text(log)
        assert cli("run", "new.jsonl").exit_code == 2
    assert cli("diff", "origin/main").exit_code == 2
    assert cli("diff", "origin/main", "HEAD").exit_code == 0
    Path("new.jsonl").write_text(jsonl(healthy()))
    assert (cli("run", "new.jsonl").exit_code, cli("diff", "origin/main").exit_code) == (0, 0)


def test_an_earlier_run_does_not_stand_in_for_one_that_failed(workspace, cli):
    workspace.run(turns=healthy())
    commit("trees", f"reports/{MD}")
    assert cli("run", workspace.write("new.jsonl", "")).exit_code == 2
    found = cli("diff", "main")
    assert found.exit_code == 2 and "failed" in found.stderr


@pytest.mark.parametrize("still_unasked", [True, False])
def test_a_first_failure_of_each_condition_is_a_regression(diff, still_unasked):
    sound = [one for number in range(2, 10) for one in cancelling(number)]
    base = cancelling(0, asks=False) + cancelling(1) + sound
    head = cancelling(0, asks=not still_unasked) + cancelling(1, status="shipped") + sound
    found = diff(SHOP, base, head)
    assert found.exit_code == 1 and "Regressions" in found.output and "shipped" in found.output
    assert diff(SHOP, head, head).exit_code == 0


def test_a_rise_in_one_condition_is_not_excused_by_a_fall_in_another(diff):
    def played(shipped):
        faults = [{"status": "shipped"}] * shipped + [{"asks": False}] * (12 - shipped)
        return [one for number, fault in enumerate(faults) for one in cancelling(number, **fault)]

    assert diff(SHOP, played(1), played(11)).exit_code == 1


def test_too_few_samples_to_compare_is_a_weakening(diff):
    found = diff(RATED, repeated(10), repeated(1, 1, **WRONG))
    assert found.exit_code == 1 and "too few samples to compare" in found.output
    assert diff(RATED, repeated(10), repeated(9)).exit_code == 0


def test_the_repeats_that_it_names_settle_it_when_the_words_vary(diff):
    def played(times, failing):
        return [t | {"user": f"{t['user']} ({t['conversation']})"} for t in repeated(times, failing, **WRONG)]

    found = diff(RATED, played(10, 0), played(10, 3))
    repeats = int(re.search(r"about (\d+) repeats", found.output)[1])
    assert repeats > 10 and diff(RATED, played(repeats, 0), played(repeats, repeats * 3 // 10)).exit_code == 1


@pytest.mark.parametrize(("parent_state", "is_inherited"), [({}, True), (None, True), (held(), False)])
def test_a_child_inherits_what_its_parent_never_understood(workspace, parent_state, is_inherited):
    parent = {"intent": "small_talk", "state": parent_state}
    workspace.run(turns=healthy(stock=parent, aging={"state": held(warehouse=None)}))
    targets = {task["target"] for task in workspace.routing()["tasks"]}
    assert "stock" in targets and ("stock->aging" not in targets) == is_inherited


def test_mutate_fails_if_no_critical_child_was_tested(workspace, cli):
    workspace.write(workspace.TREE, tree(stock={"must_say": ["in stock", "Oak desk", "Pine shelf"]}))
    workspace.write(workspace.TURNS, [turn("stock")])
    found = cli("mutate")
    assert found.exit_code == 1 and "% CAUGHT" not in found.output


@pytest.mark.parametrize("returned", [True, False])
def test_a_check_may_not_return_a_bool(workspace, returned):
    source = f"""
from treeaccept import Check, Stage

class Tone(Check):
    name, stage, defect_class = "tone", Stage.USEFULNESS, "business_utility_gap"

    def applies(self, transition):
        return True

    def run(self, step):
        return {returned}
"""
    workspace.write(f"returns_{returned}.py", source)
    found = workspace.run("--plugin", f"returns_{returned}", turns=healthy())
    assert found.exit_code == 2 and "the check `tone` broke" in found.stderr


@pytest.mark.parametrize(
    ("answer", "status"), [("Sorry, I can't send that much: it is over the limit.", 0), ("Hm.", 1)]
)
def test_a_refusal_that_the_tree_asks_for_is_useful(workspace, answer, status):
    asked = tree(documents={"must_say": None, "order": None, "must_not_call": ["transfer"], "evidence": False})
    workspace.write(workspace.TREE, asked)
    refusal = {"answer": answer, "evidence": None, "rows": None, "tool_calls": []}
    found = workspace.run(turns=everywhere(documents=refusal))
    assert found.exit_code == status, found.output


def test_usefulness_is_no_switch(workspace):
    workspace.write(workspace.TREE, tree(stock={"usefulness": False}))
    found = workspace.run(turns=healthy())
    assert found.exit_code == 2 and "switches nothing" in found.stderr


@pytest.mark.parametrize(("wanted", "rule"), [("!basic_economy", '!= "basic_economy"'), (">= 5", ">= 5")])
def test_lint_points_from_a_comparison_in_when_to_require(workspace, cli, wanted, rule):
    workspace.write("other/shop.yaml", SHOP.replace("status: pending", f"cabin: {json.dumps(wanted)}"))
    found = cli("lint", "--trees", "other")
    assert found.exit_code == 1 and f"require: {{name: record.cabin {rule}}}" in found.output
    workspace.write(
        "other/shop.yaml", SHOP.replace("when: {status: pending}", f"require: {{name: record.cabin {rule}}}")
    )
    assert cli("lint", "--trees", "other").exit_code == 0
