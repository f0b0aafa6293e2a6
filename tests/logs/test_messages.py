"""Each provider's messages give the same turn, with what the model was told and why it stopped."""

import json
from uuid import uuid4

import pytest
from test_formats import (
    ANSWER,
    ARGS,
    ARGS_JSON,
    ASIDE,
    ASK,
    CALL,
    FOUND,
    FOUND_JSON,
    OPENAI,
    PYDANTIC,
    SAY,
    USER,
    invoke,
    promptfoo,
    pydantic,
    text,
    values,
)

THOUGHT = {"text": "Hm.", "thought": True}
GEMINI = [
    {"role": "user", "parts": [{"text": ASK, "function_call": None}]},
    {"role": "model", "parts": [THOUGHT, {"functionCall": {"name": "find", "args": ARGS}}]},
    {"role": "user", "parts": [{"function_response": {"name": "find", "response": {"result": FOUND}}}]},
    {"role": "model", "parts": [THOUGHT, {"text": SAY}]},
]
BEDROCK = [
    {"role": "user", "content": [{"text": ASK}]},
    {"role": "assistant", "content": [{"text": ASIDE}, {"toolUse": {"toolUseId": "1", "name": "find", "input": ARGS}}]},
    {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"json": FOUND}]}}]},
    {"role": "assistant", "content": [{"reasoningContent": {"reasoningText": {"text": "Hm."}}}, {"text": SAY}]},
]
NAMED = {"toolCallId": "1", "toolName": "find"}
INVOCATION = NAMED | {"state": "result", "args": ARGS, "result": FOUND}
SHOWN_CALL = {"type": "tool-find", "toolCallId": "1", "state": "output-available", "input": ARGS, "output": FOUND}
ADK_EVENTS = [
    {"author": "bot" if place else "user", "invocationId": "e", "content": content}
    for place, content in enumerate(GEMINI)
]


def assistant(*parts):
    return {"role": "assistant", "parts": parts}


def shared(*pairs):
    return [{"conversations": [{"from": speaker, "value": said} for speaker, said in pairs]}]


def calling(name, id="1", content=None):
    call = {"role": "assistant", "content": content, "tool_calls": [{"id": id, "function": {"name": name}}]}
    return [call, {"role": "tool", "tool_call_id": id, "content": "Done"}]


def saying(words):
    return ANSWER | {"content": words}


TAU2 = [
    saying("Hi!"),
    USER,
    {"role": "user", "tool_calls": [{"id": "u", "name": "restart_phone", "arguments": {}, "requestor": "user"}]},
    {"role": "tool", "id": "u", "content": "Restarted", "requestor": "user"},
    {"role": "assistant", "tool_calls": [{"id": "1", "name": "find", "arguments": ARGS}]},
    {"role": "tool", "id": "1", "content": FOUND_JSON, "requestor": "assistant", "error": False},
    ANSWER | {"raw_data": {"finish_reason": "length"}},
]
LOGS = {
    "gemini": GEMINI,
    "gemini request": {"contents": GEMINI[:3], "response": {"candidates": [{"content": GEMINI[3]}]}},
    "adk session": {"id": "s", "appName": "a", "events": [*ADK_EVENTS, ADK_EVENTS[3] | {"partial": True}]},
    "adk events": ADK_EVENTS,
    "bedrock": BEDROCK,
    "bedrock request": {"request": {"messages": BEDROCK[:3]}, "response": {"output": {"message": BEDROCK[3]}}},
    "strands session": [{"message": message, "message_id": 1} for message in BEDROCK],
    "vercel": [
        USER,
        saying([text(ASIDE), NAMED | {"type": "tool-call", "input": ARGS}]),
        {"role": "tool", "content": [NAMED | {"type": "tool-result", "output": {"type": "json", "value": FOUND}}]},
        saying([{"type": "reasoning", "text": "Hm."}, text(SAY)]),
    ],
    "vercel ui": [USER, assistant({"type": "step-start"}, text(ASIDE), SHOWN_CALL, text(SAY))],
    "vercel 4": [USER, ANSWER | {"toolInvocations": [INVOCATION]}],
    "vercel 4 parts": [
        USER,
        assistant(text(ASIDE), {"type": "tool-invocation", "toolInvocation": INVOCATION}, text(SAY))
        | {"content": ASIDE + SAY, "toolInvocations": [INVOCATION]},
    ],
    "sharegpt": shared(
        ("human", ASK),
        ("function_call", json.dumps({"name": "find", "arguments": ARGS})),
        ("observation", FOUND_JSON),
        ("gpt", SAY),
    ),
    "sharegpt with tags": shared(
        ("human", ASK),
        ("gpt", f'<tool_call>\n{{"name": "find", "arguments": {ARGS_JSON}}}\n</tool_call>'),
        ("tool", f'<tool_response>\n{{"name": "find", "content": {FOUND_JSON}}}\n</tool_response>'),
        ("gpt", SAY),
    ),
    "prompt and completion": {"prompt": [USER], "completion": OPENAI[2:]},
    "a request that has a type": {"type": "chat", "request": {"messages": OPENAI[:-1]}, "response": ANSWER},
    "a request merged with its response": {"messages": OPENAI[:-1], **ANSWER},
    "a response under any name": {"params": {"messages": OPENAI[:-1]}, "got": {"choices": [{"message": ANSWER}]}},
    "agents sdk": [*OPENAI[:3], {"type": "function_call_output", "call_id": "1", "output": str(FOUND)}, ANSWER],
    "tau2": {"simulations": [{"id": "s", "messages": TAU2}]},
    "promptfoo object": [promptfoo(response={"output": {"answer": SAY, "toolCalls": [CALL]}})],
    "pydantic-ai with a tool's extra content": [
        *PYDANTIC[:2],
        {"kind": "request", "parts": [*PYDANTIC[2]["parts"], {"part_kind": "user-prompt", "content": "A scan."}]},
        PYDANTIC[3],
    ],
    "pydantic-ai with ids on some": [
        one | {"conversation_id": "c" if n % 2 else None} for n, one in enumerate(PYDANTIC)
    ],
    "pydantic-ai named output tool": [
        *PYDANTIC[:3],
        pydantic("response", "tool-call", tool_name="reply", args={"answer": SAY}, tool_kind="output"),
    ],
    "rasa": [{"event": "user", "text": ASK}, {"event": "mcp_tool_executed", **CALL}, {"event": "bot", "text": SAY}],
}


