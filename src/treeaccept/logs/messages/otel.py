"""The parts of a message in OpenTelemetry's GenAI conventions."""

from typing import Any

from treeaccept.logs.calls import Returned, call_of, returned_by
from treeaccept.logs.messages.bedrock import result_in
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of

OUTPUT_TAKEN = "Final result processed."  # what pydantic-ai returns to the call that gave a structured answer


def is_tools_note(parts: list[Any]) -> bool:
    """Whether the text beside these results is a tool's extra content, rather than the next question."""
    results = [part for part in parts if first_of(part, "type") == "tool_call_response"]
    return bool(results) and all(first_of(part, "result", "response") != OUTPUT_TAKEN for part in results)


def _response(part: dict[str, Any], record: Record) -> Returned:
    return returned_by(part, result_in(first_of(part, "response", "result", "content", part["type"])))


PARTS: dict[str, PartReader] = {
    **dict.fromkeys(("tool_call", "invalid_tool_call", "tool_call_chunk"), call_of),
    **dict.fromkeys(("tool_call_response", "server_tool_call_response"), _response),
}
