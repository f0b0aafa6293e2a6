"""Frameworks with messages of their own: a file for each, with its stock texts."""

from typing import Any, Protocol

from treeaccept.logs.frameworks import ag_ui, agent_framework, autogen, claude_code, livekit, llamaindex, pipecat
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record


class Framework(Protocol):
    def is_message(self, value: dict[str, Any]) -> bool: ...
    def messages_of(self, record: Record) -> list[Message]: ...


_FRAMEWORKS: list[Framework] = [claude_code, agent_framework, llamaindex, autogen, livekit, ag_ui, pipecat]
_KEEP_INSTRUCTIONS_APART: list[Framework] = [claude_code, agent_framework, llamaindex, autogen]
_NO_INSTRUCTIONS = "the agent's instructions, which this export drops; add them as a system message"


def framework_of(value: dict[str, Any]) -> Framework | None:
    for framework in _FRAMEWORKS:
        if framework.is_message(value):
            return framework
    return None


def completed(messages: list[Message]) -> list[Message]:
    """The messages of a transcript, with what only all of them together tell."""
    pipecat.restore_statuses(messages)
    first = next((message for message in messages if message.role == "user"), None)
    if first is None or framework_of(first.record.value) not in _KEEP_INSTRUCTIONS_APART:
        return messages
    if not any(message.role == "system" and message.text for message in messages):
        first.hidden = [*first.hidden, _NO_INSTRUCTIONS]
    return agent_framework.with_each_call_once(messages)
