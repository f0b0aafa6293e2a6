"""Requests and spans, of whichever tracing tool, give the one conversation that the user had."""

import json
import zipfile

import pytest
from test_formats import invoke, otlp, span, turns_in, values

SYSTEM = {"role": "system", "content": "You keep the stock."}
TURNS = [
    ("What is in stock?", "Four oak desks.", [{"name": "stock", "arguments": {"day": "May 1"}, "result": {"n": 4}}]),
    ("Who supplied them?", "Acme did.", [{"name": "supplier", "arguments": {"item": "desk"}, "result": {"n": 4}}]),
    ("Thank you", "You are welcome.", []),
]


def user(words):
    return {"role": "user", "content": words}


def assistant(words, **more):
    return {"role": "assistant", "content": words, **more}


def requests():
    """The number of the turn, the messages that were sent and the one that came back, for each call to the model."""
    history = [SYSTEM]
    for number, (question, answer, calls) in enumerate(TURNS):
        history.append(user(question))
        for call in calls:
            function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
            calling = assistant("Let me look.", tool_calls=[{"id": f"c{number}", "function": function}])
            yield number, list(history), calling
            history += [calling, {"role": "tool", "tool_call_id": f"c{number}", "content": json.dumps(call["result"])}]
        yield number, list(history), assistant(answer)
        history.append(assistant(answer))


REQUESTS = list(requests())


def flattened(prefix, value):
    if not isinstance(value, dict | list):
        return {prefix: value}
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, inner in pairs for name, leaf in flattened(f"{prefix}.{key}", inner).items()}


def gen_ai(asked, replied):
    return {"gen_ai.operation.name": "chat", "gen_ai.input.messages": asked, "gen_ai.output.messages": [replied]}


def openinference(asked, replied):
    def wrapped(message):
        return {"message": message | {"tool_calls": [{"tool_call": call} for call in message.get("tool_calls", ())]}}

    sides = {"input_messages": list(map(wrapped, asked)), "output_messages": [wrapped(replied)]}
    return {"openinference.span.kind": "LLM"} | flattened("llm", sides)


CONVENTIONS = {
    "gen_ai": gen_ai,
    "openinference": openinference,
    "openllmetry": lambda asked, replied: flattened("gen_ai", {"prompt": asked, "completion": [replied]}),
    "langfuse": lambda asked, replied: flattened(
        "langfuse.observation", {"type": "generation", "input": json.dumps(asked), "output": json.dumps(replied)}
    ),
    "vercel": lambda asked, replied: {
        "ai.prompt.messages": asked,
        "ai.response.text": replied["content"],
        "ai.response.toolCalls": replied.get("tool_calls", []),
    },
}


def spans(convention=gen_ai, **attributes):
    """A trace for each turn. Starts are ten apart, so that others fit between."""
    return [
        span(10 * place, convention(asked, replied) | attributes, trace=f"t{number}")
        for place, (number, asked, replied) in enumerate(REQUESTS, 1)
    ]


def time(place):
    return f"2020-03-31T10:00:{place:02}Z"


def response(message):
    return {"choices": [{"message": message, "finish_reason": "stop"}]}


def log_events():
    def body(message):
        return {"stringValue": json.dumps(message)}

    for place, (number, asked, replied) in enumerate(REQUESTS, 1):
        ids = {"traceId": f"t{number}", "spanId": f"s{10 * place}", "observedTimeUnixNano": str(10 * place)}
        events = [ids | {"eventName": f"gen_ai.{one['role']}.message", "body": body(one)} for one in asked]
        events.append(ids | {"eventName": "gen_ai.choice", "body": body({"message": replied})})
        yield {"resourceLogs": [{"scopeLogs": [{"logRecords": events}]}]}


def mlflow_trace(number):
    def of(place, asked, replied):
        said = {"spanType": "CHAT_MODEL", "spanInputs": {"messages": asked}, "spanOutputs": response(replied)}
        attributes = {f"mlflow.{key}": json.dumps(value) for key, value in said.items()}
        return {"span_id": str(place), "start_time_unix_nano": place, "attributes": attributes}

    own = [of(place, *request[1:]) for place, request in enumerate(REQUESTS) if request[0] == number]
    return {"info": {"trace_id": f"t{number}", "trace_metadata": {"mlflow.trace.session": "s"}}, "data": {"spans": own}}


