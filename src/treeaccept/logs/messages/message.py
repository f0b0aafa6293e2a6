"""A chat message of any provider, in one shape."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from treeaccept.logs.calls import Call, Returned
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.turn import NO_INSTRUCTIONS
from treeaccept.logs.usage import epoch_seconds, tokens_in

ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "aimessagechunk", "model", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer", "remove"), "system"),
}
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")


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
    time: float | None = None  # when it was complete, in seconds since 1970
    tokens: int | None = None  # of the request that gave it, in and out
    reply_id: Any = None  # of messages that are pieces of one reply, and each repeat its tokens


def note_usage(messages: list[Message], holder: dict[str, Any], time: Any = None) -> None:
    """Gives the messages this time; and the tokens of the object that held them, unless they have their own."""
    note_tokens(messages, tokens_in(holder) or tokens_in(first_of(holder, "kwargs", "data", "message", "metadata")))
    for message in messages if time else ():
        message.time = epoch_seconds(time)


def note_tokens(reply: list[Message], tokens: int | None) -> None:
    if reply and tokens and not any(message.tokens for message in reply):
        reply[-1].tokens = tokens


def has_instructions(messages: list[Message]) -> bool:
    return any(message.role == "system" and message.text for message in messages)


def without_instructions(messages: list[Message]) -> list[Message]:
    """For an export that is known to drop them: its messages, after a word on that unless a user put them back."""
    if not messages or has_instructions(messages):
        return messages
    return [Message(messages[0].record, "system", hidden=[NO_INSTRUCTIONS]), *messages]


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
