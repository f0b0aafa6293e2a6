"""LangGraph's snapshots and checkpoints. Each has the whole state of a thread, as it stood after one step."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.mapping import tags_in
from treeaccept.logs.messages import Message, all_messages, message_id
from treeaccept.logs.messages.message import without_instructions
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation

_FIELDS = ("values", "next", "config", "metadata")  # of a snapshot, which is a tuple, and so a list in JSON
_NO_SOURCES = ("messages", "structured_response", "__interrupt__")


def recognises(first: Record, log: Log) -> bool:
    snapshot = _snapshot(first).value
    return "messages" not in log.paths and all((_state_key(snapshot), _thread(snapshot), _checkpoint(snapshot)))


def read(log: Log) -> Iterator[Conversation]:
    for records in log.groups(lambda record: _thread(_snapshot(record).value)):
        snapshots = sorted(map(_snapshot, records), key=lambda record: _checkpoint(record.value) or "")
        latest = log.latest = snapshots.pop()
        messages = _messages(latest)
        for snapshot in reversed(snapshots):
            messages = _with_earlier(messages, _messages(snapshot))
        tags = tags_in(latest.value.get("metadata")) | log.paths.found(latest)
        turns = split_turns(_with_state(all_messages(messages), latest), log.paths)
        yield conversation_of(latest, turns, _thread(latest.value), tags)


def _with_state(messages: list[Message], snapshot: Record) -> list[Message]:
    """The rest of the state is a source, but for what the assistant itself answered. At an interrupt, calls wait."""
    state = snapshot.value[_state_key(snapshot.value)]
    if messages and (snapshot.value.get("interrupts") or state.get("__interrupt__")):
        for call in messages[-1].calls:
            call["waits_for"] = "input"
    answers = [message.text for message in messages if message.role == "assistant"]
    rest = {key: value for key, value in state.items() if key not in _NO_SOURCES and value and value not in answers}
    return without_instructions([Message(snapshot, "system", sources=[rest] if rest else []), *messages])


def _snapshot(record: Record) -> Record:
    is_tuple = isinstance(record.value, list)
    return record.holding(dict(zip(_FIELDS, record.value, strict=False))) if is_tuple else record


def _state_key(snapshot: Any) -> str | None:
    return next((key for key in ("values", "channel_values") if isinstance(first_of(snapshot, key), dict)), None)


def _settings(snapshot: Any) -> Any:
    return first_of(first_of(snapshot, "config"), "configurable") or first_of(snapshot, "checkpoint")


def _checkpoint(snapshot: Any) -> Any:
    """A text that sorts by time."""
    step = first_of(first_of(snapshot, "metadata"), "step")
    return first_of(_settings(snapshot), "checkpoint_id") or (f"{step + 1:09}" if isinstance(step, int) else None)


def _thread(snapshot: Any) -> Any:
    return first_of(_settings(snapshot), "thread_id")


def _messages(snapshot: Record) -> list[Record]:
    key = _state_key(snapshot.value)
    if key is None:
        raise snapshot.fault("is not a snapshot with `values`; mend or remove it")
    return snapshot.items(key, "messages")


def _with_earlier(messages: list[Record], earlier: list[Record]) -> list[Record]:
    """What was trimmed or summarised away is put back from an earlier snapshot, whose messages have the same ids."""
    places = {message_id(message.value): place for place, message in enumerate(earlier)}
    for place, message in enumerate(messages[:2]):  # the first may be the summary
        if (name := message_id(message.value)) and name in places:
            return earlier[: places[name]] + messages[place:] if places[name] else messages
    return messages
