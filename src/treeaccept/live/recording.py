"""The file that records a scenario's play. It holds real values, unmasked."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from io import BytesIO
from pathlib import Path

from treeaccept.errors import InputError, unreadable
from treeaccept.files import append_to, file_name, json_line, write_files
from treeaccept.live.plan import PlannedConversation
from treeaccept.live.play import Result
from treeaccept.logs.conversation_names import DRIVE_SUFFIX, UNFINISHED, PlayedName, is_sample, played_name
from treeaccept.logs.grouping import to_turn
from treeaccept.logs.records import line_records, parse_json

Conversations = dict[str, list[Result]]  # by name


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
