"""AutoGen's messages and events, of a `TaskResult` or of a model's context. Each is typed by the name of its class."""

from typing import Any

from treeaccept.logs.calls import calls_in, returned_by
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record

_SPOKEN = ("SystemMessage", "TextMessage", "MultiModalMessage", "StructuredMessage", "UserMessage", "AssistantMessage")
_CALLS = ("ToolCallRequestEvent", "AssistantMessage")
_RESULTS = ("ToolCallExecutionEvent", "FunctionExecutionResultMessage")
_TOLD = ("MemoryQueryEvent", "CodeExecutionEvent")
_SUMMARY = "ToolCallSummaryMessage"  # the results once more, as the answer of an agent that does not reflect on them
_UNSEEN = (
    *("ThoughtEvent", "ModelClientStreamingChunkEvent", "UserInputRequestedEvent", "CodeGenerationEvent"),
    *("SelectSpeakerEvent", "SelectorEvent", "StopMessage", "HandoffMessage"),
)
_KINDS = frozenset((*_SPOKEN, *_CALLS, *_RESULTS, *_TOLD, *_UNSEEN, _SUMMARY))
_END = "TERMINATE"  # what its default prompt tells the model to end with


def is_message(value: dict[str, Any]) -> bool:
    kind = value.get("type")
    return isinstance(kind, str) and kind.partition("[")[0] in _KINDS and "role" not in value


def messages_of(record: Record) -> list[Message]:
    value = record.value
    kind, content = value["type"].partition("[")[0], value.get("content")
    is_users = str(value.get("source")).lower().startswith(("user", "human")) or kind == "UserMessage"
    if kind in _CALLS and isinstance(content, list):
        return [Message(record, "assistant", calls=calls_in(content, record), is_aside=True)]
    if kind in _RESULTS:
        return [Message(record, "tool", returned=[returned_by(one, one.get("content")) for one in value["content"]])]
    if kind in _TOLD:
        return [Message(record, "system", sources=[content or value.get("result")])]
    if kind == "SystemMessage":
        return [Message(record, "system", content)]
    if kind in _UNSEEN and not (kind == "HandoffMessage" and is_users):
        return []
    if isinstance(content, list):
        content = [part if isinstance(part, str) else {"type": "image"} for part in content]
    elif isinstance(content, str) and not is_users:
        content = content.strip().removesuffix(_END).strip()
    return [chat_message(record, {"content": content}, "user" if is_users else "assistant")]
