"""One planned conversation, played turn by turn."""

import secrets
from typing import Any

import msgspec

from treeaccept.errors import InputError
from treeaccept.live.calling import CallFailed, Request
from treeaccept.live.plan import PlannedConversation
from treeaccept.logs.calls import calls_in
from treeaccept.logs.grouping import from_python, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import messages_of
from treeaccept.logs.records import Record
from treeaccept.logs.transcript import split_turns

Result = dict[str, Any]
_SIGNS_OF_WORK = ("answer", "tool_calls", "intent", "capability", "state", "fields", "rows", "evidence")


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
