"""Chat messages of any provider, in one shape. `chat` reads what they share, and each provider adds a file."""

from collections.abc import Iterable
from typing import Any

from treeaccept.logs import frameworks
from treeaccept.logs.messages import langchain, openai, pydantic_ai, sharegpt
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import ROLES, Message, finish_reason_in
from treeaccept.logs.records import Record, first_of

__all__ = ["Message", "all_messages", "finish_reason_in", "is_message", "is_transcript", "message_id", "messages_of"]

_WITHOUT_ROLE = (pydantic_ai, langchain, sharegpt, openai)


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "role" in value or str(value.get("type")).lower() in ROLES:
        return True
    return any(provider.is_message(value) for provider in _WITHOUT_ROLE) or bool(frameworks.framework_of(value))


def is_transcript(value: Any) -> bool:
    return isinstance(value, list) and any(is_message(item) or _wrapped(item) for item in value[:3])


def message_id(value: Any) -> Any:
    return first_of(first_of(value, "kwargs", "data") or value, "id")


def all_messages(records: Iterable[Record]) -> list[Message]:
    return frameworks.completed([message for record in records for message in messages_of(record)])


def messages_of(record: Record) -> list[Message]:
    value = record.value
    if not isinstance(value, dict):
        raise record.fault("a message is not an object; export the transcript again")
    if framework := frameworks.framework_of(value):
        return framework.messages_of(record)
    if (role := value.get("role")) is not None:
        return [chat_message(record, value, role)]
    if inner := _wrapped(value):
        message = chat_message(record, inner, inner["role"])
        message.finish_reason = finish_reason_in(value) or message.finish_reason
        return [message]
    for provider in _WITHOUT_ROLE:
        if provider.is_message(value):
            messages: list[Message] = provider.messages_of(record)
            return messages
    if value.get("type") is not None and str(value["type"]).lower() not in ROLES:
        return openai.messages_of(record)
    return [chat_message(record, value, value.get("type") or ("user" if "parts" in value else None))]


def _wrapped(value: Any) -> Any:
    """The message inside one of OpenAI's choices, Gemini's candidates, ADK's events or Strands' stored messages."""
    inner = first_of(value, "message", "content")
    return inner if first_of(inner, "role") else None
