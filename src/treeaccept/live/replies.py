"""What an assistant sent back, as the keys of a turn result."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from treeaccept.errors import InputError
from treeaccept.live.calling import CallFailed, Request
from treeaccept.logs.calls import calls_in, text_of
from treeaccept.logs.grouping import from_python
from treeaccept.logs.mapping import Paths
from treeaccept.logs.messages import messages_of
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import split_turns
from treeaccept.logs.usage import tokens_in

Values = dict[str, Any]


@contextmanager
def as_turn_result() -> Iterator[None]:
    """A reply that cannot be read fails its turn, and not the play."""
    try:
        yield
    except InputError as error:
        raise CallFailed(f"the reply is no turn result: {error.problems[0].message}") from None


def read_reply(reply: Any, paths: Paths) -> Values:
    """Raises `CallFailed` unless it is an object or a text."""
    with as_turn_result():
        value = from_python({"answer": reply} if isinstance(reply, str) else reply, "", 1)
        if not isinstance(value, dict):
            raise CallFailed(f"the reply is {type(reply).__name__}, not an object or a text")
        record = Record(read_completion(value) | value, "", 1)
        values: Values = read_messages(paths.get("messages", record), paths) | paths.applied(record)
        if values.get("tool_calls") is not None:
            values["tool_calls"] = calls_in(values["tool_calls"], record)
    return values | {"tokens": tokens_in(values)}


def read_messages(messages: Any, paths: Paths) -> Values:
    """What the last turn of this transcript shows."""
    transcript = [Record({"role": "user"}, "", 1), *Record(messages, "", 1).items()]
    return split_turns((message for item in transcript for message in messages_of(item)), paths)[-1][1]


def first_choice(response: Any) -> Any:
    choices = first_of(response, "choices")
    return choices[0] if isinstance(choices, list) and choices else None


def read_completion(response: Any) -> Values:
    """Empty unless it is one of OpenAI's Chat Completions."""
    choice = first_choice(response)
    message = first_of(choice, "message")
    if not isinstance(message, dict):
        return {}
    stop = choice.get("finish_reason")
    calls = message.get("tool_calls") or message.get("function_call") or None
    text = message.get("refusal") or text_of(message.get("content"))
    return {
        "answer": None if calls else text,  # text that comes with a call is no answer
        "tool_calls": calls,
        "error": message.get("refusal") or error_of_stop(stop),
        "finish_reason": stop,
    }


def error_of_stop(finish_reason: Any) -> str | None:
    return f"the model stopped: {finish_reason}" if finish_reason in ("length", "content_filter") else None


def timed(values: Values, seconds: float) -> Values:
    return values | {"seconds": round(seconds, 3)}


def messages_so_far(request: Request) -> list[Values]:
    """The conversation as chat messages, up to what the user says now."""
    earlier = [
        {"role": role, "content": turn.get(key) or ""}
        for turn in request["history"]
        for role, key in (("user", "user"), ("assistant", "answer"))
    ]
    return [*earlier, {"role": "user", "content": request["user"]}]
