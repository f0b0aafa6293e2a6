"""AG-UI's messages. They are OpenAI's, but for two roles and a tool's `error`."""

from typing import Any

from treeaccept.logs.calls import returned_by
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record

_UNSPOKEN = ("reasoning", "activity")


def is_message(value: dict[str, Any]) -> bool:
    return value.get("role") in _UNSPOKEN or ("toolCallId" in value and isinstance(value.get("error"), str))


def messages_of(record: Record) -> list[Message]:
    value = record.value
    if value.get("role") in _UNSPOKEN:
        return []
    return [Message(record, "tool", returned=[returned_by(value, value.get("content") or value["error"])])]
