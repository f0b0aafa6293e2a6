"""What a framework saves of a session or an agent, with the messages somewhere inside."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.messages import all_messages, is_transcript
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation

_ANY = "*"
_PLACES = (
    ("chat_history", "items"),  # LiveKit's session report
    ("state", _ANY, "messages"),  # Agent Framework's session, by its history provider
    ("llm_context", "messages"),  # AutoGen's agent
    ("agent_states", _ANY, "message_thread"),  # AutoGen's team
    ("store", _ANY),  # LlamaIndex's chat store
    ("chat_store", "store", _ANY),
)


def recognises(first: Record, log: Log) -> bool:
    is_anothers = log.paths.reached(first.value) or first_of(first.value, "conversation", "messages")
    return not is_anothers and bool(_transcripts(first))


def read(log: Log) -> Iterator[Conversation]:
    for [record] in log.groups():
        if not (transcripts := _transcripts(record)):
            raise record.fault("is a saved session with no messages; mend or remove it")
        for keys in transcripts:
            name = first_of(record.value, "session_id", "job_id") or f"line {record.line}"
            turns = split_turns(all_messages(record.items(*keys)), log.paths)
            yield conversation_of(record, turns, keys[-1] if "store" in keys else name, log.paths.found(record))


def _transcripts(record: Record) -> list[tuple[str, ...]]:
    """The keys that lead to each."""
    return [keys for place in _PLACES for keys in _followed(record.value, place)]


def _followed(value: Any, place: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if not place:
        if is_transcript(value):
            yield ()
    elif isinstance(value, dict):
        for key in value if place[0] == _ANY else place[:1]:
            yield from ((key, *rest) for rest in _followed(value.get(key), place[1:]))
