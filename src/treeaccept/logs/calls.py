"""Tool calls and texts in the shapes of the various providers."""

from typing import Any

from treeaccept.logs.records import Record, embedded, first_of

Call = dict[str, Any]  # the keys of a native tool call, and `id`
_TEXT_PARTS = (None, "text", "input_text", "output_text", "refusal")


def call_of(raw: Any, record: Record) -> Call:
    if isinstance(raw, str):
        return {"name": raw}
    function = first_of(raw, "function", "custom")
    inner = function if isinstance(function, dict) else raw
    name = function if isinstance(function, str) else first_of(inner, "name", "tool_name", "toolName", "tool")
    if not isinstance(name, str):
        raise record.fault("a tool call has no `name`; record it, or say where it is under `read:` in treeaccept.yaml")
    arguments = first_of(inner, "arguments", "args", "input", "inputParameters", "input_parameters", "parameters")
    if raw.get("type") in ("custom", "custom_tool_call"):  # its input is free text, and no cut-off JSON
        arguments = {"input": arguments}
    failed = first_of(raw, "error", "is_error", "isError") or raw.get("status") in ("failed", "error")
    return {
        "id": first_of(raw, "call_id", "tool_call_id", "id"),
        "name": name,
        "arguments": embedded(arguments),
        "result": embedded(first_of(raw, "result", "output")),
        "error": True if failed else None,
    }


def calls_in(value: Any, record: Record) -> list[Call]:
    calls = embedded(value)
    return [call_of(raw, record) for raw in (calls if isinstance(calls, list) else [calls])]


def text_of(content: Any) -> str | None:
    """A text, or the text parts of a list."""
    if content is None or isinstance(content, str):
        return content
    parts = content if isinstance(content, list) else [content]
    found = (
        part if isinstance(part, str) else first_of(part, "text", "content", "refusal")
        for part in parts
        if isinstance(part, str) or first_of(part, "type") in _TEXT_PARTS
    )
    texts = [text for text in found if isinstance(text, str)]
    is_cited = len(texts) > 1 and any(first_of(part, "citations") for part in parts)  # which cuts sentences up
    return ("" if is_cited else "\n").join(texts) if texts else None
