"""The same conversations, as each tool writes them."""

import json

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
    return ((t, f"call_{uuid(t['answer'])[8:]}", t["intent"], t["state"], {"rows": t["evidence"]}) for t in played)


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


def promptfoo_results(played):
    results = [result for number, turns in enumerate(played) for result in promptfoo(turns, number)]
    return {"results": {"results": results}}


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


def gemini(played):
    for turn, _, name, arguments, result in steps(played):
        yield {"role": "user", "parts": [{"text": turn["user"]}], "metadata": tags(turn)}
        yield {"role": "model", "parts": [{"functionCall": {"name": name, "args": arguments}}]}
        yield {"role": "user", "parts": [{"functionResponse": {"name": name, "response": result}}]}
        yield {"role": "model", "parts": [{"text": turn["answer"]}], "metadata": facts(turn)}


def bedrock(played):
    for turn, id, name, arguments, result in steps(played):
        yield {"role": "user", "content": [{"text": turn["user"]}], "metadata": tags(turn)}
        yield {"role": "assistant", "content": [{"toolUse": {"toolUseId": id, "name": name, "input": arguments}}]}
        yield {"role": "user", "content": [{"toolResult": {"toolUseId": id, "content": [{"json": result}]}}]}
        yield {"role": "assistant", "content": [{"text": turn["answer"]}], "metadata": facts(turn)}


def vercel(played):
    for turn, id, name, arguments, result in steps(played):
        call = {"type": f"tool-{name}", "toolCallId": id, "state": "output-available"}
        parts = [call | {"input": arguments, "output": result}, {"type": "text", "text": turn["answer"]}]
        yield {"role": "user", "parts": [{"type": "text", "text": turn["user"]}], "metadata": tags(turn)}
        yield {"role": "assistant", "parts": parts, "metadata": facts(turn)}


def sharegpt(played):
    for turn, _, name, arguments, result in steps(played):
        yield {"from": "human", "value": turn["user"], "metadata": tags(turn)}
        yield {"from": "function_call", "value": json.dumps({"name": name, "arguments": arguments})}
        yield {"from": "observation", "value": json.dumps(result)}
        yield {"from": "gpt", "value": turn["answer"], "metadata": facts(turn)}


def adk(played):
    def event(place, content):
        author, metadata = "bot" if place % 4 else "user", content.pop("metadata", None)
        return {"author": author, "invocationId": uuid(place // 4), "content": content, "customMetadata": metadata}

    events = [event(place, content) for place, content in enumerate(gemini(played))]
    return {"id": played[0]["conversation"], "appName": "stock", "state": {}, "events": events}


def langgraph(played):
    """A snapshot after each turn, the latest first."""
    messages = list(langchain(played))
    for end in range(len(messages), 0, -4):
        settings = {"thread_id": played[0]["conversation"], "checkpoint_id": f"{end:08}"}
        yield {"values": {"messages": messages[:end]}, "config": {"configurable": settings}}


def requests(played):
    """Each call to the model, with the history: its turn, its time, what was sent and what came back."""
    messages = list(openai(played))
    for end in range(1, len(messages), 2):
        response = {"choices": [{"message": messages[end], "finish_reason": "stop"}], "usage": USAGE}
        yield played[end // 4], f"2026-03-31T09:30:{end:02}Z", {"messages": messages[:end]}, response


def logged_requests(played):
    for turn, _, request, response in requests(played):
        yield {"session_id": turn["conversation"], "request": request, "response": response}


def span_ids(turn, time):
    return {"id": uuid(turn["conversation"], time), "trace_id": uuid(turn["conversation"], turn["node"])}


def langsmith(played):
    for turn, time, request, response in requests(played):
        run = {"run_type": "llm", "start_time": time, "extra": {"metadata": {"thread_id": turn["conversation"]}}}
        yield span_ids(turn, time) | run | {"inputs": request, "outputs": response}


def langfuse(played):
    for turn, time, request, response in requests(played):
        observation = {"type": "GENERATION", "start_time": time, "session_id": turn["conversation"]}
        yield span_ids(turn, time) | observation | {"input": json.dumps(request), "output": json.dumps(response)}


def mlflow(played):
    calls = list(requests(played))
    for turn in played:
        spans = []
        for _, time, request, response in (call for call in calls if call[0] is turn):
            said = {"spanType": "CHAT_MODEL", "spanInputs": request, "spanOutputs": response}
            attributes = {f"mlflow.{key}": json.dumps(value) for key, value in said.items()}
            spans.append({"span_id": time, "start_time": time, "attributes": attributes})
        info = span_ids(turn, "") | {"trace_metadata": {"mlflow.trace.session": turn["conversation"]}}
        yield {"info": info, "data": {"spans": spans}}


def each(shape):
    """For a tool that writes several records for a conversation."""
    return lambda played: (record for turns in played for record in shape(turns))
