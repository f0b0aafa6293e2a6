"""The items of OpenAI's Responses API, and of its Agents SDK, that are not messages with a role."""

from typing import Any

from treeaccept.logs.calls import Call, approval_given, call_of, returned_by
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, first_of

_CALLS = ("function_call", "custom_tool_call", "mcp_call", "mcp_approval_request")
_RESULTS = ("_call_output", "_call_result")


def is_message(value: dict[str, Any]) -> bool:
    return value.get("type") in ("reasoning", "function_call_output", "mcp_approval_response", *_CALLS)


def messages_of(record: Record) -> list[Message]:
    value, kind = record.value, str(record.value["type"])
    value = value | {"call_id": value["callId"]} if "callId" in value else value  # the Agents SDK for JavaScript
    if kind.endswith(_RESULTS):
        output = value.get("output")
        output = output["text"] if first_of(output, "type") == "text" else output
        return [Message(record, "tool", returned=[returned_by(value, output)])]
    if kind == "mcp_approval_response":
        return [Message(record, "tool", returned=[approval_given(value["approval_request_id"], value.get("approve"))])]
    if kind.endswith("_call") or kind in _CALLS:
        return [Message(record, "assistant", calls=[call_in(value, record)], is_aside=True)]
    if kind != "reasoning" and (value.get("content") or value.get("text")):
        raise record.fault(f"an item of the unknown type `{kind}` has a text; give it a `role`, or remove it")
    return []


def call_in(item: dict[str, Any], record: Record) -> Call:
    """A tool that the provider runs is named by the item's type, such as `web_search_call`."""
    if item["type"] == "mcp_approval_request":
        return call_of(item, record) | {"waits_for": "approval"}
    if request_id := item.get("approval_request_id"):
        return call_of(item, record) | {"id": request_id, "approved": True}
    if item["type"] in _CALLS:
        return call_of(item, record)
    built_in = {
        "name": item.get("name") or item["type"].removesuffix("_call"),
        "arguments": first_of(item, "action", "arguments"),
        "result": first_of(item, "results", "outputs", "result"),
    }
    return call_of(item | built_in, record)
