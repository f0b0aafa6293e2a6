"""Finding the places of a proof. A check asks only once it has a finding."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct, structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.findings import Part, Place, Role
from treeaccept.dialogue.multiple_values import values_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.evidence.facts import ANSWER, END_OF_TURN, START_OF_TURN, When, key_of
from treeaccept.text import same
from treeaccept.text.folding import SPACELESS
from treeaccept.text.pattern import lazy

MOST_PLACES = 12  # of one finding
_LOOK_BACK = 60  # turns
_MOST_VALUES = 20_000  # that are looked at for one place
_JOINED = rf"[^\W_{SPACELESS}]"  # a letter or a digit that makes a longer word
_DECIMAL = lazy(r"-?\d+\.\d+")
_MOST_MARKED = 6  # values of one slot


class _Value(Struct, frozen=True, gc=False):
    whole: Place  # of the text, the arguments or the result that it is in
    path: tuple[str | int, ...]
    value: Any
    holder: Any  # the object or list around it

    @property
    def label(self) -> str:
        return next((key for key in reversed(self.path) if isinstance(key, str)), "")

    def place(self, role: Role, quote: str | None = None) -> Place:
        return structs.replace(self.whole, role=role, path=self.path, quote=quote)


def call_at(when: When) -> Place | None:
    """`None` where the turn as a whole stands in for a call."""
    position, number = when
    return Place("fault", position, "call", number) if START_OF_TURN < number < END_OF_TURN else None


def said(observation: Observation, quote: object, role: Role = "fault") -> Place:
    """Words of the assistant."""
    return Place(role, observation.position, "answer", quote=str(quote))


def argument(
    dialogue: Dialogue, when: When, label: str | None, value: Any, role: Role = "fault", beside: Sequence[Any] = ()
) -> Place | None:
    """The value among the arguments of a call; failing that, the call."""
    position, number = when
    if not (call := dialogue.observations[position].call(number)):
        return None
    values = _values_in(Place(role, position, "arguments", number), call.arguments)
    return _best(values, value, role, label, beside) or call_at(when)


def source(
    observations: Sequence[Observation], before: When, value: Any, label: str | None = None, beside: Sequence[Any] = ()
) -> Place | None:
    """Where the value last stood; if it can, under that label and in a record that has all that is `beside` it."""
    return None if value is None else _best(_told_before(observations, before), value, "source", label, beside)


def lookalike(observations: Sequence[Observation], before: When, code: str, nearest: str | None) -> Place | None:
    """What an id with no source may have been made from: the nearest one, else one with the same long number."""
    number = max(re.findall(r"\d{5,}", code), key=len, default=None)
    return source(observations, before, nearest or (number if number != code else None))


def field(
    view: TurnView, before: When, records: Iterable[Any], label: str, value: Any, beside: Sequence[Any] = ()
) -> Place | None:
    """The faulty value in the first of these very records that has it, in an object with all that is `beside` it."""
    for record in records:
        held = next((one for one in _told_before(view.dialogue.observations, before) if one.value is record), None)
        values = _values_in(held.whole, record, held.path) if held else ()
        if place := _best((one for one in values if _has(one.holder, beside)), value, "fault", label):
            return place
    return None


def of_slot(step: Step, slot: str, expected: Any, actual: Any) -> list[Place]:
    """Where the right value came from, and where the turn holds another or none."""
    places = [place for value in values_of(expected)[:_MOST_MARKED] for place in _given(step, slot, value)]
    wrong = [value for value in values_of(actual)[:_MOST_MARKED] if value is not None]
    acts = step.work.acts if step.work and step.state_from_calls else ()
    if not acts:
        places.append(Place("fault" if wrong else "missing", step.observation.position, "state", path=(slot,)))
    for act in acts[-_MOST_MARKED:]:
        held = (act.slots or {}).get(slot)
        if call := call_at(act.when):
            if held is None:
                places.append(structs.replace(call, role="missing", part="arguments", path=(slot,)))
            elif held in wrong:
                places.append(argument(step.dialogue, act.when, slot, held) or call)
    return places + [said(step.observation, value) for value in wrong if len(str(value)) > 3]


def _given(step: Step, slot: str, value: Any) -> list[Place]:
    """The user's words in the step that gave the slot, and the slot there; else the slot in the step before."""
    giver: Step | None = step
    for _ in range(_LOOK_BACK):
        if giver is None:
            break
        if slot in (giver.given or ()):
            position = (giver.observation.parts or [giver.observation])[0].position
            return [
                Place("source", position, "user", quote=str(value)),
                Place("source", position, "given", path=(slot,)),
            ]
        giver = giver.parent
    return [Place("source", step.parent.observation.position, "state", path=(slot,))] if step.parent else []


