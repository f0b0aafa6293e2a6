"""A bare model with the project's tools, its server's failures, and the reset between conversations."""

import json
import sys
from pathlib import Path

import pytest
from servers import RECORDING, Raw, completion, healthy, recorded, serving

pytestmark = pytest.mark.usefixtures("project_with_a_key")
SHOP = '''
from datetime import date
from os.path import join

EVENTS = []

def get_order(id: int, on: date | None = None):
    """Look up an order."""
    return {"id": id + 1, "on": on}

async def cancel(id: int):
    raise ValueError("too late")

def _private(): ...

def reset():
    EVENTS.append("reset")

def broken():
    raise OSError("no database")
'''


@pytest.fixture(autouse=True)
def shop(project_with_a_key, monkeypatch):
    Path("toy_shop.py").write_text(SHOP, encoding="utf-8")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr("treeaccept.live.openai.RETRY_WAITS", (0, 0))
    yield
    sys.modules.pop("toy_shop", None)


@pytest.fixture
def chat(cli):
    def chat(reply, *options):
        with serving(reply) as server:
            done = cli("drive", "--openai", server.url, "--model", "small", "--concurrency", "1", *options)
        done.requests = server.requests
        return done

    return chat


def calling(name, arguments):
    def reply(request):
        if request["messages"][-1]["role"] == "tool":
            return completion("Done.") | {"usage": {"total_tokens": 7}}
        call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments}}
        return completion("One moment.", "tool_calls", tool_calls=[call]) | {"usage": {"total_tokens": 5}}

    return reply


def test_tools_are_offered_run_and_recorded(chat):
    reply = calling("get_order", '{"id": "7", "on": "2026-03-01"}')
    requests = chat(reply, "--tools", "toy_shop", "--before-each", "toy_shop:reset").requests
    offered = {tool["function"]["name"]: tool["function"] for tool in requests[0]["tools"]}
    assert list(offered) == ["get_order", "cancel", "broken"]
    assert offered["get_order"]["description"] == "Look up an order."
    assert offered["get_order"]["parameters"]["required"] == ["id"]
    assert [message["role"] for message in requests[2]["messages"]] == "user assistant tool assistant user".split()
    turn, result = recorded()[0], {"id": 8, "on": "2026-03-01"}
    assert json.loads(requests[1]["messages"][-1]["content"]) == turn["tool_calls"][0]["result"] == result
    assert (turn["answer"], turn["asides"], turn["tokens"], len(turn["tools"])) == ("Done.", ["One moment."], 12, 2)


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("cancel", '{"id": 1}', "ValueError: too late"),
        ("cancel", '{"id": "one"}', "Expected `int`"),
        ("cancel", '{"id', "Expected `object`"),
        ("join", "{}", "there is no tool"),
        ("_private", "{}", "there is no tool"),
    ],
)
def test_a_call_that_fails_is_told_to_the_model(chat, name, arguments, told):
    done = chat(calling(name, arguments), "--tools", "toy_shop")
    assert told in done.requests[1]["messages"][-1]["content"]
    assert recorded()[0]["tool_calls"][0]["error"]


def test_a_model_that_never_stops_calling_fails_its_turn(chat, monkeypatch):
    monkeypatch.setattr("treeaccept.live.openai.MAX_ROUNDS", 2)
    chat(lambda _: calling("get_order", '{"id": 1}')({"messages": [{"role": "user"}]}), "--tools", "toy_shop")
    assert "still calls tools" in recorded()[0]["error"] and len(recorded()[0]["tool_calls"]) == 2


@pytest.mark.parametrize("name", ["no_such_module", "toy_shop:reset"])
def test_tools_that_cannot_be_had_are_refused(chat, name):
    done = chat(lambda _: completion("Hi"), "--tools", name)
    assert (done.exit_code, done.requests) == (2, []) and f"{name}: " in done.output


@pytest.mark.parametrize("failure", [Raw(500), Raw(502), Raw(None)])
def test_a_models_server_is_tried_again(chat, failure):
    failures = [failure] * 2
    assert chat(lambda _: failures.pop() if failures else completion("Hi")).exit_code == 0
    assert {turn.get("answer") for turn in recorded()} == {"Hi"}


def test_a_server_that_keeps_failing_is_no_fault_of_the_assistant(chat):
    done = chat(lambda request: Raw(500, "overloaded") if request["messages"][1:] else completion("Hi"))
    assert (done.exit_code, len(done.requests)) == (2, 4) and "overloaded" in done.output
    assert not any("error" in turn for turn in recorded())


def test_the_world_is_reset_before_each_conversation_and_never_during_one(drive):
    def reply(request):
        sys.modules["toy_shop"].EVENTS.append(request["turn"])
        return healthy(request)

    drive(reply, "--before-each", "toy_shop:reset")
    expected = [event for turn in recorded() for event in (["reset", 1] if turn["turn"] == 1 else [turn["turn"]])]
    assert expected == sys.modules["toy_shop"].EVENTS


def test_a_reset_that_fails_stops_the_play(drive):
    done = drive(healthy, "--before-each", "toy_shop:broken")
    assert (done.exit_code, done.requests, RECORDING.exists()) == (2, [], False)
    assert "toy_shop:broken: failed (OSError: no database)" in done.output
