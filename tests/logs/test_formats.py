"""Each tool's log gives the same turns, and a broken one is refused with its place."""

import gzip
import json
import random
import re

import pytest
from click.testing import CliRunner
from support import healthy, jsonl

import treeaccept.cli

ASK, SAY, ASIDE = "Who supplied Oak desk?", "Acme did.", "Let me look."
ARGS, FOUND = {"item": "Oak desk"}, {"supplier": "Acme"}
CALL = {"name": "find", "arguments": ARGS, "result": FOUND}
USER, ANSWER = {"role": "user", "content": ASK}, {"role": "assistant", "content": SAY}
ARGS_JSON, FOUND_JSON = json.dumps(ARGS), json.dumps(FOUND)


def invoke(*args):
    return CliRunner().invoke(treeaccept.cli.main, list(map(str, args)), catch_exceptions=False)


def turns_in(*args):
    result = invoke("turns", *args)
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def text(words, **more):
    return {"type": "text", "text": words, **more}


def pydantic(kind, part_kind, **part):
    return {"kind": kind, "parts": [{"part_kind": part_kind, **part}]}


def promptfoo(index=0, conversation="c1", response=None, **more):
    response = response or {
        "output": SAY,
        "metadata": {"toolCalls": [{"name": "find", "input": ARGS, "output": FOUND}]},
    }
    test = {"metadata": {"conversationId": conversation}}
    return {"testIdx": index, "promptIdx": 0, "testCase": test, "vars": {"message": ASK}, "response": response, **more}


def span(start, attributes, trace="t", parent=None, **more):
    texts = {key: value if isinstance(value, str) else json.dumps(value) for key, value in attributes.items()}
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in texts.items()]
    ids = {"traceId": trace, "spanId": f"s{start}", "parentSpanId": parent and f"s{parent}"}
    return {**ids, "startTimeUnixNano": str(start), "attributes": pairs, **more}


def chat(asked, replied):
    return {"gen_ai.input.messages": asked, "gen_ai.output.messages": [replied]}


