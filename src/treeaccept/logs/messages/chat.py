"""What most providers' messages share: a role, and a text or a list of parts."""

from typing import Any

import msgspec

from treeaccept.logs.calls import Call, Returned, call_of, returned_by, text_of, text_of_part
from treeaccept.logs.framework_texts import OUTPUT_TAKEN, RETRY_PROMPT
from treeaccept.logs.messages import openai
from treeaccept.logs.messages.message import ROLES, Message, finish_reason_in
from treeaccept.logs.messages.parts import SERVER_CALLS, Piece, reader_of
from treeaccept.logs.messages.sources import add_sources
from treeaccept.logs.records import Record, first_of
from treeaccept.text.pattern import lazy

_UNSEEN = "thinking reasoning compaction image audio video file document text-plain source data-".split()
_WORDS = lazy(r"[^\W\d] [^\W\d]")
_CONTENT_KEYS = {"content", "parts"}
_PLAIN_KEYS = {"role", "content", "tool_calls", "tool_call_id", "name"}
_CALL_NAMES = ("name", "api_name", "tool", "tool_name", "toolName", "function", "function_name")
_CALL_ARGUMENTS = ("arguments", "args", "parameters", "params", "input", "tool_input")


def is_plain(value: dict[str, Any]) -> bool:
    """Whether it has only the common keys and roles of OpenAI's chat messages."""
    return value.keys() <= _PLAIN_KEYS and value.get("role") in ("assistant", "tool", "user", "system")


def chat_message(record: Record, value: dict[str, Any], named_role: Any) -> Message:
    role = ROLES.get(str(named_role).lower())
    if role is None:
        raise record.fault(f"a message has the role `{named_role}`; use user, assistant, tool or system")
    message = Message(record, role)
    content = value.get("parts") or value.get("content")
    if role == "assistant" and (listed := _listed_calls(value)):
        message.calls = [call_of(raw, record) for raw in listed]
    if isinstance(content, list):
        _add_parts(message, content)
        add_sources(message, content)
        message.is_chunk = named_role == "model"  # Gemini's history keeps each streamed chunk as a message
    elif role != "tool":
        message.text = content if isinstance(content, str) else _text_elsewhere(value, content)
    if not value.keys() <= _PLAIN_KEYS:
        _add_details(message, value)
    if role == "assistant":
        if message.calls and sum(call["result"] is None for call in message.calls) > len(message.returned):
            message.is_aside = True
        elif not message.calls and message.text is None and _says_nothing(message, value):
            message.text = ""
    elif role == "tool" and not message.returned:
        message.returned = [returned_by(value, content)]
    elif message.role == "user":
        message.role = _speaker(message, content)
    return message


def _says_nothing(message: Message, value: dict[str, Any]) -> bool:
    """Whether the log shows that the model ended with no content, rather than leaving the content out."""
    return value.get("content") == [] or (value.get("content", "") is None and message.finish_reason == "stop")


def _is_call(value: Any) -> bool:
    """Whether an object, or one right inside it, has a name and arguments, and is no tool's definition."""
    holders = (value, *value.values()) if isinstance(value, dict) else ()
    named = (one for one in holders if isinstance(first_of(one, *_CALL_NAMES), str) and "description" not in one)
    return any(first_of(one, *_CALL_ARGUMENTS) is not None for one in named)


def _listed_calls(value: dict[str, Any]) -> list[Any]:
    calls = value.get("tool_calls") or value.get("toolCalls") or []
    if not value.get("parts"):
        calls = calls or value.get("toolInvocations") or []
    calls = [*calls, *(value.get("invalid_tool_calls") or ())]
    if calls or value.get("function_call"):
        return calls or [value["function_call"]]
    return _listed_calls(value["additional_kwargs"]) if value.get("additional_kwargs") else []


def _text_elsewhere(value: dict[str, Any], content: Any) -> str | None:
    """A refusal, a spoken answer, a text under another name, a single part, or an answer that was parsed as JSON."""
    if content is None:
        return text_of(first_of(value, "refusal", "text", "message") or first_of(value.get("audio"), "transcript"))
    return text_of(content) or msgspec.json.encode(content).decode()


