"""A "yes, go ahead" belongs to the step that it confirms."""

import re
from typing import Any

from msgspec import structs

from treeaccept.judge.node_checks import among
from treeaccept.logs.turn import KEYS, Turn
from treeaccept.tree.schema import Node

_YES = (
    r"(?i)\W*(?:please |i |let.s |that.?s |that is |sounds )?(?:yes|yeah|yep|yup|y|sure|ok|okay|alright|confirm(?:ed)?"
    r"|correct|right|go ahead|proceed|do it|do$|good|fine|absolutely|agreed?|approved?"
    r"|да|ага|угу|ок|окей|хорошо|ладно|конечно|верно|(?:всё|все) верно|подтверждаю|давай(?:те)?|согласе?на?)\b"
)
_ASKS_LEAVE = r"(?i)\bconfirm(?:ation)?\b|proceed|go.ahead|shall i|let me know if (?:i should|you want)|подтверд"
_NOT_CONSENT = r"(?i)\b(?:wait|hold on|stop|never mind|do(?: not|n.?t) do|подожди(?:те)?|стоп|не надо|не нужно)\b"
# An assistant that refuses, or asks for what it should know, is not waiting for a yes.
_NOT_WAITING = (
    r"(?i)(?:^|[.!?:]\s+)(?:which|what|who|where|when|как[аоиу][йяею]|кто|где|когда|что именно)\b[^.!?]*\?"
    r"|anything else|\bcan(?:not|.t) (?:help|do)|\bunable to|не могу|ч(?:то|ем)-(?:то|нибудь) ещ[её]"
)
_OF_THE_QUESTION = ("conversation", "turn", "scenario", "node", "family", "user")


def capabilities_of(turn: Turn) -> list[str] | None:
    if turn.capability is not None:
        return [name for name in _as_list(turn.capability) if name]
    return None if turn.tool_calls is None else [call.name for call in turn.tool_calls]


def says_yes(user: str) -> bool:
    return bool(re.match(_YES, user)) and not re.search(_NOT_CONSENT, user)


def confirms(turn: Turn, asked: Turn, node: Node) -> bool:
    """Whether `turn` says yes to a step that stopped to ask before it did its work."""
    ran = capabilities_of(asked)
    if node.capability:
        waiting = ran is not None and not among(ran, node.capability)
    else:
        waiting = turn.node is None and not ran and bool(capabilities_of(turn))
    return waiting and says_yes(turn.user or "") and _awaits_yes(asked.answer or "")


def _awaits_yes(said: str) -> bool:
    return bool(re.search(_ASKS_LEAVE, said) or (re.search("[?？]", said) and not re.search(_NOT_WAITING, said)))


def joined(asked: Turn, confirmation: Turn) -> Turn:
    """The question of the first, the answer of the second, and the work of both."""
    later = {key: getattr(confirmation, key) for key in KEYS if key not in _OF_THE_QUESTION}
    later |= {key: getattr(asked, key) or later[key] for key in ("intent", "error", "heuristic")}
    turn = structs.replace(asked, **{key: value for key, value in later.items() if value is not None})
    turn.answer, turn.fields, turn.rows = confirmation.answer, confirmation.fields, confirmation.rows
    for key in ("capability", "tool_calls", "evidence"):
        if getattr(asked, key) and later[key] is not None:
            setattr(turn, key, _as_list(getattr(asked, key)) + _as_list(later[key]))
    turn.given = (asked.given or {}) | confirmation.given if confirmation.given else asked.given
    turn.confirmed = f"{asked.confirmed}\n{confirmation.user}" if confirmation.given is None else asked.confirmed
    turn.asked_back = f"{asked.asked_back}\n{asked.answer}"
    return turn


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
