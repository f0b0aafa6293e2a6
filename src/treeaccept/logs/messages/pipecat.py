"""What Pipecat writes into a context in OpenAI's shape, in place of a result that has not come."""

from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import Returned, returned_by
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, embedded, first_of

_RUNNING, _CANCELLED = "IN_PROGRESS", "CANCELLED"
_ASYNC = "async_tool"
_ASYNC_CANCELLED = "CANCELLED: this tool call was cancelled"


def is_message(value: dict[str, Any]) -> bool:
    content = value.get("content")
    if not isinstance(content, str):
        return False
    if content in (_RUNNING, _CANCELLED):
        return value.get("role") == "tool" and value.keys() <= {"role", "content", "tool_call_id"}
    return _ASYNC in content[:40] and first_of(embedded(content), "type") == _ASYNC


def messages_of(record: Record) -> list[Message]:
    return [Message(record, "tool", returned=[_returned(record.value)])]


def restore_statuses(messages: list[Message]) -> None:
    """Any tool may return `CANCELLED`. It was no interruption if the assistant at once passes that word on."""
    for message, following in pairwise(messages):
        is_marked = message.returned and message.record.value.get("content") == _CANCELLED
        if is_marked and following.role == "assistant" and "cancel" in (following.text or "").lower():
            message.returned = [returned_by(message.record.value, _CANCELLED)]


def _returned(value: dict[str, Any]) -> Returned:
    """A tool that runs on reports later, in messages of the developer."""
    report = embedded(value["content"])
    if isinstance(report, str):
        holder, result, is_running = value, report, report == _RUNNING
    else:
        holder, result, is_running = report, report.get("result"), report.get("status") != "finished"
    if is_running:
        return replace(returned_by(holder, result), status="pending")
    if result == _CANCELLED or str(result).startswith(_ASYNC_CANCELLED):
        return returned_by(holder, "the call was interrupted", failed=True)
    return returned_by(holder, result)
