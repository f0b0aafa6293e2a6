"""Each reader at a usual size and at ten times that, on the same conversations as each tool writes them."""

import csv
import gzip
import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import TREEACCEPT, measure, show
from workload import conversations, write_lines, write_trees

TURNS = 3_000
STAMP = "2026-03-31T09:30:00.123456Z"
USAGE = {"input_tokens": 56, "output_tokens": 16, "total_tokens": 72}
COLUMNS = ["conversation", "turn", "scenario", "node", "family", "user", "answer", "intent", "answer_shape"]
COLUMNS += [f"{key}.{slot}" for key in ("given", "state") for slot in ("date", "warehouse", "item")]
COLUMNS += ["fields.supplier", "evidence"]


def pick(turn, *keys):
    return {key: turn[key] for key in keys if key in turn}


def tags(turn):
    return pick(turn, "scenario", "node", "family", "given")


def facts(turn):
    return pick(turn, "intent", "answer_shape", "fields")


def uuid(*parts):
    return f"{abs(hash(parts)):032x}"


def steps(played):
    """Each turn with the id, name, arguments and result of its tool call."""
    return ((t, f"call_{uuid(t['answer'])[8:]}", t["intent"], t["state"], t["evidence"][0]) for t in played)


def openai(played):
    for turn, id, name, arguments, result in steps(played):
        call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        yield {"role": "user", "content": turn["user"], "metadata": tags(turn)}
        yield {"role": "assistant", "content": None, "tool_calls": [call]}
        yield {"role": "tool", "tool_call_id": id, "content": json.dumps(result)}
        yield {"role": "assistant", "content": turn["answer"], "metadata": facts(turn)}


def responses(played):
    for turn, id, name, arguments, result in steps(played):
        done = {"id": uuid(id), "status": "completed"}
        text = {"type": "output_text", "text": turn["answer"], "annotations": []}
        yield {"role": "user", "content": turn["user"], "metadata": tags(turn)}
        yield {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments), **done}
        yield {"type": "function_call_output", "call_id": id, "output": json.dumps(result)}
        yield {"type": "message", "role": "assistant", "content": [text], "metadata": facts(turn), **done}


def anthropic(played):
    for turn, id, name, arguments, result in steps(played):
        yield {"role": "user", "content": turn["user"], "metadata": tags(turn)}
        yield {"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": name, "input": arguments}]}
        yield {"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": json.dumps(result)}]}
        yield {"role": "assistant", "content": [{"type": "text", "text": turn["answer"]}], "metadata": facts(turn)}


def langchain(played):
    def message(kind, content, **more):
        data = {"content": content, "additional_kwargs": {}, "response_metadata": {}, "type": kind, "name": None}
        return {"type": kind, "data": data | {"id": uuid(content)} | more}

    for turn, id, name, arguments, result in steps(played):
        ai = {"tool_calls": [], "invalid_tool_calls": [], "usage_metadata": USAGE}
        call = {"name": name, "args": arguments, "id": id, "type": "tool_call"}
        yield message("human", turn["user"], additional_kwargs=tags(turn))
        yield message("ai", "", **ai | {"tool_calls": [call]})
        yield message("tool", json.dumps(result), tool_call_id=id, artifact=None, status="success")
        yield message("ai", turn["answer"], response_metadata=facts(turn), **ai)


def pydantic_ai(played):
    def message(kind, part_kind, metadata=None, **part):
        own = {"usage": USAGE, "model_name": "model"} if kind == "response" else {"instructions": None}
        parts = [part | {"timestamp": STAMP, "part_kind": part_kind}]
        return {"parts": parts, "timestamp": STAMP, "kind": kind, "run_id": uuid(kind), "metadata": metadata} | own

    for turn, id, name, arguments, result in steps(played):
        yield message("request", "user-prompt", tags(turn), content=turn["user"])
        yield message("response", "tool-call", tool_name=name, args=arguments, tool_call_id=id)
        yield message("request", "tool-return", tool_name=name, content=result, tool_call_id=id, outcome="success")
        yield message("response", "text", facts(turn), content=turn["answer"])


