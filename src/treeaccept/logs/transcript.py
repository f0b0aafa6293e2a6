"""The messages of one conversation to its turns. Each user message starts one."""

from collections.abc import Iterable
from typing import Any

from treeaccept.logs.calls import Call
from treeaccept.logs.grouping import to_turn
from treeaccept.logs.mapping import Paths, facts_in, tags_in
from treeaccept.logs.messages import Message, Returned
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.turn import Conversation

Values = dict[str, Any]
_OUTPUT_TOOL = "final_result"  # pydantic-ai's way to a structured answer, which is neither state nor evidence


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
    return with_calls_if_kept([(group[0].record.line, turn_of(group, paths)) for group in groups])


def with_calls_if_kept(turns: list[tuple[int, Values]]) -> list[tuple[int, Values]]:
    """A log with no calls at all may just not keep them."""
    if not any(values.get("tool_calls") for _, values in turns):
        for _, values in turns:
            values.pop("tool_calls", None)
    return turns


def conversation_of(record: Record, turns: list[tuple[int, Values]], name: Any, shared: Values) -> Conversation:
    """`shared` is what the whole conversation was tagged with. Its `given` opens it, and its `node` ends it."""
    shared = {"conversation": f"line {record.line}" if name is None else name} | shared
    first = {key: shared.pop(key) for key in ("given",) if key in shared}
    last = {key: shared.pop(key) for key in list(shared) if key not in ("conversation", "scenario", "family")}
    if not turns and last.get("error"):  # it failed before anything was said
        turns = [(record.line, {})]
    made = []
    for position, (line, values) in enumerate(turns, 1):
        ends = (first if position == 1 else {}) | (last if position == len(turns) else {})
        own = shared | ends | values | {"conversation": shared["conversation"], "turn": position}
        made.append(to_turn(own, record.path, line))
    return Conversation(record.path, made)


def turn_of(messages: list[Message], paths: Paths) -> Values:
    values: Values = {}
    calls: list[Call] = []
    said: list[str] = []
    for message in messages:
        if message.metadata:
            values |= tags_in(message.metadata) | (facts_in(message.metadata) if message.role == "assistant" else {})
        if message.role == "user":
            values["user"] = message.text or ""
            continue
        calls += message.calls
        awaited = [returned for returned in message.returned if _hand_back(returned, calls)]
        if message.calls or awaited or message.role == "retry":
            said = []
        if message.role == "assistant":
            values["tool_calls"] = calls
            if message.text is not None and not message.is_aside:
                said.append(message.text)
    if said:
        values["answer"] = "\n\n".join(filter(None, said))
    if outputs := [call for call in calls if call["name"].startswith(_OUTPUT_TOOL)]:
        values = _structured_answer(outputs[-1]) | values
        values["tool_calls"] = [call for call in calls if call not in outputs]
    for message in messages if paths else ():
        values |= paths.found(message.record)
    return values


def _structured_answer(call: Call) -> Values:
    shown = call.get("arguments")
    if call.get("error") or not isinstance(shown, dict):
        return {}
    text = first_of(shown, "answer", "response", "text", "message")
    return {"fields": shown, "answer": text if isinstance(text, str) else None}


def _hand_back(returned: Returned, calls: list[Call]) -> bool:
    """To the waiting call with that id; where ids are missing, to the first with that name, or the first at all."""
    waiting = [call for call in calls if call["result"] is None]
    fitting = [call for call in waiting if call["id"] is not None and call["id"] == returned.id]
    if not fitting:
        unnumbered = [call for call in waiting if None in (call["id"], returned.id)]
        fitting = [call for call in unnumbered if call["name"] == returned.name] or unnumbered
    if fitting:
        fitting[0] |= {"result": returned.result, "error": returned.failed or fitting[0]["error"]}
    return bool(fitting)
