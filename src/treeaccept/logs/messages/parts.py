"""The parts of a message that hold a call or a result, in each provider's shape."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from treeaccept.logs.calls import (
    Call,
    Returned,
    approval_asked,
    approval_given,
    call_of,
    new_call,
    result_in,
    returned_by,
    text_of,
)
from treeaccept.logs.framework_texts import status_of
from treeaccept.logs.records import Record, embedded, first_of

Part = dict[str, Any]
Piece = str | Call | Returned | None  # what a part holds; None is nothing that the user saw
PartReader = Callable[[Part, Record], Piece]

SERVER_CALLS = ("server_tool_use", "mcp_tool_use", "server_tool_call")  # of tools that the provider runs
_VERCEL_FAILURES = ("error-text", "error-json", "tool-error", "output-error")
_ADK_CONFIRMATION = "adk_request_confirmation"
_ADKS_OWN = (_ADK_CONFIRMATION, "adk_request_credential", "adk_request_input")  # calls that no model made


def reader_of(part: Part) -> PartReader | None:
    """A part is known by its type, or else by a key that it has."""
    kind = str(part.get("type"))
    if kind.endswith("tool_result"):  # each tool that the provider runs has its own, such as `web_search_tool_result`
        return _anthropic_result
    return _READERS.get(kind) or next(
        (_READERS[key] for key in part if key in _READERS and part[key] is not None), None
    )


def _anthropic_result(part: Part, record: Record) -> Returned:
    result = first_of(part, "content", "result", "output")
    return returned_by(part, result, failed=str(first_of(result, "type")).endswith("_tool_result_error"))


def _otel_result(part: Part, record: Record) -> Returned:
    return returned_by(part, result_in(first_of(part, "response", "result", "content", part["type"])))


def _bedrock_result(part: Part, record: Record) -> Returned:
    return returned_by(part["toolResult"], result_in(part["toolResult"].get("content")))


def _gemini_call(part: Part, record: Record) -> Call | Returned | None:
    call = call_of(first_of(part, "functionCall", "function_call") or part, record)
    if call["name"] == _ADK_CONFIRMATION:
        original = first_of(call["arguments"], "originalFunctionCall", "original_function_call")
        return approval_asked(first_of(original, "id"), call["id"])
    return None if call["name"] in _ADKS_OWN else call


def _gemini_result(part: Part, record: Record) -> Returned | None:
    holder = first_of(part, "functionResponse", "function_response")
    response = holder.get("response")
    if holder.get("name") == _ADK_CONFIRMATION:
        decision = embedded(first_of(response, "response")) or response  # ADK's web page sends it as a text
        return approval_given(holder.get("id"), first_of(decision, "confirmed"))
    if holder.get("name") in _ADKS_OWN:
        return None
    if holder.get("id") and status_of(response) == "pending":
        return approval_asked(holder["id"], holder["id"])
    if isinstance(response, dict) and list(response) in (["result"], ["output"]):  # a response must be an object
        [response] = response.values()
    return returned_by(holder, response)


def _gemini_code(part: Part, record: Record) -> Call:
    return new_call(None, "code_execution", first_of(part, "executableCode", "executable_code"))


def _gemini_code_result(part: Part, record: Record) -> Returned:
    result = first_of(part, "codeExecutionResult", "code_execution_result")
    return Returned(None, "code_execution", result.get("output") or "", result.get("outcome") != "OUTCOME_OK")


def _vercel_result(part: Part, record: Record) -> Returned:
    output = first_of(part, "output", "result", "error")
    kind = first_of(output, "type")
    if kind == "execution-denied":
        return replace(returned_by(part, output.get("reason")), approved=False)
    if "output" in part and kind in ("text", "json", "content", *_VERCEL_FAILURES):
        output = first_of(output, "value", "reason")
    return returned_by(part, output, failed=kind in _VERCEL_FAILURES)


def _vercel_shown_call(part: Part, record: Record) -> Call:
    """A UI message has the call and its result in one part, whose type is `tool-` and the name."""
    call = call_of({"toolName": part["type"].removeprefix("tool-"), "input": part.get("rawInput")} | part, record)
    approval = part.get("approval")
    if approval or part.get("state") == "approval-requested":
        call |= {"waits_for": "approval", "approved": first_of(approval, "approved")}
    if part.get("state") == "output-denied" or call.get("approved") is False:
        call |= {"result": first_of(approval, "reason") or "", "approved": False}
    elif part.get("state") in _VERCEL_FAILURES:
        call |= {"result": part.get("errorText") or "", "error": True}
    elif part.get("state") == "output-available" and call["result"] is None:
        call["result"] = ""
    return call


_READERS: dict[str, PartReader] = {
    # Anthropic, OpenTelemetry's GenAI conventions, LangChain's standard blocks and Inspect
    **dict.fromkeys(("tool_use", *SERVER_CALLS, "tool_call", "invalid_tool_call", "tool_call_chunk"), call_of),
    **dict.fromkeys(("tool_call_response", "server_tool_call_response"), _otel_result),
    # Bedrock's Converse API and Strands
    "toolUse": lambda part, record: call_of(part["toolUse"], record),
    "toolResult": _bedrock_result,
    "citationsContent": lambda part, record: text_of(part["citationsContent"].get("content")),
    "guardContent": lambda part, record: text_of(part["guardContent"].get("text")),
    # Gemini and ADK: in camel case on the wire, in snake case in Python
    **dict.fromkeys(("functionCall", "function_call"), _gemini_call),
    **dict.fromkeys(("functionResponse", "function_response"), _gemini_result),
    **dict.fromkeys(("executableCode", "executable_code"), _gemini_code),
    **dict.fromkeys(("codeExecutionResult", "code_execution_result"), _gemini_code_result),
    # Vercel's AI SDK, from version 4 on
    "tool-call": call_of,
    **dict.fromkeys(("tool-result", "tool-error"), _vercel_result),
    "tool-invocation": lambda part, record: call_of(part["toolInvocation"], record),
    "tool-approval-request": lambda part, record: approval_asked(part.get("toolCallId"), part.get("approvalId")),
    "tool-approval-response": lambda part, record: approval_given(part.get("approvalId"), part.get("approved")),
    "toolCallId": _vercel_shown_call,
}
