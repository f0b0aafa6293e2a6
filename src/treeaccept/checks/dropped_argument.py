"""Whether a call left out what its tool needs. With no schema that takes a whole log to know, so an audit asks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from treeaccept.checks import places
from treeaccept.checks.base import LogCheck, Stage
from treeaccept.checks.findings import Finding, Place, doubt, failed, proved
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.tools import words_of_name
from treeaccept.text import Doc, spelling
from treeaccept.text.ids import ID_WORDS, id_form, is_id
from treeaccept.text.json_values import labelled_values

Shape = tuple[str, frozenset[str]]  # a tool, and the arguments to which one of its calls gives a value
MOST_SHAPES = 200  # of one tool; one with more takes free-form arguments, and has no habits
_LOOK_BACK = 50  # turns


class Habit(NamedTuple):
    """An argument that a tool nearly always gets."""

    argument: str
    calls_with_it: int
    calls: int


class _Lack(NamedTuple):
    argument: str
    why: str  # it is wanted
    is_sure: bool


@dataclass
class Habits:
    """How often each tool was called with each set of arguments. These counts add up in any order."""

    shapes: dict[str, Counter[frozenset[str]]] = field(default_factory=dict)

    def count(self, observations: Sequence[Observation]) -> None:
        for _, call in _new_calls(observations):
            shapes = self.shapes.get(call.name) or self.shapes.setdefault(call.name, Counter())
            if len(shapes) <= MOST_SHAPES:
                shapes[_shape_of(call)] += 1

    def add(self, other: "Habits") -> None:
        for tool, shapes in other.shapes.items():
            self.shapes.setdefault(tool, Counter()).update(shapes)

    def broken(self) -> dict[Shape, list[Habit]]:
        """The shapes that lack such an argument. One that has another in its place is another way to call the tool."""
        broken: dict[Shape, list[Habit]] = {}
        for tool, shapes in self.shapes.items():
            for argument in sorted(frozenset().union(*shapes)) if len(shapes) <= MOST_SHAPES else ():
                having = [shape for shape in shapes if argument in shape]
                habit = Habit(argument, sum(shapes[shape] for shape in having), shapes.total())
                beside_it = frozenset().union(*having)
                for shape in shapes if _is_nearly_always(habit) else ():
                    if argument not in shape and shape <= beside_it:
                        broken.setdefault((tool, shape), []).append(habit)
        return broken


def _is_nearly_always(habit: Habit) -> bool:
    """An id is seldom optional, so fewer calls show that it is wanted."""
    lacking = habit.calls - habit.calls_with_it
    return habit.calls_with_it >= (4 * lacking - 2 if _names_an_id(habit.argument) else 9 * lacking)


class DroppedArgument(LogCheck):
    """A call lacks a value that the conversation had, and that its tool requires or nearly always gets."""

    name = "dropped_argument"
    stage = Stage.CARRY_OVER
    defect_class = "edge_carryover_gap"
    needs = ("arguments",)

    def __init__(self, broken: Mapping[Shape, list[Habit]] | None = None) -> None:
        self.broken = broken or {}

    def new_survey(self) -> Habits:
        return Habits()

    def knowing(self, survey: Habits) -> Self:
        return type(self)(survey.broken())

    def findings_by_turn(self, observations: Sequence[Observation]) -> dict[int, list[Finding]]:
        findings: dict[int, list[Finding]] = {}
        for position, call in _new_calls(observations):
            for lack in sorted(self._lacks(call), key=lambda lack: not lack.is_sure):
                before = observations[max(0, position - _LOOK_BACK) : position + 1]
                if (value := _latest_value(lack.argument, before, call)) is not None:
                    note = f"{{detail}} lacks {{slot}}, which {lack.why}; the conversation had {{expected}}"
                    say = failed if lack.is_sure else doubt
                    found = say(note, slot=lack.argument, expected=value, detail=call.name)
                    gap = Place("missing", position, "arguments", call.number, (lack.argument,))
                    source = places.source(observations, (position, call.number), value)
                    findings.setdefault(position, []).extend(proved(found, gap, source))
                    break  # one call, one finding
        return findings

    def _lacks(self, call: Call) -> Iterator[_Lack]:
        """What the schema requires, and then what other calls have, unless the schema makes that optional."""
        has_failed = call.status == "failed"
        for argument in call.tool.required:
            value = call.arguments.get(argument)
            if value is None or (value == "" and has_failed):
                yield _Lack(argument, "its schema requires", is_sure=True)
        for habit in self.broken.get((call.name, _shape_of(call)), ()) if self.broken else ():
            if not call.tool.is_optional(habit.argument):
                why = f"{habit.calls_with_it:,} of its {habit.calls:,} calls have"
                is_named_in_error = has_failed and spelling(habit.argument) in spelling(str(call.result))
                yield _Lack(habit.argument, why, is_named_in_error or _is_own_object(habit.argument, call.name))


def _is_own_object(argument: str, tool: str) -> bool:
    """Whether the argument is the id of what the tool is named after: `order_id`, of `cancel_order`."""
    return _names_an_id(argument) and set(words_of_name(argument)[:-1]) <= set(words_of_name(tool))


def _new_calls(observations: Sequence[Observation]) -> Iterator[tuple[int, Call]]:
    """Each call whose arguments are recorded, with its turn, unless it only repeats the one before."""
    previous = None
    for observation in observations:
        for call in observation.calls or ():
            if isinstance(call.arguments, dict) and (call.name, call.arguments) != previous:
                yield observation.position, call
            previous = call.name, call.arguments


def _shape_of(call: Call) -> frozenset[str]:
    return frozenset([name for name, value in (call.slots or {}).items() if value is not None and value != ""])


def _latest_value(argument: str, observations: Sequence[Observation], call: Call) -> Any:
    """What stood under this name before the call. Failing that, an unlabelled id that the call does not hold."""
    names = _names_for(argument)
    records = list(_records_before(observations, call))
    for record in reversed(records):
        for label, value in labelled_values(record):
            if value not in (None, "", [], {}) and _stem(label) in names and not isinstance(value, dict | list):
                return value
    if not _names_an_id(argument):
        return None
    held = {id_form(str(value)) for _, value in labelled_values(call.arguments) if is_id(value)}
    unlabelled = (text for record in reversed(records) for text in _unlabelled(record))
    return next((id for text in unlabelled for id in Doc(text).ids if id_form(id) not in held), None)


def _records_before(observations: Sequence[Observation], call: Call) -> Iterator[Any]:
    for observation in observations:
        yield from (observation.turn.user, observation.turn.given)
        for earlier in observation.calls or ():
            if earlier is call:
                return
            yield from (earlier.arguments, earlier.result if earlier.status == "succeeded" else None)
        yield observation.turn.state


def _unlabelled(record: Any) -> Iterator[str]:
    """A text, or the `id` of a record."""
    for label, value in labelled_values(record):
        if label in ("", "id") and isinstance(value, str | int):
            yield str(value)


def _names_an_id(argument: str) -> bool:
    return not ID_WORDS.isdisjoint(words_of_name(argument)[-1:])


def _names_for(argument: str) -> set[str]:
    """`order_id` is also among `orders`, and `new_item_ids` among `item_id`."""
    words = words_of_name(argument)
    if len(words) < 2 or not _names_an_id(argument):
        return {_stem(argument)}
    return {_stem(argument), _stem(" ".join(words[:-1])), _stem(" ".join(words[-2:]))}


def _stem(label: str) -> str:
    return "".join(words_of_name(label)).removesuffix("s") or label
