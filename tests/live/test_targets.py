"""`treeaccept drive` with a Python function or an OpenAI endpoint as its target."""

from pathlib import Path

import pytest
from servers import (
    KEY,
    PRONOUN,
    answered,
    completion,
    process,
    recorded,
    serving,
)

pytestmark = pytest.mark.usefixtures("project_with_a_key")


FUNCTION = f"""
import asyncio, sys, time
from sample_assistant import reply

KEYWORD bot(request):
    if request["user"] == {PRONOUN!r}:
        TROUBLE
    return reply(request)
"""


@pytest.mark.parametrize(
    ("keyword", "trouble", "told"),
    [
        ("def", "time.sleep(600)", "timed out after 0.7 s"),
        ("def", "1 / 0", "ZeroDivisionError"),
        ("def", "sys.exit(0)", "SystemExit"),
        ("async def", "await asyncio.sleep(600)", "timed out after 0.7 s"),
        ("async def", "sys.exit(0)", "SystemExit"),
        ("async def", "raise asyncio.CancelledError", "CancelledError"),
    ],
)
def test_a_function_that_hangs_or_raises_fails_its_turn_only(keyword, trouble, told):
    Path("bot.py").write_text(FUNCTION.replace("KEYWORD", keyword).replace("TROUBLE", trouble))
    driving = process("drive", "--python", "bot:bot", "--timeout", 0.7)
    assert told in driving.communicate(timeout=60)[0]
    assert (driving.returncode, answered(), len(recorded())) == (0, 7, 8)


@pytest.mark.parametrize("source", ["", "reply = 5", "raise SystemExit(0)"])
def test_a_function_that_cannot_be_had_is_refused(source):
    Path("bot.py").write_text(source)
    driving = process("drive", "--python", "bot:reply")
    assert "name it as module:function" in driving.communicate(timeout=60)[0]
    assert driving.returncode == 2


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_openai_gets_the_conversation_so_far(cli, path):
    with serving(lambda request: completion(f"reply {len(request['messages'])}")) as server:
        cli("drive", "--openai", server.url + path, "--model", "small", "--concurrency", 1)
    assert {(path, head["Authorization"]) for path, head in server.heads} == {("/v1/chat/completions", f"Bearer {KEY}")}
    assert server.requests[1]["model"] == "small"
    assert [(message["role"], message["content"]) for message in server.requests[1]["messages"]] == [
        ("user", "Show my orders from March"),
        ("assistant", "reply 1"),
        ("user", "What is the status of order A-1001?"),
    ]
    assert [turn["answer"] for turn in recorded()] == ["reply 1", "reply 3"] * 4


def test_the_system_prompt_is_sent_with_each_turn_and_recorded_with_the_first(cli):
    Path("prompt.txt").write_text("Будь краток.", encoding="utf-8")
    with serving(lambda _: completion("Hi")) as server:
        cli("drive", "--openai", server.url, "--model", "small", "--system", "prompt.txt")
        missing = cli("drive", "--openai", server.url, "--model", "small", "--system", "none.txt")
    assert [request["messages"][0] for request in server.requests] == [
        {"role": "system", "content": "Будь краток."}
    ] * 8
    assert [turn.get("system") for turn in recorded()] == ["Будь краток.", None] * 4
    assert (missing.exit_code, missing.stderr.startswith("none.txt: ")) == (2, True)


CALL = {"name": "find", "arguments": '{"month": "March"}'}
FOUND = [{"name": "find", "arguments": {"month": "March"}}]


@pytest.mark.parametrize(
    ("response", "key", "value"),
    [
        (completion([{"type": "text", "text": "Hi"}]), "answer", "Hi"),
        (completion(None, refusal="No."), "error", "No."),
        (completion("Half", "length"), "error", "the model stopped: length"),
        (completion(None, tool_calls=[{"id": "1", "type": "function", "function": CALL}]), "tool_calls", FOUND),
        (completion(None, "function_call", function_call=CALL), "tool_calls", FOUND),
        (completion("Hi"), "finish_reason", "stop"),
    ],
)
def test_openai_responses(cli, response, key, value):
    with serving(lambda _: response) as server:
        cli("drive", "--openai", server.url, "--model", "small")
    assert recorded()[0][key] == value
