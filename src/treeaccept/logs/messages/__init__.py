"""Chat messages of any provider, in one shape.

`chat` reads what most of them share. A dialect is a module with `is_message(value)` and `messages_of(record)`, for a
provider or a framework whose messages differ from those.
"""

from collections.abc import Iterable
from types import ModuleType
from typing import Any

from treeaccept.logs.messages import (
    ag_ui,
    agent_framework,
    autogen,
    claude_code,
    langchain,
    livekit,
    llamaindex,
    openai,
    pipecat,
    pydantic_ai,
    sharegpt,
)
from treeaccept.logs.messages.chat import chat_message, is_plain
from treeaccept.logs.messages.message import ROLES, Message, finish_reason_in, has_instructions, note_usage
from treeaccept.logs.records import Record, first_of

__all__ = ["Message", "all_messages", "finish_reason_in", "is_message", "is_transcript", "message_id", "messages_of"]

_FRAMEWORKS = (claude_code, agent_framework, llamaindex, autogen, livekit, ag_ui, pipecat)
_DIALECTS = (*_FRAMEWORKS, pydantic_ai, langchain, sharegpt, openai)  # the last ones have no `role`
_DROP_INSTRUCTIONS = (claude_code, agent_framework, llamaindex, autogen)
_NO_INSTRUCTIONS = "the agent's instructions, which this export drops; add them as a system message"


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return "role" in value or str(value.get("type")).lower() in ROLES or _dialect_of(value) is not None


def is_transcript(value: Any) -> bool:
    return isinstance(value, list) and any(is_message(item) or _wrapped(item) for item in value[:3])


def message_id(value: Any) -> Any:
    return first_of(first_of(value, "kwargs", "data") or value, "id")


def all_messages(records: Iterable[Record]) -> list[Message]:
    """The messages of a transcript, with what only all of them together tell."""
    messages = [message for record in records for message in messages_of(record)]
    pipecat.restore_statuses(messages)
    first = next((message for message in messages if message.role == "user"), None)
    if first is None or _dialect_of(first.record.value) not in _DROP_INSTRUCTIONS:
        return messages
    if not has_instructions(messages):
        first.hidden = [*first.hidden, _NO_INSTRUCTIONS]
    return agent_framework.with_each_call_once(messages)


def messages_of(record: Record) -> list[Message]:
    """Those that one item of a transcript holds: mostly one. Two frameworks mark a plain message by its text."""
    value = record.value
    if not isinstance(value, dict):
        raise record.fault("a message is not an object; export the transcript again")
    if is_plain(value) and not agent_framework.is_message(value) and not pipecat.is_message(value):
        return [chat_message(record, value, value["role"])]
    dialect = _dialect_of(value)
    messages: list[Message] = dialect.messages_of(record) if dialect else _without_dialect(record)
    note_usage(messages, value, value.get("created_at" if dialect is autogen else "timestamp"))
    return messages


def _dialect_of(value: dict[str, Any]) -> ModuleType | None:
    candidates = _FRAMEWORKS if value.get("role") else _DIALECTS
    return next((dialect for dialect in candidates if dialect.is_message(value)), None)


def _without_dialect(record: Record) -> list[Message]:
    value = record.value
    if (role := value.get("role")) is not None:
        return [chat_message(record, value, role)]
    if inner := _wrapped(value):
        message = chat_message(record, inner, inner["role"])
        message.finish_reason = finish_reason_in(value) or message.finish_reason
        return [message]
    if value.get("type") is not None and str(value["type"]).lower() not in ROLES:
        return openai.messages_of(record)
    return [chat_message(record, value, value.get("type") or ("user" if "parts" in value else None))]


def _wrapped(value: Any) -> Any:
    """The message inside one of OpenAI's choices, Gemini's candidates, ADK's events or Strands' stored messages."""
    inner = first_of(value, "message", "content")
    return inner if first_of(inner, "role") else None
