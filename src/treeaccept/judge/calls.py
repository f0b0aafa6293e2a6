"""Tool calls, standing in for the capability, state and evidence that a turn does not record."""

from collections.abc import Collection, Iterable
from typing import Any

import msgspec

from treeaccept.dialogue.labels import Labels, held_of
from treeaccept.judge.node_checks import among
from treeaccept.logs.turn import Slots, ToolCall


def parsed(value: Any) -> Any:
    """JSON in a string as the value that it spells."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return msgspec.json.decode(value)
        except ValueError:
            pass
    return value


def arguments_of(calls: list[ToolCall], expected: tuple[str, ...]) -> tuple[Slots | None, str | None]:
    """The state that the calls show, and an error if the last call of a tool cannot be read."""
    last = {call.name: (place, call) for place, call in enumerate(calls)}
    # By name, so that the order of parallel calls does not matter; the expected capability comes last, and wins.
    ranked = sorted((place + 1 if among((name,), expected) else 0, name) for name, (place, _) in last.items())
    state: Slots | None = None
    error = None
    for _, name in ranked:
        arguments = parsed(last[name][1].arguments)
        if isinstance(arguments, dict):
            nested = (value for value in arguments.values() if isinstance(value, dict))
            state = (state or {}) | {key: value for inner in nested for key, value in inner.items()} | arguments
        elif arguments is not None:
            state = state or {}
            if isinstance(arguments, str) and arguments.strip():
                error = f"the arguments of {name} are not a JSON object"
    return state, error


def state_of(calls: Iterable[ToolCall] | None, tools: Collection[str], labels: Labels) -> Slots:
    """The slots that the calls of these tools alone hold."""
    arguments, _ = arguments_of([call for call in calls or () if call.name in tools], ())
    return held_of(labels.renamed(arguments or {}))


def succeeded(calls: list[ToolCall]) -> list[ToolCall] | None:
    """The calls whose results are not errors, with those parsed. `None` if no call's outcome was recorded."""
    answered = [call for call in calls if call.result is not None or call.error]
    if calls and not answered:
        return None
    return [
        ToolCall(call.name, call.arguments, result)
        for call in answered
        if not call.error and not _is_error(result := parsed(call.result))
    ]


def evidence_of(made: list[ToolCall], done: list[ToolCall], expected: tuple[str, ...]) -> list[Any]:
    """If the expected capability ran and only failed, what another tool returned does not make up for it."""
    tried, worked = (among([call.name for call in found], expected) for found in (made, done))
    answered = any(call.result is not None or call.error for call in made if call.name == tried)
    return [] if answered and not worked else [call.result for call in done]


def _is_error(result: Any) -> bool:
    if isinstance(result, dict):
        flagged = any(result.get(key) for key in ("error", "errors", "is_error", "isError"))
        return flagged or result.get("status") == "error" or result.get("success") is False
    return isinstance(result, str) and result.lstrip()[:9].lower().startswith(("error", "traceback", "exception"))
