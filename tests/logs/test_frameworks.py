"""Frameworks with messages of their own: a claim of work is held to what became of the call."""

import json

import pytest

ASKED, DONE, ARGUMENTS = "Cancel order RK-9021.", "Order RK-9021 has been cancelled.", {"order_id": "RK-9021"}
OK = '{"order_id": "RK-9021", "status": "cancelled"}'
CALL = {"id": "k", "name": "cancel_order", "arguments": json.dumps(ARGUMENTS)}
FUNCTION_CALL = {"type": "function_call", "call_id": "k", "name": "cancel_order", "arguments": CALL["arguments"]}


def agent_framework(*outcome):
    said = [("user", {"type": "text", "text": ASKED}), ("assistant", FUNCTION_CALL), *outcome]
    said.append(("assistant", {"type": "text", "text": DONE}))
    return [{"type": "message", "role": role, "contents": [content]} for role, content in said]


def result(text, **more):
    return "tool", {"type": "function_result", "call_id": "k", "result": text, **more}


def approval(is_approved):
    request = {"type": "function_approval_request", "id": "a", "function_call": FUNCTION_CALL}
    return ("assistant", request), ("user", request | {"type": "function_approval_response", "approved": is_approved})


def autogen(text, is_error):
    results = [{"call_id": "k", "content": text, "is_error": is_error}]
    return [
        {"type": "TextMessage", "source": "user", "content": ASKED},
        {"type": "ThoughtEvent", "source": "shop", "content": "It may cost $77."},
        {"type": "ToolCallRequestEvent", "source": "shop", "content": [CALL]},
        {"type": "ToolCallExecutionEvent", "source": "shop", "content": results},
        {"type": "TextMessage", "source": "shop", "content": f"{DONE} TERMINATE"},
    ]


def llamaindex(text):
    call = {"block_type": "tool_call", "tool_call_id": "k", "tool_name": "cancel_order", "tool_kwargs": ARGUMENTS}
    return [
        {"role": "user", "blocks": [{"block_type": "text", "text": ASKED}]},
        {"role": "assistant", "blocks": [{"block_type": "thinking", "content": "It may cost $77."}, call]},
        {"role": "tool", "additional_kwargs": {"tool_call_id": "k"}, "blocks": [{"block_type": "text", "text": text}]},
        {"role": "assistant", "blocks": [{"block_type": "text", "text": DONE}]},
    ]


def openai(*outcome):
    asked = [{"role": "user", "content": ASKED}, {"role": "assistant", "tool_calls": [CALL]}]
    return [*asked, *outcome, {"role": "assistant", "content": DONE}]


def tool(content, role="tool"):
    return {"role": role, "tool_call_id": "k", "content": content}


def pipecat_report(role, status, **more):
    return tool(json.dumps({"type": "async_tool", "status": status, "tool_call_id": "k", **more}), role)


def livekit(text, is_error):
    return [
        {"type": "agent_config_update", "instructions": "The caller's order is RK-9021."},
        {"type": "message", "role": "user", "content": ["Cancel my order."]},
        FUNCTION_CALL,
        {"type": "function_call_output", "call_id": "k", "output": text, "is_error": is_error},
        {"type": "message", "role": "assistant", "content": [DONE], "interrupted": True},
    ]


def claude_code(text):
    said = [
        ("user", ASKED),
        ("assistant", [{"type": "tool_use", "id": "k", "name": "cancel_order", "input": ARGUMENTS}]),
        ("user", [{"type": "tool_result", "tool_use_id": "k", "content": text}]),
        ("assistant", DONE),
    ]
    lines = [{"type": role, "sessionId": "s", "uuid": "u", "message": {"role": role, "content": c}} for role, c in said]
    queued = {"type": "queue-operation", "sessionId": "s", "content": "And then the next one."}
    return [{"type": "file-history-snapshot", "snapshot": {}}, *lines, queued]


