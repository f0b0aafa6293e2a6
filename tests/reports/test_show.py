"""`treeaccept show`"""

import re

import pytest
from support import FAMILIES, conversation, healthy, held, tree, turn

LOST = {"state": held(date=None)}
TASK = "inventory/stock->supplier/edge_carryover_gap"


def losing(count, family="colloquial"):
    return [t for number in range(count) for t in conversation(family, f"{family}-{number}", supplier=LOST)]


def shown(done):
    assert done.exit_code == 0, done.output
    return re.findall(r"(?m)^── (\S+)", done.output)


@pytest.mark.parametrize("name", [TASK, "stock->supplier", "inventory/stock->supplier"])
def test_it_prints_the_failing_conversations_whole_with_the_turn_marked(workspace, cli, name):
    workspace.run(turns=healthy() + losing(1))
    done = cli("show", name)
    assert shown(done) == ["colloquial-0"]
    assert re.findall(r"(?m)^(.) Turn (\d)", done.output) == [(" ", "1"), ("▌", "2"), (" ", "3"), (" ", "4")]
    assert "▌   ✗ date 2020-03-31 was lost" in done.output and "--limit" not in done.output


def test_it_prints_calls_with_their_results_and_errors(workspace, cli):
    calls = [
        {"name": "look_up", "arguments": {"id": 1234567890123456789}, "result": {"mail": "ann@example.com"}},
        {"name": "find_supplier", "arguments": {"item": "Oak desk"}, "result": "Error: no such item\n::error::x"},
    ]
    workspace.run(turns=healthy(supplier={"tool_calls": calls, "evidence": None, "answer": "No.\n::error::y"}))
    output = cli("show", "supplier").output
    assert 'call │ look_up {"id": 1234567890123456789}' in output and 'result │ {"mail": "[email' in output
    assert "error │ Error: no such item" in output and not re.search(r"(?m)^\s*::", output)


def test_the_limit_may_exceed_the_examples_that_a_run_keeps(workspace, cli):
    changed = (conversation(name=f"c{day}", supplier={"state": held(date=f"day {day}")}) for day in range(150))
    workspace.run(turns=[*healthy(), *losing(8), *(t for turns in changed for t in turns)])
    assert len(shown(cli("show", TASK))) == 3 and "raise --limit" in cli("show", TASK).output
    assert len(set(shown(cli("show", TASK, "--limit", 7)))) == 7
    everything = cli("show", TASK, "--limit", 500)
    assert len(set(shown(everything))) == 158 and "raise --limit" not in everything.output


def test_one_family(workspace, cli):
    workspace.run(turns=healthy() + losing(1) + losing(1, "canonical"))
    assert shown(cli("show", TASK, "--family", "canonical")) == ["canonical-0"]
    assert "Nothing failed here" in cli("show", "stock->supplier", "--family", FAMILIES[2]).output
    wrong = cli("show", TASK, "--family", "canonicl")
    assert wrong.exit_code == 2 and "`canonical`" in wrong.stderr


def test_it_reads_what_the_last_run_named(workspace, cli, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("logs") / "named.jsonl"
    workspace.write("named.jsonl", losing(1)).rename(elsewhere)
    workspace.write("other/tree.yaml", tree(id="other"))
    workspace.run(elsewhere, "--trees", "other", "--out", "out")
    assert shown(cli("show", "other/stock->supplier")) == ["colloquial-0"]
    workspace.write("given.jsonl", losing(1, "canonical"))
    assert shown(cli("show", "other/stock->supplier", "given.jsonl")) == ["canonical-0"]
    workspace.run(turns=healthy(supplier=LOST))
    assert shown(cli("show", TASK)) == ["colloquial"]


def test_a_cache_that_cannot_be_written_fails_no_run(workspace, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(workspace.write("a-file", "")))
    assert workspace.run(workspace.write("named.jsonl", healthy())).exit_code == 0


def test_an_inherited_fault_shows_where_it_began(workspace, cli):
    workspace.run(turns=healthy(supplier=LOST, documents=LOST))
    output = cli("show", "supplier->documents").output
    assert "caused by stock->supplier" in output
    assert output.index("Turn 2") < output.index("began here: date 2020-03-31 was lost") < output.index("Turn 3")


def test_what_was_not_judged_and_a_step_that_the_tree_lacks(workspace, cli):
    workspace.run(turns=[*healthy(aging={"intent": None}), turn("aging"), turn("documents")])
    assert "? intent is not recorded" in cli("show", "aging").output
    assert shown(cli("show", "inventory/aging->documents/loop_coverage_gap")) == ["extra"]


def test_an_unknown_name_is_refused_with_the_nearest(workspace, cli):
    workspace.run(turns=healthy())
    done = cli("show", "suplier")
    assert done.exit_code == 2 and "`supplier`" in done.stderr
