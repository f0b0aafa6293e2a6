"""The evidence of a turn that made no call: earlier results that hold what it shows."""

from collections.abc import Sequence
from typing import Any

from treeaccept.binding.objects import about_object
from treeaccept.binding.shown import field_of
from treeaccept.binding.step import Step
from treeaccept.binding.texts import fill
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.labels import labelled_values
from treeaccept.logs.turn import Slots
from treeaccept.text import among, mentions, same


def evidence_in(earlier: Sequence[Call], step: Step) -> list[Any]:
    """The latest results for the same values, back as far as it takes to hold all that the turn shows; else none."""
    used_as, turn = step.transition.node.asks.used_as, step.observation.turn
    fitting = (call for call in reversed(earlier) if _has_same_values(call, step))
    fields = _leaves(turn.fields or [field_of(step, label) for label in used_as["labels"]])
    echoes = list(step.expected_state.values())  # repeating the question shows nothing
    shown = [value for value in fields if not any(same(value, echo) for echo in echoes)] + _leaves(turn.rows)
    answers = [value for text in used_as["answers"] if (value := fill(text, step)) is not None]
    if not shown and not answers:
        return [call.result for call in fitting if _is_retold(call, step)]
    results = []
    for call in fitting:
        results.append(call.result)
        values = [value for _, value in labelled_values(call.result if turn.rows else about_object(step, call.result))]
        shown = [value for value in shown if not _holds(values, value)]
        if any(_holds(values, value) for value in answers):
            answers = []
        if not shown and not answers:
            return results
    return []


def _arguments(call: Call, step: Step) -> Slots:
    return step.transition.labels.renamed(call.slots or {})


def _has_same_values(call: Call, step: Step) -> bool:
    arguments = _arguments(call, step).items()
    return all(
        same(step.expected_state[slot], value)
        for slot, value in arguments
        if slot in step.expected_state and value is not None
    )


def _is_retold(call: Call, step: Step) -> bool:
    """The call was of the expected capability, and the answer says something that it returned."""
    if not among((call.name,), step.transition.tools):
        return False
    asked = list(_arguments(call, step).values())
    news = (value for value in _leaves(about_object(step, call.result)) if not _holds(asked, value))
    return any(mentions(step.observation.answer or "", value) for value in news)


def _leaves(record: Any) -> list[Any]:
    values = (value for _, value in labelled_values(record))
    return [value for value in values if value not in (None, "") and not isinstance(value, dict | list)]


def _holds(values: list[Any], wanted: Any) -> bool:
    return any(same(wanted, value) or (isinstance(value, str) and mentions(value, wanted)) for value in values)
