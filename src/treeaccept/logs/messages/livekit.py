"""The items of LiveKit's `ChatContext`. Its calls and their results are those of OpenAI's Responses API."""

from typing import Any

from treeaccept.logs.calls import text_of
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record

_OF_THE_AGENT = ("agent_config_update", "agent_handoff")


def is_message(value: dict[str, Any]) -> bool:
    return value.get("type") in _OF_THE_AGENT or (value.get("interrupted") is True and value.get("role") == "assistant")


def messages_of(record: Record) -> list[Message]:
    value = record.value
    if value.get("type") in _OF_THE_AGENT:
        instructions = value.get("instructions")
        texts = list(instructions.values()) if isinstance(instructions, dict) else instructions  # one for each modality
        return [Message(record, "system", text_of(texts))]
    message = chat_message(record, value, "assistant")
    message.finish_reason = "interrupted"
    return [message]
