"""A turn has the seconds and the tokens that its log records, in whichever shape."""

import json

import pytest
from support import tree
from test_formats import ANSWER, ASK, SAY, USER, promptfoo, values

CALLING = {"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "find", "arguments": "{}"}}]}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": "Acme"}
STEPS = [([USER], CALLING, 0, 1, 100), ([USER, CALLING, RESULT], ANSWER, 2, 3, 50)]  # with start, end and tokens
NOON = 1_700_000_000


def iso(second):
    return f"2024-05-01T12:00:0{second}Z"


def usage(tokens):
    return {"input_tokens": tokens - 10, "output_tokens": 10}


def span(name, start, end, attributes, parent=None):
    ids = {"context": {"trace_id": "t", "span_id": name}, "parent_id": parent}
    return ids | {"start_time": iso(start), "end_time": iso(end), "attributes": attributes}


def model_spans(counts, parent=None):
    for asked, replied, start, end, tokens in STEPS:
        said = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": asked, "gen_ai.output.messages": [replied]}
        yield span(f"s{start}", start, end, said | counts(tokens), parent)


def gen_ai_counts(tokens):
    return {f"gen_ai.usage.{name}": count for name, count in usage(tokens).items()}


def claude_code(second, role, **message):
    return {"type": role, "sessionId": "s", "uuid": second, "timestamp": iso(second), "message": message}


def adk(second, author, text, **more):
    return {"author": author, "invocationId": "i", "timestamp": NOON + second, "content": {"parts": [text]}, **more}


def gemini_chunk(text, tokens):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}}
    return {"candidates": [candidate], "usageMetadata": {"totalTokenCount": tokens}}


