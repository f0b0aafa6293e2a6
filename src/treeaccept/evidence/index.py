"""One index of all that a conversation was told. Each part of it is built when it is first asked for."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.evidence.facts import ANSWER, END_OF_TURN, RECORDS, START_OF_TURN, Fact, Told, When, key_of, told_in
from treeaccept.evidence.figures import Figures
from treeaccept.evidence.hidden import Hidden
from treeaccept.evidence.spellings import Spellings
from treeaccept.evidence.timing import Calendar
from treeaccept.text import Doc, fold, mentions, same
from treeaccept.text.amounts import Amount
from treeaccept.text.cached import cached_property
from treeaccept.text.dates import Moment
from treeaccept.text.pattern import lazy

__all__ = ["ANSWER", "END_OF_TURN", "START_OF_TURN", "Evidence", "When", "key_of"]

_EVER = (END_OF_TURN, 0)
_FIRST = (-1, 0)
_NAMING = ("id", "name")
_FEW = 50  # facts, which are all compared with a value
_WORD = lazy(r"\w+")
_WHEN = attrgetter("when")


class Evidence:
    """Made with `dialogue.once(Evidence)`. What stands at `before` itself, such as a call's own result, is left out."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self.observations = observations
        self._trees: dict[str, Told] = {}

    @classmethod
    def of(cls, record: Any) -> Evidence:
        """The index of one result alone."""
        evidence = cls(())
        evidence.told.append(Told(_FIRST, "result", record))
        return evidence

    @cached_property
    def told(self) -> list[Told]:
        """Each text and JSON value, whole and in order. The assistant's own answers are among them."""
        return [whole for observation in self.observations for whole in told_in(observation)]

    @cached_property
    def facts(self) -> list[Fact]:
        """The single values of all that, but for the answers and the tools' schemas."""
        return [fact for whole in self.told if whole.source not in ("answer", "tools") for fact in whole.facts]

    @cached_property
    def hidden(self) -> Hidden:
        return Hidden(self.observations)

    @cached_property
    def given_words(self) -> Spellings:
        """The words that a call may use. An id that the assistant itself first named is not among them."""
        return Spellings(self._sources(but=("rows", "answer")))

    @cached_property
    def said_words(self) -> Spellings:
        """The words of its own answers. What it says again is no new fault."""
        return Spellings([whole for whole in self.told if whole.source == "answer"])

    @cached_property
    def figures(self) -> Figures:
        return Figures(self._sources(but=("rows",)), self.observations[0].doc)

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.figures)

    def add_tree(self, name: str, written: object) -> None:
        """What a tree's author wrote is a source of values too."""
        if name not in self._trees:
            self._trees[name] = Told(_FIRST, "tree", written)
            for outdated in ("given_words", "figures", "calendar"):
                vars(self).pop(outdated, None)

    def facts_of(self, value: Any, before: When = _EVER) -> Iterator[Fact]:
        """The facts that are this very id, name or number, the latest first."""
        return latest_first(self._by_value.get(key_of(value), ()), before)

    def holds(self, value: Any, before: When = _EVER) -> bool:
        """Whether a fact is the value in any spelling, or is a text that mentions it."""
        if isinstance(value, str | int | float) and any(self.facts_of(value, before)):
            return True
        candidates: Sequence[Fact] = self._distinct
        if len(candidates) > _FEW:  # only those that share its rarest word or quantity
            candidates = min(filter(None, map(self._by_part.get, _parts(value))), key=len, default=[])
        values = (fact.value for fact in latest_first(candidates, before))
        return any(same(value, held) or (isinstance(held, str) and mentions(held, value)) for held in values)

    def about(self, value: Any, slot: str, labels: Labels, before: When) -> Iterator[Any]:
        """The earlier records of the object that the slot holds, the latest first."""
        for fact in latest_first(self._naming.get(key_of(value), ()), before):
            if fact.label in _NAMING or labels.alike(fact.label, slot):
                yield fact.record

    def has(self, value: Any, before: When) -> bool:
        """Whether an earlier record, or the call that returned it, has this value under a label."""
        return any(latest_first(self._naming.get(key_of(value), ()), before))

    def labels_of(self, value: Any) -> set[str]:
        return {fact.label for fact in self._naming.get(key_of(value), ())[:100]}

    def asked_for(self, slot: str, labels: Labels, before: When) -> list[Any]:
        """The latest objects that calls were sent in this slot."""
        end = bisect_left(self._requests, before, key=_WHEN)
        values = (labels.get(request.value, slot) for request in self._requests[max(0, end - 20) : end])
        return [value for value in values if value is not None]

    def listed_with(self, value: Any) -> set[str]:
        """The values of a list that had this one, such as the user's order ids. They are of its kind."""
        listed = (fact for fact in self._by_value.get(key_of(value), ()) if fact.source in RECORDS and _is_item(fact))
        return next((set(map(key_of, fact.among[:200])) for fact in listed), set())

    def _sources(self, but: Collection[str]) -> list[Told]:
        return [*self._trees.values(), *(whole for whole in self.told if whole.source not in but)]

    @cached_property
    def _requests(self) -> list[Fact]:
        """The arguments of each call that succeeded, with its result as their record: it need not repeat the id."""
        return [
            Fact((observation.position, call.number), "arguments", "", call.slots or {}, call.result)
            for observation in self.observations
            for call in observation.calls or ()
            if call.status == "succeeded"
        ]

    @cached_property
    def _naming(self) -> dict[str, list[Fact]]:
        facts = [
            Fact(request.when, "arguments", label, value, request.record)
            for request in self._requests
            for label, value in request.value.items()
        ]
        facts += [fact for fact in self.facts if fact.source in RECORDS and fact.record and not _is_item(fact)]
        names = (fact for fact in sorted(facts, key=_WHEN) if type(fact.value) in (str, int))
        return _by_key(names)

    @cached_property
    def _by_value(self) -> dict[str, list[Fact]]:
        return _by_key(self.facts)

    @cached_property
    def _distinct(self) -> list[Fact]:
        first: dict[str, Fact] = {}
        for fact in self.facts:
            first.setdefault(repr(fact.value), fact)
        return list(first.values())

    @cached_property
    def _by_part(self) -> dict[object, list[Fact]]:
        groups = defaultdict(list)
        for fact in self._distinct:
            for part in _parts(fact.value):
                groups[part].append(fact)
        return groups


def latest_first(facts: Sequence[Fact], before: When) -> Iterator[Fact]:
    return (facts[place] for place in reversed(range(bisect_left(facts, before, key=_WHEN))))


def _by_key(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    groups = defaultdict(list)
    for fact in facts:
        groups[key_of(fact.value)].append(fact)
    return groups


def _is_item(fact: Fact) -> bool:
    """Whether it stands in a list, and not under a key of its own."""
    return type(fact.among) is list and (fact.record is None or fact.record.get(fact.label) is not fact.value)


def _parts(value: Any) -> set[object]:
    """What its other spellings have too: the starts of its words, its numbers and its days."""
    if isinstance(value, dict):
        return _parts(value.get("name") or value.get("id"))
    text = str(value)
    parts: set[object] = {word[:5] for word in _WORD.findall(fold(text)) if word.isalpha()}
    for _, quantity in Doc(text).quantities():
        if isinstance(quantity, Moment):
            parts.update(quantity.days or [quantity.clock])
        else:
            parts.add(quantity.value if isinstance(quantity, Amount) else quantity.digits)
    return parts
