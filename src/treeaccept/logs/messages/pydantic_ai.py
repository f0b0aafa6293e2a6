"""pydantic-ai's requests and responses, each a list of parts."""

from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import Returned, call_of, returned_by, text_of
from treeaccept.logs.framework_texts import OUTPUT_TAKEN
from treeaccept.logs.messages.message import Message, finish_reason_in
from treeaccept.logs.messages.sources import add_sources
from treeaccept.logs.records import Record

_Parts = list[tuple[str, dict[str, Any]]]  # each with its kind


def is_message(value: dict[str, Any]) -> bool:
    return "parts" in value and "kind" in value


def messages_of(record: Record) -> list[Message]:
    parts = [(str(part["part_kind"]), part) for part in record.value["parts"]]
    returned = [
        _returned(kind, part)
        for kind, part in parts
        if kind.endswith("tool-return") or (kind == "retry-prompt" and part.get("tool_name"))
    ]
    is_request = record.value["kind"] == "request"
    messages = _request(record, parts, returned) if is_request else [_response(record, parts, returned)]
    for message in messages:
        message.run = record.value.get("run_id")
    return messages


def _returned(kind: str, part: dict[str, Any]) -> Returned:
    if part.get("outcome") == "denied":
        return replace(returned_by(part, part.get("content")), approved=False)
    has_failed = kind == "retry-prompt" or part.get("outcome") not in (None, "success")
    return returned_by(part, part.get("content"), has_failed)


def _request(record: Record, parts: _Parts, returned: list[Returned]) -> list[Message]:
    messages = []
    if returned:
        messages.append(Message(record, "tool", returned=returned))
    elif any(kind.startswith("retry-") for kind, _ in parts):
        messages.append(Message(record, "retry"))
    prompts = [part.get("content") for kind, part in parts if kind in ("system-prompt", "instruction")]
    messages += [Message(record, "system", text_of(text)) for text in (*prompts, record.value.get("instructions"))]
    ends_a_run = any(part.get("tool_kind") == "output" or part.get("content") == OUTPUT_TAKEN for _, part in parts)
    role = "note" if returned and not ends_a_run else "user"
    asked = [_text(kind, part) for kind, part in parts if kind in ("user-prompt", "speech")]
    messages += [Message(record, role, text, metadata=record.value.get("metadata")) for text in asked]
    for kind, part in parts:
        if kind == "user-prompt":
            add_sources(messages[-1], part.get("content"))
    return messages


def _response(record: Record, parts: _Parts, returned: list[Returned]) -> Message:
    calls = [
        call_of(part, record) | {"is_answer": part.get("tool_kind") == "output"}
        for kind, part in parts
        if kind.endswith("tool-call")
    ]
    last_result = max((place for place, (kind, _) in enumerate(parts) if kind.endswith("tool-return")), default=-1)
    texts = [_text(kind, part) if kind in ("text", "speech") else None for kind, part in parts]
    message = Message(record, "assistant", text_of(texts[last_result + 1 :]), calls, returned)
    message.metadata = record.value.get("metadata")
    message.asides = [text for text in texts[: last_result + 1] if text]
    message.is_aside, message.finish_reason = len(calls) > len(returned), finish_reason_in(record.value)
    return message


def _text(kind: str, part: dict[str, Any]) -> str | None:
    return text_of(part.get("transcript") if kind == "speech" else part["content"])
