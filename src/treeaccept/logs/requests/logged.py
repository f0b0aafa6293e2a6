"""A record that has a transcript, or a request and its reply, in whichever keys its application chose."""

from typing import Any

from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import Message, all_messages, is_transcript
from treeaccept.logs.messages.message import finish_reason_in
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.requests.payloads import ALTERNATIVES, HISTORY_KEYS, QUESTION_KEYS, instructions_in, replied_in
from treeaccept.logs.requests.request import Request, request_of
from treeaccept.logs.schemas import schemas_among, schemas_beside

_IDS = ("conversation", "conversation_id", "conversationId", "thread_id", "threadId", "session_id", "sessionId")
_REQUESTS = ("request", "body", "input", "inputs", "params", "kwargs")
_HOLDERS = ("values", "channel_values", *_REQUESTS)  # of the messages, where the record itself is not
_REPLIES = ("response", "output", "outputs", "completion", "reply", "answer")


def conversation_in(record: Record, paths: Paths) -> str | int | None:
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


def transcript_in(record: Record, paths: Paths) -> list[Record] | None:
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
        if is_one_question and isinstance(reply_in(record), list | dict):  # as the Responses API takes it
            return [record.holding({"role": "user", "content": holder["input"]})]
        found = [key for key, items in holder.items() if key not in ALTERNATIVES and is_transcript(items)]
        found = [key for key in found if key not in _REPLIES] or found
        if len(found) == 1:
            question = first_of(holder, *QUESTION_KEYS) if found[0] in HISTORY_KEYS else None
            asked = [record.holding({"role": "user", "content": question})] if isinstance(question, str) else []
            return record.items(*keys, found[0]) + asked
    return None


def reply_in(record: Record) -> Any:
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


def request_in(record: Record, paths: Paths) -> Request | None:
    value, items = record.value, transcript_in(record, paths)
    if items is None:
        raise record.fault("is neither a message nor a transcript; mend or remove it")
    sent = next((inner for key in _REQUESTS if isinstance(inner := first_of(value, key), dict)), value)
    if first_of(sent, "previous_response_id") and conversation_in(record, paths) is None:
        mend = "add a `session_id` to each, or save all the items of a conversation in one list"
        raise record.fault(f"is one request of a chain; {mend}")
    asked = instructions_in(record.holding(sent)) + all_messages(items)
    request = request_of(record, asked, _replied(record, asked, paths), paths)
    if request:
        request.tags = tags_in(value) | tags_in(first_of(value, "metadata")) | paths.found(record)
        if "tools" not in request.tags:
            request.offer((schemas_beside(sent) or schemas_beside(value)) + schemas_among(items))
        if reason := finish_reason_in(value):
            request.turn["finish_reason"] = reason
    return request


def _replied(record: Record, asked: list[Message], paths: Paths) -> list[Message] | None:
    """None for a transcript. One that ends with its answer may keep a copy of it, or a grade, under a reply's name."""
    reply, error = reply_in(record), first_of(record.value, "error")
    is_answered = bool(asked) and asked[-1].role == "assistant"
    if not reply:
        return replied_in(record.holding({"error": error})) if error and not is_answered else None
    replied = replied_in(record.holding(reply))
    is_a_models = _is_response(reply) or is_transcript(reply)
    if is_answered and (not replied or not is_a_models or replied[-1].text == asked[-1].text):
        return None
    if not replied and paths.get("answer", record) is None:
        raise record.fault("its reply has no known shape; say where the `answer` is under `read:` in treeaccept.yaml")
    return replied
