"""A chat message of any provider, in one shape."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from treeaccept.logs.calls import Call, Returned
from treeaccept.logs.records import Record, first_of

ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "aimessagechunk", "model", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer", "remove"), "system"),
}
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")

Piece = str | Call | Returned | None  # what a part of a message holds; None is nothing that the user saw
PartReader = Callable[[dict[str, Any], Record], Piece]


class Message(Struct, gc=False):
    """Besides user, assistant, tool and system, `role` may be one of three that pose as the user:

    - retry: a program rejects the answer;
    - summary: it stands for earlier messages, which are gone;
    - note: it comes with a tool's result, and is the user's only if it starts another `run`.
    """

    record: Record
    role: str
    text: str | None = None
    calls: Sequence[Call] = ()
    returned: Sequence[Returned] = ()
    metadata: Any = None
    is_aside: bool = False  # said while working, and not the answer
    asides: Sequence[str] = ()  # said before the calls that have their results in this same message
    is_unread: bool = False  # it has words, but under no name that we know
    unread_calls: str | None = None  # the key under which it has calls in a shape that we do not know
    is_chunk: bool = False  # its text goes on from that of a chunk before it
    finish_reason: str | None = None
    error: str | None = None
    run: Any = None
    sources: Sequence[Any] = ()  # as in `Turn`
    hidden: Sequence[str] = ()


def finish_reason_in(holder: Any) -> str | None:
    """Why the model stopped, as a message, a response or their metadata has it."""
    if not isinstance(holder, dict):
        return None
    reason = first_of(holder, *_FINISH_KEYS)
    if reason is None and holder.get("status") in ("incomplete", "failed"):
        reason = holder["status"] if holder["status"] == "incomplete" or "output" in holder else None
    if feedback := first_of(holder, "promptFeedback", "prompt_feedback"):
        reason = reason or first_of(feedback, "blockReason", "block_reason")
    if details := holder.get("incomplete_details"):
        reason = first_of(details, "reason") or reason
    return reason if isinstance(reason, str) and reason else None
