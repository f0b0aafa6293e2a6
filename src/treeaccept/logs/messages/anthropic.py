"""Anthropic's content blocks. LangChain's standard blocks and Inspect's are named alike."""

from typing import Any

from treeaccept.logs.calls import Returned, call_of, returned_by
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of

SERVER_CALLS = ("server_tool_use", "mcp_tool_use", "server_tool_call")
PARTS: dict[str, PartReader] = dict.fromkeys(("tool_use", *SERVER_CALLS), call_of)


def result_reader(kind: str) -> PartReader | None:
    """Each tool that the provider runs has its own type of result, such as `web_search_tool_result`."""
    return _result if kind.endswith("tool_result") else None


def _result(part: dict[str, Any], record: Record) -> Returned:
    result = first_of(part, "content", "result", "output")
    return returned_by(part, result, failed=str(first_of(result, "type")).endswith("_tool_result_error"))
