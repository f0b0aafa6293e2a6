"""What the logs of tau-bench and tau2-bench say should have happened in a task."""

from typing import Any

from treeaccept.logs.records import first_of
from treeaccept.logs.turn import Gold, ToolCall


def gold_of(task: Any) -> Gold | None:
    """`task` has the `actions`. In some domains a few of them are the user's own."""
    actions, words = first_of(task, "actions"), first_of(task, "outputs", "communicate_info")
    if not isinstance(actions, list):
        return None
    own = [one for one in actions if isinstance(first_of(one, "name"), str) and one.get("requestor") != "user"]
    calls = [ToolCall(one["name"], first_of(one, "kwargs", "arguments")) for one in own]
    return Gold(calls, [str(word) for word in words] if isinstance(words, list) else [])
