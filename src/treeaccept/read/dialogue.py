"""The messages of one conversation to its turns. Each user message starts one."""

from collections.abc import Iterable
from typing import Any

from treeaccept.model.turn import Conversation
from treeaccept.read.calls import Call
from treeaccept.read.mapping import Paths, facts_in, tags_in
from treeaccept.read.messages import Message, Returned
from treeaccept.read.records import Record
from treeaccept.read.turns import to_turn

Values = dict[str, Any]


def split_turns(messages: Iterable[Message], paths: Paths) -> list[tuple[int, Values]]:
    """Each turn's line and keys."""
    groups: list[list[Message]] = []
    for message in messages:
        if groups and message.returned and message.role == "user":  # results and a new question in one message
            groups[-1].append(Message(message.record, "tool", returned=message.returned))
        if message.role == "user" or (message.calls and not groups):
            groups.append([])
        if groups and message.role != "system":
            groups[-1].append(message)
    turns = [(group[0].record.line, _turn(group, paths)) for group in groups]
    if not any(values.get("tool_calls") for _, values in turns):  # a log with no calls may just not keep them
        for _, values in turns:
            values.pop("tool_calls", None)
    return turns


def conversation_of(record: Record, turns: list[tuple[int, Values]], name: Any, shared: Values) -> Conversation:
    """`shared` is what the whole conversation was tagged with. Its `given` opens it, and its `node` ends it."""
    shared = {"conversation": f"line {record.line}" if name is None else name} | shared
    first = {key: shared.pop(key) for key in ("given",) if key in shared}
    last = {key: shared.pop(key) for key in list(shared) if key not in ("conversation", "scenario", "family")}
    made = []
    for position, (line, values) in enumerate(turns, 1):
        ends = (first if position == 1 else {}) | (last if position == len(turns) else {})
        own = shared | ends | values | {"conversation": shared["conversation"], "turn": position}
        made.append(to_turn(own, record.path, line))
    return Conversation(record.path, made)


def _turn(messages: list[Message], paths: Paths) -> Values:
    values: Values = {}
    calls: list[Call] = []
    said: list[str] = []
    for message in messages:
        values |= tags_in(message.metadata)
        if message.role == "user":
            values["user"] = message.text or ""
            continue
        calls += message.calls
        for returned in message.returned:
            _hand_back(returned, calls)
        if message.role == "assistant":
            values |= facts_in(message.metadata) | {"tool_calls": calls}
            said = [] if message.calls else said
            said += [] if message.is_aside or message.text is None else [message.text]
    if said:
        values["answer"] = "\n\n".join(filter(None, said))
    for message in messages if paths else ():
        values |= paths.found(message.record)
    return values


def _hand_back(returned: Returned, calls: list[Call]) -> None:
    """To the waiting call with that id; where ids are missing, to the first with that name, or the first at all."""
    waiting = [call for call in calls if call["result"] is None]
    unnumbered = [call for call in waiting if None in (call["id"], returned.id)]
    fitting = [call for call in waiting if call["id"] is not None and call["id"] == returned.id]
    if fitting := fitting or [call for call in unnumbered if call["name"] == returned.name] or unnumbered:
        fitting[0] |= {"result": returned.result, "error": returned.failed or fitting[0]["error"]}