def in_turn(observation: Observation, value: Any, label: str | None) -> Place | None:
    """For a finding that names no places: its value in what the turn did or said."""
    position = observation.position
    if call := next((call for call in observation.calls or () if call.name == value), None):
        return call_at((position, call.number))
    wholes = [(place, whole) for place, whole in _wholes(observation) if place.part not in ("system", "user", "given")]
    wholes.append((Place("fault", position, "answer"), observation.said.written))
    return _best((one for place, whole in wholes for one in _values_in(place, whole)), value, "fault", label)


def span_of(words: str, text: str) -> tuple[int, int] | None:
    """Where the words first stand whole, whatever their case and whatever Markdown is among them."""
    pieces = re.findall(r"[^\W_]+|\s+|.", re.sub("[*`]", "", words[:300]).strip())
    if not pieces:
        return None
    start = r"(?<!\d)(?<!\d[.,:])" if pieces[0][0].isdigit() else f"(?<!{_JOINED})" * pieces[0].isalnum()
    end = (
        r"(?![.,:]?\d)" if pieces[-1][-1].isdigit() else f"(?!{_JOINED})" * (pieces[-1].isalnum() and len(words) < 300)
    )
    spelled = (r"\s++" if piece.isspace() else "['’]" if piece in "'’" else re.escape(piece) for piece in pieces)
    found = re.search(start + "[*`]{0,3}".join(spelled) + end, text, re.IGNORECASE)
    return found.span() if found else None


def _best(
    values: Iterable[_Value], wanted: Any, role: Role, label: str | None, beside: Sequence[Any] = ()
) -> Place | None:
    """The first that is the value under the label, else the first that comes closest to that."""
    best, best_rank, words, key = None, None, str(wanted), _key(wanted)
    for one in islice(values, _MOST_VALUES):
        is_labelled = label is None or one.label == label
        is_whole = _is(one, key) or bool(label and is_labelled and same(wanted, one.value))
        if is_whole or (isinstance(one.value, str) and key in one.value.casefold() and span_of(words, one.value)):
            is_told = role != "source" or one.whole.part != "arguments"  # else it is the assistant's own word
            rank = (_has(one.holder, beside), is_told, is_labelled)
            if best_rank is None or rank > best_rank:
                best, best_rank = one.place(role, words if not is_whole and " " in one.value else None), rank
            if all(rank):
                break
    return best


def _is(one: _Value, key: str) -> bool:
    """A record that stands under an id is that id."""
    if isinstance(one.value, (dict, list)):
        return bool(one.path) and isinstance(one.path[-1], str) and _key(one.path[-1]) == key
    return _key(one.value) == key


def _has(record: Any, values: Sequence[Any]) -> bool:
    items = record.values() if isinstance(record, dict) else ()
    return all(any(item == value or _key(item) == _key(value) for item in items) for value in values)


def _key(value: Any) -> str:
    """The same for 40, 40.0 and "40.00"."""
    key = key_of(value)
    return key.rstrip("0").removesuffix(".") if key.endswith("0") and _DECIMAL.fullmatch(key) else key


def _told_before(observations: Sequence[Observation], before: When) -> Iterator[_Value]:
    """The latest first."""
    turns = reversed(observations[max(0, before[0] - _LOOK_BACK) : before[0] + 1])
    wholes = (whole for observation in turns for whole in _wholes(observation, before))
    return islice((one for place, whole in wholes for one in _values_in(place, whole)), _MOST_VALUES)


def _wholes(observation: Observation, before: When | None = None) -> Iterator[tuple[Place, Any]]:
    """The texts and JSON values that a turn was told or sent, the latest first."""
    position, turn, calls = observation.position, observation.turn, observation.calls or ()
    last = before[1] if before and before[0] == position else ANSWER
    at_end: tuple[Part, ...] = ("evidence", "rows", "state") if last > END_OF_TURN else ()
    at_start: tuple[Part, ...] = ("user", "given", "sources", "system")
    for call in reversed(calls[: max(0, last - calls[0].number)] if calls else ()):
        yield Place("source", position, "result", call.number), call.result
        yield Place("source", position, "arguments", call.number), call.arguments
    for part in (*at_end, *at_start):
        if (told := getattr(turn, part)) is not None:
            yield Place("source", position, part), told


def _values_in(whole: Place, value: Any, path: tuple[str | int, ...] = (), holder: Any = None) -> Iterator[_Value]:
    yield _Value(whole, path, value, holder)
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _values_in(whole, item, (*path, key), value)