@pytest.mark.parametrize("tool", LOGS)
def test_every_provider_gives_the_same_turn(read, tool):
    assert values(read(LOGS[tool]), "user", "answer", "tool_calls", "error") == [(ASK, SAY, [CALL], None)]


@pytest.mark.parametrize(
    "failure",
    [
        [BEDROCK[1], {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "status": "error"}}]}],
        [assistant(SHOWN_CALL | {"state": "output-error", "errorText": "No"})],
        [OPENAI[2], {"role": "tool", "content": [NAMED | {"type": "tool-result", "output": {"type": "error-text"}}]}],
    ],
)
def test_a_formats_own_error_flag_is_passed_on(read, failure):
    assert read([USER, *failure])[0]["tool_calls"][0]["error"] is True


TOLD = "Be brief."
CUT = ANSWER | {"finish_reason": "length"}
INSPECTED = {"messages": [OPENAI[0], USER, ANSWER | {"id": "m"}], "id": 1}
INSPECTED["output"] = {"choices": [{"message": {"id": "m"}, "stop_reason": "length"}]}


@pytest.mark.parametrize(
    "log",
    [
        [{"role": "developer", "content": [text(TOLD)]}, USER, CUT],
        {"messages": [OPENAI[0], USER], "choices": [{"message": ANSWER, "finish_reason": "length"}]},
        {"system": TOLD, "messages": [USER], "response": ANSWER | {"stop_reason": "length"}},
        {"instructions": TOLD, "input": ASK, "output": [ANSWER], "incomplete_details": {"reason": "length"}},
        {
            "systemInstruction": {"parts": [{"text": TOLD}]},
            "contents": GEMINI[:1],
            "candidates": [{"content": GEMINI[3], "finishReason": "length"}],
        },
        [OPENAI[0], USER, {"type": "ai", "content": SAY, "response_metadata": {"finish_reason": "length"}}],
        [PYDANTIC[0] | {"instructions": TOLD}, PYDANTIC[3] | {"finish_reason": "length"}],
        {"info": {"environment_info": {"policy": TOLD}}, "simulations": [{"messages": TAU2}]},
        {"version": 2, "eval": {}, "samples": [INSPECTED]},
        [promptfoo(response={"output": SAY, "finishReason": "length"}, prompt={"raw": json.dumps([OPENAI[0], USER])})],
    ],
)
def test_the_system_prompt_and_the_finish_reason_are_found(read, log):
    assert values(read(log), "answer", "system", "finish_reason") == [(SAY, TOLD, "length")]


def test_a_system_prompt_is_on_the_turn_that_it_precedes_and_a_finish_reason_on_the_last_message(read):
    stopped = OPENAI[2] | {"finish_reason": "tool_calls"}
    later = {"role": "system", "content": "Be kind."}
    turns = read([OPENAI[0], USER, stopped, OPENAI[3], ANSWER, OPENAI[0], USER, CUT, later, USER, ANSWER])
    assert values(turns, "system", "finish_reason") == [(TOLD, None), (None, "length"), ("Be kind.", None)]


@pytest.mark.parametrize("thinking", ["Thinking: Hm.\n\n", "Thinking: Hm.\n\nWell.\nSignature: x1\n\n"])
def test_promptfoos_thinking_is_no_answer(read, thinking):
    assert values(read([promptfoo(response={"output": thinking + SAY})]), "answer") == [(SAY,)]