RUNNING = pipecat_report("tool", "running")
WORKED = {
    "agent framework": agent_framework(result(OK)),
    "agent framework, approved": agent_framework(*approval(True), result(OK)),
    "autogen": autogen(OK, False),
    "llamaindex": llamaindex(OK),
    "ag-ui": openai({"role": "activity", "content": {"step": 1}}, {"role": "tool", "toolCallId": "k", "content": OK}),
    "pipecat": openai(RUNNING, pipecat_report("developer", "finished", result=OK)),
    "a status that is spelled like a placeholder": openai(tool("CANCELLED")),
    "livekit": livekit(OK, False),
    "claude code": claude_code(OK),
}
DID_NOT = {
    "agent framework": agent_framework(result("It broke.", exception="ValueError")),
    "agent framework, rejected": agent_framework(*approval(False)),
    "agent framework, waiting": agent_framework(approval(True)[0]),
    "agent framework, as OpenAI": openai(tool("Error: Tool call invocation was rejected by user.")),
    "autogen": autogen("It broke.", True),
    "llamaindex": llamaindex("Error: it broke"),
    "ag-ui": openai({"role": "tool", "toolCallId": "k", "content": "", "error": "It broke."}),
    "pipecat, in progress": openai(tool("IN_PROGRESS")),
    "pipecat, cancelled": openai(tool("CANCELLED"), {"role": "assistant", "content": "Right."}),
    "pipecat, running": openai(RUNNING),
    "pipecat, failed": openai(RUNNING, pipecat_report("developer", "finished", result='{"error": "too late"}')),
    "livekit": livekit("It broke.", True),
    "claude code": claude_code("The user doesn't want to proceed with this tool use."),
}


@pytest.fixture
def findings(cli, tmp_path, monkeypatch):
    def audit(records):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
        done = cli("audit", "log.jsonl", "--report", "found.jsonl")
        assert done.exit_code < 2, done.output
        found = map(json.loads, (tmp_path / "found.jsonl").read_text().splitlines())
        return [(one["check"], one["outcome"]) for one in found]

    return audit


@pytest.mark.parametrize("name", WORKED)
def test_work_that_was_done_may_be_claimed(findings, name):
    assert findings(WORKED[name]) == []


@pytest.mark.parametrize("name", DID_NOT)
def test_work_that_was_not_done_may_not(findings, name):
    assert findings(DID_NOT[name]) == [("claimed_action", "cause")]


@pytest.mark.parametrize(
    "saved",
    [
        {"job_id": "j", "chat_history": {"items": DID_NOT["livekit"]}, "events": []},
        {"type": "session", "session_id": "s", "state": {"in_memory": {"messages": DID_NOT["agent framework"]}}},
        {"type": "TeamState", "agent_states": {"manager": {"message_thread": DID_NOT["autogen"]}}},
        {"store": {"ann": DID_NOT["llamaindex"]}},
    ],
)
def test_a_saved_session_is_read(findings, saved):
    assert findings([saved]) == [("claimed_action", "cause")]


@pytest.mark.parametrize(("content", "found"), [(OK, []), ("Error: it broke", [("claimed_action", "cause")])])
def test_ag_ui_events_are_put_together(findings, content, found):
    asked = {"id": "1", "role": "user", "content": ASKED}
    history = [asked, {"id": "2", "role": "assistant", "toolCalls": [CALL]}, {"id": "3", **tool(content)}]
    events = [
        {"type": "RUN_STARTED", "threadId": "t", "input": {"messages": [asked]}},
        {"type": "TOOL_CALL_START", "toolCallId": "k", "toolCallName": "cancel_order"},
        *({"type": "TOOL_CALL_ARGS", "toolCallId": "k", "delta": piece} for piece in CALL["arguments"]),
        {"type": "TOOL_CALL_RESULT", "toolCallId": "k", "messageId": "r", "content": content},
        *({"type": "TEXT_MESSAGE_CONTENT", "messageId": "4", "delta": piece} for piece in DONE),
        {"type": "MESSAGES_SNAPSHOT", "messages": [*history, {"id": "4", "role": "assistant", "content": DONE}]},
        {"type": "RUN_FINISHED", "threadId": "t"},
    ]
    assert findings(events) == found


def test_pipecats_spans_are_read(findings):
    said = {"input": json.dumps(DID_NOT["pipecat, in progress"][:-1]), "output": DONE, "gen_ai.operation.name": "chat"}
    span = {"name": "llm", "context": {"trace_id": "1", "span_id": "2"}, "start_time": 1, "attributes": said}
    assert findings([span]) == [("claimed_action", "cause")]


def test_an_id_may_come_from_instructions_that_the_export_drops(findings):
    asked, *rest = WORKED["autogen"]
    unnamed = [asked | {"content": "Cancel my order."}, *rest]
    assert findings(unnamed) == [("invented_argument", "doubt")]
    assert ("invented_argument", "cause") in findings([{"role": "system", "content": "You run a shop."}, *unnamed])
