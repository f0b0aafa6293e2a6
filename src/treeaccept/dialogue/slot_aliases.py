"""The names under which records keep a slot."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from treeaccept.logs.turn import Slots
from treeaccept.text import spelling
from treeaccept.text.folding import flatten


class Labels:
    def __init__(self, slots: Collection[str], aliases: Mapping[str, Iterable[str]]) -> None:
        own = {spelling(slot): slot for slot in sorted(slots)}
        self._slots: dict[str, str] = {}
        for names in ((slot, *others) for slot, others in aliases.items()):
            used = next((own[spelling(name)] for name in names if spelling(name) in own), names[0])
            self._slots |= dict.fromkeys(map(spelling, names), used)  # a tree may go by any of them
        self._own = {*slots, *self._slots.values()}
        self._slots |= own
        self._aliases = [name for slot, others in aliases.items() for name in (slot, *others)]

    def slot(self, label: str) -> str:
        return label if label in self._own else self._slots.get(spelling(label), label)

    def alike(self, label: str, other: str) -> bool:
        return label == other or spelling(self.slot(label)) == spelling(self.slot(other))

    def names(self, label: str) -> list[str]:
        """The label and its aliases, as they were written."""
        return [label, *(name for name in self._aliases if name != label and self.alike(name, label))]

    def renamed(self, values: Slots) -> Slots:
        """Under the tree's names. Of two names for one slot, the tree's own wins if it has a value."""
        if self._own.issuperset(values):
            return values
        renamed: Slots = {}
        for label in sorted(values, key=lambda label: (label not in self._own, label)):
            slot = self.slot(label)
            if renamed.get(slot) in (None, ""):
                renamed[slot] = values[label]
        return renamed

    def get(self, record: Any, label: str) -> Any:
        """The record's value under this label or another name for it; a dotted label looks inside objects."""
        if not isinstance(record, dict):
            return None
        if label in record:
            return record[label]
        for key in sorted(record):
            if self.alike(key, label):
                return record[key]
        outer, _, inner = label.partition(".")
        return self.get(self.get(record, outer), inner) if inner else None


def without_blanks(values: Slots) -> Slots:
    """Without the slots that are null or `""`."""
    if all(values.values()):
        return values
    return {slot: value for slot, value in values.items() if value is not None and value != ""}


@lru_cache(maxsize=4096)
def label_words(label: str) -> list[str]:
    """The words of a label: `checkInDate` and `check_in_date` are "check", "in" and "date"."""
    spaced = ""
    for at, letter in enumerate(label):
        starts_word = letter.isupper() and (not label[at - 1 : at].isupper() or label[at + 1 : at + 2].islower())
        spaced += " " * starts_word + (letter if letter.isalpha() else " ")
    return flatten(spaced).split()
