"""The records that a conversation's tools returned, found by the id or the name of their object."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from treeaccept.dialogue.labels import Labels
from treeaccept.dialogue.observation import Observation
from treeaccept.text.json_values import labelled_values

When = tuple[int, int]  # the position of a turn, and the number of a call
END_OF_TURN = 2**62
_NAMING = ("id", "name")


class _Entry(Struct, gc=False):
    when: When
    label: str  # under which the value stands
    record: Any


class Evidence:
    """Made with `dialogue.once(Evidence)`."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._by_value: dict[str, list[_Entry]] = defaultdict(list)
        self._arguments: list[tuple[When, dict[str, Any]]] = []
        self._lists: dict[str, list[Any]] = {}  # for each value, the first list of plain values that had it
        for observation in observations:
            for call in observation.calls or ():
                if call.status == "succeeded":
                    when, slots = (observation.position, call.number), call.slots or {}
                    self._arguments.append((when, slots))
                    self._add(when, slots, call.result)  # a result need not repeat the id that was asked for
                    self._add_all(when, call.result)
            self._add_all((observation.position, END_OF_TURN), [observation.turn.rows, observation.turn.evidence])

    def about(self, value: Any, slot: str, labels: Labels, before: When) -> Iterator[Any]:
        """The earlier records of the object that the slot holds, the latest first."""
        entries = self._by_value.get(key_of(value), [])
        for place in reversed(range(bisect_left(entries, before, key=lambda entry: entry.when))):
            if entries[place].label in _NAMING or labels.alike(entries[place].label, slot):
                yield entries[place].record

    def has(self, value: Any, before: When) -> bool:
        return any(entry.when < before for entry in self._by_value.get(key_of(value), ())[:1])

    def asked_for(self, slot: str, labels: Labels, before: When) -> list[Any]:
        """The latest objects that calls were sent in this slot."""
        end = bisect_left(self._arguments, before, key=lambda call: call[0])
        values = (labels.get(slots, slot) for _, slots in self._arguments[max(0, end - 20) : end])
        return [value for value in values if value is not None]

    def labels_of(self, value: Any) -> set[str]:
        return {entry.label for entry in self._by_value.get(key_of(value), ())[:100]}

    def listed_with(self, value: Any) -> set[str]:
        """The values of a list that had this one, such as the user's order ids. They are of its kind."""
        return set(map(key_of, self._lists.get(key_of(value), ())[:200]))

    def _add_all(self, when: When, result: Any) -> None:
        for _, record in labelled_values(result):
            if isinstance(record, dict):
                self._add(when, record, record)
            elif isinstance(record, list) and record and isinstance(record[0], str | int):
                for value in record:
                    self._lists.setdefault(key_of(value), record)

    def _add(self, when: When, values: dict[str, Any], record: Any) -> None:
        for label, value in values.items():
            if type(value) is str or type(value) is int:
                self._by_value[key_of(value)].append(_Entry(when, label, record))


def key_of(value: Any) -> str:
    """An object's id or name, however it was capitalised, and with or without its `#`."""
    if isinstance(value, dict):
        value = value.get("id") or value.get("name") or value
    return str(value)[:200].casefold().strip().lstrip("#")
