"""The lines of a Claude Code session: Anthropic's messages, among notes of the program's own."""

from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import Returned, text_of
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, first_of

_NOTES = ("file-history-snapshot", "queue-operation")
_REJECTED = ("The user doesn't want to proceed with this tool use", "The user doesn't want to take this action")
_INTERRUPTED = "[Request interrupted by user"
_NO_RESPONSE = "No response requested."
_NOT_TYPED = ("<local-command-", "<bash-input>", "<bash-stdout>", "<system-reminder>", "<task-notification>")


def is_message(value: dict[str, Any]) -> bool:
    if "type" not in value or "role" in value:
        return False
    has_its_keys = "leafUuid" in value or ("sessionId" in value and ("uuid" in value or len(value) <= 3))
    return has_its_keys or value["type"] in _NOTES


def messages_of(record: Record) -> list[Message]:
    value, inner = record.value, record.value.get("message")
    if value["type"] == "attachment":
        return [Message(record, "system", sources=[value.get("attachment")])]
    if value["type"] not in ("user", "assistant"):
        return []
    if not isinstance(inner, dict):
        return [chat_message(record, value, value["type"])]
    message = chat_message(record, inner, value["type"])
    message.returned = list(map(_with_rejection, message.returned))
    message.reply_id, text = inner.get("id"), message.text or ""
    if value.get("isApiErrorMessage"):
        message.error = text
    elif value.get("isCompactSummary"):
        message.role = "summary"
    elif message.role == "assistant" and text == _NO_RESPONSE:
        return []
    elif message.role == "user" and text.startswith(_INTERRUPTED):
        stopped = Message(record, "assistant", finish_reason="interrupted")
        return [Message(record, "tool", returned=message.returned), stopped]
    elif message.role == "user" and not message.returned and (value.get("isMeta") or _is_not_typed(inner)):
        return [Message(record, "system", sources=[text])]
    return [message]


def _is_not_typed(message: dict[str, Any]) -> bool:
    content = first_of(message, "content")
    texts = map(text_of, content) if isinstance(content, list) else [content]
    return all(str(text).startswith(_NOT_TYPED) for text in texts)


def _with_rejection(returned: Returned) -> Returned:
    is_rejected = isinstance(returned.result, str) and returned.result.startswith(_REJECTED)
    return replace(returned, status="rejected", approved=False) if is_rejected else returned
