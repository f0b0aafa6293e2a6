"""The pytest plugin, in sessions of their own."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import run_module
from servers import PRONOUN, RECORDING, completion, recorded, routed_causes, serving, start_project

OWN = Path("reports/turns/pytest.jsonl")
QUIET = ("-q", "-p", "no:cacheprovider", "-W", "ignore::pytest.PytestAssertRewriteWarning")  # for what is preloaded
ASSISTANT = """
import pytest
from sample_assistant import reply

@pytest.fixture
def assistant():
    return reply
"""
DIALOGUES = f"""
import pytest
from sample_assistant import reply

def talk(record_turn, *texts, **keys):
    history = []
    for user in texts:
        history.append(reply({{"user": user, "history": history}}))
        record_turn(history[-1], user=user, **keys)

def test_polite(record_turn):
    talk(record_turn, "Show my orders from March", "What is the status of order A-1001?", conversation="typed")
    talk(record_turn, "Show my orders from March", 'Selected "A-1001": status', conversation="clicked")

class TestToken:  # an id that reads like a credential
    def test_casual(self, record_turn):
        talk(record_turn, "what did I buy in March?", "where's A-1001 got to")

def test_pronoun(record_turn):
    talk(record_turn, "Show my orders from March", {PRONOUN!r})
"""
DESK = """
id: desk
speech: free
primary_path: [find, close]
nodes:
  find: {role: root, meaning: A ticket is found, capability: get_ticket}
  close: {role: critical_child, meaning: It is closed, capability: close_ticket}
edges: [{from: find, to: close, invariants: {selected_object: id}}]
cases: {done: {goal: Have T-7 closed, writes: [close_ticket: {id: T-7}]}}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    write("pytest.ini", "[pytest]\npythonpath = .\ntestpaths = tests\n")
    write("tests/test_other.py", "def test_other(): pass")


@pytest.fixture
def starter(folder, cli):
    start_project(cli)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text(text)


def session(outcome, *words, exits=0, cwd="."):
    status, printed = run_module("pytest", *QUIET, *words, cwd=cwd)
    assert (status, printed.strip().splitlines()[-1].rpartition(" in ")[0]) == (exits, outcome), printed
    return printed


def verdict():
    return json.loads(Path("reports/routing.json").read_text())["verdict"]


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
@pytest.mark.parametrize("file", ["conftest.py", "tests/conftest.py", "tests/test_bot.py"])
def test_the_plan_appears_beside_the_assistant_fixture(starter, file, workers):
    write(file, ASSISTANT)
    write("tests/test_dialogues.py", DIALOGUES)
    session("8 passed", *workers)
    assert (len(recorded()), len(recorded(OWN)), verdict()) == (8, 8, "accepted")


def test_a_planned_test_fails_with_the_diagnosis_and_is_rerun_by_its_id(starter, monkeypatch):
    write("conftest.py", "")
    write("tests/conftest.py", ASSISTANT)
    monkeypatch.setenv("FORGETFUL", "1")
    output = session("1 failed, 4 passed", cwd="tests", exits=1)
    assert "orders->status (pronoun_followup): order A-1001 was lost [edge_carryover_gap]" in output
    assert routed_causes() == [("orders->status", "edge_carryover_gap")]
    monkeypatch.delenv("FORGETFUL")
    session("1 passed", output.partition("FAILED ")[2].split()[0], cwd="tests")
    assert (len(recorded()), verdict()) == (8, "not_accepted")  # the fix may have broken the others
    session("5 passed")
    assert (len(recorded()), verdict()) == (8, "accepted")


def test_a_few_planned_tests_that_show_nothing_new_leave_the_play_whole_but_do_not_pass_the_gate(starter):
    write("tests/conftest.py", ASSISTANT)
    session("5 passed", "--treeaccept-gate")
    before = RECORDING.read_bytes()
    output = session("1 passed, 4 deselected", "-k", "pronoun", "--treeaccept-gate", exits=1)
    assert ("left out 3 planned conversations" in output, RECORDING.read_bytes()) == (True, before)


def test_a_synchronous_assistant_may_run_its_own_event_loop(starter):
    own_loop = """
import asyncio

async def slow(request):
    return reply(request)

@pytest.fixture
def assistant():
    return lambda request: asyncio.run(slow(request))
"""
    write("tests/conftest.py", ASSISTANT + own_loop)
    session("5 passed", "--treeaccept-gate")


@pytest.mark.parametrize(
    ("fixture", "outcome", "why"),
    [
        ("pytest.skip('no key')", "1 passed, 4 skipped", "skipped: no key"),
        ("return object()", "1 passed, 4 skipped", "`assistant` is no function"),
        ("return lambda: None", "4 failed, 1 passed", "no usable reply"),
    ],
)
def test_the_gate_does_not_pass_on_earlier_results(starter, fixture, outcome, why):
    write("tests/conftest.py", ASSISTANT)
    session("5 passed")
    before = RECORDING.read_bytes()
    write("tests/conftest.py", ASSISTANT.replace("return reply", fixture))
    assert why in session(outcome, "--treeaccept-gate", exits=1)
    assert RECORDING.read_bytes() == before


def test_the_gate_fails_with_no_turn_and_with_no_tree():
    assert "no test recorded a turn" in session("1 passed", "--treeaccept-gate", exits=1)
    write("tests/test_own.py", "def test_own(record_turn): record_turn(user='Hi', answer='The password is hunter2')")
    assert "no tree" in session("2 passed", "--treeaccept-gate", exits=1)
    assert recorded(OWN)[0]["answer"] == "The password is hunter2"


