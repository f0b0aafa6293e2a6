"""Chat transcripts: OpenAI Chat Completions and Responses, Anthropic, LangChain, LangGraph and pydantic-ai."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from treeaccept.model.turn import Conversation
from treeaccept.read.dialogue import conversation_of, split_turns
from treeaccept.read.mapping import Paths, tags_in
from treeaccept.read.messages import is_message, messages_of
from treeaccept.read.records import Record, first_of

_IDS = ("conversation", "conversation_id", "conversationId", "thread_id", "session_id")


def recognises(record: Record, paths: Paths) -> bool:
    reached = paths.reached(record.value)
    if "messages" not in reached and reached & {"user", "answer"}:
        return False  # a turn of the project's own that also keeps its history
    return is_message(record.value) or _transcript(record, paths) is not None


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    loose: dict[Any, list[Record]] = {}
    for record in records:
        if (messages := None if is_message(record.value) else _transcript(record, paths)) is not None:
            yield _conversation(record, messages, paths)
        elif first_of(record.value, "role", "type", "kind"):
            loose.setdefault(first_of(record.value, *_IDS), []).append(record)  # one message of the file's transcript
        else:
            raise record.fault("is neither a message nor a transcript; mend or remove it")
    for name, messages in loose.items():
        yield conversation_of(messages[0], _turns(messages, paths), name or "1", {})


def _is_transcript(value: Any) -> bool:
    return isinstance(value, list) and any(map(is_message, value[:3]))


def _transcript(record: Record, paths: Paths) -> list[Record] | None:
    value, mapped = record.value, paths.get("messages", record)
    if isinstance(mapped, list):
        return Record(mapped, record.path, record.line).items()
    if not isinstance(value, dict):
        return record.items() if _is_transcript(value) or value == [] else None
    for holder in ("values", "channel_values"):  # LangGraph's state and checkpoint
        if first_of(value.get(holder), "messages") is not None:
            return record.items(holder, "messages")
    if value.get("messages") == [] or _is_transcript(value.get("messages")):
        return record.items("messages") + [_inner(item, "message") for item in record.items("choices")[:1]]
    keys = [key for key, items in value.items() if _is_transcript(items)]
    if "output" in keys and isinstance(value.get("input"), str | list):  # a request to the Responses API, and its reply
        asked = Record({"role": "user", "content": value["input"]}, record.path, record.line)
        return (record.items("input") if "input" in keys else [asked]) + record.items("output")
    return record.items(keys[0]) if len(keys) == 1 else None


def _inner(record: Record, key: str) -> Record:
    return Record(record.value[key], record.path, record.line)


def _turns(messages: list[Record], paths: Paths) -> list[tuple[int, dict[str, Any]]]:
    return split_turns(chain.from_iterable(map(messages_of, messages)), paths)


def _conversation(record: Record, messages: list[Record], paths: Paths) -> Conversation:
    value, metadata = record.value, first_of(record.value, "metadata")
    holders = (value, metadata, first_of(first_of(value, "config"), "configurable"), messages and messages[0].value)
    names = (*(first_of(holder, *_IDS) for holder in holders), first_of(value, "id"))
    name = next((name for name in names if isinstance(name, str | int)), None)
    return conversation_of(
        record, _turns(messages, paths), name, tags_in(value) | tags_in(metadata) | paths.found(record)
    )