def otlp(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def said(role, words):
    return {"role": role, "parts": [{"type": "text", "content": words}]}


O_ASK, O_SAY = said("user", ASK), said("assistant", SAY)
O_CALL = {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "find", "arguments": ARGS}]}
O_FOUND = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": FOUND}]}
OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [text(ASK)]},
    {
        "role": "assistant",
        "content": ASIDE,
        "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": ARGS_JSON}}],
    },
    {"role": "tool", "tool_call_id": "1", "content": FOUND_JSON},
    ANSWER,
]
RESPONSES = [
    {"type": "reasoning", "summary": []},
    {"type": "function_call", "id": "fc", "call_id": "1", "name": "find", "arguments": ARGS_JSON},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ASIDE}]},
    {"type": "function_call_output", "call_id": "1", "output": FOUND_JSON},
    {"type": "message", "role": "assistant", "phase": "commentary", "content": ASIDE},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": SAY}]},
]
USE = {"type": "tool_use", "id": "1", "name": "find", "input": ARGS}
RESULT = {"type": "tool_result", "tool_use_id": "1", "content": [text(FOUND_JSON)]}
LANGCHAIN = [
    ("human", {"content": ASK}),
    ("ai", {"content": [text(ASIDE), USE], "tool_calls": [{"name": "find", "args": ARGS, "id": "1"}]}),
    ("tool", {"content": FOUND_JSON, "tool_call_id": "1", "status": "success"}),
    ("ai", {"content": SAY}),
]
PYDANTIC = [
    pydantic("request", "user-prompt", content=ASK),
    pydantic("response", "tool-call", tool_name="find", args=ARGS_JSON, tool_call_id="1"),
    pydantic("request", "tool-return", tool_name="find", content=FOUND, tool_call_id="1", outcome="success"),
    pydantic("response", "text", content=SAY),
]
TOOLS = [{"name": "find", "inputParameters": ARGS, "output": FOUND}]
INSPECT = [
    USER,
    {"role": "assistant", "content": ASIDE, "tool_calls": [{"id": "1", "function": "find", "arguments": ARGS}]},
    {"role": "tool", "tool_call_id": "1", "function": "find", "content": "attachment://a"},
    ANSWER,
]
LOGS = {
    "native": [{"conversation": "c1", "user": ASK, "answer": SAY, "tool_calls": [CALL]}],
    "openai": OPENAI,
    "openai request": {"conversation": "c1", "user": "u7", "messages": OPENAI[:-1], "choices": [{"message": ANSWER}]},
    "responses": [USER, *RESPONSES],
    "responses request": {"input": ASK, "output": RESPONSES},
    "anthropic": [
        USER,
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, text(ASIDE), USE]},
        {"role": "user", "content": [RESULT]},
        {"role": "assistant", "content": [text("Acme", citations=[{"cited_text": "Acme"}]), text(" did.")]},
    ],
    "anthropic server tool": [
        USER,
        {
            "role": "assistant",
            "content": [text(ASIDE), USE | {"type": "mcp_tool_use"}, RESULT | {"type": "mcp_tool_result"}, text(SAY)],
        },
    ],
    "langchain": [{"type": kind, "data": data} for kind, data in LANGCHAIN],
    "langchain.js": [{"lc": 1, "id": [f"{kind.title()}Message"], "kwargs": data} for kind, data in LANGCHAIN],
    "langgraph": {"values": {"messages": [{"type": kind, **data} for kind, data in LANGCHAIN]}},
    "pydantic-ai": PYDANTIC,
    "pydantic-ai retry": [
        *PYDANTIC[:3],
        pydantic("response", "text", content="A rejected answer."),
        pydantic("request", "retry-feedback", content="Name the supplier."),
        PYDANTIC[3],
    ],
    "pydantic-ai output tool": [
        *PYDANTIC[:3],
        pydantic("response", "tool-call", tool_name="final_result", args={"answer": SAY}, tool_call_id="2"),
        pydantic("request", "tool-return", tool_name="final_result", content="Processed.", tool_call_id="2"),
    ],
    "promptfoo": {"results": {"results": [promptfoo(error="An assertion failed", failureReason=1)]}},
    "deepeval data set": [{"scenario": "A clerk asks", "turns": [USER, ANSWER | {"tools_called": TOOLS}]}],
    "deepeval test run": {"testCases": [{"input": ASK, "actualOutput": SAY, "toolsCalled": TOOLS}]},
    "deepeval mcp": [
        {"turns": [USER, ANSWER | {"mcp_tools_called": [{"name": "find", "args": ARGS, "result": FOUND}]}]}
    ],
    "inspect": {
        "version": 2,
        "eval": {},
        "samples": [{"id": 1, "messages": INSPECT, "attachments": {"a": FOUND_JSON}}],
    },
    "otel": otlp(span(2, chat([O_ASK, O_CALL, O_FOUND], O_SAY)), span(1, chat([O_ASK], O_CALL))),
    "otel with a router": otlp(
        span(1, chat([O_ASK], said("assistant", "route: supplier"))), span(2, chat([O_ASK, O_CALL, O_FOUND], O_SAY))
    ),
    "otel, a trace a request": otlp(
        span(1, chat([O_ASK], O_CALL) | {"session.id": "c1"}, trace="a"),
        span(2, chat([O_ASK, O_CALL, O_FOUND], O_SAY) | {"session.id": "c1"}, trace="b"),
    ),
}
RASA = [
    {"event": "user", "text": ASK, "parse_data": {"intent": {"name": "supplier"}}, "metadata": {"node": "supplier"}},
    {"event": "slot", "name": "item", "value": "Oak desk"},
    {"event": "slot", "name": "date", "value": "2020-03-31"},
    {"event": "action", "name": "action_find"},
    {"event": "bot", "text": SAY},
    {"event": "action", "name": "action_listen"},
    {"event": "user", "text": "Eh?", "parse_data": {"intent": {"name": "nlu_fallback"}}},
    {"event": "slot", "name": "date", "value": None},
    {"event": "session_started"},
    {"event": "user", "text": "Again"},
]


def values(turns, *keys):
    return [tuple(turn.get(key) for key in keys) for turn in turns]


@pytest.mark.parametrize("tool", LOGS)
def test_every_tool_gives_the_same_turn(read, tool):
    assert values(read(LOGS[tool]), "user", "answer", "tool_calls", "error") == [(ASK, SAY, [CALL], None)]


