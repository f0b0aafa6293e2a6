"""The values that a text states, each with keys that its other spellings share."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from treeaccept.dialogue.observation import Dialogue
from treeaccept.evidence.facts import Fact, When, facts_in, key_of
from treeaccept.evidence.index import Evidence
from treeaccept.text import Doc, fold
from treeaccept.text.amounts import Amount, exact
from treeaccept.text.dates import Moment
from treeaccept.text.doc import once_per_doc
from treeaccept.text.folding import SPACELESS
from treeaccept.text.ids import is_id
from treeaccept.text.pattern import lazy
from treeaccept.text.quantities import Quantity, whole_quantity

Kind = Literal["date", "time", "money", "number", "id", "name"]
Keys = frozenset[Hashable]
_Found = tuple[int, int, Kind, Keys]  # with its start and its end

_LETTER = rf"[^\W{SPACELESS}]"
WORD = lazy(rf"[{SPACELESS}]|{_LETTER}+")
_INSIDE_A_WORD = lazy(rf"(?<={_LETTER})(?!'s\b)[-.,:/@']?{_LETTER}|(?<={_LETTER}[-.,:/@']){_LETTER}")
_ID_OR_ISO = lazy(r"#?[\w-]*\d{3}|\d+[-:][\d:T-]+")  # most values of a record; they need no parsing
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


def stated_in(text: Doc, dialogue: Dialogue, before: When) -> list[Stated]:
    """Its dates, times, numbers and ids, and the names that the evidence has. What is part of a longer one is none."""
    names = dialogue.once(lambda _: _KnownNames(dialogue.once(Evidence)), key=_KnownNames)
    found = [*_figures_in(text), *names.found_in(text, before)]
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
    ids = (
        (start, end, kind, keys)
        for start, end in text.id_spans
        for kind, keys in kinds_of(text.cased[start:end].lstrip("#")).items()
        if kind in ("id", "name")  # else it has been read as a quantity
    )
    return [*quantities, *ids]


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


class _KnownNames:
    """The texts of a conversation's records that only those records show to be names."""

    def __init__(self, evidence: Evidence) -> None:
        firsts = {fact.value: fact for fact in reversed(evidence.facts) if type(fact.value) is str}
        self._first: dict[str, Fact] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)  # by their first words
        for name, fact in sorted(firsts.items(), key=lambda first: first[1].when):
            if name.count(" ") >= _LONGEST_NAME or _ID_OR_ISO.fullmatch(name) or "name" not in kinds_of(name):
                continue
            if (first_word := WORD.match(key := key_of(name))) and key[1:][-1:].isalnum() and key not in _NO_VALUES:
                self._first.setdefault(key, fact)
                self._lengths[first_word[0]].add(len(key))

    def found_in(self, text: Doc, before: When) -> Iterator[_Found]:
        """Those that start at each of its words."""
        flat, at = text.flat, 0
        for word in words_in(text):
            start = flat.find(word, at)
            at = start + len(word)
            for length in self._lengths.get(word, ()):
                end = start + length
                fact = self._first.get(key := flat[start:end])
                if fact and fact.when < before and _spells(text, start, end, fact.value):
                    yield start, end, "id" if is_id(text.cased[start:end]) else "name", frozenset([key])


def _spells(text: Doc, start: int, end: int, name: str) -> bool:
    """A short code keeps its capitals: "in" is not the state `IN`. A name of several words opens with a capital."""
    written = text.cased[start:end]
    if _INSIDE_A_WORD.match(text.flat, start) or _INSIDE_A_WORD.match(text.flat, end):
        return False
    if " " in written and written[0].islower() and not text.cased.islower():
        return False
    return written == name or len(name) > 3 or not name.isupper()


def has_cue(text: Doc, entry: str) -> bool:
    """Whether the text holds a word of this entry of its language's `rivals`."""
    return bool(text.find(text.language.lists("rivals"), entry))
