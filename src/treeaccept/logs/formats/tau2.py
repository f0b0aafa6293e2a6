"""The results of tau2-bench: one conversation for each simulation."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.messages import Message, all_messages, finish_reason_in
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.schemas import schemas_in
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation, Gold, ToolCall

_ENDED = ("user_stop", "agent_stop", None)  # any other reason cuts a simulation off


def recognises(first: Record, log: Log) -> bool:
    simulations = first_of(first.value, "simulations")
    return isinstance(simulations, list) and all(first_of(one, "messages") is not None for one in simulations[:1])


def read(log: Log) -> Iterator[Conversation]:
    for record in log.records():
        environment = first_of(record.value.get("info"), "environment_info")
        policy, definitions = first_of(environment, "policy"), first_of(environment, "tool_defs") or {}
        offered = {"tools": schemas_in(list(definitions.values()))}
        tasks = (task.value for task in record.items("tasks"))
        golds = {str(first_of(task, "id")): gold_of(first_of(task, "evaluation_criteria")) for task in tasks}
        tickets = {task.get("id"): task.get("ticket") for task in record.value.get("tasks") or ()}
        for simulation in record.items("simulations"):
            instructions = Message(simulation, "system", simulation.value.get("policy") or policy)
            if ticket := tickets.get(simulation.value.get("task_id")):
                instructions.sources = [ticket]
            turns = split_turns([instructions, *_messages(simulation)], log.paths)
            task, ending = simulation.value.get("task_id"), simulation.value.get("termination_reason")
            played = {"task_id": task, "cut_off": ending not in _ENDED or None}
            tags = offered | played | log.paths.found(simulation)
            conversation = conversation_of(simulation, turns, simulation.value.get("id"), tags)
            conversation.gold = golds.get(str(task))
            yield conversation


def _messages(simulation: Record) -> list[Message]:
    items = (one for item in simulation.items("messages") for one in item.items("tool_messages") or [item])
    messages = all_messages(item for item in items if not _is_users_own_work(item.value))
    for message in messages:
        raw = message.record.value.get("raw_data")
        message.finish_reason = finish_reason_in((first_of(raw, "choices") or [raw])[0])
    return messages


def _is_users_own_work(message: dict[str, object]) -> bool:
    """In some domains the user has tools too, and the agent sees nothing of them."""
    return message.get("requestor") == "user" or (message.get("role") == "user" and bool(message.get("tool_calls")))


def gold_of(task: Any) -> Gold | None:
    """What should have happened in a task, here or in tau-bench. In some domains a few actions are the user's own."""
    actions, words = first_of(task, "actions"), first_of(task, "outputs", "communicate_info")
    if not isinstance(actions, list):
        return None
    own = [one for one in actions if isinstance(first_of(one, "name"), str) and one.get("requestor") != "user"]
    calls = [ToolCall(one["name"], first_of(one, "kwargs", "arguments")) for one in own]
    return Gold(calls, [str(word) for word in words] if isinstance(words, list) else [])