def _add_details(message: Message, value: dict[str, Any]) -> None:
    message.metadata = value.get("metadata")
    if "additional_kwargs" in value or "response_metadata" in value:
        message.metadata = (value.get("response_metadata") or {}) | (value.get("additional_kwargs") or {})
        if message.role == "user" and message.metadata.get("lc_source") == "summarization":
            message.role = "summary"
    if message.text is None and not message.calls and message.role != "tool" and not value.keys() & _CONTENT_KEYS:
        message.is_unread = any(isinstance(words, str) and _WORDS.search(words) for words in value.values())
    if message.role == "assistant":
        message.is_aside = "commentary" in (value.get("phase"), value.get("channel"))
        message.text = None if value.get("channel") == "analysis" else message.text  # gpt-oss reasons there
        message.finish_reason = finish_reason_in(value) or finish_reason_in(message.metadata)
        if not message.calls:
            lists = (key for key, items in value.items() if isinstance(items, list) and key not in _CONTENT_KEYS)
            message.unread_calls = next((key for key in lists if any(map(_is_call, value[key][:1]))), None)
        add_sources(message, [{"annotations": value.get("annotations")}])


def _add_parts(message: Message, parts: list[Any]) -> None:
    is_listed = bool(message.calls)  # LangChain repeats its calls among the parts
    calls: list[Call] = list(message.calls)
    returned: list[Returned] = []
    texts: list[Any] = []
    for part in parts:
        piece = part if isinstance(part, str) else _piece(part, message)
        if isinstance(piece, str):
            texts.append({"text": piece, "citations": first_of(part, "citations", "citationsContent")})
        elif isinstance(piece, Returned):
            returned.append(piece)
        elif piece and (not is_listed or part.get("type") in SERVER_CALLS):
            calls.append(piece)
        is_done = isinstance(piece, Returned) or (isinstance(piece, dict) and piece["result"] is not None)
        if is_done and message.role == "assistant":  # after a tool that has run, the answer follows in the same message
            message.asides, texts = [*message.asides, text_of(texts) or ""], []
    message.text, message.calls, message.returned = text_of(texts), calls, returned


def _piece(part: Any, message: Message) -> Piece:
    if (text := text_of_part(part)) is not None:
        return text
    if message.role == "tool" and not isinstance(part, dict):
        return None  # the list is the result itself
    if read := reader_of(part):
        return read(part, message.record)
    kind = str(part.get("type"))
    if kind.endswith(("_call", "mcp_approval_request")):  # LangChain keeps the items of the Responses API as parts
        return openai.call_in(part, message.record)
    may_matter = part.get("text") or first_of(part, "arguments", "args", "input") is not None
    if may_matter and message.role != "tool" and not part.get("thought") and not any(word in kind for word in _UNSEEN):
        mend = "save the messages in OpenAI's format"
        raise message.record.fault(f"a message has a text or a call in an unknown part of type `{kind}`; {mend}")
    return None


def _speaker(message: Message, content: Any) -> str:
    """Who is behind a message with the user's role."""
    if message.returned and not message.text:
        return "tool"
    if message.returned:
        return "note" if _is_tools_note(content) else "user"
    if message.text and message.text.endswith(RETRY_PROMPT):
        return "retry"
    return "note" if _is_other_agents(content) else "user"


def _is_tools_note(parts: list[Any]) -> bool:
    """Whether the text beside these results, in a span, is a tool's extra content rather than the next question."""
    results = [part for part in parts if first_of(part, "type") == "tool_call_response"]
    return bool(results) and all(first_of(part, "result", "response") != OUTPUT_TAKEN for part in results)


def _is_other_agents(parts: Any) -> bool:
    """ADK shows an agent what the others did as a message of the user's, whose first part is a fixed preamble."""
    return isinstance(parts, list) and len(parts) > 1 and (text_of_part(parts[0]) or "").startswith("For context:")
