"""A "yes, go ahead" belongs to the step that it confirms."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import structs

from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import KEYS, Turn
from treeaccept.text import among
from treeaccept.text.json_values import as_list
from treeaccept.text.replies import awaits_yes, says_yes

Item = TypeVar("Item")
_OF_THE_QUESTION = ("conversation", "turn", "scenario", "node", "family", "user")


def confirms(reply: Observation, asked: Observation, tools: Sequence[str]) -> bool:
    """Whether `reply` says yes to a turn that stopped to ask before it ran one of these tools."""
    if tools:
        waiting = asked.capabilities is not None and not among(asked.capabilities, tools)
    else:
        waiting = reply.turn.node is None and not asked.capabilities and bool(reply.capabilities)
    return waiting and says_yes(reply.turn.user or "") and awaits_yes(asked.answer or "")


def joined(asked: Observation, reply: Observation) -> Observation:
    """The question of the first, the answer of the second, and the work of both."""
    return Observation(
        turn=_joined_turn(asked.turn, reply.turn),
        position=reply.position,
        answer=reply.answer,
        text=reply.text,
        calls=_both(asked.calls, reply.calls),
        capabilities=_both(asked.capabilities, reply.capabilities),
        error=asked.error or reply.error,
        tool=reply.tool,
        parts=(*(asked.parts or [asked]), reply),
    )


def _joined_turn(asked: Turn, reply: Turn) -> Turn:
    values = {key: value for key in KEYS if key not in _OF_THE_QUESTION and (value := getattr(reply, key)) is not None}
    values |= {key: value for key in ("intent", "error", "heuristic") if (value := getattr(asked, key))}
    values |= {key: getattr(reply, key) for key in ("answer", "fields", "rows")}
    for key in ("capability", "tool_calls", "evidence"):
        if getattr(asked, key) and key in values:
            values[key] = as_list(getattr(asked, key)) + as_list(values[key])
    values["given"] = (asked.given or {}) | reply.given if reply.given else asked.given
    return structs.replace(asked, **values)


def _both(first: Sequence[Item] | None, second: Sequence[Item] | None) -> tuple[Item, ...] | None:
    if first is None and second is None:
        return None
    return (*(first or ()), *(second or ()))
