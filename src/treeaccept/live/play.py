"""A planned conversation, played turn by turn, and the file that records it. That holds real values, unmasked."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import msgspec

from treeaccept.errors import InputError, unreadable
from treeaccept.files import append_to, file_name, json_line, write_files
from treeaccept.live.calling import CallFailed, Request
from treeaccept.live.plan import PlannedConversation
from treeaccept.logs.calls import calls_in
from treeaccept.logs.grouping import from_python, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import messages_of
from treeaccept.logs.played import DRIVE_SUFFIX, UNFINISHED, PlayedName, is_sample, played_name
from treeaccept.logs.records import Record, line_records, parse_json
from treeaccept.logs.transcript import split_turns

Result = dict[str, Any]
_SIGNS_OF_WORK = ("answer", "tool_calls", "intent", "capability", "state", "fields", "rows", "evidence")

Conversations = dict[str, list[Result]]  # by name


class Play:
    """Gives the requests and takes the replies. It makes no call itself, so it needs no event loop."""

    def __init__(self, planned: PlannedConversation, paths: Paths) -> None:
        self.planned, self.paths = planned, paths
        self.turns: list[Result] = []
        self._session = f"{planned.id}-{secrets.token_hex(4)}"  # new each time, so that no earlier run's memory answers
        self._call_failed = False

    @property
    def is_over(self) -> bool:
        return self._call_failed or len(self.turns) == len(self.planned.turns)

    def request(self) -> Request:
        question = self._question()
        asked = {key: question[key] for key in ("turn", "user", "given")}
        return {"conversation": self._session, **asked, "history": list(self.turns)}

    def take_reply(self, reply: Any) -> None:
        try:
            self.turns.append(_result(reply, self._question(), self.paths))
        except CallFailed as failure:
            self.take_failure(failure)

    def take_failure(self, failure: CallFailed) -> None:
        self.turns.append(self._question() | {"error": str(failure)})
        self._call_failed = True

    def _question(self) -> Result:
        """The part of the next turn result that is known before the assistant replies."""
        turn = self.planned.turns[len(self.turns)]
        tags = {"scenario": self.planned.scenario, "node": turn.node, "family": turn.family}
        asked = {"user": turn.user, "given": turn.given}
        return {"conversation": self.planned.id, "turn": len(self.turns) + 1, **tags, **asked}


def is_usable(result: Result) -> bool:
    """Whether it shows an assistant at work, and not only an error or a reply of an unknown shape."""
    return any(result.get(key) for key in _SIGNS_OF_WORK)


def _result(reply: Any, ours: Result, paths: Paths) -> Result:
    try:
        value = from_python({"answer": reply} if isinstance(reply, str) else reply, "", 1)
        if not isinstance(value, dict):
            raise CallFailed(f"the reply is {type(reply).__name__}, not an object or a text")
        record = Record(value, "", 1)
        messages = Record(paths.get("messages", record), "", 1).items()
        transcript = [Record({"role": "user"}, "", 1), *messages]
        values = split_turns((message for item in transcript for message in messages_of(item)), paths)[-1][1]
        values |= paths.applied(record)
        if values.get("tool_calls") is not None:
            values["tool_calls"] = calls_in(values["tool_calls"], record)
        result: Result = msgspec.to_builtins(to_turn(values | ours | {"review": None}, "", 0))
    except InputError as error:
        raise CallFailed(f"the reply is no turn result: {error.problems[0].message}") from None
    return result


def read_conversations(file: Path) -> Conversations:
    try:
        lines = BytesIO(file.read_bytes()).readlines() if file.exists() else []
    except OSError as error:
        raise unreadable(file.as_posix(), error) from None
    if lines and _is_cut_short(lines[-1]):
        lines.pop()
    conversations: Conversations = defaultdict(list)
    for record in line_records(BytesIO(b"".join(lines)), file.as_posix()):
        conversations[str(to_turn(record.value, record.path, record.line).conversation)].append(record.value)
    return conversations


def _is_cut_short(last_line: bytes) -> bool:
    """Whether the process was killed, or the disk filled, while it was written."""
    if last_line.endswith(b"\n") or not last_line.startswith(b"{"):
        return False
    try:
        parse_json(last_line, "", 0)
    except InputError:
        return True
    return False


def as_lines(conversations: Mapping[str, list[Result]]) -> bytes:
    """Sorted, so that a replay gives a small diff."""
    return b"".join(_line(name, turn) for name in sorted(conversations) for turn in conversations[name])


def _line(conversation: str, turn: Result) -> bytes:
    return json_line(turn | {"conversation": conversation}).encode()


class Recording:
    """One scenario's file: the results of earlier plays, and those of the play under way."""

    def __init__(self, folder: Path, scenario: str, planned: Collection[str]) -> None:
        self.file = recording_file(folder, scenario)
        self.planned = planned
        self.earlier = {name: turns for name, turns in read_conversations(self.file).items() if not is_sample(name)}
        self.fresh: dict[PlayedName, list[Result]] = defaultdict(list)
        self._mark = f"{UNFINISHED}-{secrets.token_hex(4)}"

    @property
    def earlier_repeats(self) -> int:
        return max((played.repeat for played in map(played_name, self.earlier) if played), default=1)

    def append(self, name: PlayedName, turn: Result) -> None:
        """Saves a turn at once, beside the earlier results, so that a killed process loses neither."""
        if not self.fresh:
            write_files({self.file: as_lines(self.earlier)})
        self.fresh[name].append(turn)
        append_to(self.file, _line(str(name._replace(mark=self._mark)), turn))

    def settled(self, replayed: Collection[str]) -> bytes:
        """The file without the earlier results of what was replayed, or is no longer planned.

        Unless every planned conversation was replayed, the new results stay marked as unfinished.
        """
        waiting = {planned for planned in self.planned if planned not in replayed}
        kept = {name: turns for name, turns in self.earlier.items() if _stays(name, waiting)}
        mark = self._mark if waiting else ""
        return as_lines(kept | {str(name._replace(mark=mark)): turns for name, turns in self.fresh.items()})


def recording_file(folder: Path, scenario: str) -> Path:
    return folder / (file_name(scenario) + DRIVE_SUFFIX)


def recordings_of(folder: Path, plan: Iterable[PlannedConversation]) -> dict[str, Recording]:
    """By scenario."""
    planned = defaultdict(list)
    for conversation in plan:
        planned[conversation.scenario].append(conversation.id)
    return {scenario: Recording(folder, scenario, ids) for scenario, ids in planned.items()}


def _stays(name: str, waiting: Collection[str]) -> bool:
    played = played_name(name)
    return played is None or played.planned in waiting