def promptfoo(played, number):
    history = []
    for index, (turn, id, name, arguments, result) in enumerate(steps(played), 3 * number):
        history.append({"role": "user", "content": turn["user"]})
        own = facts(turn) | {"toolCalls": [{"id": id, "name": name, "input": arguments, "output": result}]}
        test = {"vars": {"message": turn["user"]}, "metadata": {"conversationId": turn["conversation"], **tags(turn)}}
        yield {
            "id": uuid(id),
            "gradingResult": {"pass": True, "score": 1, "reason": "No assertions", "tokensUsed": USAGE},
            "prompt": {"raw": json.dumps(history), "label": "prompt.json"},
            "provider": {"id": "bot", "label": ""},
            "response": {"output": turn["answer"], "metadata": own},
            "testCase": test,
            "vars": test["vars"],
            "metadata": test["metadata"] | own,
            "tokenUsage": USAGE,
            "testIdx": index,
            "promptIdx": 0,
            "success": True,
            "score": 1,
            "failureReason": 0,
            "latencyMs": 9,
        }
        history.append({"role": "assistant", "content": turn["answer"]})


def deepeval(played):
    blank = dict.fromkeys(["user_id", "retrieval_context", "tools_called", "mcp_tools_called", "mcp_prompts_called"])
    for turn, _, name, arguments, result in steps(played):
        calls = [{"name": name, "type": "FUNCTION", "output": result, "inputParameters": arguments}]
        yield blank | {"role": "user", "content": turn["user"], "metadata": tags(turn)}
        yield blank | {"role": "assistant", "content": turn["answer"], "tools_called": calls, "metadata": facts(turn)}


