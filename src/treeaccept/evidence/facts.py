"""What a conversation was told, by whom and when, taken apart into single values."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, Literal

from msgspec import Struct

from treeaccept.dialogue.observation import Observation
from treeaccept.text import Doc
from treeaccept.text.cached import cached_property

When = tuple[int, int]  # the position of a turn, and the number of a call
START_OF_TURN, END_OF_TURN = -1, 2**62  # in place of a call's number
ANSWER = END_OF_TURN + 1

Source = Literal[
    "tree", "system", "tools", "sources", "user", "given",
    "arguments", "result", "error", "state", "evidence", "rows", "answer",
]  # fmt: skip
RECORDS = ("result", "rows", "evidence")  # the sources that describe objects
PROSE_WORDS = 8  # a longer argument is a message, not a name
_LISTS, _ONLY_OBJECTS = (list, tuple), frozenset([dict])


class Fact(Struct, frozen=True, gc=False):
    """One text, number or boolean, and where it stood."""

    when: When
    source: Source
    label: str  # the nearest key above it
    value: Any
    record: Any = None  # the object that has this key
    path: tuple[str, ...] = ()  # the keys that lead to that object
    among: Any = None  # the nearest list that holds it, or the nearest object of records by their ids


class Told(Struct, frozen=True, dict=True):
    """A text or a JSON value, whole."""

    when: When
    source: Source
    value: Any
    text: Doc | None = None  # of the user's and the assistant's words, which other checks have read already

    @cached_property
    def facts(self) -> list[Fact]:
        """The single values that it holds at any depth."""
        facts: list[Fact] = []
        self._gather(facts, [("", self.value)], None, (), None)
        return facts

    def _gather(
        self, facts: list[Fact], items: Iterable[tuple[Any, Any]], record: Any, path: tuple[str, ...], among: Any
    ) -> None:
        for key, value in items:
            if isinstance(value, dict):
                is_by_id = len(value) > 1 and _ONLY_OBJECTS.issuperset(map(type, value.values()))
                inner = path if record is None else (*path, str(key))
                self._gather(facts, value.items(), value, inner, value if is_by_id else among)
            elif isinstance(value, _LISTS):
                self._gather(facts, zip(repeat(key), value), record, path, value)
            elif value is not None and value != "":
                facts.append(Fact(self.when, self.source, str(key), value, record, path, among))


def facts_in(value: Any) -> list[Fact]:
    """The single values of a JSON value that stands in no conversation."""
    return Told((0, 0), "result", value).facts


def told_in(observation: Observation) -> list[Told]:
    """All that a turn holds, in the order in which it came."""
    turn, position = observation.turn, observation.position
    start, end, told = (position, START_OF_TURN), (position, END_OF_TURN), []
    if turn.system:
        told.append(Told(start, "system", turn.system))
    if turn.tools:
        told.append(Told(start, "tools", [[tool.description, tool.parameters] for tool in turn.tools]))
    if turn.sources:
        told.append(Told(start, "sources", turn.sources))
    if turn.user:
        told.append(Told(start, "user", turn.user, observation.user))
    if turn.given:
        told.append(Told(start, "given", turn.given))
    for call in observation.calls or ():
        when = (position, call.number)
        told.append(Told(when, "arguments", _without_prose(call.arguments)))
        told.append(Told(when, "error" if call.did_no_work else "result", call.result))
    if turn.state:
        told.append(Told(end, "state", turn.state))
    if turn.rows:
        told.append(Told(end, "rows", turn.rows))
    if turn.evidence is not None:
        told.append(Told(end, "evidence", turn.evidence))
    told.append(Told((position, ANSWER), "answer", observation.said.written, observation.said))
    return told


def key_of(value: Any) -> str:
    """An object's id or name, however it was capitalised, and with or without its `#`."""
    if isinstance(value, dict):
        value = value.get("id") or value.get("name") or value
    return str(value)[:200].casefold().strip().lstrip("#")


def _without_prose(arguments: Any) -> Any:
    """What a call ran with may be told to the user. But a note or a draft is only the assistant's own word."""
    if not isinstance(arguments, dict):
        return None
    return {key: value for key, value in arguments.items() if type(value) is not str or value.count(" ") < PROSE_WORDS}
