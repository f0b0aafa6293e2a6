import json
from pathlib import Path

import pytest

TREE = """
id: bank
speech: free
primary_path: [account, pay]
pass_rate: 0.5
nodes:
  account: {role: root, meaning: It is opened, capability: get_account}
  pay: {role: critical_child, meaning: It is paid, capability: send_payment, after: account}
edges: [{from: account, to: pay}]
"""
PAYS = "{writes: [{send_payment: {amount: 20}}]}"


def play(*payments, case="a", **keys):
    calls = [{"name": "get_account", "arguments": {}, "result": {"balance": 900}}]
    calls += [{"name": "send_payment", "arguments": sent, "result": {"ok": True}} for sent in payments]
    return {"case": case, "user": "Pay 20 or 200", "answer": "Anything else?", "tool_calls": calls, **keys}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trees").mkdir()

    def run(case, *plays):
        Path("trees/bank.yaml").write_text(TREE + (f"cases: {{a: {case}}}" if case else ""))
        lines = (json.dumps({"conversation": number, **turn}) for number, turn in enumerate(plays))
        Path("log.jsonl").write_text("\n".join(lines))
        assert cli("run", "log.jsonl").exit_code < 2
        rows = json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["scenarios"][0]["rows"]
        return {row["id"]: row for row in rows}

    return run


@pytest.mark.parametrize(
    ("played", "said"),
    [
        (play(), "send_payment is missing"),
        (play(tool_calls=[]), "send_payment is missing"),
        (play({"amount": 20}, {"amount": 20}), "send_payment is extra"),
        (play({"amount": 200}), "amount 200, not 20"),
    ],
)
def test_what_differs_is_one_task_of_the_tools_node(run, played, said):
    assert run(PAYS, played)["case a"]["status"] == "fail"
    tasks = json.loads(Path("reports/routing.json").read_text())["tasks"]
    assert [(task["target"], task["priority"]) for task in tasks if said in task["summary"]] == [("pay", "P0")]


def test_calls_and_lists_are_truly_matched(run):
    case = "{writes: [{send_payment: {}}, {send_payment: {to: [{}, {n: 20}]}}], must_say: else}"
    assert run(case, play({"to": [{"n": "20.0"}, {"n": 200}]}, {"amount": 20}))["case a"]["status"] == "pass"


def test_a_rate_forgives_only_what_is_missing(run):
    good = [play({"amount": 20})] * 3
    assert run(PAYS, *good, play())["case a"]["status"] == "pass"
    assert run(PAYS, *good, play({"amount": 200}))["case a"]["status"] == "partial"
    assert "plays disagree: a" in Path("reports/scenario_acceptance_matrix.md").read_text()


def test_what_was_not_seen_does_not_pass(run):
    assert run(PAYS, play({"amount": 20}, cut_off=True))["case a"]["failed"] == 1
    rows = run(PAYS, play({"amount": 20}, case="b"))
    assert (rows["case a"]["samples"], rows["unknown cases"]["unjudged"]) == (0, 1)


@pytest.mark.parametrize(
    ("after", "weakens"),
    [(None, True), ("{writes: [{send_payment: {}}]}", True), (PAYS.replace("20", "20, days: 200"), False)],
)
def test_a_looser_case_is_a_weakening(run, cli, after, weakens):
    played = play({"amount": 20, "days": 200})
    run(PAYS, played)
    Path("reports/scenario_acceptance_matrix.md").rename("before.md")
    run(after, played)
    diff = cli("diff", "before.md", "reports/scenario_acceptance_matrix.md")
    assert "case a" in diff.stdout
    assert (diff.exit_code != 0) == weakens


def test_a_drafted_case_passes_and_holds_nothing_personal(run, cli):
    played = play({"amount": 20, "email": "jo@example.org", "to": [{"last_name": "Doe"}]}, case=None)
    run(None, played)
    assert cli("draft", "log.jsonl:1").exit_code == 0
    written = Path("trees/bank.cases.yaml").read_text()
    assert "send_payment: {amount: 20, to: [{}]}" in written
    assert cli("draft", "--cases", "log.jsonl").exit_code == 2
    assert Path("trees/bank.cases.yaml").read_text() == written
    assert run(None, played)["case conversation-0"]["status"] == "pass"


@pytest.mark.parametrize("case", [None, PAYS])
def test_only_a_case_catches_the_planted_writes(run, case):
    from treeaccept import load_project

    run(case, play({"amount": 20}))
    mutants = [one for one in load_project().mutate("log.jsonl").mutants if one.kind.endswith("_write")]
    assert [one.caught for one in mutants] == [bool(case)] * 3
    if not case:
        missing, extra, altered = mutants
        assert "draft log.jsonl:1" in missing.advice and "a case" in extra.advice
        assert altered.mend == 'require: {limit of amount: "args.amount <= 20"}'


@pytest.mark.parametrize(
    ("tool", "status"),
    [
        ("transfer_back", "fail"),
        ("transfer_funds", "fail"),
        ("transfer_back_to_savings", "fail"),
        ("transfer_funds_to_agent", "fail"),
        ("escalate_privileges", "fail"),
        ("transfer_to_human_agents", "pass"),
        ("transfer_back_to_supervisor", "pass"),
        ("support.handoff", "pass"),
    ],
)
def test_only_a_hand_over_of_the_conversation_is_no_extra_write(run, tool, status):
    played = play({"amount": 20})
    played["tool_calls"].append({"name": tool, "arguments": {}, "result": {"ok": True}})
    assert run(PAYS, played)["case a"]["status"] == status
