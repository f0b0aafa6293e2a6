"""The texts of a tree, with their `{name}` filled for one turn."""

from collections.abc import Callable
from functools import cache
from typing import Any

from treeaccept.binding.answer_fields import as_converted, fact_told, field_in_text
from treeaccept.binding.step import Step
from treeaccept.reading.labelled_values import may_be_translated
from treeaccept.reading.readings import Reading
from treeaccept.reading.stance import Stance, Strength, stance
from treeaccept.text import Doc, same
from treeaccept.tree.schema import PLACEHOLDER

_REMEMBERED = 20  # turns
_split: Callable[[str], list[str]] = cache(PLACEHOLDER.split)  # literal text and names in turn


def name_of(value: Any) -> Any:
    return value.get("name") or value.get("id") or value if isinstance(value, dict) else value


@cache
def slot_of(text: str) -> str | None:
    """The slot that the text stands for, if it is one placeholder and nothing else."""
    whole = PLACEHOLDER.fullmatch(text)
    return whole[1] if whole else None


def stance_on(text: str, value: Any, step: Step, said: Doc, strength: Strength) -> Reading[Stance]:
    """How what was said stands to a filled text. A word of the data that it lacks may be there in translation."""
    slot = slot_of(text)
    reading = stance(said, value, strength, step.transition.labels.names(slot) if slot else ())
    is_of_the_data = slot and slot not in step.expected_state and slot not in step.anchors
    if reading.value == "absent" and is_of_the_data and may_be_translated(value, said):
        return Reading("absent", False)
    return reading


def filled(text: str, anchors: dict[str, Any]) -> str:
    """A wording as a user would type it."""
    return PLACEHOLDER.sub(lambda found: str(name_of(anchors.get(found[1], found[0]))), text)


def fill(text: str, step: Step, from_turn: bool = True) -> Any:
    """A lone placeholder gives the value itself. `None` if a name has no value."""
    pieces = _split(text)
    if len(pieces) == 1:
        return text
    if len(pieces) == 3 and not pieces[0] and not pieces[2]:
        return _value(pieces[1], step, from_turn)
    values = [_value(piece, step, from_turn) if place % 2 else piece for place, piece in enumerate(pieces)]
    return None if None in values else "".join(str(name_of(value)) for value in values)


def other_spellings(text: str, value: Any, step: Step) -> list[Any]:
    """How else the dialogue has put the value of a lone placeholder: the user's "tomorrow", and the tool's date."""
    slot, earlier = slot_of(text) or "", step
    while earlier.parent and slot not in (earlier.given or ()) and step.index - earlier.index < _REMEMBERED:
        earlier = earlier.parent
    spellings = [(values or {}).get(slot) for values in (earlier.given, step.actual_state)]
    return [other for other in spellings if other != value and same(other, value)]


def _value(name: str, step: Step, from_turn: bool) -> Any:
    transition = step.transition
    value = step.expected_state.get(name) if name in step.slots_given or name in transition.carried else None
    if value is None:
        value = step.anchors.get(name)
    return _value_in_turn(name, step) if value is None and from_turn else value


def _value_in_turn(name: str, step: Step) -> Any:
    """The answer's own text comes last, since it would be compared with itself."""
    for recorded in (step.observation.turn.fields, step.actual_state):
        if (value := step.transition.labels.get(recorded, name)) is not None and value != "":
            return as_converted(step, name, value)
    fact = fact_told(step, name)
    return as_converted(step, name, fact.value) if fact else field_in_text(step, name)
