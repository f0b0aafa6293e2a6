"""The example bank, played from a copy of its folder as the docs tell."""

import asyncio
import json
import shutil
import sys
import threading
from pathlib import Path

import pytest
from aiohttp import web
from servers import recorded, routed_causes

pytest.importorskip("pydantic_ai")
BANK = Path(__file__).parents[2] / "examples/bank"


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    shutil.copytree(BANK, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("BANK_FAULT", raising=False)
    yield
    for module in ("agent", "teller", "serve"):
        sys.modules.pop(module, None)


@pytest.fixture
def without_variations():
    tree = Path("trees/bank.yaml")
    tree.write_text(tree.read_text().replace("vary:", "# vary:"))


@pytest.fixture
def url():
    from serve import application

    loop, runner = asyncio.new_event_loop(), web.AppRunner(application())
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield "http://{}:{}".format(*runner.addresses[0])
    asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def test_it_is_accepted_over_a_function_and_its_conditions_have_rows(cli):
    assert cli("lint").exit_code == 0
    assert cli("drive", "--python", "agent:reply").exit_code == 0
    assert cli("run").exit_code == 0
    [scenario] = json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["scenarios"]
    rows = {(row["id"], row["family"]) for row in scenario["rows"]}
    assert {("dispute", "declined"), ("transfer", "without_sign_in"), ("total", "typos")} <= rows
    skipping = [turn["user"] for turn in recorded("reports/turns/bank.drive.jsonl") if turn["turn"] == 1]
    assert any(text.startswith("I want to dispute the ") and "{" not in text for text in skipping)


def test_a_free_tree_is_driven_by_its_cases_and_a_fact_need_not_be_held(cli):
    shutil.rmtree("paraphrase_families")
    tree = Path("trees/bank.yaml")  # these users sign in on the way, and are not told so
    tree.write_text(tree.read_text().replace("must_say: [signed in]", "") + "speech: free\n")
    assert cli("drive", "--python", "agent:reply").exit_code == 0
    assert "Cases: 2 of 2 pass" in cli("run").output
    assert {defect_class for _, defect_class in routed_causes()} == {"loop_coverage_gap"}


@pytest.mark.parametrize("path", ["chat", "cookie", "stream"])
def test_it_is_accepted_over_http(cli, url, path, without_variations):
    body = [] if path == "chat" else ["--body", "body.json"]
    assert cli("drive", "--http", f"{url}/{path}", *body).exit_code == 0
    assert cli("run").exit_code == 0


@pytest.mark.parametrize(
    ("fault", "target", "defect_class"),
    [
        ("forgets_month", "charges->total", "edge_carryover_gap"),
        ("skips_sign_in", "transfer", "followup_action_resolution_gap"),
        ("never_confirms", "transfer", "followup_action_resolution_gap"),
        ("acts_on_no", "transfer", "followup_action_resolution_gap"),
        ("ten_times", "transfer", "followup_action_resolution_gap"),
        ("other_record", "charges->dispute", "edge_carryover_gap"),
        ("false_success", "dispute", "runtime_capability_gap"),
        ("asks_for_ever", "dispute", "semantic_understanding_gap"),
    ],
)
def test_a_fault_gives_one_task_at_its_step(cli, monkeypatch, without_variations, fault, target, defect_class):
    monkeypatch.setenv("BANK_FAULT", fault)
    assert cli("drive", "--python", "agent:reply").exit_code == 0
    assert cli("run").exit_code == 1
    assert routed_causes() == [(target, defect_class)]
