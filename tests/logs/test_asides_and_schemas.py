"""The text that came with a call, and the tools that were on offer, from every kind of log."""

import json

import pytest
from test_formats import (
    ANSWER,
    ARGS,
    ASIDE,
    ASK,
    FOUND,
    LOGS,
    O_ASK,
    O_CALL,
    O_FOUND,
    O_SAY,
    OPENAI,
    SAY,
    USER,
    chat,
    otlp,
    said,
    span,
    text,
    values,
)

import treeaccept
from treeaccept.project import load_project

PARAMETERS = {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}
NAMED = {"name": "find", "description": "Finds a supplier."}
SCHEMA = NAMED | {"parameters": PARAMETERS}
O_ASIDE = O_CALL | {"parts": said("assistant", ASIDE)["parts"] + O_CALL["parts"]}
UI_CALL = {"type": "tool-find", "toolCallId": "1", "state": "output-available", "input": ARGS, "output": FOUND}
WITH_ASIDES = {
    **{name: LOGS[name] for name in ("openai", "openai request", "anthropic", "anthropic server tool", "langchain")},
    "inspect": LOGS["inspect"],
    "native, as one text": [{"conversation": "c", "user": ASK, "answer": SAY, "asides": ASIDE}],
    "commentary": [USER, ANSWER | {"content": ASIDE, "phase": "commentary"}, ANSWER],
    "a message of its own": [USER, ANSWER | {"content": ASIDE}, OPENAI[2] | {"content": None}, *OPENAI[3:]],
    "vercel": [USER, {"role": "assistant", "parts": [text(ASIDE), UI_CALL, text(SAY)]}],
    "sharegpt": [
        {"from": "human", "value": ASK},
        {"from": "gpt", "value": f'<think>Hm.</think>{ASIDE}\n<tool_call>{{"name": "find"}}</tool_call>'},
        {"from": "tool", "value": "ok"},
        {"from": "gpt", "value": SAY},
    ],
    "a trace": otlp(span(1, chat([O_ASK], O_ASIDE)), span(2, chat([O_ASK, O_ASIDE, O_FOUND], O_SAY))),
    "a history without it": otlp(span(1, chat([O_ASK], O_ASIDE)), span(2, chat([O_ASK, O_CALL, O_FOUND], O_SAY))),
}
WITH_SCHEMAS = {
    "openai": {"messages": OPENAI, "tools": [{"type": "function", "function": SCHEMA}]},
    "functions": {"messages": OPENAI, "functions": [SCHEMA]},
    "as a text": {"messages": OPENAI, "tools": json.dumps([SCHEMA])},
    "anthropic": {"messages": OPENAI, "tools": [NAMED | {"input_schema": PARAMETERS}, {"name": "web_search"}]},
    "gemini": {"contents": OPENAI, "config": {"tools": [{"functionDeclarations": [SCHEMA]}]}},
    "bedrock": {
        "messages": OPENAI,
        "toolConfig": {"tools": [{"toolSpec": NAMED | {"inputSchema": {"json": PARAMETERS}}}]},
    },
    "a request": {"request": {"messages": [USER], "tools": [SCHEMA]}, "response": {"choices": [{"message": ANSWER}]}},
    "mcp in responses": [USER, {"type": "mcp_list_tools", "tools": [NAMED | {"input_schema": PARAMETERS}]}, ANSWER],
    "native": [{"conversation": "c", "answer": SAY, "tools": [NAMED | {"inputSchema": PARAMETERS}]}],
    "otel": otlp(span(1, chat([O_ASK], O_SAY) | {"gen_ai.tool.definitions": [SCHEMA]})),
    "openinference": otlp(span(1, chat([O_ASK], O_SAY) | {"llm.tools.0.tool.json_schema": {"function": SCHEMA}})),
    "vercel": otlp(span(1, chat([O_ASK], O_SAY) | {"ai.prompt.tools": [json.dumps(SCHEMA)]})),
    "a span's input": otlp(
        span(1, {"mlflow.spanType": "LLM", "input.value": {"messages": [USER], "tools": [SCHEMA]}, "output.value": SAY})
    ),
}


@pytest.mark.parametrize("log", WITH_ASIDES)
def test_text_beside_a_call_is_an_aside_and_not_the_answer(read, log):
    assert values(read(WITH_ASIDES[log]), "asides", "answer") == [([ASIDE], SAY)]


@pytest.mark.parametrize(
    "content", [[{"type": "thinking", "thinking": "Hm."}], "<think>Hm.</think>", "Thought: I need the supplier.", " \n"]
)
def test_reasoning_is_no_aside(read, content):
    assert values(read([USER, OPENAI[2] | {"content": content}, *OPENAI[3:]]), "asides", "answer") == [(None, SAY)]


@pytest.mark.parametrize("log", WITH_SCHEMAS)
def test_schemas_are_read_in_each_providers_shape(read, log):
    assert values(read(WITH_SCHEMAS[log]), "tools") == [([SCHEMA],)]


@pytest.mark.parametrize(
    "tools", [["find"], "find", 3, True, {"find": 1}, [{"name": "find", "arguments": ARGS}], [None]]
)
def test_a_key_of_that_name_which_holds_no_schemas_is_ignored(read, tools):
    native = {"conversation": "c", "answer": SAY, "tools": tools}
    assert values(read(native, native), "tools") == [(None,), (None,)]
    assert values(read({"messages": OPENAI, "tools": tools}), "tools") == [(None,)]


def test_a_schema_is_kept_once_in_a_conversation_and_shared_between_them(read):
    later = {"name": "pay", "description": "Pays."}
    requests = [
        {"session_id": name, "request": {"messages": messages, "tools": tools}, "response": ANSWER}
        for name in "ab"
        for messages, tools in (([USER], [SCHEMA]), ([USER, ANSWER, USER], [SCHEMA, later]))
    ]
    assert values(read(*requests), "tools") == [([SCHEMA],), ([later],)] * 2
    first, second = load_project(needs_trees=False).conversations("log.json")
    assert first.turns[0].tools[0] is second.turns[0].tools[0]


def test_an_argument_named_password_makes_no_secret_of_its_schema(read):
    schema = NAMED | {"parameters": {"properties": {"password": {"title": "Supplier4"}}}}
    [turn] = read({"messages": [USER, ANSWER | {"content": "Supplier4 did."}], "tools": [schema]})
    assert (turn["tools"], turn["answer"]) == ([schema], "Supplier4 did.")


@pytest.mark.parametrize("value", [False, 3, "false", [1], {"by": "moderator"}])
def test_a_key_of_the_logs_own_may_have_the_name_of_a_rarer_one_of_ours(tmp_path, value):
    call = {"name": "get_order", "arguments": {}, "result": {"total": 20}}
    turn = {"conversation": "c", "user": "How much?", "answer": "It is $77.10.", "hidden": value, "sources": value}
    turn |= {"asides": value, "tool_calls": [call, call | {"approved": value}]}
    (log := tmp_path / "log.jsonl").write_text(json.dumps(turn))
    assert [count.check for count in treeaccept.audit(log).checks if count.failed] == ["grounded"]
