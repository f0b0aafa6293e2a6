"""The items of OpenAI's Responses API, and of its Agents SDK, that are not messages with a role."""

from typing import Any

from treeaccept.logs.calls import call_of, returned_by
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, first_of

_CALLS = ("function_call", "custom_tool_call", "mcp_call")
_RESULTS = ("_call_output", "_call_result")


def is_message(value: dict[str, Any]) -> bool:
    return value.get("type") in ("reasoning", "function_call_output", *_CALLS)


def messages_of(record: Record) -> list[Message]:
    value, kind = record.value, str(record.value["type"])
    value = value | {"call_id": value["callId"]} if "callId" in value else value  # the Agents SDK for JavaScript
    if kind.endswith(_RESULTS):
        output = value.get("output")
        output = output["text"] if first_of(output, "type") == "text" else output
        return [Message(record, "tool", returned=[returned_by(value, output)])]
    if kind.endswith("_call"):
        built_in = {
            "name": value.get("name") or kind.removesuffix("_call"),
            "arguments": first_of(value, "action", "arguments"),
            "result": first_of(value, "results", "outputs", "result"),
        }
        call = call_of(value if kind in _CALLS else value | built_in, record)
        return [Message(record, "assistant", calls=[call], is_aside=True)]
    if kind != "reasoning" and (value.get("content") or value.get("text")):
        raise record.fault(f"an item of the unknown type `{kind}` has a text; give it a `role`, or remove it")
    return []
