"""What each turn of a conversation shows, worked out once and with no tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct

from treeaccept.dialogue.calls import Call, observe_call, unreadable_arguments
from treeaccept.dialogue.conventions import Conventions
from treeaccept.dialogue.tools import Tool, Toolbox
from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.text import Doc, shown
from treeaccept.text.visible import without_reasoning

Shared = TypeVar("Shared")
_NOTHING_TOLD = Conventions()


class Observation(Struct, frozen=True, dict=True):
    """One turn. `None` means that the log does not show it."""

    turn: Turn  # as it was recorded
    position: int  # in its conversation, from 0
    answer: str | None  # what the user saw
    text: Doc  # the same without its Markdown, ready to be searched; empty if there is no answer
    calls: tuple[Call, ...] | None
    capabilities: Sequence[str] | None  # as recorded, else the names of the calls
    error: str | None
    tool: Toolbox  # `tool(name)` is what is known of any tool in its conversation
    parts: tuple[Observation, ...] = ()  # where a question and its confirmation are judged as one turn: the two

    @cached_property
    def user(self) -> Doc:
        """Empty if the user's text is not recorded."""
        return Doc(self.turn.user or "")

    @cached_property
    def said(self) -> Doc:
        """All that the user saw: what came with the calls, and then the answer."""
        if not self.turn.asides:
            return self.text
        return shown("\n\n".join([*map(without_reasoning, self.turn.asides), self.answer or ""]))


class Dialogue(Struct, frozen=True, gc=False):
    """One conversation, observed."""

    path: str
    observations: list[Observation]
    log_has_calls: Callable[[], bool] = bool
    _shared: dict[object, Any] = {}

    def tool(self, name: str) -> Tool:
        return self.observations[0].tool(name)

    def records_calls(self) -> bool:
        """Whether a turn with no calls made none. In a log that has no call at all, they may just not be kept."""
        return self.once(_shows_calls) or self.log_has_calls()

    def once(self, make: Callable[[Sequence[Observation]], Shared]) -> Shared:
        """`make(observations)`, worked out when a check first asks for it and kept for the later turns."""
        if make not in self._shared:
            self._shared[make] = make(self.observations)
        shared: Shared = self._shared[make]
        return shared


def _shows_calls(observations: Sequence[Observation]) -> bool:
    return any(observation.calls is not None for observation in observations)


def observe(conversation: Conversation, conventions: Conventions = _NOTHING_TOLD) -> Dialogue:
    tool = Toolbox(conventions.tools, (schema for turn in conversation.turns for schema in turn.tools or ()))
    observations, numbers = [], count()
    for position, turn in enumerate(conversation.turns):
        capabilities = None if turn.capability is None else _names(turn.capability)
        calls, error = None, turn.error
        if turn.tool_calls is not None:
            try:
                calls = tuple(observe_call(call, next(numbers), tool(call.name)) for call in turn.tool_calls)
            except RecursionError:
                raise refuse(conversation.path, turn.line, TOO_DEEP) from None
            error = error or unreadable_arguments(calls)
            if capabilities is None:
                capabilities = [call.name for call in calls]
        answer = turn.answer and without_reasoning(turn.answer)
        observations.append(Observation(turn, position, answer, shown(answer or ""), calls, capabilities, error, tool))
    return Dialogue(conversation.path, observations, conversation.log_has_calls)


def _names(capability: str | list[str]) -> list[str]:
    return [name for name in ([capability] if isinstance(capability, str) else capability) if name]
