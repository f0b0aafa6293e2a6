"""Chat messages of any provider, in one shape."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treeaccept.logs.calls import Call, call_of, text_of
from treeaccept.logs.records import Record, embedded, first_of

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "aimessagechunk", "model", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer", "remove"), "system"),
}
_CALL_PARTS = ("tool_use", "tool_call")
_SERVER_CALL_PARTS = ("server_tool_use", "mcp_tool_use", "server_tool_call")
_FOREIGN_PARTS = {"functionCall", "function_call", "toolUse", "toolCallId"}  # Gemini, Bedrock, the Vercel AI SDK
_RETRY = "Fix the errors and try again."  # how pydantic-ai ends its feedback to the model
_CALL_ITEMS = ("function_call", "custom_tool_call", "mcp_call")


class Returned(NamedTuple):
    """What a tool gave back."""

    id: Any
    name: Any
    result: Any
    failed: bool


@dataclass(slots=True)
class Message:
    record: Record
    role: str  # user, assistant, tool, system, or retry for a program that rejects the answer
    text: str | None = None
    calls: list[Call] = field(default_factory=list)
    returned: list[Returned] = field(default_factory=list)
    metadata: Any = None
    is_aside: bool = False  # said while working, and not the answer


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    kind = str(value.get("type"))
    return (
        "role" in value
        or kind.lower() in _ROLES
        or kind in ("reasoning", *_CALL_ITEMS)
        or ("lc" in value and "kwargs" in value)
        or ("parts" in value and "kind" in value)
    )


def messages_of(record: Record) -> list[Message]:
    value = record.value
    if not isinstance(value, dict):
        raise record.fault("a message is not an object; export the transcript again")
    if "role" not in value:
        if "kind" in value and "parts" in value:
            return _pydantic_ai(record)
        if inner := first_of(value, "kwargs", "data"):  # LangChain's two wrappers
            kind = value["id"][-1].removesuffix("Chunk").removesuffix("Message") if "lc" in value else value.get("type")
            return [_chat(record, inner, first_of(inner, "role", "type") or kind)]
        if str(value.get("type")).lower() not in _ROLES and "type" in value:
            return [_responses_item(record)]
    return [_chat(record, value, first_of(value, "role", "type"))]


def _chat(record: Record, value: dict[str, Any], named_role: Any) -> Message:
    """OpenAI, Anthropic, LangChain, Inspect and OpenTelemetry: a role, and a text or a list of parts."""
    role = _ROLES.get(str(named_role).lower())
    if role is None:
        raise record.fault(f"a message has the role `{named_role}`; use user, assistant, tool or system")
    content = first_of(value, "content", "parts", "refusal")
    message = Message(record, role, text_of(content), [], [], value.get("metadata"))
    if "additional_kwargs" in value or "response_metadata" in value:
        message.metadata = (value.get("response_metadata") or {}) | (value.get("additional_kwargs") or {})
    if role == "assistant":
        message.calls = [call_of(raw, record) for raw in _listed_calls(value)]
    if isinstance(content, list):
        _add_parts(message, content)
    if role == "assistant":
        waiting = sum(call["result"] is None for call in message.calls) if message.calls else 0
        message.is_aside = waiting > len(message.returned) or value.get("phase") == "commentary"
    elif role == "tool" and not message.returned:
        message.returned.append(_returned(value, content))
    elif role == "user" and message.returned and not message.text:
        message.role = "tool"
    elif role == "user" and message.text and message.text.endswith(_RETRY):
        message.role = "retry"
    return message


def _listed_calls(value: dict[str, Any]) -> list[Any]:
    calls = [*(value.get("tool_calls") or ()), *(value.get("invalid_tool_calls") or ())]
    if calls or value.get("function_call"):
        return calls or [value["function_call"]]
    return _listed_calls(value["additional_kwargs"]) if value.get("additional_kwargs") else []


def _add_parts(message: Message, parts: list[Any]) -> None:
    listed = bool(message.calls)  # LangChain repeats its calls among the parts
    for place, part in enumerate(parts):
        kind = str(first_of(part, "type"))
        if kind in _SERVER_CALL_PARTS or (kind in _CALL_PARTS and not listed):
            message.calls.append(call_of(part, message.record))
        elif kind.endswith(("tool_result", "tool_call_response")):
            message.returned.append(_returned(part, first_of(part, "content", "result", "response", "output", kind)))
        else:
            if isinstance(part, dict) and any(map(part.get, _FOREIGN_PARTS)):
                raise message.record.fault("has a tool call in no known shape; save the messages in OpenAI's format")
            continue
        if message.role == "assistant":  # after a tool that the provider ran, the answer follows in the same message
            message.text = text_of(parts[place + 1 :])


def _returned(value: dict[str, Any], result: Any) -> Returned:
    text = text_of(result) if isinstance(result, list) and all(first_of(part, "type") for part in result) else None
    failed = (
        value.get("is_error")
        or value.get("error")
        or value.get("status") in ("error", "failed")
        or value.get("outcome") not in (None, "success")
        or value.get("part_kind") == "retry-prompt"
        or (isinstance(result, str) and result.endswith(_RETRY))
        or (isinstance(result, dict) and str(result.get("type")).endswith("_tool_result_error"))
    )
    return Returned(
        first_of(value, "tool_call_id", "tool_use_id", "call_id", "id"),
        first_of(value, "name", "tool_name", "function"),
        "" if result is None else embedded(text or result),
        bool(failed),
    )


def _responses_item(record: Record) -> Message:
    """An item of OpenAI's Responses API that is not a message."""
    value, kind = record.value, str(record.value["type"])
    if kind.endswith("_call_output"):
        return Message(record, "tool", returned=[_returned(value, value.get("output"))])
    if kind.endswith("_call"):
        built_in = {
            "name": kind.removesuffix("_call"),
            "arguments": value.get("action"),
            "result": first_of(value, "results", "outputs", "result"),
        }
        call = call_of(value if kind in _CALL_ITEMS else value | built_in, record)
        return Message(record, "assistant", calls=[call], is_aside=True)
    return Message(record, "system")


def _pydantic_ai(record: Record) -> list[Message]:
    parts = [(str(part["part_kind"]), part) for part in record.value["parts"]]
    metadata = record.value.get("metadata")
    returned = [
        _returned(part, part.get("content"))
        for kind, part in parts
        if kind.endswith("tool-return") or (kind == "retry-prompt" and part.get("tool_name"))
    ]
    if record.value["kind"] == "request":
        prompts = [part["content"] for kind, part in parts if kind == "user-prompt"]
        asked = [Message(record, "user", text_of(prompt), metadata=metadata) for prompt in prompts]
        rejects = not returned and any(kind.startswith("retry-") for kind, _ in parts)
        return [Message(record, "retry" if rejects else "tool", returned=returned), *asked]
    calls = [call_of(part, record) for kind, part in parts if kind.endswith("tool-call")]
    text = text_of([part["content"] for kind, part in parts if kind == "text"])
    return [Message(record, "assistant", text, calls, returned, metadata, is_aside=len(calls) > len(returned))]