@pytest.mark.parametrize(
    ("messages", "answer"),
    [
        (
            [*calling("find"), ANSWER, *calling("transfer_back_to_boss", "2", "Back."), saying("More?")],
            f"{SAY}\n\nMore?",
        ),
        ([*calling("find"), *calling("transfer_to_agent", "2", SAY)], SAY),
        ([saying("One moment."), *calling("transfer_to_stock"), *calling("find", "2"), ANSWER], SAY),
        ([*calling("find"), saying(ASIDE), *calling("transfer_money", "2"), ANSWER], SAY),
    ],
)
def test_what_an_agent_said_before_handing_back_is_part_of_the_answer(read, messages, answer):
    assert values(read([USER, *messages]), "answer") == [(answer,)]


def test_a_result_that_comes_after_the_users_next_message_finds_its_call(read):
    turns = read([*OPENAI[:3], USER | {"content": "Yes"}, *OPENAI[3:]])
    assert values(turns, "tool_calls") == [([CALL],), ([],)]


def langchain(kind, id, content, **more):
    return {"type": kind, "id": id, "content": content, **more}


SUMMARY = langchain("human", "s", "Earlier: stock.", additional_kwargs={"lc_source": "summarization"})
STATE = [langchain(kind, str(n), str(n)) for n, kind in enumerate(["human", "ai"] * 3)]


def test_a_summary_is_no_question(read):
    turns = read({"messages": [SUMMARY, *STATE[3:]]})
    assert values(turns, "user", "answer", "system") == [(None, "3", "Earlier: stock."), ("4", "5", None)]


def test_langgraphs_history_is_one_conversation_with_what_was_summarised_away(read):
    states = [[], STATE[:1], STATE[:2], STATE[:2], STATE[:5], [SUMMARY, *STATE[3:5]], [SUMMARY, *STATE[3:]]]
    snapshots = [
        [{"messages": messages}, [], {"configurable": {"thread_id": "t", "checkpoint_id": f"1f{step}"}}, {}]
        for step, messages in enumerate(states)
    ]
    turns = read(snapshots[::-1])
    assert values(turns, "conversation", "user", "answer") == [("t", "0", "1"), ("t", "2", "3"), ("t", "4", "5")]


def test_the_states_of_one_transcript_are_known_by_the_ids_of_their_messages(read):
    state = [message | {"id": str(uuid4())} for message in STATE]
    states = [{"messages": state[:end]} for end in (1, 2, 2, 3, 6, 6)]
    for log in (states, states[::-1]):
        assert values(read(log), "turn", "answer") == [(1, "1"), (2, "3"), (3, "5")]


def test_a_question_and_an_answer_beside_the_history_are_the_last_turn(read):
    record = {"history": [USER, ANSWER], "question": "When?", "answer": "In May."}
    assert values(read(record), "user", "answer") == [(ASK, SAY), ("When?", "In May.")]


@pytest.mark.parametrize("mark", [{"metadata": {"reset": True}}, {}])
def test_the_slots_that_a_finished_flow_resets_are_its_turns_state(read, mark):
    asked, item = {"event": "user", "text": ASK}, {"event": "slot", "name": "item", "value": "Oak desk"}
    events = [asked, item, item | {"value": None} | mark, {"event": "flow_completed"}, asked]
    assert values(read(events), "state") == [(ARGS,), ({},)]


def test_read_names_the_list_of_conversations(read, folder):
    log = {"runs": [{"key": name, "said": [USER, ANSWER]} for name in "ab"]}
    (folder / "treeaccept.yaml").write_text("read: {conversations: runs, conversation: key, messages: said}")
    assert values(read(log), "conversation", "turn") == [("a", 1), ("b", 1)]
    (folder / "treeaccept.yaml").write_text("read: {messages: 'runs[].said'}")
    assert "`read: conversations`" in invoke("turns", "log.json").stderr


@pytest.mark.parametrize(
    ("log", "told"),
    [
        ([USER, assistant({"type": "utterance", "text": SAY})], "unknown part of type `utterance`"),
        ([USER, {"type": "utterance", "content": SAY}], "unknown type `utterance`"),
        ([USER, {"role": "assistant", "utterance": SAY}], "has no `content`"),
        ([USER, OPENAI[3], ANSWER], "answers no call"),
        ({"messages": [USER], "response": {"words": SAY, "ms": 5}}, "its reply has no known shape"),
        (shared(("human", ASK), ("function_call", "find(")), "a tool call is not JSON"),
    ],
)
def test_what_cannot_be_placed_is_an_error(folder, log, told):
    (folder / "log.json").write_text(json.dumps(log))
    result = invoke("turns", "log.json")
    assert result.exit_code == 2 and result.stderr.startswith("log.json:1: ") and told in result.stderr
