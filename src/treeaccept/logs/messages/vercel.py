"""The parts of the Vercel AI SDK's model messages and UI messages, from version 4 on."""

from typing import Any

from treeaccept.logs.calls import Call, Returned, call_of, returned_by
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of

_FAILED = ("error-text", "error-json", "execution-denied", "tool-error", "output-error", "output-denied")


def _result(part: dict[str, Any], record: Record) -> Returned:
    output = first_of(part, "output", "result", "error")
    kind = first_of(output, "type")
    if "output" in part and kind in ("text", "json", "content", *_FAILED):
        output = first_of(output, "value", "reason")
    return returned_by(part, output, failed=kind in _FAILED)


def _shown_call(part: dict[str, Any], record: Record) -> Call:
    """A UI message has the call and its result in one part, whose type is `tool-` and the name."""
    call = call_of({"toolName": part["type"].removeprefix("tool-"), "input": part.get("rawInput")} | part, record)
    if part.get("state") in _FAILED:
        call |= {"result": part.get("errorText") or "", "error": True}
    elif part.get("state") == "output-available" and call["result"] is None:
        call["result"] = ""
    return call


PARTS: dict[str, PartReader] = {
    "tool-call": call_of,
    "tool-result": _result,
    "tool-error": _result,
    "tool-invocation": lambda part, record: call_of(part["toolInvocation"], record),
    "tool-approval-request": lambda part, record: None,
    "toolCallId": _shown_call,
}
