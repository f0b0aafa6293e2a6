"""Whether what a tool returned says that it failed. Nothing else decides that, but for the format's own flag."""

from typing import Any

from treeaccept.logs.records import embedded
from treeaccept.text.pattern import lazy

_STOCK_TEXT = lazy(
    r"\s*(?:"
    r"(?i:[\[<(]?(?:tool[ _]?(?:use_|call |execution )?|fatal |internal |mcp |api |http )?(?:error|exception|ошибка)"
    r"(?: -?\d+| code)?\s*(?:[:\]>)!(]|[-–—] |\Z))"  # "Error: no such order", but not "Errors found: 0"
    r"|(?:\w+\.)*[A-Z]\w+(?:Error|Exception)(?::|\(|\Z)|Traceback \(most recent call last\)"
    r"|(?i:error (?:executing|running|calling|invoking|occurred|while|during|in |from |fetching|retrieving|processing))"
    r"|(?i:exception (?:occurred|raised|while|during|in ))"
    r"|(?i:an? (?:unexpected |unknown |internal )?(?:error|exception) (?:has )?occurred)"
    r"|(?i:(?:tool|function)(?: call| execution| ['\"`]?[\w.-]+['\"`]?)? (?:failed|raised|timed out))"
    r"|(?i:failed to |unknown tool|(?:5\d\d )?internal server error|произошла ошибка)"
    r")"
)
_FAILED = ("error", "failure", "fail")  # "failed" alone may be the status of a payment that was looked up
_NO_ERROR = ("none", "null", "ok", "false", "0", "no error")
_MCP_KEYS = {"content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta"}


def opened(result: Any) -> tuple[Any, bool]:
    """The result out of any MCP envelope, with its JSON parsed, and whether it tells of a failure."""
    result, flagged = embedded(result), False
    if isinstance(result, dict) and isinstance(result.get("content"), list) and result.keys() <= _MCP_KEYS:
        flagged = bool(result.get("isError") or result.get("is_error"))
        structured = result.get("structuredContent") or result.get("structured_content")
        result = structured or _texts_in(result["content"])
    elif isinstance(result, list) and result and _is_text_part(result[0]):
        result = _texts_in(result)
    return result, flagged or is_failure(result)


def is_failure(result: Any) -> bool:
    if isinstance(result, str):
        return bool(_STOCK_TEXT.match(result))
    if not isinstance(result, dict):
        return False
    if result.get("is_error") or result.get("isError") or result.get("success") is False or result.get("ok") is False:
        return True
    error = result.get("error") or result.get("error_message")
    if error and not (isinstance(error, str) and error.lower() in _NO_ERROR):
        return True
    errors, status = result.get("errors"), result.get("status")
    return (bool(errors) and not isinstance(errors, int)) or (isinstance(status, str) and status.lower() in _FAILED)


def _is_text_part(part: Any) -> bool:
    return (
        isinstance(part, dict)
        and part.get("type") == "text"
        and part.keys() <= {"type", "text", "annotations", *_MCP_KEYS}
    )


def _texts_in(parts: list[Any]) -> Any:
    values = [embedded(part.get("text")) if _is_text_part(part) else part for part in parts]
    return values[0] if len(values) == 1 else values
