"""A planned conversation, played turn by turn, and the file that records it. That holds real values, unmasked."""

import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import msgspec

from treeaccept.binding.rules import Rules
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import InputError, unreadable
from treeaccept.files import append_to, file_name, json_line, write_files
from treeaccept.live.calling import CallFailed, Request
from treeaccept.live.model_user import goal_script
from treeaccept.live.plan import PlannedConversation, PlannedTurn
from treeaccept.live.replies import as_turn_result, read_reply, timed
from treeaccept.live.user import Prompt, Rehearsed, ScriptedUser, UserFailed
from treeaccept.logs.grouping import to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.played import DRIVE_SUFFIX, UNFINISHED, PlayedName, is_sample, played_name
from treeaccept.logs.records import line_records, parse_json
from treeaccept.logs.turn import Conversation
from treeaccept.tree.user import IN_CASE

Result = dict[str, Any]
Complete = Callable[..., Awaitable[Result]]  # a chat model's reply to some messages
_SIGNS_OF_WORK = ("answer", "tool_calls", "intent", "capability", "state", "fields", "rows", "evidence")

Conversations = dict[str, list[Result]]  # by name


class Play:
    """Gives the requests and takes the replies. It makes no call itself, so it needs no event loop."""

    def __init__(self, planned: PlannedConversation, rules: Rules, paths: Paths) -> None:
        self.planned, self.rules, self.paths = planned, rules, paths
        self.turns: list[Result] = []
        self.user_failure: str | None = None  # why the user could not play it to its end
        self._rehearsed: list[Result] = []
        self._history = self._rehearsed if planned.rehearsal else self.turns
        self._session = self._new_session()
        user = ScriptedUser(planned, rules, lambda: self._heard().observations)
        if planned.goal:
            self._script = goal_script(planned, rules.scenarios[planned.scenario].cases[str(planned.case)], self._heard)
        else:
            self._script = user.case_script() if planned.case else user.script()
        self._next: PlannedTurn | Rehearsed | Prompt | None = None
        self._go_on()

    @property
    def is_over(self) -> bool:
        return self._next is None

    @property
    def needs_model(self) -> bool:
        """Whether the model that plays the user must `speak` before there is a next request."""
        return isinstance(self._next, Prompt)

    async def speak(self, complete: Complete) -> None:
        assert isinstance(self._next, Prompt)
        try:
            reply = await complete(self._next.messages, temperature=0)
        except CallFailed as failure:
            reply = {"error": str(failure)}
        if reply.get("error"):
            self._give_up(f"the user's model failed: {reply['error']}")
        else:
            self._go_on(reply.get("answer") or "")

    def request(self) -> Request:
        question = self._question()
        asked = {"turn": question["turn"], "user": question["user"], "given": question["given"] or {}}
        return {"conversation": self._session, **asked, "history": list(self._history)}

    def take_reply(self, reply: Any, seconds: float | None = None) -> None:
        try:
            result = _result(reply, self._question(), self.paths)
            self._history.append(result if seconds is None else timed(result, seconds))
        except CallFailed as failure:
            self.take_failure(failure)
        else:
            self._go_on()

    def take_failure(self, failure: CallFailed) -> None:
        known = {key: value for key, value in self._question().items() if value is not None}
        self._history.append(known | {"error": str(failure)})
        self._end()

    def _go_on(self, words: str | None = None) -> None:
        try:
            self._next = self._script.send(words)
        except StopIteration:
            self._end()
        except UserFailed as failure:
            self._give_up(str(failure))
        if isinstance(self._next, PlannedTurn) and self._history is self._rehearsed:
            self._history, self._session = self.turns, self._new_session()

    def _end(self) -> None:
        """Only now do the turns name their case, so that one which its user spoilt or left is no play of it."""
        self._next = None
        for turn in self.turns if self.planned.case else ():
            turn["case"] = self.planned.case

    def _give_up(self, why: str) -> None:
        """What a model spoilt is no sample of what the nodes should do. Only the conditions on acting still hold."""
        self.user_failure, self._next = why, None
        for turn in self.turns if self.planned.goal else ():
            turn["family"] = IN_CASE

    def _new_session(self) -> str:
        return f"{self.planned.id}-{secrets.token_hex(4)}"  # new each time, so that no earlier run's memory answers

    def _heard(self) -> Dialogue:
        turns = [to_turn(result, "", 0) for result in self._history]
        return observe(Conversation("", turns), self.rules.conventions)

    def _question(self) -> Result:
        """The part of the next turn result that is known before the assistant replies."""
        turn = self._next.turn if isinstance(self._next, Rehearsed) else self._next
        assert isinstance(turn, PlannedTurn)
        question: Result = {"conversation": self.planned.id, "turn": len(self._history) + 1}
        question |= {"scenario": self.planned.scenario, "node": turn.node, "family": turn.family}
        if self.planned.case and not self.rules.scenarios[self.planned.scenario].is_free:
            question["family"] = IN_CASE
        return question | {"user": turn.user, "given": None if self.planned.case else turn.given}


def is_usable(result: Result) -> bool:
    """Whether it shows an assistant at work, and not only an error or a reply of an unknown shape."""
    return any(result.get(key) for key in _SIGNS_OF_WORK)


def _result(reply: Any, ours: Result, paths: Paths) -> Result:
    values = read_reply(reply, paths) | ours | dict.fromkeys(("review", "case", "task_id"))
    with as_turn_result():
        result: Result = msgspec.to_builtins(to_turn(values, "", 0))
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
