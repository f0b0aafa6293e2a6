"""Counts that add up in any order. A finding is counted by its words too, so that each count has its own message."""

import re
from bisect import insort
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any, Self, TypeVar

from msgspec import Struct

from treeaccept.binding.step import TurnView
from treeaccept.checks.findings import Finding
from treeaccept.verdict.examples import Example, Examples, Transcript

# Of one finding, unless more examples than that are asked for. Each statement holds a few conversations in memory.
KEPT_OF_A_CAUSE = 100
KEPT_OF_OTHERS = 15
FEW_STATEMENTS = 3
TOLD_WITHOUT_SLOT = 10
COMMON_SHARE = 0.1

# What a finding says, after its rank: texts with no number come first, as they recur, and then the short ones.
Statement = tuple[bool, int, str]
Key = TypeVar("Key")
_DIGIT = re.compile(r"\d")


class Counts(Struct):
    """What is counted in a part of a log. The parts add up, field by field, to the same total in any order."""

    def add(self, other: Self) -> None:
        for name in self.__struct_fields__:
            setattr(self, name, _sum(getattr(self, name), getattr(other, name)))


def add_all(totals: dict[Key, Any], more: Mapping[Key, Any]) -> None:
    for key, value in more.items():
        totals[key] = _sum(totals[key], value) if key in totals else value


def _sum(total: Any, more: Any) -> Any:
    """Changes `total` in place, where it can be changed."""
    if isinstance(total, bool | set):
        total |= more
    elif hasattr(total, "add"):
        total.add(more)
    elif isinstance(total, dict):
        add_all(total, more)
    else:
        total += more
    return total


class Occurrences(Counts):
    """How often something happened, and a few conversations that show it."""

    examples: Examples
    count: int = 0

    def note(self, view: TurnView, transcript: Transcript) -> None:
        self.count += 1
        self.examples.offer(view, transcript)

    @property
    def example(self) -> Example:
        return self.examples.kept[0]

    @property
    def finding(self) -> Finding:
        """As the first example has it."""
        assert self.example.finding
        return self.example.finding


class FindingCount(Struct):
    """The samples in which one check had one outcome on one slot."""

    room: int  # for statements
    count: int = 0
    in_sound_turns: int = 0  # in turns where no check failed
    shows_value: bool = False
    # Those of the lowest rank. They are the same, and their counts whole, in whatever order the samples came.
    statements: dict[Statement, Occurrences] = {}
    in_order: list[Statement] = []  # the same, so that the last is found without a search

    def count_statement(self, finding: Finding, example_limit: int) -> Examples | None:
        """Gives the examples of what the finding says, unless that is not kept."""
        self.count += 1
        statement = _statement(finding)
        if statement not in self.statements:
            if len(self.statements) >= max(self.room, example_limit):
                if statement > self.in_order[-1]:
                    return None
                del self.statements[self.in_order.pop()]
            self.statements[statement] = Occurrences(Examples(example_limit))
            insort(self.in_order, statement)
        counted = self.statements[statement]
        counted.count += 1
        return counted.examples

    def add(self, other: Self) -> None:
        self.count += other.count
        self.in_sound_turns += other.in_sound_turns
        self.shows_value |= other.shows_value
        both = dict(self.statements)
        for statement, found in other.statements.items():
            both[statement] = _joined(both[statement], found) if statement in both else found
        room = max([self.room, *(found.examples.limit for found in both.values())])
        self.in_order = sorted(both)[:room]
        self.statements = {statement: both[statement] for statement in self.in_order}

    def parted(self) -> tuple[list[Occurrences], Occurrences | None]:
        """The statements that are told one by one, and all the rare ones together."""
        found = sorted(self.statements.values(), key=lambda one: (-one.count, one.example))
        if found[0].finding.slot is None:  # then its words are all that tells one fault from another
            common = found[:TOLD_WITHOUT_SLOT]
        else:
            common = [one for one in found if one.count > 1 and one.count >= COMMON_SHARE * self.count]
        if len(found) <= max(FEW_STATEMENTS, len(common) + 1):
            return found, None
        rare = reduce(_joined, found[len(common) :])
        return common, Occurrences(rare.examples, self.count - sum(one.count for one in common))


def _joined(one: Occurrences, other: Occurrences) -> Occurrences:
    return Occurrences(one.examples + other.examples, one.count + other.count)


def _statement(finding: Finding) -> Statement:
    values = [str(getattr(finding, name))[:200] for name in _values_named(finding.note)]
    return _ranked(finding.note, *values)


@lru_cache(maxsize=256)
def _values_named(note: str) -> list[str]:
    return [name for name in ("expected", "actual", "detail") if f"{{{name}}}" in note]


@lru_cache(maxsize=1024)
def _ranked(*parts: str) -> Statement:
    text = "\n".join(parts)
    return _DIGIT.search(text) is not None, len(text), text
