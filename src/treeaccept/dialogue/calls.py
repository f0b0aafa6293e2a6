"""Tool calls: what they were given, what they returned, and whether they failed."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from treeaccept.dialogue.failures import is_failure, is_refusal, unwrapped
from treeaccept.dialogue.tools import Tool
from treeaccept.logs.records import embedded
from treeaccept.logs.turn import Slots, ToolCall
from treeaccept.text import among


class Call(Struct, frozen=True, gc=False):
    """One call of a tool, with the JSON in its arguments and its result parsed."""

    name: str
    arguments: Any
    result: Any  # of a call that failed, what it said of that
    status: Literal["succeeded", "failed", "unknown"]  # unknown where no outcome was recorded
    number: int  # in its conversation
    tool: Tool

    @property
    def slots(self) -> Slots | None:
        """The arguments, and those one level down. `None` if they were not recorded."""
        if not isinstance(self.arguments, dict):
            return None if self.arguments is None else {}
        inner: Slots = {}
        for value in self.arguments.values():
            if isinstance(value, dict):
                inner |= value
        return inner | self.arguments


def observe_call(recorded: ToolCall, number: int, tool: Tool) -> Call:
    arguments = embedded(recorded.arguments)
    result, is_marked = unwrapped(recorded.result)
    if recorded.error or is_marked or is_failure(result) or is_refusal(result, tool, arguments):
        return Call(recorded.name, arguments, result or recorded.error, "failed", number, tool)
    return Call(recorded.name, arguments, result, "unknown" if result is None else "succeeded", number, tool)


def unreadable_arguments(calls: Sequence[Call]) -> str | None:
    """An error if the last call of some tool has arguments that are cut off. An earlier one was tried again."""
    latest = {call.name: call.arguments for call in calls}
    unreadable = [name for name, arguments in latest.items() if isinstance(arguments, str) and arguments.strip()]
    return f"the arguments of {max(unreadable)} are not a JSON object" if unreadable else None


def arguments_of(calls: Iterable[Call]) -> Slots | None:
    """The arguments of each tool's last call. They are merged by name, so the order of parallel calls is no matter."""
    latest = {call.name: call for call in calls}
    recorded = [slots for name in sorted(latest) if (slots := latest[name].slots) is not None]
    return {slot: value for slots in recorded for slot, value in slots.items()} if recorded else None


def results_of(calls: Sequence[Call], own_tools: Sequence[str] = ()) -> list[Any] | None:
    """What the calls returned; `None` if no outcome was recorded.

    If `own_tools` ran and only failed, what another tool returned does not make up for it.
    """
    if calls and all(call.status == "unknown" for call in calls):
        return None
    own = {call.status for call in calls if among((call.name,), own_tools)}
    if "failed" in own and "succeeded" not in own:
        return []
    return [call.result for call in calls if call.status == "succeeded"]
