"""Chat transcripts of any provider, and logs of requests with their replies."""

from collections.abc import Hashable, Iterator
from functools import partial

from treeaccept.logs.log import AS_BEFORE, Log
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import all_messages, is_transcript, message_id, messages_of
from treeaccept.logs.reader import Reader
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.requests.joining import joined
from treeaccept.logs.requests.logged import conversation_in, reply_in, request_in, transcript_in
from treeaccept.logs.requests.side_calls import without_side_calls
from treeaccept.logs.schemas import schemas_among
from treeaccept.logs.transcript import conversation_of, split_turns, with_calls_if_kept
from treeaccept.logs.turn import Conversation

_UUID_LENGTH = 36


class Chat(Reader):
    name = "chat"

    def recognises(self, first: Record, log: Log) -> bool:
        reached = log.paths.reached(first.value)
        if "messages" not in reached and reached & {"user", "answer"}:
            return False  # a turn of the project's own that also keeps its history
        return is_transcript([first.value]) or transcript_in(first, log.paths) is not None

    def read(self, log: Log) -> Iterator[Conversation]:
        paths, unnamed = log.paths, _Unnamed()
        for records in log.groups(partial(_key, paths=paths)):
            names = (conversation_in(record, paths) for record in records)
            name = next((name for name in names if name is not None), None)
            if loose := [record for record in records if _is_loose(record, paths)]:
                turns = split_turns(all_messages(loose), paths)
                yield conversation_of(loose[0], turns, "1" if name is None else name, {"tools": schemas_among(loose)})
            requests = []
            for record in _in_order([record for record in records if not _is_loose(record, paths)], paths):
                log.latest = record
                if request := request_in(record, paths):
                    requests.append(request)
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


def _is_loose(record: Record, paths: Paths) -> bool:
    """Whether it is one message of the file's transcript, rather than a transcript."""
    value = record.value
    if not isinstance(value, dict) or "messages" in value:
        return False
    return is_transcript([value]) or (bool(value.get("type")) and transcript_in(record, paths) is None)


def _key(record: Record, paths: Paths) -> Hashable:
    """Records that name no conversation can share one only if they open alike."""
    if (name := conversation_in(record, paths)) is not None:
        return str(name)
    if _is_loose(record, paths):
        return AS_BEFORE
    if reply_in(record) is None:
        return _uuid_of(first_of(record.value, "messages") or record.value)
    opening = (message for item in transcript_in(record, paths) or () for message in messages_of(item))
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
    transcripts = [[item.value for item in transcript_in(record, paths) or ()] for record in records]
    gone_past = {_uuid_of([message]) for messages in transcripts for message in messages[:-1]} - {None}
    ends = [None if reply_in(one) else _uuid_of(said[-1:]) for one, said in zip(records, transcripts, strict=True)]
    latest = {end or place: one for place, (end, one) in enumerate(zip(ends, records, strict=True))}
    return [record for end, record in latest.items() if end not in gone_past]
