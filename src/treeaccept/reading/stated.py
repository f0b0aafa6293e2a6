"""The values that a text states, each with keys that its other spellings share."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from treeaccept.evidence.facts import facts_in
from treeaccept.evidence.index import WORD, Evidence, When, key_of
from treeaccept.text import Doc, fold
from treeaccept.text.amounts import Amount, exact
from treeaccept.text.dates import Moment
from treeaccept.text.doc import Span, once_per_doc
from treeaccept.text.folding import SPACELESS
from treeaccept.text.ids import is_id
from treeaccept.text.pattern import lazy
from treeaccept.text.quantities import Quantity, whole_quantity

Kind = Literal["date", "time", "money", "number", "id", "name"]
Keys = frozenset[Hashable]
_Found = tuple[int, int, Kind, Keys]  # with its start and its end

_LETTER = rf"[^\W{SPACELESS}]"
_INSIDE_A_WORD = lazy(rf"(?<={_LETTER})[-.,:/@']?{_LETTER}|(?<={_LETTER}[-.,:/@']){_LETTER}")
_NO_VALUES = ("", "true", "false", "none", "null", "yes", "no")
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
    found = [*_figures_in(text), *_named(text, _known_names(text, evidence, before))]
    stated, last = {}, (0, 0)
    for start, end, kind, keys in sorted(found, key=lambda one: (one[0], -one[1])):
        if start >= last[1] or (start, end) == last:
            stated[start, kind] = Stated(kind, keys, start, text.cased[start:end])
            last = (start, end)
    return list(stated.values())


def words_in(text: Doc) -> list[str]:
    """In a script with no spaces, each character is one."""
    return text.words if text.flat.isascii() and "'" not in text.flat else WORD.findall(text.flat)


@lru_cache(maxsize=32768, typed=True)
def kinds_of(value: str | float) -> dict[Kind, Keys]:
    """What a recorded value is, with its keys. A timestamp is both a date and a time."""
    if not isinstance(value, str):
        return {"number": frozenset([abs(exact(value))])} if type(value) in (int, float) else {}
    if value.lower() in _NO_VALUES:
        return {}
    quantity = whole_quantity(fold(value)) if len(value) < 40 else None
    if isinstance(quantity, Amount | Moment):
        return dict(_of_quantity(quantity, is_recorded=True))
    return {"id" if is_id(value) else "name": frozenset([key_of(value)])}


def keys_in(record: Any) -> set[Hashable]:
    """The keys of all its values, at any depth."""
    return set().union(*(keys_of(fact.value) for fact in facts_in(record)))


@lru_cache(maxsize=32768, typed=True)
def keys_of(value: str | float) -> Keys:
    """Those of all its kinds."""
    return frozenset().union(*kinds_of(value).values())


@once_per_doc
def _figures_in(text: Doc) -> list[_Found]:
    quantities = [(start, one.end, *kind) for start, one in text.quantities() for kind in _of_quantity(one, False)]
    return [*quantities, *_named(text, text.id_spans)]


def _named(text: Doc, spans: Iterable[Span]) -> Iterator[_Found]:
    """The ids and names at these places. What is a number or a date has been read as one."""
    for start, end in spans:
        for kind, keys in kinds_of(text.cased[start:end].lstrip("#")).items():
            if kind in ("id", "name"):
                yield start, end, kind, keys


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


def _known_names(text: Doc, evidence: Evidence, before: When) -> Iterator[Span]:
    """The longest phrase at each word that stands under a label. One of several words opens with no small letter."""
    flat, lengths, at = text.flat, evidence.name_lengths, 0
    for word in words_in(text):
        at = flat.find(word, at) + len(word)
        if word not in lengths or _INSIDE_A_WORD.match(flat, start := at - len(word)):
            continue
        for end in sorted((start + length for length in lengths[word] if length > 1), reverse=True):
            written = text.cased[start:end]
            if not flat[end - 1 : end].isalnum() or _INSIDE_A_WORD.match(flat, end):
                continue
            if " " in written and written[0].islower() and not text.cased.islower():
                continue
            if (fact := next(evidence.facts_of(written, before), None)) and _may_spell(written, fact.value):
                yield start, end
                break


def _may_spell(written: str, value: Any) -> bool:
    """A short code keeps its capitals: "in" is not the state `IN`."""
    if not isinstance(value, str) or value.lower() in _NO_VALUES:
        return False
    return written == value or len(value) > 3 or not value.isupper()


def has_cue(text: Doc, entry: str) -> bool:
    """Whether the text holds a word of this entry of its language's `rivals`."""
    return bool(text.find(text.language.lists("rivals"), entry))
