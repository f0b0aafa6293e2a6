"""Whether what a tool returned says that it failed. Nothing else decides that, but for the format's own flag."""

from typing import Any

from treeaccept.logs.records import embedded
from treeaccept.text.actions import actions_of_tool, only_reads, past_forms_of, words_of_name
from treeaccept.text.pattern import lazy

_STOCK_TEXT = lazy(
    r"\s*(?:"
    r"(?i:[\[<(]?(?:tool[ _]?(?:use_|call |execution )?|fatal |internal |mcp |api |http )?(?:error|exception|ошибка"
    r"|исключение(?=: *(?:[a-z]|тайм)))"
    r"(?: -?\d+| code)?\s*(?:[:\]>)!(]|[-–—] |\Z))"  # "Error: no such order", but not "Errors found: 0"
    r"|(?:\w+\.)*[A-Z]\w+(?:Error|Exception)(?::|\(|\Z)|Traceback \(most recent call last\)"
    r"|(?i:error (?:executing|running|calling|invoking|occurred|while|during|in |from |fetching|retrieving|processing))"
    r"|(?i:exception (?:occurred|raised|while|during|in ))"
    r"|(?i:an? (?:unexpected |unknown |internal )?(?:error|exception) (?:has )?occurred)"
    r"|(?i:(?:tool|function)(?: call| execution| ['\"`]?[\w.-]+['\"`]?)? (?:failed|raised|timed out))"
    r"|(?i:failed to |unknown tool|(?:5\d\d )?internal server error|(?:произошла|возникла) ошибка|ошибка при )"
    r"|(?i:(?:http\S* )?[45]\d\d:? (?:bad |unauthori|forbidden|not |conflict|unprocess|too many|service un|gateway))"
    r"|(?i:(?:the )?(?:request|connection|operation|service|server|upstream|сервис|сервер) (?:\w+ ){0,2}"
    r"(?:timed out|refused|unavailable|недоступен|не отвечает)(?: after [\w. ]+)?\W*\Z)"
    r"|(?i:(?:permission|access) denied|rate limit exceeded|no such \w+)(?::|\W*\Z)"
    # "Customer not found". "Payments not found" is only an empty result.
    r"|(?i:(?!ничего)(?:[^\s:,]+ ){0,3}(?<!s )(?:not found|does not exist|не найдена?|не существует)\W*\Z)"
    r")"
)
# From a look-up these may be what was found: "Cannot log in" is the title of a ticket.
_REFUSAL = lazy(
    r"(?i)\W*(?:(?:fail(?:ed|ure)?|denied|rejected|refused|declined|forbidden|отказ(?:ано)?|отклонено)\s*(?:[:.!–—-]|\Z)"
    r"|(?:can(?:not|'t)|could(?: not|n't)|unable to|not (?:allowed|permitted|possible)|invalid|insufficient|too late"
    r"|sorry|не удалось|невозможно|нельзя|недостаточно)\b"
    r"|(?:\S+ ){1,4}(?:can(?:not|'t)|could(?: not|n't)) be "
    r"|\w+ (?:was )?(?:failed|denied|rejected|refused|отклонена?)(?::|\.?\Z))"
)
_FAILED = ("error", "failure", "fail")  # "failed" alone may be the status of a payment that was looked up
_SUCCESS_KEYS = ("success", "Success", "ok", "isSuccess")
_ERROR_KEYS = ("error", "Error", "error_message", "errorMessage", "ошибка")
_REFUSED = (*_FAILED, "failed", "denied", "rejected", "refused", "declined", "forbidden")
_STATUS_KEYS = ("status", "code", "status_code", "statusCode", "result", "outcome")
_ENVELOPE_KEYS = {*_STATUS_KEYS, "message", "msg", "detail", "reason", "title", "type", "body", "request_id"}
_NO_ERROR = ("none", "null", "ok", "false", "0", "no error")
_MCP_KEYS = {"content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta"}


def opened(result: Any, tool: str) -> tuple[Any, bool]:
    """The result out of any MCP envelope, with its JSON parsed, and whether it tells of a failure."""
    result, flagged = embedded(result), False
    if isinstance(result, dict) and isinstance(result.get("content"), list) and result.keys() <= _MCP_KEYS:
        flagged = bool(result.get("isError") or result.get("is_error"))
        structured = result.get("structuredContent") or result.get("structured_content")
        result = structured or _texts_in(result["content"])
    elif isinstance(result, list) and result and _is_text_part(result[0]):
        result = _texts_in(result)
    return result, flagged or is_failure(result) or (not only_reads(tool) and _is_refusal(result, tool))


def is_failure(result: Any) -> bool:
    if isinstance(result, str):
        return bool(_STOCK_TEXT.match(result))
    if not isinstance(result, dict):
        return False
    if result.get("is_error") or result.get("isError") or any(result.get(key) is False for key in _SUCCESS_KEYS):
        return True
    error = next((result[key] for key in _ERROR_KEYS if result.get(key)), None)
    if error and not (isinstance(error, str) and error.lower() in _NO_ERROR):
        return True
    if result.keys() <= _ENVELOPE_KEYS and any(_is_http_error(result.get(key)) for key in _STATUS_KEYS):
        return True
    errors, status = result.get("errors"), result.get("status")
    return (bool(errors) and not isinstance(errors, int)) or (isinstance(status, str) and status.lower() in _FAILED)


def _is_http_error(code: Any) -> bool:
    return type(code) is int and 400 <= code < 600


def _is_refusal(result: Any, tool: str) -> bool:
    """Of a tool that may change something: `Cannot cancel`, `{"status": "rejected"}`, `{"cancelled": false}`."""
    if isinstance(result, str):
        return bool(_REFUSAL.match(result))
    if not isinstance(result, dict):
        return result is False and bool(actions_of_tool(tool))
    kinds = actions_of_tool(tool)
    if kinds or result.keys() <= _ENVELOPE_KEYS:
        statuses = (result.get(key) for key in _STATUS_KEYS)
        if any(isinstance(status, str) and status.lower() in _REFUSED for status in statuses):
            return "add" not in kinds or result.keys() <= _ENVELOPE_KEYS  # an update may have set that status
    undone = [label for label, value in result.items() if value is False]
    return bool(undone) and bool(past_forms_of(words_of_name(tool), undone))


def _is_text_part(part: Any) -> bool:
    return (
        isinstance(part, dict)
        and part.get("type") == "text"
        and part.keys() <= {"type", "text", "annotations", *_MCP_KEYS}
    )


def _texts_in(parts: list[Any]) -> Any:
    values = [embedded(part.get("text")) if _is_text_part(part) else part for part in parts]
    return values[0] if len(values) == 1 else values
