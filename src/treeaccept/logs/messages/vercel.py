"""The parts of the Vercel AI SDK's model messages and UI messages, from version 4 on."""

from typing import Any

from treeaccept.logs.calls import Call, Returned, approval_asked, approval_given, call_of, returned_by
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of

_FAILED = ("error-text", "error-json", "tool-error", "output-error")


def _result(part: dict[str, Any], record: Record) -> Returned:
    output = first_of(part, "output", "result", "error")
    kind = first_of(output, "type")
    if kind == "execution-denied":
        return returned_by(part, output.get("reason"))._replace(approved=False)
    if "output" in part and kind in ("text", "json", "content", *_FAILED):
        output = first_of(output, "value", "reason")
    return returned_by(part, output, failed=kind in _FAILED)


def _shown_call(part: dict[str, Any], record: Record) -> Call:
    """A UI message has the call and its result in one part, whose type is `tool-` and the name."""
    call = call_of({"toolName": part["type"].removeprefix("tool-"), "input": part.get("rawInput")} | part, record)
    approval = part.get("approval")
    if approval or part.get("state") == "approval-requested":
        call |= {"waits_for": "approval", "approved": first_of(approval, "approved")}
    if part.get("state") == "output-denied" or call.get("approved") is False:
        call |= {"result": first_of(approval, "reason") or "", "approved": False}
    elif part.get("state") in _FAILED:
        call |= {"result": part.get("errorText") or "", "error": True}
    elif part.get("state") == "output-available" and call["result"] is None:
        call["result"] = ""
    return call


PARTS: dict[str, PartReader] = {
    "tool-call": call_of,
    "tool-result": _result,
    "tool-error": _result,
    "tool-invocation": lambda part, record: call_of(part["toolInvocation"], record),
    "tool-approval-request": lambda part, record: approval_asked(part.get("toolCallId"), part.get("approvalId")),
    "tool-approval-response": lambda part, record: approval_given(part.get("approvalId"), part.get("approved")),
    "toolCallId": _shown_call,
}
