"""The values that a text states, each with keys that its other spellings share."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from treeaccept.evidence.index import Evidence, When, key_of
from treeaccept.text import Doc, fold
from treeaccept.text.amounts import Amount, exact
from treeaccept.text.dates import Moment
from treeaccept.text.folding import SPACELESS
from treeaccept.text.ids import is_id
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy
from treeaccept.text.quantities import Quantity, whole_quantity

Kind = Literal["date", "time", "money", "number", "id", "name"]
Keys = frozenset[Hashable]

_TOKEN = lazy(rf"[{SPACELESS}]|[^\W{SPACELESS}]+(?:[-.,:/@'][^\W{SPACELESS}]+)*")
_NO_VALUES = ("", "true", "false", "none", "null", "yes", "no")
_LONGEST_NAME = 10  # words
_HALF_DAY = 12 * 60  # minutes


class Stated(Struct, frozen=True, gc=False):
    kind: Kind
    keys: Keys
    start: int
    quote: str

    @property
    def end(self) -> int:
        return self.start + len(self.quote)


def stated_in(text: Doc, evidence: Evidence, before: When) -> list[Stated]:
    """Its dates, times, numbers and ids, and the names that the evidence has. What is part of a longer one is none."""
    found = [
        (start, quantity.end, kind, keys)
        for start, quantity in text.quantities()
        for kind, keys in _of_quantity(quantity, is_recorded=False)
    ]
    for start, end in (*text.id_spans, *_known_names(text, evidence, before)):
        written = text.cased[start:end].lstrip("#")
        if not isinstance(whole_quantity(written.lower()), Amount | Moment):
            found.append((start, end, "id" if is_id(written) else "name", frozenset([key_of(written)])))
    stated, last = {}, (0, 0)
    for start, end, kind, keys in sorted(found, key=lambda one: (one[0], -one[1])):
        if start >= last[1] or (start, end) == last:
            stated[start, kind] = Stated(kind, keys, start, text.cased[start:end])
            last = (start, end)
    return list(stated.values())


@lru_cache(maxsize=32768, typed=True)
def kinds_of(value: str | float) -> dict[Kind, Keys]:
    """What a recorded value is, with its keys. A timestamp is both a date and a time."""
    if not isinstance(value, str):
        return {} if isinstance(value, bool) else {"number": frozenset([abs(exact(value))])}
    if value.lower() in _NO_VALUES:
        return {}
    quantity = whole_quantity(fold(value)) if len(value) < 40 else None
    if isinstance(quantity, Amount | Moment):
        return dict(_of_quantity(quantity, is_recorded=True))
    return {"id" if is_id(value) else "name": frozenset([key_of(value)])}


def single_values(record: Any) -> Iterator[tuple[str, str | float]]:
    return ((label, value) for label, value in labelled_values(record) if isinstance(value, str | int | float))


def keys_in(record: Any) -> set[Hashable]:
    """The keys of all its values, at any depth."""
    return {key for _, value in single_values(record) for keys in kinds_of(value).values() for key in keys}


def _of_quantity(quantity: Quantity, is_recorded: bool) -> Iterator[tuple[Kind, Keys]]:
    """A recorded date also answers to its day with no year, and a recorded amount is a plain number."""
    if isinstance(quantity, Amount):
        kind: Kind = "number" if is_recorded or quantity.unit in ("", "%") else "money"
        yield kind, frozenset(abs(reading) for reading in quantity.readings if reading is not None)
    elif isinstance(quantity, Moment):
        if days := [day for day in quantity.days or () if day and day[2]]:
            yield "date", frozenset([*days, *((0, *day[1:]) for day in days if is_recorded)])
        if clock := quantity.clock:
            minute = int(clock.seconds // 60)
            yield "time", frozenset([("time", minute), ("time", minute + _HALF_DAY * clock.either_half)])


def _known_names(text: Doc, evidence: Evidence, before: When) -> Iterator[tuple[int, int]]:
    """The longest phrase at each word that stands under a label. One of several words opens with no small letter."""
    tokens, has_no_capitals = [token.span() for token in _TOKEN.finditer(text.flat)], text.cased.islower()
    flat, keys = text.flat, evidence.keys
    for place, (start, _) in enumerate(tokens):
        length = _LONGEST_NAME if has_no_capitals or not text.cased[start].islower() else 1
        for _, end in reversed(tokens[place : place + length]):
            phrase = flat[start:end]
            fact = next(evidence.facts_of(phrase, before), None) if phrase[:200].casefold() in keys else None
            if fact and end - start > 1 and _may_spell(text.cased[start:end], fact.value):
                yield start, end
                break


def _may_spell(written: str, value: Any) -> bool:
    """A short code keeps its capitals: "in" is not the state `IN`."""
    if not isinstance(value, str) or value.lower() in _NO_VALUES:
        return False
    return written == value or len(value) > 3 or not value.isupper()


def has_cue(text: Doc, entry: str) -> bool:
    """Whether the text holds a word of this entry of its language's `rivals`."""
    return bool(text.language.lists("rivals").pattern(rf"\b<{entry}>\b").search(text.flat))
