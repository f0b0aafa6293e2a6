"""The values of a record, indexed so that each of many others is looked up among them at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from treeaccept.text import Doc, fold, mentions, same
from treeaccept.text.amounts import Amount
from treeaccept.text.dates import Moment
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy

FEW = 50  # values, which are all compared
_WORD = lazy(r"\w+")


class ValueIndex:
    def __init__(self, record: Any) -> None:
        self.values = list({repr(value): value for value in leaves(record)}.values())
        self._spelled_alike = set(self.values)
        self._by_key: dict[object, list[Any]] = defaultdict(list)
        for value in self.values if len(self.values) > FEW else ():
            for key in _keys(value):
                self._by_key[key].append(value)

    def holds(self, wanted: Any) -> bool:
        """One of the values is `wanted`, or is a text that mentions it."""
        if isinstance(wanted, str | int | float) and wanted in self._spelled_alike:
            return True
        return any(same(wanted, value) or _mentions(value, wanted) for value in self._candidates(wanted))

    def _candidates(self, wanted: Any) -> Iterable[Any]:
        """Those that share its rarest word or quantity."""
        if len(self.values) <= FEW:
            return self.values
        sharing: list[Sequence[Any]] = [self._by_key[key] for key in _keys(wanted) if key in self._by_key]
        return min(sharing, key=len, default=())


def leaves(record: Any) -> list[Any]:
    values = (value for _, value in labelled_values(record))
    return [value for value in values if value not in (None, "") and not isinstance(value, dict | list)]


def _mentions(value: Any, wanted: Any) -> bool:
    return isinstance(value, str) and mentions(value, wanted)


def _keys(value: Any) -> set[object]:
    """What its other spellings have too: the starts of its words, its numbers and its days."""
    if isinstance(value, dict):
        return _keys(value.get("name") or value.get("id"))
    text = str(value)
    keys: set[object] = {word[:5] for word in _WORD.findall(fold(text)) if word.isalpha()}
    for _, quantity in Doc(text).quantities():
        if isinstance(quantity, Moment):
            keys.update(quantity.days or [quantity.clock])
        else:
            keys.add(quantity.value if isinstance(quantity, Amount) else quantity.digits)
    return keys
