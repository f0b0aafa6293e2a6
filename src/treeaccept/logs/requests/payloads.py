"""The messages in what was sent to a model or an agent, and in what came back. `None` is an unknown shape."""

from typing import Any

from treeaccept.logs.calls import text_of
from treeaccept.logs.messages import Message, all_messages, is_transcript, messages_of
from treeaccept.logs.messages.message import ROLES, finish_reason_in, note_usage
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.schemas import Schemas, schemas_beside, schemas_in
from treeaccept.logs.turn import SEARCH

QUESTION_KEYS = ("message", "question", "query", "input", "user_input", "user_message", "prompt")
HISTORY_KEYS = ("history", "chat_history")
ANSWER_KEYS = ("answer", "response", "reply", "final_output", "output", "text", "content", "message", "completion")
_ASKED_UNDER = ("messages", "contents", "request", "body", "new_message", *QUESTION_KEYS, "inputs", "kwargs", "args")
_REPLIED_UNDER = ("messages", "message", "body", *ANSWER_KEYS, "outputs", "result")
_SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction", "system_prompt")
ALTERNATIVES = ("choices", "candidates", "generations")  # the first is the one that is shown


def asked_in(record: Record) -> list[Message] | None:
    value = embedded(record.value)
    if isinstance(value, str):
        return None if is_cut_off(value) else [Message(record, "user", value)]
    if isinstance(value, list):
        return _asked_in_list(record.holding(value))
    if not isinstance(value, dict):
        return None
    if is_transcript([value]) and not is_transcript(value.get("messages")):
        return messages_of(record.holding(value))
    found = (asked_in(record.holding(value[key])) for key in _keys_to_try(value))
    asked = next(filter(None, found), None)
    if asked is None:
        return None
    history = first_of(value, *HISTORY_KEYS)
    earlier = all_messages(record.holding(history).items()) if is_transcript(history) and len(asked) == 1 else []
    return [*instructions_in(record.holding(value)), *earlier, *asked]


def is_cut_off(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(('{"', "[{")) and embedded(value) is value


def _keys_to_try(value: dict[str, Any]) -> list[str]:
    """A function's only argument may have any name."""
    filled = [key for key, inner in value.items() if inner]
    return [key for key in _ASKED_UNDER if key in filled] or (filled if len(filled) == 1 else [])


def _asked_in_list(record: Record) -> list[Message] | None:
    items = record.value
    if is_transcript(items):
        return all_messages(item for item in record.items() if not _is_definition(item.value))
    if all(isinstance(item, list) and len(item) == 2 and str(item[0]) in ROLES for item in items):  # LangChain's pairs
        return all_messages(record.holding({"role": role, "content": content}) for role, content in items)
    readable = [asked for item in record.items() if (asked := asked_in(item))]
    return readable[0] if len(readable) == 1 else None


def _is_definition(message: Any) -> bool:
    """Langfuse's handler for LangChain lists the tools that a model may call as if they were messages."""
    content = first_of(message, "content")
    is_tool = first_of(first_of(content, "function") or content, "parameters", "input_schema") is not None
    return is_tool and message.get("role") == "tool" and "tool_call_id" not in message


def offered_in(sent: Any) -> Schemas:
    """The tools that came with a request to a model."""
    if isinstance(sent, str) and '"tool' not in sent and '"functions"' not in sent:
        return ()  # without parsing it again
    sent = embedded(sent)
    if isinstance(sent, list):
        return schemas_in([message["content"] for message in sent if _is_definition(message)])
    return schemas_beside(sent)


def instructions_in(record: Record) -> list[Message]:
    """The system prompt, where a request has it beside the messages."""
    prompt = first_of(record.value, *_SYSTEM_KEYS) or first_of(first_of(record.value, "config"), *_SYSTEM_KEYS)
    return [Message(record, "system", text_of(first_of(prompt, "parts") or prompt))] if prompt else []


def replied_in(record: Record) -> list[Message] | None:
    value = embedded(record.value)
    if isinstance(value, str):
        return None if is_cut_off(value) else [Message(record, "assistant", value)]
    if isinstance(value, list):
        return _replied_in_list(record.holding(value))
    if not isinstance(value, dict):
        return None
    replied = _replied_in_object(record.holding(value))
    error = first_of(value, "error", "errorMessage", "error_message")
    reason = finish_reason_in(value) or finish_reason_in(value.get("generation_info"))
    if not replied and error:
        replied = [Message(record, "assistant", error=str(first_of(error, "message") or error))]
    elif reason:
        replied = replied or [Message(record, "assistant")]
        replied[-1].finish_reason = reason
    note_usage(replied or [], value)
    return replied


def _replied_in_list(record: Record) -> list[Message] | None:
    items = record.value
    if is_transcript(items):
        return all_messages(record.items())
    if len(items) > 1 and first_of(items[0], "candidates"):  # Gemini's streamed chunks, each with the tokens so far
        chunks = [message for chunk in record.items() for message in replied_in(chunk) or ()]
        for message in chunks[:-1]:
            message.tokens = None
        return chunks
    if items and all(first_of(item, "function") for item in items):
        return messages_of(record.holding({"role": "assistant", "tool_calls": items}))
    are_parts = all(first_of(item, "type", "text", "toolUse", "reasoningContent") for item in items)
    if items and are_parts and "message" not in items[0]:
        return messages_of(record.holding({"role": "assistant", "content": items}))
    return replied_in(record.holding(items[0])) if len(items) == 1 else None


def _replied_in_object(record: Record) -> list[Message] | None:
    value = record.value
    if alternatives := first_of(value, *ALTERNATIVES):
        replied = replied_in(record.holding(alternatives[0]))
        if replied and first_of(alternatives[0], "groundingMetadata", "grounding_metadata"):
            replied[0].hidden = [*replied[0].hidden, SEARCH]
        return replied
    if is_transcript([value]):
        return messages_of(record)
    if calls := first_of(value, "tool_calls", "toolCalls"):
        said = text_of(first_of(value, *ANSWER_KEYS))
        return messages_of(record.holding({"role": "assistant", "content": said, "tool_calls": embedded(calls)}))
    found = (replied_in(record.holding(value[key])) for key in _REPLIED_UNDER if value.get(key))
    return next(filter(None, found), None)
