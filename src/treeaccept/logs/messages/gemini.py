"""The parts of Gemini's contents, which Google's ADK keeps too: in camel case on the wire, in snake case in Python."""

from typing import Any

from treeaccept.logs.calls import (
    Call,
    Returned,
    approval_asked,
    approval_given,
    call_of,
    new_call,
    returned_by,
    text_of_part,
)
from treeaccept.logs.framework_texts import status_of
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, embedded, first_of

_CONFIRMATION = "adk_request_confirmation"
_ADKS_OWN = (_CONFIRMATION, "adk_request_credential", "adk_request_input")  # calls that no model made


def is_other_agents(parts: Any) -> bool:
    """ADK shows an agent what the others did as a message of the user's, whose first part is a fixed preamble."""
    return isinstance(parts, list) and len(parts) > 1 and (text_of_part(parts[0]) or "").startswith("For context:")


def _call(part: dict[str, Any], record: Record) -> Call | Returned | None:
    call = call_of(first_of(part, "functionCall", "function_call") or part, record)
    if call["name"] == _CONFIRMATION:
        original = first_of(call["arguments"], "originalFunctionCall", "original_function_call")
        return approval_asked(first_of(original, "id"), call["id"])
    return None if call["name"] in _ADKS_OWN else call


def _response(part: dict[str, Any], record: Record) -> Returned | None:
    holder = first_of(part, "functionResponse", "function_response")
    response = holder.get("response")
    if holder.get("name") == _CONFIRMATION:
        decision = embedded(first_of(response, "response")) or response  # ADK's web page sends it as a text
        return approval_given(holder.get("id"), first_of(decision, "confirmed"))
    if holder.get("name") in _ADKS_OWN:
        return None
    if holder.get("id") and status_of(response) == "pending":
        return approval_asked(holder["id"], holder["id"])
    if isinstance(response, dict) and list(response) in (["result"], ["output"]):  # a response must be an object
        [response] = response.values()
    return returned_by(holder, response)


def _code(part: dict[str, Any], record: Record) -> Call:
    return new_call(None, "code_execution", first_of(part, "executableCode", "executable_code"))


def _code_result(part: dict[str, Any], record: Record) -> Returned:
    result = first_of(part, "codeExecutionResult", "code_execution_result")
    return Returned(None, "code_execution", result.get("output") or "", result.get("outcome") != "OUTCOME_OK")


PARTS: dict[str, PartReader] = {
    **dict.fromkeys(("functionCall", "function_call"), _call),
    **dict.fromkeys(("functionResponse", "function_response"), _response),
    **dict.fromkeys(("executableCode", "executable_code"), _code),
    **dict.fromkeys(("codeExecutionResult", "code_execution_result"), _code_result),
}
