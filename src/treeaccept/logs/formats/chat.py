"""Chat transcripts: OpenAI Chat Completions and Responses, Anthropic, LangChain, LangGraph and pydantic-ai."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from msgspec import structs

from treeaccept.logs.calls import text_of
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import is_message, messages_of
from treeaccept.logs.messages.message import finish_reason_in
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation, Turn

_IDS = ("conversation", "conversation_id", "conversationId", "thread_id", "session_id")


def recognises(record: Record, paths: Paths) -> bool:
    reached = paths.reached(record.value)
    if "messages" not in reached and reached & {"user", "answer"}:
        return False  # a turn of the project's own that also keeps its history
    return is_message(record.value) or _transcript(record, paths) is not None


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    loose: dict[Any, list[Record]] = {}
    named: dict[Any, Conversation] = {}  # a later record may go on with these
    for record in records:
        if (messages := None if is_message(record.value) else _transcript(record, paths)) is not None:
            name = _name(record, messages, paths)
            conversation = _conversation(record, messages, name, paths)
            if name is None or not _goes_on(named.setdefault(name, Conversation(record.path, [])), conversation.turns):
                yield conversation
        elif is_message(record.value) or first_of(record.value, "type"):  # one message of the file's transcript
            loose.setdefault(_name(record, [], paths), []).append(record)
        else:
            raise record.fault("is neither a message nor a transcript; mend or remove it")
    yield from named.values()
    for name, messages in loose.items():
        yield conversation_of(messages[0], _turns(messages, paths), "1" if name is None else name, {})


def _goes_on(known: Conversation, turns: list[Turn]) -> bool:
    """Adds what a log of requests says next, with or without the history. Another run from the start is left out."""
    if known.turns and turns and turns[0].user == known.turns[0].user:
        settled = known.turns if known.turns[-1].answer is not None else known.turns[:-1]
        history = [(turn.user, turn.answer) for turn in turns[: len(settled)]]
        if len(turns) <= len(settled) or history != [(turn.user, turn.answer) for turn in settled]:
            return False
        known.turns[:], turns = settled, turns[len(settled) :]
    for turn in turns:
        known.turns.append(structs.replace(turn, turn=len(known.turns) + 1))
    return True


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
        return record.items("messages") + record.items("choices")[:1]
    keys = [key for key, items in value.items() if _is_transcript(items)]
    if "output" in keys and isinstance(value.get("input"), str | list):  # a request to the Responses API, and its reply
        asked = Record({"role": "user", "content": value["input"]}, record.path, record.line)
        return (record.items("input") if "input" in keys else [asked]) + record.items("output")
    return record.items(keys[0]) if len(keys) == 1 else None


def _turns(messages: list[Record], paths: Paths) -> list[tuple[int, dict[str, Any]]]:
    return split_turns(chain.from_iterable(map(messages_of, messages)), paths)


def _name(record: Record, messages: list[Record], paths: Paths) -> str | int | None:
    value = record.value
    mapped = {"conversation": paths.get("conversation", record)}
    config = first_of(first_of(value, "config"), "configurable")
    for holder in (mapped, value, first_of(value, "metadata"), config, messages and messages[0].value):
        if isinstance(name := first_of(holder, *_IDS), str | int):
            return name
    return None


def _conversation(record: Record, messages: list[Record], name: Any, paths: Paths) -> Conversation:
    value = record.value
    if first_of(value, "previous_response_id"):
        raise record.fault("is one request of a chain; save all the items of a conversation in one list")
    if name is None and isinstance(first_of(value, "id"), str | int):
        name = value["id"]
    own = {"system": text_of(first_of(value, "system", "instructions")), "finish_reason": finish_reason_in(value)}
    shared = (
        {key: text for key, text in own.items() if text}
        | tags_in(value)
        | tags_in(first_of(value, "metadata"))
        | paths.found(record)
    )
    return conversation_of(record, _turns(messages, paths), name, shared)
