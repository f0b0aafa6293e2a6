"""`run --report FILE.jsonl`"""

import json
from collections import Counter
from pathlib import Path

import pytest
from support import conversation, healthy, held

import treeaccept
from treeaccept.verdict import finding_log

LOST = {"supplier": {"state": held(date=None)}, "documents": {"state": held(date=None)}}


def lines_of(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def test_a_line_says_all_of_one_finding(workspace):
    assert workspace.run("--report", "found.jsonl", turns=healthy(**LOST)).exit_code == 1
    cause, inherited = lines_of("found.jsonl")
    assert cause.pop("id").startswith("f")
    assert cause == {
        "conversation": "colloquial",
        "turn": 2,
        "where": "reports/turns/run.jsonl:6",
        "scenario": "inventory",
        "target": "stock->supplier",
        "family": "colloquial",
        "check": "scope",
        "outcome": "cause",
        "defect_class": "edge_carryover_gap",
        "slot": "date",
        "expected": "2020-03-31",
        "actual": None,
        "message": "date 2020-03-31 was lost",
        "by": "rule",
    }
    assert (inherited["turn"], inherited["outcome"]) == (3, "inherited")


def test_the_bytes_are_the_same_for_any_jobs_and_agree_with_the_matrix(workspace, monkeypatch):
    monkeypatch.setattr(finding_log, "BATCH", 7)
    monkeypatch.setattr(finding_log, "OPEN_BATCHES", 3)
    turns = [turn for n in range(60) for turn in conversation(name=f"c{n}", **(LOST if n % 3 else {}))]
    for jobs in (1, 3):
        workspace.run("--report", f"{jobs}.jsonl", "--jobs", jobs, turns=turns)
    assert Path("1.jsonl").read_bytes() == Path("3.jsonl").read_bytes()
    assert Counter(line["outcome"] for line in lines_of("3.jsonl")) == {"cause": 40, "inherited": 40}


def test_values_are_masked(workspace):
    workspace.run("--report", "found.jsonl", turns=healthy(supplier={"error": "no mailbox for pat@example.com"}))
    assert lines_of("found.jsonl")[0]["actual"].startswith("no mailbox for [email")
    assert "pat@" not in Path("found.jsonl").read_text(encoding="utf-8")


def test_it_replaces_its_own_file_and_never_a_log(workspace):
    assert [workspace.run("--report", "found.jsonl", turns=healthy(**LOST)).exit_code for _ in range(2)] == [1, 1]
    done = workspace.run("--report", workspace.TURNS)
    assert (done.exit_code, len(lines_of(workspace.TURNS))) == (2, 16)


def test_the_api_gives_the_same_as_a_table(workspace):
    workspace.run("--report", "found.jsonl", turns=healthy(**LOST))
    project = treeaccept.load_project()
    frame = project.judge(findings=True).findings.to_dataframe()
    assert json.loads(frame.to_json(orient="records")) == lines_of("found.jsonl")
    assert list(project.judge_turns(healthy(), findings=True).findings.to_dataframe()) == list(frame)
    assert len(list(project.judge(findings=True).findings.lines())) == len(frame)
    with pytest.raises(ValueError, match="findings=True"):
        _ = project.judge().findings
