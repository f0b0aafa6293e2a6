"""LangChain's two wrappers around a message: that of `dumpd`, and that of `messages_to_dict`."""

from typing import Any

from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import ROLES, Message
from treeaccept.logs.records import Record, first_of


def is_message(value: dict[str, Any]) -> bool:
    if value.get("lc") is not None:
        return "kwargs" in value
    return isinstance(value.get("data"), dict) and str(value.get("type")).lower() in (*ROLES, "chat")


def messages_of(record: Record) -> list[Message]:
    value = record.value
    inner = first_of(value, "kwargs", "data")
    kind = value["id"][-1].removesuffix("Chunk").removesuffix("Message") if value.get("lc") else value["type"]
    return [chat_message(record, inner, inner.get("role") or kind)]
