"""LlamaIndex's `ChatMessage`, which has `blocks`, and the provider's own keys in `additional_kwargs`."""

from typing import Any

from treeaccept.logs.calls import text_of
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record


def is_message(value: dict[str, Any]) -> bool:
    return isinstance(value.get("blocks"), list) and "role" in value and not value.get("content")


def messages_of(record: Record) -> list[Message]:
    value = record.value
    extra, parts = value.get("additional_kwargs") or {}, list(map(_part, value["blocks"]))
    if value["role"] in ("tool", "function"):
        return [chat_message(record, extra | {"content": text_of(parts) or ""}, "tool")]
    if any(part["type"] == "tool_use" for part in parts):  # which the provider's keys repeat
        extra = {key: inner for key, inner in extra.items() if key != "tool_calls"}
    message = chat_message(record, {"content": parts, "additional_kwargs": extra}, value["role"])
    message.sources = [*message.sources, *filter(None, (block.get("cited_content") for block in value["blocks"]))]
    return [message]


def _part(block: dict[str, Any]) -> dict[str, Any]:
    kind = block.get("block_type", "text")
    if kind == "tool_call":
        call = {"id": block.get("tool_call_id"), "name": block["tool_name"], "input": block.get("tool_kwargs")}
        return {"type": "tool_use", **call}
    if kind == "citable":
        return {"type": "text", "text": text_of(list(map(_part, block["content"])))}
    return {"type": kind, "text": block.get("text")}
