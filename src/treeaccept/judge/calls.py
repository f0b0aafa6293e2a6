"""Tool calls, standing in for the capability, state and evidence that a turn does not record."""

from collections.abc import Sequence
from typing import Any

import msgspec

from treeaccept.judge.labels import Labels, labelled_values
from treeaccept.judge.node_checks import among
from treeaccept.judge.shown import fields_of
from treeaccept.judge.step import Step
from treeaccept.judge.texts import fill
from treeaccept.model.turn import Slots, ToolCall
from treeaccept.text import mentions, same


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


def passed_value(calls: list[ToolCall] | None, slot: str, value: Any, labels: Labels) -> bool:
    """Whether any of the calls had this value in this slot."""
    return any(same(labels.get(parsed(call.arguments), slot), value) for call in calls or ())


def _is_error(result: Any) -> bool:
    if isinstance(result, dict):
        flagged = any(result.get(key) for key in ("error", "errors", "is_error", "isError"))
        return flagged or result.get("status") == "error" or result.get("success") is False
    return isinstance(result, str) and result.lstrip()[:9].lower().startswith(("error", "traceback", "exception"))


def context_evidence(step: Step, earlier: Sequence[ToolCall]) -> list[Any]:
    """The latest earlier results, back as far as it takes to hold all that the turn shows; else none."""
    node, turn, labels = step.way.node, step.turn, step.way.labels
    records = [turn.fields or [labels.get(fields_of(turn), label) for label in node.fields], turn.rows]
    shown = [value for value in _leaves(records) if value not in (None, "")]
    answers = [value for text in node.direct_answer if (value := fill(text, step)) is not None]
    if not shown and not answers:
        return [call.result for call in earlier if _is_retold(call, step)]
    results = []
    for call in reversed(earlier):
        results.append(call.result)
        values = [value for _, value in labelled_values(call.result)]
        shown = [value for value in shown if not _holds(values, value)]
        if any(_holds(values, value) for value in answers):
            answers = []
        if not shown and not answers:
            return results
    return []


def _is_retold(call: ToolCall, step: Step) -> bool:
    """The expected capability ran earlier on the same values, and the answer says something that it returned."""
    if not among((call.name,), step.way.node.capability):
        return False
    arguments = step.way.labels.renamed(arguments_of([call], ())[0] or {})
    if not all(same(step.due[slot], value) for slot, value in arguments.items() if slot in step.due):
        return False
    news = (value for value in _leaves(call.result) if not _holds(list(arguments.values()), value))
    return any(mentions(step.turn.answer or "", value) for value in news)


def _leaves(record: Any) -> list[Any]:
    return [value for _, value in labelled_values(record) if not isinstance(value, dict | list)]


def _holds(values: list[Any], wanted: Any) -> bool:
    return any(same(wanted, value) or (isinstance(value, str) and mentions(value, wanted)) for value in values)
