"""The parts of Gemini's contents, which Google's ADK keeps too: in camel case on the wire, in snake case in Python."""

from typing import Any

from treeaccept.logs.calls import Call, Returned, call_of, new_call, returned_by, text_of_part
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of


def is_other_agents(parts: Any) -> bool:
    """ADK shows an agent what the others did as a message of the user's, whose first part is a fixed preamble."""
    return isinstance(parts, list) and len(parts) > 1 and (text_of_part(parts[0]) or "").startswith("For context:")


def _call(part: dict[str, Any], record: Record) -> Call:
    return call_of(first_of(part, "functionCall", "function_call") or part, record)


def _response(part: dict[str, Any], record: Record) -> Returned:
    holder = first_of(part, "functionResponse", "function_response")
    response = holder.get("response")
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