@pytest.mark.parametrize(
    ("stop", "options", "outcome", "exits"),
    [("assert False", ["-x"], "1 failed, 1 passed", 1), ("raise KeyboardInterrupt", [], "1 passed", 2)],
    ids=["-x", "ctrl-c"],
)
def test_the_turns_of_tests_that_never_ran_stay(starter, stop, options, outcome, exits):
    write("tests/test_dialogues.py", DIALOGUES)
    session("4 passed")
    before = OWN.read_bytes()
    write("tests/test_dialogues.py", DIALOGUES.replace("class TestToken", f"def test_stop(): {stop}\nclass TestToken"))
    session(outcome, *options, exits=exits)
    assert OWN.read_bytes() == before


def test_each_parameter_of_the_fixture_plays_the_plan(starter):
    fixture = """
async def slow(request):
    return reply(request)

@pytest.fixture(params=[lambda request: 1 / 0, slow], ids=["broken", "sound"])
def assistant(request):
    return request.param
"""
    write("tests/test_bot.py", ASSISTANT + fixture)
    assert "ZeroDivisionError" in session("4 failed, 5 passed", exits=1)
    assert (len(recorded()), verdict()) == (12, "not_accepted")
    session("4 passed, 5 deselected", "-k", "sound")
    assert verdict() == "not_accepted"


def test_skipped_conversations_leave_the_results_alone(starter):
    write("tests/conftest.py", ASSISTANT)
    session("5 passed")
    before = RECORDING.read_bytes()
    write("tests/conftest.py", ASSISTANT.replace("return reply", "pytest.skip('no key')"))
    session("1 passed, 4 skipped")
    assert RECORDING.read_bytes() == before


def test_a_rerun_replaces_its_own_turns_and_a_deleted_test_loses_them(starter, monkeypatch):
    write("tests/test_dialogues.py", DIALOGUES)
    monkeypatch.setenv("FORGETFUL", "1")
    session("4 passed", "--treeaccept-gate", exits=1)
    monkeypatch.delenv("FORGETFUL")
    session("2 passed, 2 deselected", "-k", "pronoun or casual", "--treeaccept-gate")
    assert (len(recorded(OWN)), verdict()) == (8, "accepted")
    write("tests/test_dialogues.py", DIALOGUES.partition("def test_pronoun")[0])
    session("3 passed")
    assert routed_causes() == [("orders->status", "loop_coverage_gap")]


def test_an_unrelated_assistant_fixture_records_nothing(starter):
    write("tests/conftest.py", ASSISTANT.replace("return reply", "return object()"))
    session("1 passed, 4 skipped")
    session("1 passed", "-o", "treeaccept_plan=false")
    Path("paraphrase_families/orders.yaml").unlink()
    session("1 passed")
    assert not [path for path in Path("reports").rglob("*") if path.is_file()]


def test_an_unused_plugin_imports_nothing_and_writes_nothing():
    write("tests/conftest.py", "import pytest\n\n@pytest.fixture\ndef assistant(): return print")
    report = "import atexit, sys; atexit.register(lambda: open('modules', 'w').write(' '.join(sys.modules)))"
    write("conftest.py", report)
    before = set(Path().rglob("*"))
    printed = subprocess.check_output([sys.executable, "-B", "-m", "pytest", *QUIET], text=True)
    assert "1 passed" in printed and "treeaccept" not in printed
    assert set(Path().rglob("*")) - before == {Path("modules")}
    ours = {name for name in Path("modules").read_text().split() if name.startswith(("treeaccept", "msgspec"))}
    assert ours == {"treeaccept", "treeaccept.pytest_plugin"}


def test_a_check_of_the_users_own_judges_the_planned_tests(starter):
    check = """
import treeaccept

class Terse(treeaccept.Check):
    name, stage, defect_class = "terse", treeaccept.Stage.USEFULNESS, "business_utility_gap"

    def run(self, step):
        return treeaccept.failed("too chatty") if step.family == "pronoun_followup" else None
"""
    write("own_checks.py", check)
    write("tests/conftest.py", ASSISTANT)
    assert "too chatty" in session("1 failed, 4 passed", "--treeaccept-plugin", "own_checks", exits=1)
    assert routed_causes() == [("status", "business_utility_gap")]


def test_each_set_of_anchors_has_its_tests(starter):
    tree = Path("trees/orders.yaml")
    march = "{month: March, order: A-1001}"
    tree.write_text(tree.read_text().replace(march, f"[{march}, {{month: April, order: A-2002}}]"))
    write("tests/conftest.py", ASSISTANT)
    assert "A-2002" in session("4 failed, 5 passed", exits=1)  # the sample assistant knows only March


def test_the_planned_tests_have_the_user_who_answers_back():
    pytest.importorskip("pydantic_ai")
    shutil.copytree(Path(__file__).parents[2] / "examples/bank", ".", dirs_exist_ok=True)
    write("conftest.py", ASSISTANT.replace("sample_assistant", "agent"))
    session("33 passed", "--treeaccept-gate")
    assert verdict() == "accepted"


def test_a_model_plays_a_goal_and_its_turns_are_timed():
    write("trees/desk.yaml", DESK)
    call = {"name": "close_ticket", "arguments": {"id": "T-7"}, "result": {"id": "T-7", "status": "closed"}}
    turn = {"answer": "T-7 is closed.", "tool_calls": [call]}
    write("conftest.py", f"import pytest\n@pytest.fixture\ndef assistant(): return lambda request: {turn}")
    assert "--treeaccept-user-openai" in session("1 passed, 1 skipped", "-rs")
    lines = iter(["Please close T-7", "[END]"])
    with serving(lambda _: completion(next(lines))) as model:
        session("2 passed", "--treeaccept-user-openai", model.url, "--treeaccept-user-model", "small")
    [played] = recorded("reports/turns/desk.drive.jsonl")
    assert (played["user"], played["case"], played["seconds"] >= 0) == ("Please close T-7", "done", True)
