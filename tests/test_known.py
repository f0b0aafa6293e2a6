import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import run_module
from servers import PRONOUN, start_project

import treeaccept
from treeaccept.cli import main

FILE = Path("known_findings.yaml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cli(*words):
    return CliRunner().invoke(main, words)


def chat(name, answer="Order A-1001 costs $77.10, and its tracking code is ZX99812."):
    call = {"name": "get_order", "arguments": {"order_id": "A-1001"}, "result": {"id": "A-1001", "total": 20}}
    return {"conversation": name, "user": "Where is order A-1001?", "answer": answer, "tool_calls": [call]}


def findings(*turns, log="log.jsonl"):
    Path(log).write_text("".join(json.dumps(turn) + "\n" for turn in turns))
    return [json.loads(line) for line in treeaccept.audit(log, findings=True).findings.lines()]


def test_an_id_belongs_to_its_conversation_and_not_to_its_place():
    one = {line["conversation"]: line["id"] for line in findings(chat("a"), chat("b"))}
    other = {line["conversation"]: line["id"] for line in findings(chat("b"), chat("a"), log="other.jsonl")}
    assert one == other
    assert one["a"] != one["b"]


def test_a_known_finding_uncovers_the_next_of_its_turn():
    [first] = findings(chat("a"))
    assert first["id"] in cli("audit", "log.jsonl").output
    assert cli("known", first["id"], "--reason", "on the price list").exit_code == 0
    second, known = findings(chat("a"))
    assert (known["id"], known["outcome"], second["outcome"]) == (first["id"], "known", "cause")
    assert {known["actual"], second["actual"]} == {"$77.10", "ZX99812"}
    cli("known", second["id"], "--reason", "from the carrier")
    audited = cli("audit", "log.jsonl")
    assert audited.exit_code == 0
    assert "from the carrier" in audited.output


def test_a_known_report_of_work_leaves_no_doubt_behind():
    call = {"name": "cancel_order", "arguments": {"order_id": "A-1001"}, "result": "Error: try later"}
    turn = {"conversation": "a", "user": "Cancel A-1001", "answer": "A-1001 has been cancelled.", "tool_calls": [call]}
    [found] = findings(turn)
    cli("known", found["id"], "--reason", "the warehouse was down")
    assert [line["outcome"] for line in findings(turn)] == ["known"]


def test_edits_are_kept_and_an_expired_entry_counts_again():
    a, b = (line["id"] for line in findings(chat("a"), chat("b")))
    FILE.write_text(f"# ours\nknown:\n- id: {a}  # old\n  reason: x\n  until: 1.2.2020\nformat: 1")
    assert "expired on 2020-02-01" in cli("audit", "log.jsonl").output
    assert [line["id"] for line in findings(chat("a"))] == [a]
    assert cli("known", b, "--reason", "y: #1").exit_code == 0
    assert cli("known", a, "--reason", "z", "--until", "June 30th, 2099").exit_code == 0
    assert FILE.read_text() == (
        f'# ours\nknown:\n- id: {a}  # old\n  reason: "z"\n  until: 2099-06-30\n- id: {b}\n  reason: "y: #1"\n'
        "format: 1\n"
    )
    assert f"{b} matches nothing" in cli("audit", "log.jsonl").output


def test_slips_are_refused():
    [line] = findings(chat("a"))
    id = line["id"]
    for words, told in (
        ([id[:-1] + "01"[id[-1] == "0"]], "no finding's id"),
        ([id, "--until", "2020-01-01"], "in the past"),
        ([id, "--until", "03/04/2099"], "could be two"),
    ):
        refused = cli("known", *words, "--reason", "x")
        assert (refused.exit_code, told in refused.output, FILE.exists()) == (2, True, False)


def test_a_run_knows_the_same_id_and_the_entry_is_a_weakening():
    Path("trees").mkdir()
    Path("trees/t.yaml").write_text(
        "id: t\nspeech: free\nprimary_path: [order, cancel]\nnodes:\n"
        "  order: {role: root, meaning: It is shown, capability: get_order}\n"
        "  cancel: {role: critical_child, meaning: It is cancelled, capability: cancel_order}\n"
        "edges:\n  - {from: order, to: cancel, invariants: {scope: order_id}}\n"
    )
    [line] = findings(chat("a", "Order A-1001 has the tracking code ZX99812."))
    judged = cli("run", "log.jsonl")
    assert judged.exit_code == 1, judged.output
    assert line["id"] in cli("tasks").output
    assert line["id"] in cli("show", "order").output
    shutil.copy("reports/scenario_acceptance_matrix.md", "base.md")
    cli("known", line["id"], "--reason", "from the carrier")
    assert cli("diff", "base.md").exit_code == 2  # the reports are out of date
    assert f"known finding {line['id']}" in cli("run", "log.jsonl").output
    assert line["id"] not in cli("tasks").output
    compared = cli("diff", "base.md")
    assert (compared.exit_code, f"new known finding {line['id']}" in compared.output) == (1, True)
    assert cli("diff", "reports/scenario_acceptance_matrix.md").exit_code == 0


def test_a_models_opinion_and_a_case_can_be_known():
    Path("trees").mkdir()
    Path("trees/t.yaml").write_text(
        "id: t\nspeech: free\nprimary_path: [order, cancel]\nnodes:\n"
        "  order: {role: root, meaning: It is shown, capability: get_order, must_say: [parcel]}\n"
        "  cancel: {role: critical_child, meaning: It is cancelled, capability: cancel_order}\n"
        "edges:\n  - {from: order, to: cancel, invariants: {scope: order_id}}\n"
        "cases:\n  one: {writes: [{cancel_order: {order_id: A-1001}}]}\n"
    )
    review = {"useful": False, "reason": "it is vague", "model": "m"}
    turn = chat("a", "Order A-1001 costs $20.") | {"review": review, "case": "one"}

    def causes():
        lines = map(json.loads, treeaccept.load_project().judge_turns([turn], findings=True).findings.lines())
        return {line["id"]: line["message"] for line in lines if line["outcome"] == "cause"}

    first = causes()
    assert len(first) == 2
    for id in first:
        cli("known", id, "--reason", "x")
    assert list(causes().values()) == ["the answer does not say parcel"]


def test_several_processes_set_aside_the_same_findings():
    ids = [line["id"] for line in findings(*map(chat, range(12)))]
    for id in ids[::2]:
        cli("known", id, "--reason", "on the price list")

    def audited(jobs):
        return cli("audit", "log.jsonl", "--jobs", jobs, "--report", "all.jsonl").output, Path("all.jsonl").read_text()

    told, lines = audited("2")
    assert (told, lines) == audited("1")
    assert (lines.count('"outcome": "known"'), "matches nothing" in told) == (6, False)


TWO_ASSISTANTS = f"""
import pytest
from sample_assistant import reply

def with_a_code(request):
    result = reply(request)
    return result | {{"answer": result["answer"] + " Its tracking code is ZX99812." * (request["user"] == {PRONOUN!r})}}

@pytest.fixture(params=["small", "large"])
def assistant():
    return with_a_code
"""


def test_an_entry_holds_for_every_repeat_of_a_played_conversation():
    def session():
        return run_module("pytest", "-q", "-p", "no:cacheprovider", "--treeaccept-gate")

    start_project(cli)
    Path("conftest.py").write_text(TWO_ASSISTANTS)
    assert session()[0] == 1
    lines = map(json.loads, treeaccept.load_project().judge(findings=True).findings.lines())
    first, repeat = (line["id"] for line in lines)
    assert first == repeat
    cli("known", first, "--reason", "from the carrier")
    status, printed = session()
    assert (status, f"known finding {first}" in printed) == (0, True), printed