@pytest.mark.parametrize(
    "messages",
    [
        [USER, {"role": "assistant", "content": [USE]}, {"role": "user", "content": [RESULT | {"is_error": True}]}],
        [USER, {"type": "web_search_call", "id": "1", "status": "failed"}],
        [*INSPECT[:2], INSPECT[2] | {"error": {"type": "timeout"}}],
        [*OPENAI[:3], {"type": "tool", "tool_call_id": "1", "content": "No", "status": "error"}],
        [*PYDANTIC[:2], pydantic("request", "retry-prompt", tool_name="find", content="No", tool_call_id="1")],
        [*PYDANTIC[:2], pydantic("request", "tool-return", content="No", tool_call_id="1", outcome="retried")],
    ],
)
def test_a_failed_call_is_marked_and_text_beside_it_is_no_answer(read, messages):
    [turn] = read(messages)
    assert turn["tool_calls"][0]["error"] is True
    assert "answer" not in turn


def test_tags_come_from_metadata_but_a_test_case_states_no_facts(read):
    metadata = {"family": "colloquial", "node": "last", "given": ARGS, "state": {"wished": 1}}
    own = ANSWER | {"additional_kwargs": {"refusal": None}, "response_metadata": {"node": "first", "state": ARGS}}
    assert values(read({"metadata": metadata, "messages": [USER, own, USER, ANSWER]}), *metadata, "tool_calls") == [
        ("colloquial", "first", ARGS, ARGS, None),
        ("colloquial", "last", None, None, None),
    ]


def test_requests_with_one_id_are_one_conversation_and_a_second_run_is_another(read):
    more = [{"role": "user", "content": "When?"}, {"role": "assistant", "content": "In May."}]
    logs = [("a", OPENAI[:3]), ("b", OPENAI), ("a", OPENAI), ("a", OPENAI + more), ("b", more), ("b", OPENAI)]
    turns = read(*({"session_id": name, "messages": messages} for name, messages in logs))
    assert [(t["conversation"][0], t["turn"], t["answer"]) for t in turns] == [
        *[(name, *turn) for name in "ab" for turn in [(1, SAY), (2, "In May.")]],
        ("b", 1, SAY),
    ]


def test_promptfoo_orders_turns_keeps_providers_apart_and_tells_errors(read):
    turns = read(promptfoo(1, response={"error": "timeout"}), promptfoo(0, promptIdx=1), promptfoo(0))
    assert values(turns, "conversation", "error") == [("c1", None), ("c1", "timeout"), ("c1 (1)", None)]


def test_promptfoo_simulated_user_is_read_by_messages(read):
    response = {"output": f"User: {ASK}\n---\nAssistant: {SAY}", "metadata": {"messages": [USER, ANSWER] * 2}}
    assert values(read(promptfoo(response=response)), "user", "answer") == [(ASK, SAY)] * 2


def test_deepeval_lines_keep_their_lists_as_text(read):
    case = {"input": ASK, "actual_output": SAY, "retrieval_context": "lot 7|lot 8"}
    assert values(read(case, case), "evidence") == [(["lot 7", "lot 8"],)] * 2


def test_an_inspect_sample_that_failed_at_once_is_a_failed_turn(read):
    sample = {"id": 1, "epoch": 2, "input": ASK, "messages": [], "error": {"message": "boom"}}
    turns = read({"version": 2, "eval": {}, "samples": [sample]})
    assert values(turns, "conversation", "user", "error") == [("1 (2)", ASK, "boom")]


@pytest.mark.parametrize("log", [RASA, {"sender_id": "c1", "events": RASA}])
def test_rasa_slots_are_replayed(read, log):
    assert values(read(log), "node", "answer", "capability", "state", "heuristic") == [
        ("supplier", SAY, ["action_find"], ARGS | {"date": "2020-03-31"}, None),
        (None, None, [], ARGS, True),
        (None, None, [], {}, None),
    ]


