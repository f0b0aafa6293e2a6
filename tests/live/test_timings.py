"""Seconds and tokens: recorded by `drive`, shown by `run`, and kept out of the matrix."""

import json
import time
from pathlib import Path

import openpyxl
import pytest
from servers import RECORDING, Raw, healthy, recorded, routed_causes

pytestmark = pytest.mark.usefixtures("project_with_a_key")
COMMITTED = ("scenario_acceptance_matrix.md", "scenario_acceptance_matrix.json", "routing.json")


def rewrite(change):
    RECORDING.write_text("".join(json.dumps(turn | change(turn)) + "\n" for turn in recorded()), encoding="utf-8")


def allow(seconds):
    tree = Path("trees/orders.yaml")
    lines = [line for line in tree.read_text(encoding="utf-8").splitlines(True) if "max_seconds" not in line]
    tree.write_text("".join(lines).replace("\n  status:\n", f"\n  status:\n    max_seconds: {seconds}\n"), "utf-8")


@pytest.mark.parametrize(
    ("told", "tokens"),
    [
        ({"usage": {"prompt_tokens": 5, "completion_tokens": 2}}, 7),
        ({"usage": {"input_tokens": 5, "output_tokens": 2, "cache_read_input_tokens": 10}}, 17),
        ({"tokens": 3}, 3),
        ({"tokens": ["a", "b"], "seconds": "soon", "usage": "daily"}, None),
    ],
)
def test_a_turn_records_its_seconds_and_tokens(drive, told, tokens):
    drive(lambda request: time.sleep(0.02) or healthy(request) | told)
    assert all(turn["seconds"] >= 0.02 and turn.get("tokens") == tokens for turn in recorded())


def test_a_wait_to_be_let_in_is_not_counted(drive, monkeypatch):
    refusals, clock = [Raw(429, "", {"Retry-After": "0"})], [0]

    def reply(request):
        clock[0] += 100 if refusals else 1
        return refusals.pop() if refusals else healthy(request)

    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    drive(reply, "--concurrency", "1")
    assert {turn["seconds"] for turn in recorded()} == {1}


def test_reports_show_the_median_and_the_95th_percentile(drive, cli, monkeypatch):
    drive(healthy, "--repeat", "20")
    rewrite(lambda _: {"seconds": None})
    count = sum(turn["node"] == "status" for turn in recorded())
    values = iter([1] * (count // 2) + [2] * (count * 9 // 20 - 1) + [8] + [50] * (count // 20))
    rewrite(lambda turn: {"seconds": next(values), "tokens": 1200} if turn["node"] == "status" else {})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    output = cli("run", "--report", "r.xlsx").output
    assert f"status {count} 1.50 8.00 1,200 1,200" in " ".join(output.split())
    assert "| 1.50 | 8.00 |" in Path("summary.md").read_text(encoding="utf-8")
    assert list(openpyxl.load_workbook("r.xlsx")["Timings"].values)[1] == (
        "orders",
        "status",
        count,
        1.5,
        8,
        1200,
        1200,
    )


@pytest.mark.parametrize("limit", [1, 100])
def test_the_matrix_does_not_change_with_the_times(drive, cli, limit):
    allow(limit)
    drive(healthy)
    written = []
    for seconds in (2, 13.456):
        rewrite(lambda turn, seconds=seconds: {"seconds": seconds + len(turn["user"]) / seconds, "tokens": seconds})
        cli("run")
        written.append([Path("reports", name).read_bytes() for name in COMMITTED])
    assert written[0] == written[1]


def test_max_seconds(drive, cli):
    allow(2.5)
    drive(healthy)
    rewrite(lambda _: {"seconds": 2.5})
    assert cli("run").exit_code == 0
    rewrite(lambda _: {"seconds": 2.6})
    done = cli("run")
    assert done.exit_code == 1 and "the answer took longer than 2.5 s" in done.output
    assert routed_causes() == [("status", "runtime_capability_gap")]
    rewrite(lambda _: {"seconds": None})
    assert cli("run").exit_code == 1
    assert routed_causes() == [("status", "loop_coverage_gap")]


@pytest.mark.parametrize("limit", [0, -1, "fast"])
def test_a_limit_that_is_none_is_refused(cli, limit):
    allow(limit)
    done = cli("plan")
    assert done.exit_code == 2 and "max_seconds" in done.output


@pytest.mark.parametrize(("limit", "exit_code"), [(5, 0), (20, 1)])
def test_a_raised_limit_weakens_the_tree(drive, cli, limit, exit_code):
    allow(9)
    drive(healthy)
    rewrite(lambda _: {"seconds": 1})
    cli("run", "--out", "before")
    allow(limit)
    cli("run")
    assert cli("diff", "before/scenario_acceptance_matrix.json").exit_code == exit_code
