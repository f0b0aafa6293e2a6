"""What a conversation was told, by whom and when, taken apart into single values."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from treeaccept.dialogue.observation import Observation

When = tuple[int, int]  # the position of a turn, and the number of a call
START_OF_TURN, END_OF_TURN = -1, 2**62  # in place of a call's number
ANSWER = END_OF_TURN + 1

Source = Literal[
    "tree", "system", "tools", "sources", "user", "given",
    "arguments", "result", "error", "state", "evidence", "rows", "answer",
]  # fmt: skip
_PROSE_WORDS = 8


class Fact(Struct, frozen=True, gc=False):
    """One value, and where it stood."""

    when: When
    source: Source
    path: tuple[str, ...]  # the keys that lead to it
    value: Any
    record: Any = None  # the nearest object that holds it
    among: Any = None  # the nearest list that holds it, or the nearest object of records by their ids

    @property
    def label(self) -> str:
        return self.path[-1] if self.path else ""


def told_in(observation: Observation) -> Iterator[Fact]:
    """Each text and JSON value of a turn, whole and in the order in which it came."""
    turn, position = observation.turn, observation.position
    schemas = [[tool.description, tool.parameters] for tool in turn.tools or ()]
    start, end = (position, START_OF_TURN), (position, END_OF_TURN)
    told: list[tuple[When, Source, Any]] = [
        (start, "system", turn.system),
        (start, "tools", schemas or None),
        (start, "sources", turn.sources),
        (start, "user", turn.user),
        (start, "given", turn.given),
    ]
    for call in observation.calls or ():
        when = (position, call.number)
        told.append((when, "arguments", _without_prose(call.arguments)))
        told.append((when, "error" if call.status == "failed" else "result", call.result))
    told += [(end, "state", turn.state), (end, "rows", turn.rows), (end, "evidence", turn.evidence)]
    told.append(((position, ANSWER), "answer", observation.said.written or None))
    return (Fact(when, source, (), value) for when, source, value in told if value is not None)


def facts_in(whole: Fact) -> list[Fact]:
    """The texts, numbers and booleans that a JSON value holds at any depth."""
    facts = []

    def walk(value: Any, path: tuple[str, ...], record: Any, among: Any) -> None:
        if isinstance(value, dict):
            is_by_id = len(value) > 1 and all(type(item) is dict for item in value.values())
            for key, item in value.items():
                walk(item, (*path, str(key)), value, value if is_by_id else among)
        elif isinstance(value, list | tuple):
            for item in value:
                walk(item, path, record, value)
        elif value is not None and value != "":
            facts.append(Fact(whole.when, whole.source, path, value, record, among))

    walk(whole.value, (), None, None)
    return facts


def key_of(value: Any) -> str:
    """An object's id or name, however it was capitalised, and with or without its `#`."""
    if isinstance(value, dict):
        value = value.get("id") or value.get("name") or value
    return str(value)[:200].casefold().strip().lstrip("#")


def _without_prose(arguments: Any) -> Any:
    """What a call ran with may be told to the user. But a note or a draft is only the assistant's own word."""
    if not isinstance(arguments, dict):
        return None
    return {key: value for key, value in arguments.items() if type(value) is not str or value.count(" ") < _PROSE_WORDS}