DEFINITION = {"role": "tool", "content": {"type": "function", "function": {"name": "stock", "parameters": {}}}}
LOGS = {
    **{name: [otlp(*spans(convention))] for name, convention in CONVENTIONS.items()},
    "a trace for each request": [otlp(one | {"traceId": one["spanId"]}) for one in spans()],
    "log events": [*log_events(), otlp(*spans(lambda *_: {"gen_ai.operation.name": "chat"}))],
    "a second instrumentation": [
        otlp(
            *spans(**{"gen_ai.response.id": "r"}), span(1, {"gen_ai.operation.name": "chat", "gen_ai.response.id": "r"})
        )
    ],
    "langfuse's handler, which lists tools as messages": [
        otlp(*spans(lambda asked, replied: CONVENTIONS["langfuse"]([*asked, DEFINITION], replied)))
    ],
    "log events alone": list(log_events()),
    "requests": [{"request": {"messages": asked}, "response": response(replied)} for _, asked, replied in REQUESTS],
    "requests with a trimmed history": [
        {"session_id": "s", "messages": [SYSTEM, *asked[1:][-5:]], "response": response(replied)}
        for _, asked, replied in REQUESTS
    ],
    "requests, the latest first": [
        {"session_id": "s", "timestamp": time(place), "input": asked, "output": replied}
        for place, (_, asked, replied) in enumerate(REQUESTS)
    ][::-1],
    "mlflow": [mlflow_trace(number) for number in (2, 1, 0)],
    "langsmith": [
        {"id": place, "trace_id": f"t{number}", "run_type": "llm", "start_time": time(place), "session_id": "project"}
        | {"inputs": {"messages": [asked]}, "outputs": {"generations": [[{"message": replied}]]}}
        for place, (number, asked, replied) in enumerate(REQUESTS, 1)
    ],
    "langfuse observations": [
        {
            "data": [
                {"id": place, "traceId": f"t{number}", "type": "GENERATION", "startTime": time(place)}
                | {"input": json.dumps(asked), "output": json.dumps(replied)}
                for place, (number, asked, replied) in enumerate(REQUESTS, 1)
            ][::-1]
        }
    ],
}


def assert_whole(turns):
    assert values(turns, "user", "answer", "tool_calls") == TURNS
    assert values(turns, "turn", "system") == [(1, SYSTEM["content"]), (2, None), (3, None)]


@pytest.mark.parametrize("tool", LOGS)
def test_every_tool_gives_the_same_conversation(read, tool):
    assert_whole(read(*LOGS[tool]))


def test_what_a_console_exporter_printed(folder):
    printed = [
        {"context": {"trace_id": f"0x{number}", "span_id": f"0x{place}"}, "start_time": time(place)}
        | {"attributes": gen_ai(asked, replied)}
        for place, (number, asked, replied) in enumerate(REQUESTS, 1)
    ]
    (folder / "spans.txt").write_text("".join(json.dumps(one, indent=4) + "\n" for one in printed))
    assert_whole(turns_in("spans.txt"))


def test_inspects_own_archive(folder):
    _, asked, replied = REQUESTS[-1]
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", "{}")
        archive.writestr("samples/1_epoch_1.json", json.dumps({"id": 1, "messages": [*asked, replied]}))
    assert_whole(turns_in("log.eval"))


def told(prompt):
    return {"role": "system", "content": prompt}


SIDE_CALLS = {
    "a title": lambda question, history: ([told("Write a title."), user(question)], "About desks"),
    "a title of the whole chat": lambda question, history: ([told("Name it."), *history, user("Go")], "About desks"),
    "a guard that quotes": lambda question, history: ([told("Be a guard."), user(f"Is this safe? {question}")], "safe"),
    "a router with the history": lambda question, history: ([told("Route."), *history[:-1]], '{"to": "stock"}'),
}


@pytest.mark.parametrize("shift", [-15, 5])
@pytest.mark.parametrize("kind", SIDE_CALLS)
def test_a_side_call_is_no_turn_and_no_answer(read, kind, shift):
    beside = []
    for place, (number, asked, replied) in enumerate(REQUESTS, 1):
        if "tool_calls" not in replied:
            sent, reply = SIDE_CALLS[kind](TURNS[number][0], [*asked[1:], replied])
            beside.append(span(10 * place + shift + 1, gen_ai(sent, assistant(reply)), trace=f"t{number}"))
    assert_whole(read(otlp(*spans(), *beside)))


