"""The sessions of Google's Agent Development Kit, and bare lists of their events."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.mapping import tags_in
from treeaccept.logs.messages import Message, finish_reason_in, messages_of
from treeaccept.logs.messages.message import note_usage, without_instructions
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import SEARCH, Conversation


def recognises(first: Record, log: Log) -> bool:
    is_session = first_of(first.value, "appName", "app_name") and isinstance(first.value.get("events"), list)
    return bool(is_session) or _is_event(first.value)


def read(log: Log) -> Iterator[Conversation]:
    for records in log.groups(lambda record: "events" if _is_event(record.value) else None):
        first = records[0]
        if _is_event(first.value):
            events, name, tags = records, "1", {}
        else:
            events, name = first.items("events"), first.value["id"]
            tags = tags_in(first.value.get("state")) | log.paths.found(first)
        messages = _opening_state(first, events) + [message for event in events for message in _with_usage(event)]
        yield conversation_of(first, split_turns(without_instructions(messages), log.paths), name, tags)


def _opening_state(session: Record, events: list[Record]) -> list[Message]:
    """A session has its last state. What no event changed was there from the start."""
    changed = {key for event in events for key in _changes(event.value)}
    state = {key: value for key, value in (session.value.get("state") or {}).items() if key not in changed}
    return [Message(session, "system", sources=[state])] if state else []


def _changes(event: Any) -> dict[str, Any]:
    return first_of(first_of(event, "actions"), "stateDelta", "state_delta") or {}


def _is_event(value: Any) -> bool:
    return bool(first_of(value, "author")) and first_of(value, "invocationId", "invocation_id") is not None


def _with_usage(event: Record) -> list[Message]:
    messages = _messages(event)
    note_usage(messages, event.value, event.value.get("timestamp"))
    return messages


def _messages(record: Record) -> list[Message]:
    event = record.value
    content, is_users = event.get("content"), event["author"] == "user"
    error = first_of(event, "errorMessage", "error_message", "errorCode", "error_code")
    if event.get("partial"):  # a chunk, which comes again whole
        return []
    changes = [_changes(event)] if _changes(event) else []
    if not (content or error):
        reason = finish_reason_in(event)
        return [Message(record, "assistant" if reason else "system", sources=changes, finish_reason=reason)]
    said = {"role": "user" if is_users else "model", "parts": first_of(content, "parts")}
    [message] = messages_of(record.holding(said))
    message.record, message.metadata = record, first_of(event, "customMetadata", "custom_metadata")
    if message.returned and not message.calls and not message.text:
        message.role = "tool"
    message.finish_reason, message.error = finish_reason_in(event), None if message.text else error
    message.is_chunk = False
    if is_users or not message.text:  # else the state keeps the agent's own answer, which proves nothing
        message.sources = [*message.sources, *changes]
    if first_of(event, "groundingMetadata", "grounding_metadata"):
        message.hidden = [*message.hidden, SEARCH]
    if message.role == "user" and message.text is None and message.sources and not message.hidden:
        message.role = "system"  # an answer to ADK's own request, within the turn
    return [message]
