"""Microsoft Agent Framework's messages, which have `contents`, and its fixed texts in messages of any shape."""

from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import Call, Returned, call_of, returned_by, text_of
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, first_of

_REJECTED = ("Error: Tool call invocation was rejected by user.", "Tool call invocation rejected.")
_STOPPED = "Function invocation limit reached before a final answer could be produced."
_OWN_TEXTS = (*_REJECTED, _STOPPED)
_FILES = ("data", "uri", "hosted_file")


def is_message(value: dict[str, Any]) -> bool:
    return "role" in value and (isinstance(value.get("contents"), list) or value.get("content") in _OWN_TEXTS)


def messages_of(record: Record) -> list[Message]:
    value = record.value
    role = first_of(value["role"], "value") or value["role"]
    if "contents" not in value:
        return [_with_own_texts(chat_message(record, value, role))]
    messages, parts = [], []
    for content in value["contents"]:
        if work := _work_in(content, record):
            messages.append(work)
        elif content["type"] == "text":
            parts.append(content)
        elif content["type"] in _FILES:
            parts.append({"type": "file"})
    if parts and role != "tool":
        said = chat_message(record, {"content": parts, "metadata": value.get("additional_properties")}, role)
        is_first = value["contents"][0] is parts[0] and role == "assistant"
        messages.insert(0 if is_first else len(messages), said)
    return list(map(_with_own_texts, messages))


def with_each_call_once(messages: list[Message]) -> list[Message]:
    """A request for approval repeats its call, where the history has that too."""
    made: dict[Any, Call] = {}
    kept = []
    for message in messages:
        if len(message.calls) == 1 and (earlier := made.get(message.calls[0]["id"])):
            statuses = (earlier.get("status"), message.calls[0].get("status"))
            if "pending" in statuses and earlier["arguments"] == message.calls[0]["arguments"]:
                earlier["status"] = "pending"
                continue
        made |= {call["id"]: call for call in message.calls}
        kept.append(message)
    return kept


def _work_in(content: dict[str, Any], record: Record) -> Message | None:
    """A call, a result, an approval or an error."""
    kind = content["type"]
    if kind == "function_approval_request":
        call = call_of(content["function_call"], record) | {"status": "pending"}
        return Message(record, "assistant", calls=[call], is_aside=True)
    if kind == "function_approval_response":
        call, is_approved = content["function_call"], bool(content.get("approved"))
        verdict = Returned(call.get("call_id"), call.get("name"), None, False, approved=is_approved)
        verdict = verdict if is_approved else replace(verdict, status="rejected")
        return Message(record, "tool", returned=[verdict])
    if kind.endswith("_call"):
        named = {"name": content.get("tool_name") or kind.removesuffix("_tool_call")}
        return Message(record, "assistant", calls=[call_of(named | content, record)], is_aside=True)
    if kind.endswith("_result"):
        result = first_of(content, "result", "output", "outputs") or text_of(content.get("items"))
        return Message(record, "tool", returned=[returned_by(content, result, bool(content.get("exception")))])
    if kind == "error":
        return Message(record, "assistant", error=first_of(content, "message", "error_code") or "the run failed")
    return None


def _with_own_texts(message: Message) -> Message:
    if message.role == "assistant" and message.text == _STOPPED:
        message.error = _STOPPED
    message.returned = [
        replace(one, status="rejected", approved=False) if one.result in _REJECTED else one for one in message.returned
    ]
    return message
