"""A "yes, go ahead" belongs to the step that it confirms."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import structs

from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import KEYS, Turn
from treeaccept.reading.replies import asks_leave, says_yes
from treeaccept.text import among
from treeaccept.text.json_values import as_list

Item = TypeVar("Item")
_OF_THE_QUESTION = ("conversation", "turn", "scenario", "node", "family", "user")


def confirms(reply: Observation, asked: Observation, tools: Sequence[str]) -> bool:
    """Whether `reply` says yes to a turn that stopped to ask before it ran one of these tools."""
    if tools:
        waiting = asked.capabilities is not None and not among(asked.capabilities, tools)
    else:
        waiting = reply.turn.node is None and not asked.capabilities and bool(reply.capabilities)
    return waiting and says_yes(reply.user) and asks_leave(asked.said).value


def joined(asked: Observation, reply: Observation) -> Observation:
    """The question of the first, the answer of the second, and the work of both."""
    return structs.replace(
        reply,
        turn=_joined_turn(asked.turn, reply.turn),
        calls=_both(asked.calls, reply.calls),
        capabilities=_both(asked.capabilities, reply.capabilities),
        error=asked.error or reply.error,
        parts=(*(asked.parts or [asked]), reply),
    )


def _joined_turn(asked: Turn, reply: Turn) -> Turn:
    values = {key: value for key in KEYS if key not in _OF_THE_QUESTION and (value := getattr(reply, key)) is not None}
    values |= {key: value for key in ("intent", "error", "heuristic") if (value := getattr(asked, key))}
    values |= {key: getattr(reply, key) for key in ("answer", "asides", "fields", "rows")}
    for key in ("capability", "tool_calls", "evidence"):
        if getattr(asked, key) and key in values:
            values[key] = as_list(getattr(asked, key)) + as_list(values[key])
    values["given"] = (asked.given or {}) | reply.given if reply.given else asked.given
    return structs.replace(asked, **values)


def _both(first: Sequence[Item] | None, second: Sequence[Item] | None) -> tuple[Item, ...] | None:
    if first is None and second is None:
        return None
    return (*(first or ()), *(second or ()))
