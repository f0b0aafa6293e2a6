"""AG-UI's stream of events, put together into the messages of each thread."""

from collections.abc import Hashable, Iterator
from typing import Any

from treeaccept.logs.log import AS_BEFORE, Log
from treeaccept.logs.messages import Message, messages_of
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation

_THREAD_ID, _CALL_ID = ("threadId", "thread_id"), ("toolCallId", "tool_call_id")  # on the wire, and in Python


def recognises(first: Record, log: Log) -> bool:
    return bool(first_of(first.value, "type") == "RUN_STARTED")


def read(log: Log) -> Iterator[Conversation]:
    for events in log.groups(_thread_of):
        thread = _Thread()
        for event in events:
            log.latest = event
            thread.add(event)
        turns = split_turns(thread.messages(), log.paths)
        yield conversation_of(events[0], turns, first_of(events[0].value, *_THREAD_ID), {})


def _thread_of(event: Record) -> Hashable:
    return first_of(event.value, *_THREAD_ID) or AS_BEFORE


class _Thread:
    """A run's input and a snapshot repeat earlier messages, under the same ids."""

    def __init__(self) -> None:
        self._said: dict[Any, Record | Message] = {}
        self._texts: dict[Any, dict[str, Any]] = {}
        self._calls: dict[Any, dict[str, Any]] = {}
        self._latest: Any = None  # the id of a chunk that leaves its own out

    def add(self, record: Record) -> None:
        event, kind = record.value, record.value["type"]
        if kind in ("RUN_STARTED", "MESSAGES_SNAPSHOT"):
            whole = event.get("input") or event
            self._tell(record, [whole.get("context"), whole.get("state")])
            for message in whole.get("messages") or ():
                answered = first_of(message, *_CALL_ID)
                self._said.setdefault(("result", answered) if answered else message["id"], record.holding(message))
        elif kind.startswith("TEXT_MESSAGE_"):
            self._add_text(record)
        elif kind == "TOOL_CALL_RESULT":
            self._said["result", first_of(event, *_CALL_ID)] = record.holding(event | {"role": "tool"})
        elif kind.startswith("TOOL_CALL_"):
            self._add_call(record)
        elif kind in ("STATE_SNAPSHOT", "STATE_DELTA"):
            self._tell(record, [event.get("snapshot"), event.get("delta")])
        elif kind == "RUN_ERROR":
            self._said[object()] = Message(record, "assistant", error=event.get("message") or "the run failed")

    def messages(self) -> Iterator[Message]:
        """Each call comes once, though a later input has it again in a message of another id."""
        seen: set[Any] = set()
        for said in self._said.values():
            for message in [said] if isinstance(said, Message) else messages_of(said):
                had_calls = bool(message.calls)
                message.calls = [call for call in message.calls if call["id"] not in seen]
                seen.update(call["id"] for call in message.calls)
                if message.calls or not had_calls:
                    yield message

    def _tell(self, record: Record, told: list[Any]) -> None:
        if any(told):
            self._said[object()] = Message(record, "system", sources=list(filter(None, told)))

    def _add_text(self, record: Record) -> None:
        event = record.value
        name = self._latest = first_of(event, "messageId", "message_id") or self._latest
        message = self._texts.setdefault(name, {"role": event.get("role") or "assistant", "content": ""})
        message["content"] += event.get("delta") or ""
        self._said.setdefault(name, record.holding(message))

    def _add_call(self, record: Record) -> None:
        event = record.value
        name = self._latest = first_of(event, *_CALL_ID) or self._latest
        tool = first_of(event, "toolCallName", "tool_call_name")
        call = self._calls.setdefault(name, {"id": name, "name": tool, "arguments": ""})
        call["arguments"] += event.get("delta") or ""
        self._said.setdefault(("call", name), record.holding({"role": "assistant", "tool_calls": [call]}))
