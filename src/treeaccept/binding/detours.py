"""A detour: the assistant stops to ask before a node's work is done, and the reply joins the turn that asked.

The player and the judge both go by this.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec import structs

from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import KEYS, Turn
from treeaccept.reading.questions import facts_asked, questions_in
from treeaccept.reading.replies import asks_leave, closed_questions, has, reply_to, says_yes
from treeaccept.text import Doc, among, mentions
from treeaccept.text.json_values import as_list
from treeaccept.tree.schema import Node

Item = TypeVar("Item")
_OF_THE_QUESTION = ("conversation", "turn", "scenario", "node", "family", "user")
_AROUND_A_VALUE = 3  # words, as in "I said in March"


def is_waiting(step: Observation, node: Node, facts: Mapping[str, str]) -> bool:
    """`step` is the node's turn, joined with its detours so far."""
    if step.error or has_done(step, node.tools):
        return False
    if facts_asked(step.said, facts):
        return True
    if any(call.status == "failed" and among((call.name,), node.tools) for call in step.calls or ()):
        return False  # what it offers after a refusal is other work
    if not questions_in(step.said):
        return False
    if node.asks.guards_a_write or any(step.tool(name).does == "write" for name in node.tools):
        may_be_done = step.capabilities is None and any(says_yes(reply.user) for reply in step.parts[1:])
        return not (may_be_done and _may_be_an_answer(step))
    return bool(step.capabilities) or not _may_be_an_answer(step)


def has_done(step: Observation, tools: Sequence[str]) -> bool:
    """Whether one of these tools did its work. Where the log cannot show that, whether any work was done."""
    if own := [call for call in step.calls or () if among((call.name,), tools)]:
        return any(not call.did_no_work and call.tool.is_done for call in own)
    if tools and step.capabilities is not None:
        return bool(among(step.capabilities, tools))
    return bool(step.capabilities or step.turn.evidence or step.turn.rows or step.turn.fields)


def _may_be_an_answer(step: Observation) -> bool:
    """An answer may show no call, and end in an offer: "It cost $5. Would you like a receipt?"."""
    questions = questions_in(step.said)
    told = [sentence for sentence in step.said.sentences if sentence not in questions]
    if not told or any(has(question, "which") for question in questions):
        return False
    figures = (word for sentence in told for word in sentence.words if not word.replace("'", "").isalpha())
    return bool(closed_questions(step.said)) or any(not mentions(step.user, figure) for figure in figures)


def only_gives(reply: Doc, value: object) -> bool:
    """Whether the reply is this value, and little else."""
    return mentions(reply, value) and len(reply.words) <= len(str(value).split()) + _AROUND_A_VALUE


def ends_in_a_no(step: Observation) -> bool:
    """Whether the user's last reply is a plain no to a request for leave."""
    if not step.parts:
        return False
    reply = reply_to(step.parts[-1].user)
    return reply.is_sure and not reply.value and asks_leave(step.parts[-2].said).value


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
