"""One request and its reply, as turns."""

from dataclasses import dataclass, field
from typing import Any

from treeaccept.logs.calls import Call
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import Message
from treeaccept.logs.records import Record
from treeaccept.logs.schemas import Schemas
from treeaccept.logs.transcript import LineAndTurn, Values, is_output, turns_of, with_calls_if_kept


@dataclass(slots=True, eq=False)
class Request:
    place: Record
    turns: list[LineAndTurn]  # the history that it repeats, and then the turn that it works on
    has_reply: bool = True  # else it is a transcript
    new_calls: int = 0  # so many of that turn's calls are made by the reply; the others are repeated
    new_tokens: int = 0  # so many of its tokens are those of the reply
    trace: Any = None
    tags: Values = field(default_factory=dict)  # for the turns that it adds
    tools_run: list[Call] = field(default_factory=list)  # after it, as their own spans tell
    shown: str | None = None  # the answer, as the application around the model gave it

    def offer(self, schemas: Schemas) -> None:
        """Notes the tools on the turn that it works on; in a transcript, on the first."""
        if schemas:
            self.turns[-1 if self.has_reply else 0][1].setdefault("tools", schemas)

    @property
    def turn(self) -> Values:
        return self.turns[-1][1]

    @property
    def question(self) -> str:
        return self.turn.get("user") or ""

    @property
    def answer(self) -> str:
        return (self.turn.get("answer") or "").strip()

    @property
    def calls(self) -> list[Call]:
        return self.turn.get("tool_calls") or []

    @property
    def history(self) -> list[Values]:
        return [values for _, values in self.turns[:-1]]

    @property
    def system(self) -> str:
        return next((values["system"] for _, values in self.turns if values.get("system")), "")


def request_of(place: Record, asked: list[Message], replied: list[Message] | None, paths: Paths) -> Request | None:
    """None if nothing was said in it."""
    questions = [position for position, message in enumerate(replied or ()) if message.role == "user"]
    if replied and questions:  # an agent gave back its whole state, with the history
        instructions = [message for message in asked if message.role == "system"]
        asked, replied = instructions + replied[: questions[-1] + 1], replied[questions[-1] + 1 :]
    turns = turns_of(asked + (replied or []), paths)
    if not turns:
        return None
    place = place.holding(None)
    if replied is None:
        return Request(place, turns, has_reply=False)
    with_calls_if_kept(turns[:-1])  # many applications keep only the texts in the history
    new_calls = sum(not is_output(call) for message in replied for call in message.calls)
    new_tokens = 0 if questions else sum(message.tokens or 0 for message in replied)
    return Request(place, turns, new_calls=new_calls, new_tokens=new_tokens)
