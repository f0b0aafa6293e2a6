"""The calls of a conversation that may change something, and what each was about."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec

from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.tools import guessed_tool
from treeaccept.text.actions import actions_in, actions_of_tool, is_aside, only_reads, parts_in, words_of_name
from treeaccept.text.id_forms import is_id, plain_id

_COMMANDS = ("action", "operation", "op", "status", "state", "command", "type")  # update_order(status="cancelled")


class Write:
    def __init__(self, call: Call, position: int) -> None:
        self.call, self.position, self.failed = call, position, call.status == "failed"
        self.arguments = call.slots or {}
        self.kinds = actions_of_tool(call.name)  # empty if its name does not tell, so it may have done anything
        for label in _COMMANDS:
            if self.kinds and isinstance(command := self.arguments.get(label), str):
                self.kinds |= actions_in(command.replace("_", " "))

    @cached_property
    def target(self) -> tuple[str, str] | None:
        """The label and the id of its object: the first argument that is an id."""
        ids = ((label, plain_id(value)) for label, value in self.arguments.items() if is_id(value))
        return next(ids, None)

    @cached_property
    def parts(self) -> set[str]:
        """The parts of its object that it works on, if its name has any: `update_order_address`."""
        named = parts_in(" ".join(words_of_name(self.call.name)))
        return named and named | parts_in(" ".join(words_of_name(" ".join(self.arguments))))

    @cached_property
    def text(self) -> str:
        """Its arguments and its result, to search in."""
        return searchable([self.call.arguments, self.call.result])


def writes_in(observations: Sequence[Observation]) -> list[Write]:
    """A capability that is recorded with no call counts as one that succeeded."""
    writes = []
    for observation in observations:
        calls = observation.calls or [
            Call(name, None, None, "unknown", 0, guessed_tool(name)) for name in observation.capabilities or ()
        ]
        for call in calls:
            if not only_reads(call.name) and not is_aside(call.name):
                writes.append(Write(call, observation.position))
    return writes


def searchable(value: Any) -> str:
    return msgspec.json.encode(value).decode().lower()