def inspect(played):
    messages = [message | {"id": uuid(str(message))[10:], "source": "generate"} for message in openai(played)]
    for call in (call for message in messages for call in message.get("tool_calls", ())):
        call |= {"function": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
    outputs = [{"choices": [{"message": message}], "usage": USAGE} for message in messages[1::2]]
    events = [{"event": "model", "timestamp": STAMP, "uuid": uuid(str(out)), "output": out} for out in outputs]
    return {"id": played[0]["conversation"], "epoch": 1, "messages": messages, "events": events, "attachments": {}}


def rasa(played):
    def event(kind, **more):
        return {"event": kind, "timestamp": 1774949400.123456, "metadata": {"model_id": uuid(kind)}} | more

    for turn in played:
        parsed = {"intent": {"name": turn["intent"], "confidence": 0.98}, "entities": [], "text": turn["user"]}
        yield event("user", text=turn["user"], parse_data=parsed, metadata=tags(turn), message_id=uuid(turn["user"]))
        yield from (event("slot", name=name, value=value) for name, value in turn["state"].items())
        yield event("action", name=turn["intent"], policy="RulePolicy", confidence=1.0)
        yield event("bot", text=turn["answer"], data=dict.fromkeys(["elements", "buttons", "image", "custom"]))
        yield event("action", name="action_listen", policy="RulePolicy", confidence=1.0)


def otel(played):
    history, spans = [], []

    def span(turn, operation, **attributes):
        attributes |= {"gen_ai.operation.name": operation, "gen_ai.conversation.id": turn["conversation"]}
        texts = {key: value if isinstance(value, str) else json.dumps(value) for key, value in attributes.items()}
        start, trace = 1774949400 * 10**9 + len(spans), uuid(turn["answer"], turn["conversation"])
        ids = (
            {"spanId": "0" * 16} if operation == "invoke_agent" else {"spanId": f"{start:x}", "parentSpanId": "0" * 16}
        )
        pairs = [{"key": key, "value": {"stringValue": text}} for key, text in texts.items()]
        times = {"startTimeUnixNano": str(start), "endTimeUnixNano": str(start + 1)}
        spans.append({"traceId": trace, **ids, "name": operation, **times, "attributes": pairs, "status": {}})

    def chat(turn, role, asked, replied):
        history.append({"role": role, "parts": [asked]})
        output = [{"role": "assistant", "parts": [replied]}]
        span(turn, "chat", **{"gen_ai.input.messages": history, "gen_ai.output.messages": output})
        history.extend(output)

    for turn, id, name, arguments, result in steps(played):
        call = {"id": id, "name": name, "arguments": arguments}
        chat(turn, "user", {"type": "text", "content": turn["user"]}, {"type": "tool_call", **call})
        ran = {"name": name, "call.id": id, "call.arguments": arguments, "call.result": result}
        span(turn, "execute_tool", **{f"gen_ai.tool.{key}": value for key, value in ran.items()})
        returned = {"type": "tool_call_response", "id": id, "response": result}
        chat(turn, "tool", returned, {"type": "text", "content": turn["answer"]})
        span(turn, "invoke_agent", metadata=tags(turn))
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def table(played):
    yield COLUMNS
    for turn in native(played):
        flat = {
            f"{key}.{slot}": value for key in ("given", "state", "fields") for slot, value in turn.get(key, {}).items()
        }
        yield [(turn | flat | {"evidence": json.dumps(turn["evidence"])}).get(column) for column in COLUMNS]


def native(played):
    return (turn for turns in played for turn in turns)


def transcripts(shape):
    return lambda played: ({"id": turns[0]["conversation"], "messages": list(shape(turns))} for turns in played)


LOGS = {
    "native.jsonl": native,
    "native.jsonl.gz": native,
    "native.json": lambda played: list(native(played)),
    "openai.jsonl": transcripts(openai),
    "responses.jsonl": transcripts(responses),
    "anthropic.jsonl": transcripts(anthropic),
    "langchain.jsonl": transcripts(langchain),
    "pydantic-ai.jsonl": transcripts(pydantic_ai),
    "promptfoo.json": lambda played: {
        "results": {"results": [result for number, turns in enumerate(played) for result in promptfoo(turns, number)]}
    },
    "deepeval.json": lambda played: [{"scenario": None, "turns": list(deepeval(turns))} for turns in played],
    "inspect.json": lambda played: {"version": 2, "eval": {}, "samples": [inspect(turns) for turns in played]},
    "rasa.jsonl": lambda played: ({"sender_id": t[0]["conversation"], "events": list(rasa(t))} for t in played),
    "otel.jsonl": lambda played: map(otel, played),
    "table.csv": table,
    "table.xlsx": table,
}


def write(file: Path, turns: int) -> float:
    """Gives the megabytes before compression; for a workbook, those of its CSV."""
    content = LOGS[file.name](conversations(turns))
    if file.suffix == ".json":
        file.write_text(json.dumps(content, indent=2))
    elif file.suffix in (".jsonl", ".gz"):
        write_lines(file, content)
    else:
        with file.open("w", newline="") as lines:
            csv.writer(lines).writerows(content := list(content))
    megabytes = file.stat().st_size / 1e6
    if file.suffix == ".gz":
        file.write_bytes(gzip.compress(file.read_bytes()))
    elif file.suffix == ".xlsx":
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in content:
            sheet.append(row)
        book.save(file)
    return megabytes


def timed(file: Path, turns: int):
    with ProcessPoolExecutor(1) as pool:  # a process starts with its parent's peak memory, so that must stay small
        megabytes = pool.submit(write, file, turns).result()
    run = measure([*TREEACCEPT, "run", file], file.parent, exits=[1])
    assert f"{turns:,} turns" in run.output, run.output[:500]
    file.unlink()
    return megabytes, run


def main(names: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        write_trees(root := Path(folder))
        for name in names:
            (_, usual), (megabytes, large) = (timed(root / name, turns) for turns in (TURNS, 10 * TURNS))
            growth = (large.seconds / usual.seconds, large.megabytes / usual.megabytes)
            rows.append([name, megabytes, large.seconds, round(large.megabytes), *growth, large.seconds / megabytes])
    headers = ("log", "MB", "seconds", "peak MB", "time grew", "memory grew", "seconds a MB, to native")
    show(
        f"Readers, from {TURNS:,} to {10 * TURNS:,} turns",
        headers,
        [[*row[:-1], row[-1] / rows[0][-1]] for row in rows],
    )


if __name__ == "__main__":
    main(["native.jsonl", *(sys.argv[1:] or list(LOGS)[1:])])
