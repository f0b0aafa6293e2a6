"""A verdict rests on one whole, present play."""

import itertools
import json
import signal
import threading
from pathlib import Path

import pytest
from servers import (
    PRONOUN,
    RECORDING,
    Raw,
    healthy,
    process,
    recorded,
    routed,
    routed_causes,
    serving,
    start_project,
    untimed,
)
from support import jsonl, without

WORDINGS = Path("paraphrase_families/orders.yaml")
LOST_ORDER = "orders/orders->status/edge_carryover_gap"
GAP = "loop_coverage_gap"


@pytest.fixture(autouse=True)
def starter(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    start_project(cli)


def forgets_on(words):
    return lambda request: healthy(request) | ({"state": {"month": "March"}} if words in request["user"] else {})


def after(count, trouble):
    calls = itertools.count()
    return lambda request: healthy(request) if next(calls) < count else trouble(request)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def broken(drive, cli):
    drive(forgets_on(PRONOUN))
    assert cli("run").exit_code == 1


@pytest.mark.parametrize("option", [["--failing"], ["--task", LOST_ORDER]])
def test_a_replay_goes_on_to_the_rest_once_the_fix_shows(broken, drive, cli, option):
    done = drive(forgets_on("got to"), *option)
    assert (done.requests[1]["user"], len(done.requests), cli("run").exit_code) == (PRONOUN, 8, 1)
    assert [task["failing_families"] for task in routed()] == [["colloquial"]]
    drive(healthy, *option)
    assert (len(recorded()), cli("run").exit_code) == (8, 0)


def test_a_replay_that_still_fails_spares_the_rest(broken, drive, cli):
    assert len(drive(forgets_on(PRONOUN), "--failing").requests) == 2
    assert (cli("run").exit_code, [task["id"] for task in routed()]) == (1, [LOST_ORDER])


def test_after_stopping_early_the_task_is_fixed_but_nothing_is_accepted(broken, drive, cli):
    done = drive(healthy, "--task", LOST_ORDER, "--stop-early")
    assert (len(done.requests), "unfinished" in done.output) == (2, True)
    assert cli("run", "--task", LOST_ORDER).exit_code == 0
    done = cli("run", "--report", "all.xml", "--report", "all.html")
    assert (done.exit_code, "unfinished" in done.output, "<failure" in Path("all.xml").read_text()) == (1, True, True)
    [task] = routed()
    assert cli("run", "--task", task["id"]).exit_code == 1
    drive(healthy, "--task", task["id"])
    assert (cli("run", "--task", task["id"]).exit_code, cli("run").exit_code) == (0, 0)


@pytest.mark.parametrize("options", [[], ["--repeat", 2]])
def test_a_replay_keeps_the_number_of_repeats(drive, cli, options):
    def flaky():
        luck = itertools.cycle([healthy] * 4 + [forgets_on(PRONOUN)])
        return lambda request: (next(luck) if request["user"] == PRONOUN else healthy)(request)

    drive(flaky(), "--repeat", 5)
    cli("run")
    drive(flaky(), "--failing", *options)
    assert (len(recorded()), cli("run").exit_code) == (40, 1)


@pytest.mark.parametrize(
    ("sent", "sigint", "status"),
    [
        (signal.SIGINT, signal.SIG_DFL, 130),
        (signal.SIGTERM, signal.SIG_DFL, 130),
        (signal.SIGTERM, signal.SIG_IGN, 130),
        (signal.SIGKILL, signal.SIG_DFL, -9),
    ],
    ids=["ctrl-c", "sigterm", "sigterm to a background job", "kill -9"],
)
def test_a_drive_that_is_stopped_loses_nothing_and_is_not_accepted(drive, cli, sent, sigint, status):
    def interrupt(_):
        driving.send_signal(sent)
        over.wait(30)

    drive(healthy)
    earlier = recorded()
    over, before = threading.Event(), signal.signal(signal.SIGINT, sigint)
    with serving(after(3, interrupt)) as server:
        driving = process("drive", "--http", server.url, "--concurrency", 1)
        signal.signal(signal.SIGINT, before)
        output = driving.communicate(timeout=20)[0]
        over.set()
    assert (driving.returncode, "Traceback" in output) == (status, False), output
    assert (recorded()[:8], len(recorded()), cli("run").exit_code) == (earlier, 11, 1)
    drive(healthy, "--failing")
    assert (untimed(recorded()), cli("run").exit_code) == (untimed(earlier), 0)


def test_a_drive_that_is_cut_short_hides_no_earlier_fault(broken, drive, cli):
    assert drive(after(5, lambda _: Raw(401)), "--concurrency", 1).exit_code == 2
    assert (cli("run").exit_code, [task["id"] for task in routed()]) == (1, [LOST_ORDER])


def test_a_first_play_that_covers_every_row_but_not_every_repeat_is_not_accepted(drive, cli):
    drive(after(8, lambda _: Raw(401)), "--concurrency", 1, "--repeat", 2)
    assert (len(recorded()), cli("run").exit_code) == (8, 1)


def test_half_a_line_from_a_killed_drive_does_not_stop_the_next(drive, cli):
    drive(after(3, lambda _: Raw(401)), "--concurrency", 1)
    RECORDING.write_bytes(RECORDING.read_bytes()[:-40])
    assert (drive(healthy).exit_code, cli("run").exit_code) == (0, 0)


@pytest.mark.parametrize("new", ["any news of it?", f"[{PRONOUN!r}, 'any news of it?']"], ids=["edited", "added"])
def test_a_wording_that_was_not_played_is_a_gap(drive, cli, new):
    drive(healthy)
    edit(WORDINGS, PRONOUN, new)
    assert cli("run").exit_code == 1
    [task] = routed()
    assert (task["target"], task["defect_class"], "any news of it?" in task["summary"]) == ("status", GAP, True)
    assert cli("run", "--task", task["id"]).exit_code == 1
    drive(healthy, "--failing")
    assert cli("run").exit_code == 0


def test_a_wording_counts_as_played_if_another_log_has_it(drive, cli):
    drive(healthy)
    edit(WORDINGS, PRONOUN, f"[{PRONOUN!r}, 'any news of it?']")
    turns = [turn | {"conversation": "own"} for turn in without(recorded(), "node", "family")]
    opening, follow_up = next(pair for pair in itertools.pairwise(turns) if pair[1]["user"] == PRONOUN)
    Path("reports/turns/own.jsonl").write_text(jsonl([opening, follow_up | {"user": "Any news of it"}]))
    assert cli("run").exit_code == 0


def test_a_log_that_drive_did_not_write_need_not_hold_every_wording(drive, cli):
    drive(healthy)
    RECORDING.rename("reports/turns/own.jsonl")
    edit(WORDINGS, PRONOUN, "any news of it?")
    assert cli("run").exit_code == 0


def test_a_wording_behind_a_failed_turn_is_no_task_of_its_own(drive, cli):
    edit(WORDINGS, PRONOUN, f"[{PRONOUN!r}, 'any news of it?']")
    drive(after(8, lambda _: Raw(500)), "--concurrency", 1)
    assert (cli("run").exit_code, routed_causes()) == (1, [("orders", "runtime_capability_gap")])


def test_the_sample_results_never_count_beside_others(cli, monkeypatch):
    cli("init", "fresh")
    monkeypatch.chdir("fresh")
    done = cli("run")
    assert (done.exit_code, "sample results" in done.output) == (0, True)
    own = [turn | {"conversation": turn["conversation"][:17]} for turn in recorded()]
    Path("reports/turns/own.jsonl").write_text(jsonl(own[:2]))
    assert cli("run").exit_code == 1
    Path("reports/turns/own.jsonl").write_text(jsonl(own))
    assert cli("run").exit_code == 0
    assert json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["turns"] == 8


def test_asking_which_order_is_no_fix(broken, drive, cli):
    asks_back = {"answer": "Which order?", "intent": "order_status", "tool_calls": []}
    drive(lambda request: asks_back if request["user"] == PRONOUN else healthy(request), "--failing")
    done = cli("run", "--task", LOST_ORDER)
    assert (done.exit_code, "is not fixed" in done.output) == (1, True)


def test_a_fix_that_breaks_another_scenario_is_found(drive, cli):
    cli("new", "tree", "refunds")
    edit(Path("paraphrase_families/refunds.yaml"), "got to", "gone")
    drive(forgets_on("got to"))
    cli("run")
    drive(forgets_on("gone"), "--task", LOST_ORDER)
    assert (cli("run").exit_code, [task["scenario"] for task in routed()]) == (1, ["refunds"])


def test_a_pass_rate_forgives_no_unplayed_wording(drive, cli):
    edit(Path("trees/orders.yaml"), "nodes:", "pass_rate: 0.5\nnodes:")
    calls = itertools.count()
    drive(lambda request: Raw(500) if next(calls) == 3 else healthy(request), "--repeat", 4, "--concurrency", 1)
    assert cli("run").exit_code == 0
    edit(WORDINGS, PRONOUN, "any news of it?")
    assert cli("run").exit_code == 1
