"""Chat transcripts of any provider, and logs of requests with their replies."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from treeaccept.logs.log import AS_BEFORE, Log
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import Message, all_messages, is_transcript, messages_of
from treeaccept.logs.messages.message import finish_reason_in
from treeaccept.logs.reader import Reader
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.requests.joining import joined
from treeaccept.logs.requests.payloads import ALTERNATIVES, instructions_in, replied_in
from treeaccept.logs.requests.request import Request, request_of
from treeaccept.logs.requests.side_calls import without_side_calls
from treeaccept.logs.transcript import conversation_of, split_turns, with_calls_if_kept
from treeaccept.logs.turn import Conversation

_IDS = ("conversation", "conversation_id", "conversationId", "thread_id", "threadId", "session_id", "sessionId")
_HOLDERS = ("values", "channel_values", "request", "body")  # of the messages, where the record itself is not
_REPLIES = ("response", "output", "completion", "reply")


class Chat(Reader):
    name = "chat"

    def recognises(self, first: Record, log: Log) -> bool:
        reached = log.paths.reached(first.value)
        if "messages" not in reached and reached & {"user", "answer"}:
            return False  # a turn of the project's own that also keeps its history
        return is_transcript([first.value]) or _transcript(first, log.paths) is not None

    def read(self, log: Log) -> Iterator[Conversation]:
        unnamed = _Unnamed()
        for records in log.groups(partial(_key, paths=log.paths)):
            loose, requests, name = [], [], None
            for record in records:
                log.latest = record
                name = _name(record, log.paths) if name is None else name
                if _is_loose(record.value):
                    loose.append(record)
                elif request := _request(record, log.paths):
                    requests.append(request)
            if loose:
                turns = split_turns(all_messages(loose), log.paths)
                yield conversation_of(loose[0], turns, "1" if name is None else name, {})
            if len(requests) == 1:
                [request] = requests
                name = unnamed.name_for(records[0]) if name is None else name
                yield conversation_of(request.place, with_calls_if_kept(request.turns), name, request.tags)
            elif requests:
                yield from joined(without_side_calls([requests])[0], name)


class _Unnamed:
    """Names for transcripts that have no conversation id. Many may be on one line."""

    def __init__(self) -> None:
        self._line, self._count = 0, 0

    def name_for(self, record: Record) -> str | int:
        if isinstance(own := first_of(record.value, "id"), str | int):
            return own
        self._line, self._count = record.line, self._count + 1 if record.line == self._line else 1
        return f"line {record.line}" + (f" ({self._count})" if self._count > 1 else "")


def _is_loose(value: Any) -> bool:
    """Whether it is one message of the file's transcript, rather than a transcript."""
    if not isinstance(value, dict) or "messages" in value:
        return False
    return is_transcript([value]) or (bool(value.get("type")) and not any(map(is_transcript, value.values())))


def _key(record: Record, paths: Paths) -> Hashable:
    """Requests that name no conversation can share one only if they open alike."""
    if (name := _name(record, paths)) is not None:
        return str(name)
    if _is_loose(record.value):
        return AS_BEFORE
    if _reply(record) is None:
        return None
    opening = (message for item in _transcript(record, paths) or () for message in messages_of(item))
    return next((("opens with", message.text) for message in opening if message.role == "user"), None)


def _name(record: Record, paths: Paths) -> str | int | None:
    value = record.value
    if isinstance(name := paths.get("conversation", record), str | int):
        return name
    messages = value if isinstance(value, list) else first_of(value, "messages")
    holders = (
        *(value, first_of(value, "metadata"), first_of(first_of(value, "config"), "configurable")),
        first_of(first_of(value, "request"), "metadata"),
        messages[0] if messages and isinstance(messages, list) else None,
    )
    return next((name for holder in holders if isinstance(name := first_of(holder, *_IDS), str | int)), None)


def _transcript(record: Record, paths: Paths) -> list[Record] | None:
    value = record.value
    if "messages" in paths and (mapped := paths.items("messages", record)) is not None:
        if mapped and isinstance(mapped[0].value, list):
            mend = "name the list of conversations as `read: conversations`, and the messages inside one of them"
            raise record.fault(f"`read: messages` leads to several transcripts; {mend}")
        return mapped
    if not isinstance(value, dict):
        return record.items() if is_transcript(value) or value == [] else None
    for keys in ((), *((holder,) for holder in _HOLDERS if isinstance(value.get(holder), dict))):
        holder = value[keys[0]] if keys else value
        if holder.get("messages") == [] or is_transcript(holder.get("messages")):
            return record.items(*keys, "messages")
        if isinstance(holder.get("input"), str) and isinstance(_reply(record), list | dict):  # the Responses API
            return [record.holding({"role": "user", "content": holder["input"]})]
        found = [key for key, items in holder.items() if key not in ALTERNATIVES and is_transcript(items)]
        found = [key for key in found if key not in _REPLIES] or found
        if len(found) == 1:
            return record.items(*keys, found[0])
    return None


def _reply(record: Record) -> Any:
    value = record.value
    if not isinstance(value, dict):
        return None
    if first_of(value, *ALTERNATIVES):
        return value
    reply = first_of(value, *_REPLIES)
    is_the_transcript = is_transcript(reply) and not (value.keys() & {"input", "messages", "request"})
    return None if is_the_transcript else reply


def _request(record: Record, paths: Paths) -> Request | None:
    value, items = record.value, _transcript(record, paths)
    if items is None:
        raise record.fault("is neither a message nor a transcript; mend or remove it")
    sent = first_of(value, "request", "body") or value
    if first_of(sent, "previous_response_id") and _name(record, paths) is None:
        mend = "add a `session_id` to each, or save all the items of a conversation in one list"
        raise record.fault(f"is one request of a chain; {mend}")
    asked = instructions_in(record.holding(sent)) + all_messages(items)
    request = request_of(record, asked, _replied(record, asked, paths), paths)
    if request:
        request.tags = tags_in(value) | tags_in(first_of(value, "metadata")) | paths.found(record)
        if reason := finish_reason_in(value):
            request.turn["finish_reason"] = reason
    return request


def _replied(record: Record, asked: list[Message], paths: Paths) -> list[Message] | None:
    """None for a transcript. One that ends with its answer may keep a copy of it, or a grade, under a reply's name."""
    reply, error = _reply(record), first_of(record.value, "error")
    is_answered = bool(asked) and asked[-1].role == "assistant"
    if not reply:
        return replied_in(record.holding({"error": error})) if error and not is_answered else None
    replied = replied_in(record.holding(reply))
    if is_answered and (not replied or isinstance(reply, str) or replied[-1].text == asked[-1].text):
        return None
    if not replied and paths.get("answer", record) is None:
        raise record.fault("its reply has no known shape; say where the `answer` is under `read:` in treeaccept.yaml")
    return replied
