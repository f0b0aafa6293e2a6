"""Chat transcripts of any provider, and logs of requests with their replies, in whichever keys a project chose."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from treeaccept.logs.formats.tau2 import gold_of
from treeaccept.logs.log import AS_BEFORE, Log
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import Message, all_messages, finish_reason_in, is_transcript, message_id, messages_of
from treeaccept.logs.messages.message import note_usage, without_instructions
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.requests.joining import joined
from treeaccept.logs.requests.payloads import ALTERNATIVES, HISTORY_KEYS, QUESTION_KEYS, instructions_in, replied_in
from treeaccept.logs.requests.request import Request, request_of
from treeaccept.logs.requests.side_calls import without_side_calls
from treeaccept.logs.schemas import schemas_among, schemas_beside
from treeaccept.logs.transcript import conversation_of, split_turns, with_calls_if_kept
from treeaccept.logs.turn import EARLIER, Conversation

_UUID_LENGTH = 36

_IDS = ("conversation", "conversation_id", "conversationId", "thread_id", "threadId", "session_id", "sessionId")
_REQUESTS = ("request", "body", "input", "inputs", "params", "kwargs")
_HOLDERS = ("values", "channel_values", *_REQUESTS)  # of the messages, where the record itself is not
_REPLIES = ("response", "output", "outputs", "completion", "reply", "answer")
_NO_TRANSCRIPTS = (*ALTERNATIVES, "tools", "functions")


def recognises(first: Record, log: Log) -> bool:
    reached = log.paths.reached(first.value)
    if "messages" not in reached and reached & {"user", "answer"}:
        return False  # a turn of the project's own that also keeps its history
    return is_transcript([first.value]) or _transcript_in(first, log.paths) is not None


def read(log: Log) -> Iterator[Conversation]:
    paths, unnamed = log.paths, _Unnamed()
    for records in log.groups(partial(_key, paths=paths)):
        names = (_conversation_in(record, paths) for record in records)
        name = next((name for name in names if name is not None), None)
        if loose := [record for record in records if _is_loose(record, paths)]:
            turns = split_turns(_exported(loose, all_messages(loose)), paths)
            yield conversation_of(loose[0], turns, "1" if name is None else name, {"tools": schemas_among(loose)})
        requests: list[Request] = []
        for record in _in_order([record for record in records if not _is_loose(record, paths)], paths):
            log.latest = record
            if request := _request_in(record, paths, is_first=not requests):
                requests.append(request)
        if len(requests) == 1:
            [request] = requests
            name = unnamed.name_for(records[0]) if name is None else name
            conversation = conversation_of(request.place, with_calls_if_kept(request.turns), name, request.tags)
            conversation.gold = gold_of(first_of(first_of(records[-1].value, "info"), "task"))
            yield conversation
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


def _is_loose(record: Record, paths: Paths) -> bool:
    """Whether it is one message of the file's transcript, rather than a transcript."""
    value = record.value
    if not isinstance(value, dict) or "messages" in value:
        return False
    return is_transcript([value]) or (bool(value.get("type")) and _transcript_in(record, paths) is None)


def _key(record: Record, paths: Paths) -> Hashable:
    """Records that name no conversation can share one only if they open alike."""
    if (name := _conversation_in(record, paths)) is not None:
        return str(name)
    if _is_loose(record, paths):
        return AS_BEFORE
    if _reply_in(record) is None:
        return _uuid_of(first_of(record.value, "messages") or record.value)
    opening = (message for item in _transcript_in(record, paths) or () for message in messages_of(item))
    return next((("opens with", message.text) for message in opening if message.role == "user"), None)


def _uuid_of(messages: object) -> str | None:
    """The id that a framework gave the first of these messages."""
    name = message_id(messages[0]) if messages and isinstance(messages, list) else None
    return name if isinstance(name, str) and len(name) >= _UUID_LENGTH else None


def _in_order(records: list[Record], paths: Paths) -> list[Record]:
    """By time, as exports put the latest first; and without a transcript's earlier states, which ids give away."""
    if len(records) < 2:
        return records
    times = [first_of(record.value, "timestamp", "created_at") for record in records]
    if all(isinstance(time, int | float) for time in times) or all(str(time)[:4].isdigit() for time in times):
        records = [records[place] for place in sorted(range(len(records)), key=times.__getitem__)]
    transcripts = [[item.value for item in _transcript_in(record, paths) or ()] for record in records]
    gone_past = {_uuid_of([message]) for messages in transcripts for message in messages[:-1]} - {None}
    ends = [None if _reply_in(one) else _uuid_of(said[-1:]) for one, said in zip(records, transcripts, strict=True)]
    latest = {end or place: one for place, (end, one) in enumerate(zip(ends, records, strict=True))}
    return [record for end, record in latest.items() if end not in gone_past]