def test_one_trace_may_hold_several_conversations_with_a_node_on_each_turn(read):
    spans = [span(1, {"treeaccept.family": "colloquial"})]
    for start, (name, node) in enumerate([("a", "stock"), ("b", "stock"), ("a", "supplier")], 2):
        spans.append(span(start, {"gen_ai.conversation.id": name, "treeaccept.node": node}, parent=1))
        spans.append(span(start + 10, chat([said("user", node)], O_SAY), parent=start))
    assert values(read({"resourceLogs": []}, otlp(*spans)), "conversation", "node", "family") == [
        ("a", "stock", "colloquial"),
        ("a", "supplier", "colloquial"),
        ("b", "stock", "colloquial"),
    ]


def test_what_a_tool_asks_of_a_model_is_no_turn(read):
    tool = span(2, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "find"})
    inner = span(3, chat([said("user", "Write SQL")], O_SAY), parent=2)
    assert values(read(otlp(inner, tool, span(1, chat([O_ASK], O_CALL)))), "user", "answer") == [(ASK, None)]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("run.json", json.dumps(healthy(), indent=2).encode()),
        ("run.json", b"\xef\xbb\xbf" + json.dumps(healthy()).encode()),
        ("run.jsonl.gz", gzip.compress(jsonl(healthy()).encode())),
        ("run.json.gz", gzip.compress(json.dumps(healthy()).encode())),
        ("run.log", jsonl(healthy()).replace("\n", "\r\n\r\n").encode()),
    ],
    ids=["array", "array on a line", "gzip", "gzipped array", "blank lines"],
)
def test_native_results_saved_in_any_way_give_one_matrix(workspace, name, data):
    workspace.run(turns=healthy())
    matrix = workspace.markdown()
    assert workspace.run(workspace.write(name, data)).exit_code == 0
    assert workspace.markdown() == matrix


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ({"colour": "red"}, "saw the keys colour"),
        ("PASSED test_stock", "is in no known format"),
        ({"previous_response_id": "r1", "input": ASK, "output": RESPONSES}, "one request of a chain"),
        ([USER, {"role": "model", "parts": [{"type": "deed", "name": "find", "args": {}}]}], "unknown part"),
        (otlp(span(1, {"gen_ai.operation.name": "chat"})), "capture of message content"),
        (otlp(span(1, {"llm.words": "Hello"})), "in a known convention"),
    ],
)
def test_a_file_that_no_reader_knows_is_refused_and_not_skipped(workspace, content, told):
    workspace.write("reports/turns/other", content if isinstance(content, str) else json.dumps(content))
    result = workspace.run(turns=healthy())
    assert result.exit_code == 2
    assert result.stderr.startswith("reports/turns/other:1: ") and told in result.stderr


def test_format_overrides_the_extension(folder):
    (folder / "log.txt").write_text("conversation,user\nc1,Hello\n")
    assert values(turns_in("log.txt", "--format", "csv"), "user") == [("Hello",)]


def assert_refused(result):
    assert result.exit_code == 2
    assert re.match(r"log\.\w+:\d+: ", result.stderr) and "internal error" not in result.stderr, result.stderr


@pytest.mark.parametrize("tool", [*LOGS, "rasa"])
def test_a_log_cut_anywhere_is_refused_with_its_place(folder, tool):
    log, chance = LOGS.get(tool, RASA), random.Random(tool)
    document, lines = json.dumps(log, indent=1).encode(), jsonl(log if isinstance(log, list) else [log]).encode()
    for name, data in [("log.json", document), ("log.jsonl", lines), ("log.gz", gzip.compress(lines))]:
        for end in chance.sample(range(2, len(data)), 12):
            if name != "log.jsonl" or b"\n" not in data[end - 1 : end + 1]:
                (folder / name).write_bytes(data[:end])
                assert_refused(invoke("turns", name))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("tool", [*LOGS, "rasa"])
def test_a_part_of_the_wrong_type_is_read_or_refused_with_its_place(folder, tool):
    chance = random.Random(tool)
    for _ in range(40):
        log = json.loads(json.dumps(LOGS.get(tool, RASA)))
        holder, key = chance.choice(list(places(log)))
        holder[key] = chance.choice([None, 7, 1e400, True, "", "x", [], [[]], [None], {}, {"x": 1}])
        (folder / "log.json").write_text(json.dumps(log, indent=1))
        if (result := invoke("turns", "log.json")).exit_code:
            assert_refused(result)
