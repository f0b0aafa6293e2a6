"""The evidence of a turn that made no call: earlier results that hold what it shows."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from treeaccept.binding.answer_fields import field_of
from treeaccept.binding.placeholders import fill
from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import about_object
from treeaccept.dialogue.calls import Call
from treeaccept.evidence.index import Evidence
from treeaccept.logs.turn import Slots
from treeaccept.text import among, mentions, same


def evidence_in(earlier: Sequence[Call], step: Step) -> list[Any]:
    """The latest results for the same values, back as far as it takes to hold all that the turn shows; else none."""
    used_as, turn = step.transition.node.asks.used_as, step.observation.turn
    fitting = [call for call in reversed(earlier) if _has_same_values(call, step)]
    if not fitting:
        return []
    fields = _values_in(turn.fields or [field_of(step, label) for label in used_as["labels"]])
    echoes = list(step.expected_state.values())  # repeating the question shows nothing
    shown = [value for value in fields if not any(same(value, echo) for echo in echoes)] + _values_in(turn.rows)
    answers = [value for text in used_as["answers"] if (value := fill(text, step)) is not None]
    if not shown and not answers:
        return [call.result for call in fitting if _is_retold(call, step)]
    index_of = cache(lambda place: _index(fitting[place], step))
    deepest = 0
    for choices in filter(None, (*([value] for value in dict.fromkeys(shown)), answers)):
        places = chain(range(deepest, -1, -1), range(deepest + 1, len(fitting)))  # first the results already needed
        place = next((place for place in places if any(map(index_of(place).holds, choices))), None)
        if place is None:
            return []
        deepest = max(deepest, place)
    return [call.result for call in fitting[: deepest + 1]]


def _values_in(record: Any) -> list[Any]:
    return [fact.value for fact in Evidence.of(record).facts]


def _index(call: Call, step: Step) -> Evidence:
    """Of all the result for a turn that lists rows, else of what is about the turn's object. Made once for each."""
    objects = () if step.observation.turn.rows else step.transition.objects
    key = ("result", call.number, repr([(slot, step.expected_state.get(slot)) for slot in objects]))
    return step.dialogue.once(lambda _: Evidence.of(about_object(step, call.result) if objects else call.result), key)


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
    asked = Evidence.of(_arguments(call, step))
    returned = dict.fromkeys(fact.value for fact in _index(call, step).facts)
    news = (value for value in returned if not asked.holds(value))
    return any(mentions(step.observation.text, value) for value in news)