def test_an_answer_that_cannot_be_told_from_a_side_call_is_an_error_until_a_span_names_it(read, folder):
    rivals = [
        span(place, gen_ai([told(prompt), user("Who?")], assistant(f"{prompt} did.")), parent=1)
        for place, prompt in [(2, "Acme"), (3, "Nobody")]
    ]
    assert values(read(otlp(*rivals, span(1, {"input.value": "Who?", "output.value": "Acme did."}))), "answer") == [
        ("Acme did.",)
    ]
    (folder / "log.json").write_text(json.dumps(otlp(*rivals)))
    assert "which was shown is not known" in invoke("turns", "log.json").stderr


def test_the_applications_span_has_the_question_and_the_answer_that_the_user_saw(read):
    outer = span(1, {"input.value": {"question": "Who?"}, "output.value": {"answer": "I may not say."}})
    inner = span(2, gen_ai([user("Context: lot 7.\nQuestion: Who?")], assistant("Acme did.")), parent=1)
    assert values(read(otlp(outer, inner)), "user", "answer") == [("Who?", "I may not say.")]


def test_a_call_is_listed_once_though_its_span_has_another_id(read):
    ran = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "stock", "gen_ai.tool.call.id": "own"}
    assert_whole(read(otlp(*spans(), span(15, ran, trace="t0"))))


def test_adks_thoughts_and_its_words_of_other_agents_are_left_out(read):
    def parts(role, *texts):
        return {"role": role, "parts": [{"type": "text", "content": words} for words in texts]}

    asked = [parts("user", "Who?"), parts("user", "For context:", "[root] called transfer_to_agent")]
    attributes = gen_ai(asked, parts("assistant", "Hm.", "Acme did.")) | {"gcp.vertex.agent.invocation_id": "e"}
    assert values(read(otlp(span(1, attributes))), "user", "answer") == [("Who?", "Acme did.")]


def test_two_runs_that_open_alike_and_name_no_session_stay_apart(read):
    first = LOGS["requests"]
    second = json.loads(json.dumps(first).replace('"c0"', '"d0"').replace("Acme", "Zenith"))
    turns = read(*(request for pair in zip(first, second, strict=True) for request in pair))
    assert [turn["answer"] for turn in turns if turn["turn"] == 2] == ["Acme did.", "Zenith did."]
    assert len(turns) == 6


def test_a_last_turn_with_a_terse_answer_and_a_changing_system_prompt_is_no_side_call(read):
    first = gen_ai([told("Answer from this context: lot 7"), user("What?")], assistant("Desks."))
    history = [told("Answer from this context: Acme"), user("What?"), assistant("Desks."), user("Who?")]
    turns = read(otlp(span(1, first), span(2, gen_ai(history, assistant("Acme")))))
    assert values(turns, "answer") == [("Desks.",), ("Acme",)]


def test_a_question_that_is_asked_again_is_another_turn(read):
    asked = gen_ai([user("More?")], assistant("No.")) | {"session.id": "s"}
    assert values(read(otlp(span(1, asked, trace="a"), span(2, asked, trace="b"))), "turn") == [(1,), (2,)]


def langfuse_trace(place, input, output):
    return {"id": f"t{place}", "timestamp": time(place), "sessionId": "s", "input": input, "output": output}


def test_traces_alone_are_the_turns_and_an_unknown_one_is_an_error_until_read_tells(read, folder):
    traces = [langfuse_trace(2, {"args": ["Who?"], "kwargs": {}}, "Acme."), langfuse_trace(1, "What?", {"reply": "4."})]
    assert values(read(traces), "conversation", "user", "answer", "tool_calls") == [
        ("s", "What?", "4.", None),
        ("s", "Who?", "Acme.", None),
    ]
    (folder / "log.json").write_text(json.dumps([*traces, langfuse_trace(3, {"q": "Why?", "lang": "en"}, "So.")]))
    assert "under `read:`" in invoke("turns", "log.json").stderr
    (folder / "treeaccept.yaml").write_text("read: {user: input.q}")
    assert values(turns_in("log.json"), "user") == [("What?",), ("Who?",), ("Why?",)]


@pytest.mark.parametrize(
    ("attributes", "said"),
    [
        (gen_ai('[{"role": "user", "cont', assistant("No.")), "are cut off"),
        ({"openinference.span.kind": "LLM", "input.value": {"a": 1, "b": 2}}, "has no known shape"),
        ({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "pay"}, "belongs to no turn"),
    ],
)
def test_a_span_that_cannot_be_placed_is_an_error(folder, attributes, said):
    (folder / "log.jsonl").write_text(f"{json.dumps(otlp(*spans()))}\n{json.dumps(otlp(span(99, attributes)))}")
    result = invoke("turns", "log.jsonl")
    assert result.exit_code == 2 and result.stderr.startswith("log.jsonl:2: ") and said in result.stderr
