"""Builders of an agent's chat log: `chat(turn("Cancel it", call("cancel_order", order_id="A-100"), "Done."))`."""

import json
from itertools import count

import treeaccept

_ids = count(1)


def call(name, result="ok", /, **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def turn(user, *rest):
    """The user's text, any calls, and the answer."""
    *calls, answer = rest
    messages = [{"role": "user", "content": user}]
    for one in calls:
        id, result = f"call_{next(_ids)}", one["result"]
        function = {"name": one["name"], "arguments": json.dumps(one["arguments"])}
        messages.append({"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]})
        if result is not None:
            content = result if isinstance(result, str) else json.dumps(result)
            messages.append({"role": "tool", "tool_call_id": id, "content": content})
    return [*messages, {"role": "assistant", "content": answer}]


def chat(*turns, **keys):
    return {"messages": [message for messages in turns for message in messages], **keys}


def write_log(path, *chats):
    path.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in chats), encoding="utf-8")
    return path


def findings_in(folder, check, *chats):
    """The causes that this check finds in an audit of these conversations."""
    lines = treeaccept.audit(write_log(folder / "log.jsonl", *chats), findings=True).findings.lines()
    return [found for found in map(json.loads, lines) if (found["check"], found["outcome"]) == (check, "cause")]
