"""Frameworks with messages of their own. Each file has `is_message` and `messages_of`, and the framework's stock texts."""

from typing import Any, Protocol

from treeaccept.logs.frameworks import ag_ui, agent_framework, autogen, claude_code, livekit, llamaindex, pipecat
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record


class Framework(Protocol):
    def is_message(self, value: dict[str, Any]) -> bool: ...
    def messages_of(self, record: Record) -> list[Message]: ...


_FRAMEWORKS: tuple[Framework, ...] = (claude_code, agent_framework, llamaindex, autogen, livekit, ag_ui, pipecat)


def framework_of(value: dict[str, Any]) -> Framework | None:
    for framework in _FRAMEWORKS:
        if framework.is_message(value):
            return framework
    return None