LOGS = {
    "messages, of which the user's are a model's too": (
        [
            USER | {"timestamp": iso(0), "usage": usage(999)},
            CALLING | {"timestamp": iso(1), "usage": usage(100)},
            RESULT,
            ANSWER | {"timestamp": iso(3), "usage": usage(50)},
        ],
        (3, 150),
    ),
    "times in milliseconds": (
        [USER | {"timestamp": NOON * 1000}, ANSWER | {"timestamp": NOON * 1000 + 500}],
        (0.5, None),
    ),
    "times of an unknown unit": ([USER | {"timestamp": 12}, ANSWER | {"timestamp": 900}], (None, None)),
    "one time for all": ([USER | {"timestamp": iso(1)}, ANSWER | {"timestamp": iso(1)}], (None, None)),
    "an answer with no time": (
        [USER | {"timestamp": iso(0)}, CALLING | {"timestamp": iso(1)}, RESULT, ANSWER],
        (None, None),
    ),
    "a wait for a person": (
        [
            USER | {"timestamp": iso(0)},
            CALLING,
            RESULT | {"content": "Tool execution was not approved."},
            ANSWER | {"timestamp": iso(9), "usage": usage(50)},
        ],
        (None, 50),
    ),
    "one reply on two lines": (
        [
            claude_code(0, "user", content=ASK),
            claude_code(1, "assistant", id="m1", content="Well.", usage=usage(20)),
            claude_code(2, "assistant", id="m1", content=SAY, usage=usage(30) | {"cache_read_input_tokens": 5}),
        ],
        (2, 35),
    ),
    "requests": (
        [
            {"request": {"messages": asked}, "response": {"choices": [{"message": replied}], "usage": usage(tokens)}}
            for asked, replied, _, _, tokens in STEPS
        ],
        (None, 150),
    ),
    "requests whose history repeats the tokens": (
        [
            {"messages": [USER], "response": CALLING | {"usage": usage(100)}},
            {"messages": [USER, CALLING | {"usage": usage(100)}, RESULT], "response": ANSWER | {"usage": usage(50)}},
        ],
        (None, 150),
    ),
    "streamed chunks": (
        [
            {
                "session_id": "s",
                "request": {"contents": [USER]},
                "response": [gemini_chunk("A", 7), gemini_chunk("B", 9)],
            }
        ],
        (None, 9),
    ),
    "spans of a model": (list(model_spans(gen_ai_counts)), (3, 150)),
    "OpenInference's counts": (list(model_spans(lambda tokens: {"llm.token_count.total": tokens})), (3, 150)),
    "a span around the turn, which adds the tokens up": (
        [
            span("turn", 0, 5, {"input.value": ASK, "output.value": SAY} | gen_ai_counts(150)),
            *model_spans(gen_ai_counts, parent="turn"),
        ],
        (5, 150),
    ),
    "langfuse": (
        [
            {"id": start, "traceId": "t", "type": "GENERATION", "startTime": iso(start), "endTime": iso(end)}
            | {"input": asked, "output": replied, "usageDetails": {"total": tokens}}
            for asked, replied, start, end, tokens in STEPS
        ],
        (3, 150),
    ),
    "adk": (
        [adk(0, "user", {"text": ASK}), adk(2.5, "desk", {"text": SAY}, usageMetadata={"totalTokenCount": 40})],
        (2.5, 40),
    ),
    "rasa": (
        [{"event": "user", "text": ASK, "timestamp": NOON}, {"event": "bot", "text": SAY, "timestamp": NOON + 0.25}],
        (0.25, None),
    ),
    "promptfoo": ([promptfoo(response={"output": SAY, "tokenUsage": {"total": 40}}, latencyMs=1200)], (1.2, 40)),
    "promptfoo's cache": ([promptfoo(response={"output": SAY, "cached": True}, latencyMs=2)], (None, None)),
    "deepeval": ([{"input": ASK, "actual_output": SAY, "completion_time": 1.5}], (1.5, None)),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_turn_has_the_time_and_the_tokens_of_its_log(read, name):
    records, expected = LOGS[name]
    assert values(read(*records), "seconds", "tokens") == [expected]


def test_langsmith_runs_as_its_query_gives_them(read):
    """Their types are in capitals, and each lists all its ancestors. The tool's own use of a model is no turn."""

    def run(name, kind, ancestors, start, end, inputs, outputs, tokens=None):
        place = {"id": name, "trace_id": "root", "parent_run_ids": ancestors, "parent_run_id": None}
        times = {"start_time": iso(start), "end_time": iso(end), "total_tokens": tokens}
        details = {"name": name, "run_type": kind, "error": None, "extra": None, "metadata": {"thread_id": "t7"}}
        return place | times | details | {"inputs": inputs, "outputs": outputs}

    models = [
        run(f"m{start}", "LLM", ["root"], start, end, {"messages": asked}, {"choices": [{"message": reply}]}, tokens)
        for asked, reply, start, end, tokens in STEPS
    ]
    [turn] = read(
        *models,
        run("inner", "LLM", ["root", "find"], 1, 2, {"messages": [USER | {"content": "Rank"}]}, {"output": "1"}, 9),
        run("find", "TOOL", ["root"], 1, 2, {}, {"output": "Acme"}),
        run("root", "CHAIN", [], 0, 4, {"question": ASK}, {"answer": SAY}, 159),
    )
    assert values([turn], "conversation", "user", "answer", "seconds", "tokens") == [("t7", ASK, SAY, 4, 150)]
    assert turn["tool_calls"] == [{"name": "find", "arguments": {}, "result": "Acme"}]


def test_max_seconds_is_judged_on_a_trace(workspace):
    workspace.write(workspace.TREE, tree(supplier={"capability": "find", "max_seconds": 2}))
    done = workspace.run(workspace.write("spans.jsonl", list(model_spans(gen_ai_counts))), "--report", "found.jsonl")
    assert done.exit_code == 1, done.output
    found = map(json.loads, (workspace.root / "found.jsonl").read_text().splitlines())
    assert ("max_seconds", "cause") in [(finding["check"], finding["outcome"]) for finding in found]
