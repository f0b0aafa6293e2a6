"""One planned conversation, played turn by turn."""

import secrets
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from treeaccept.errors import InputError
from treeaccept.live.calling import Ask, CallFailed
from treeaccept.live.plan import PlannedConversation
from treeaccept.logs.calls import calls_in
from treeaccept.logs.grouping import from_python, to_turn
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import messages_of
from treeaccept.logs.records import Record
from treeaccept.logs.transcript import split_turns

Result = dict[str, Any]


def questions(planned: PlannedConversation, name: str) -> list[Result]:
    """The part of each turn result that is known before the assistant replies."""
    tags = {"conversation": name, "scenario": planned.scenario}
    return [
        tags | {"node": turn.node, "family": turn.family, "turn": position, "user": turn.user, "given": turn.given}
        for position, turn in enumerate(planned.turns, 1)
    ]


async def play(planned: PlannedConversation, name: str, ask: Ask, paths: Paths) -> AsyncIterator[Result]:
    """Yields each turn result. A call that fails is recorded, and ends the conversation."""
    session = f"{name}-{secrets.token_hex(4)}"  # new each time, so that no earlier run's memory answers
    history: list[Result] = []
    for ours in questions(planned, name):
        asked = {key: ours[key] for key in ("turn", "user", "given")}
        try:
            reply = await ask({"conversation": session, **asked, "history": history})
            history = [*history, _result(reply, ours, paths)]
        except CallFailed as failure:
            yield ours | {"error": str(failure)}
            return
        yield history[-1]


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