def _conversation_in(record: Record, paths: Paths) -> str | int | None:
    value = record.value
    if isinstance(name := paths.get("conversation", record), str | int):
        return name
    messages = value if isinstance(value, list) else first_of(value, "messages")
    kept = first_of(_sent_in(value), "conversation")  # by the Responses API
    holders = (
        *(value, first_of(value, "metadata"), first_of(first_of(value, "config"), "configurable")),
        first_of(first_of(value, "request"), "metadata"),
        {"conversation": first_of(kept, "id") or kept},
        messages[0] if messages and isinstance(messages, list) else None,
    )
    return next((name for holder in holders if isinstance(name := first_of(holder, *_IDS), str | int)), None)


def _transcript_in(record: Record, paths: Paths) -> list[Record] | None:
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
        is_one_question = isinstance(holder.get("input"), str) and not holder.keys() & set(HISTORY_KEYS)
        if is_one_question and isinstance(_reply_in(record), list | dict):  # as the Responses API takes it
            return [record.holding({"role": "user", "content": holder["input"]})]
        found = [key for key, items in holder.items() if key not in _NO_TRANSCRIPTS and is_transcript(items)]
        found = [key for key in found if key not in _REPLIES] or found
        if len(found) == 1:
            question = first_of(holder, *QUESTION_KEYS) if found[0] in HISTORY_KEYS else None
            asked = [record.holding({"role": "user", "content": question})] if isinstance(question, str) else []
            return record.items(*keys, found[0]) + asked
    return None


def _reply_in(record: Record) -> Any:
    value = record.value
    if not isinstance(value, dict):
        return None
    if _is_response(value):  # its keys are among the request's
        return value
    reply = first_of(value, *_REPLIES) or next(filter(_is_response, value.values()), None)
    if is_transcript(reply) and not value.keys() & {"input", "request"} and sum(map(is_transcript, value.values())) < 2:
        return None  # it is the transcript itself
    return reply


def _is_response(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    is_answer = value.get("role") in ("assistant", "model") and first_of(value, "content", "parts", "tool_calls")
    return bool(is_answer or is_transcript(first_of(value, *ALTERNATIVES)))


def _sent_in(value: Any) -> Any:
    return next((inner for key in _REQUESTS if isinstance(inner := first_of(value, key), dict)), value)


def _exported(items: list[Record], messages: list[Message]) -> list[Message]:
    return without_instructions(messages) if any(_is_kept_by_an_agent(item.value) for item in items) else messages


def _is_kept_by_an_agent(item: dict[str, Any]) -> bool:
    """The histories of the Agents SDK and of LangChain, and Vercel's UI messages, leave the instructions out."""
    if item.get("type") in ("function_call", "constructor", "ai"):
        return True
    parts = item.get("parts")
    return isinstance(parts, list) and any(first_of(part, "type") == "step-start" for part in parts[:1])


def _request_in(record: Record, paths: Paths, is_first: bool) -> Request | None:
    value, items = record.value, _transcript_in(record, paths)
    if items is None:
        raise record.fault("is neither a message nor a transcript; mend or remove it")
    sent = _sent_in(value)
    if first_of(sent, "previous_response_id") and _conversation_in(record, paths) is None:
        mend = "add a `session_id` to each, or save all the items of a conversation in one list"
        raise record.fault(f"is one request of a chain; {mend}")
    asked = instructions_in(record.holding(sent)) + all_messages(items)
    replied = _replied(record, asked, paths)
    if first_of(first_of(sent, "prompt"), "id") or (is_first and first_of(sent, "previous_response_id")):
        asked.insert(0, Message(record, "system", hidden=[EARLIER]))
    request = request_of(record, _exported(items, asked) if replied is None else asked, replied, paths)
    if request:
        request.tags = tags_in(value) | tags_in(first_of(value, "metadata")) | paths.found(record)
        if "tools" not in request.tags:
            request.offer((schemas_beside(sent) or schemas_beside(value)) + schemas_among(items))
        if reason := finish_reason_in(value):
            request.turn["finish_reason"] = reason
    return request


def _replied(record: Record, asked: list[Message], paths: Paths) -> list[Message] | None:
    """None for a transcript. One that ends with its answer may keep a copy of it, or a grade, under a reply's name."""
    reply, error = _reply_in(record), first_of(record.value, "error")
    is_answered = bool(asked) and asked[-1].role == "assistant"
    if not reply:
        return replied_in(record.holding({"error": error})) if error and not is_answered else None
    replied = replied_in(record.holding(reply))
    is_a_models = _is_response(reply) or is_transcript(reply)
    if is_answered and (not replied or not is_a_models or replied[-1].text == asked[-1].text):
        return None
    if not replied and paths.get("answer", record) is None:
        raise record.fault("its reply has no known shape; say where the `answer` is under `read:` in treeaccept.yaml")
    note_usage(replied or [], record.value)
    return replied
