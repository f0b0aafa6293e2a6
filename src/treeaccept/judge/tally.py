"""Counts and a few examples. Tallies add up to the same total in any order."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self, TypeVar
from zlib import crc32

from treeaccept.binding.wordings import phrase
from treeaccept.judge.blame import Ruled, Ruling
from treeaccept.judge.checks import LAST_STAGE_OF_UNDERSTANDING
from treeaccept.judge.step import Blame, Miss, RowKind, Step, WayId
from treeaccept.logs.turn import Slots, Turn

EXAMPLE_TURNS = 30
CONTEXT_TEXTS = 20_000


@dataclass(slots=True, order=True)
class Example:
    """A turn and those before it. The lowest `rank` is kept: the shortest, whatever the order of the input."""

    rank: tuple[Any, ...]
    path: str
    turns: list[tuple[int, Turn, Slots | None]] = field(compare=False)

    @classmethod
    def of(cls, rank: tuple[Any, ...], path: str, steps: Sequence[Step]) -> Example:
        return cls(rank, path, [(step.index, step.turn, step.held) for step in steps[-EXAMPLE_TURNS:]])

    @property
    def where(self) -> str:
        return f"{self.path}:{self.turns[-1][1].line}"


class CaseId(NamedTuple):
    check: str
    slot: str | None
    outcome: Ruling
    blame: Blame | None
    unrecorded: str | None  # the key that is missing


@dataclass(slots=True)
class Case:
    """The samples that share a finding."""

    miss: Miss
    example: Example
    count: int = 0
    in_sound_turns: int = 0  # in turns where no check failed
    shows_value: bool = False

    def add(self, other: Case) -> None:
        self.count += other.count
        self.in_sound_turns += other.in_sound_turns
        self.shows_value |= other.shows_value
        if other.example < self.example:
            self.miss, self.example = other.miss, other.example


@dataclass(slots=True)
class Samples:
    """The turns that reached one node by one way, in one family."""

    example: Example
    count: int = 0
    masked: int = 0  # by a guess, or by an answer with no evidence
    failed: Counter[RowKind] = field(default_factory=Counter)
    not_passed: Counter[RowKind] = field(default_factory=Counter)
    phrasings: array[int] = field(default_factory=lambda: array("Q"))  # a fingerprint of each user text
    cases: dict[CaseId, Case] = field(default_factory=dict)

    def add(self, other: Samples) -> None:
        self.count += other.count
        self.masked += other.masked
        self.failed += other.failed
        self.not_passed += other.not_passed
        self.phrasings += other.phrasings
        self.example = min(self.example, other.example)
        add_all(self.cases, other.cases)


@dataclass
class Tally:
    turns: int = 0
    context_turns: int = 0
    context_texts: Counter[str] = field(default_factory=Counter)
    samples: dict[tuple[WayId, str], Samples] = field(default_factory=dict)
    undeclared: dict[tuple[WayId, str], Case] = field(default_factory=dict)
    slots_held: set[tuple[str, str]] = field(default_factory=set)  # by scenario; only its optional ones

    def add(self, other: Tally) -> None:
        self.turns += other.turns
        self.context_turns += other.context_turns
        self.context_texts += other.context_texts
        self.slots_held |= other.slots_held
        add_all(self.samples, other.samples)
        add_all(self.undeclared, other.undeclared)

    def count_context(self, turn: Turn) -> None:
        self.context_turns += 1
        if turn.user:
            self.context_texts[turn.user[:500]] += 1
        if len(self.context_texts) > 2 * CONTEXT_TEXTS:
            self.context_texts = Counter(dict(self.context_texts.most_common(CONTEXT_TEXTS)))

    def count_sample(self, path: str, steps: list[Step]) -> Samples:
        """Counts the last of `steps`."""
        step = steps[-1]
        turn: Any = step.turn
        samples = self.samples.get((step.way.id, turn.family))
        rank = (step.index, str(turn.conversation), path, turn.line)
        if samples is None:
            samples = self.samples[step.way.id, turn.family] = Samples(Example.of(rank, path, steps))
        elif rank < samples.example.rank:
            samples.example = Example.of(rank, path, steps)
        samples.count += 1
        if turn.user:
            samples.phrasings.append(_fingerprint(turn.user))
        return samples

    def count_undeclared(self, source: str, path: str, steps: list[Step]) -> None:
        step = steps[-1]
        key = (step.way.id._replace(source=source), str(step.turn.family))
        _case(self.undeclared, key, Miss("unjudged", ""), path, steps).count += 1


def count_findings(samples: Samples, ruled: list[Ruled], path: str, steps: list[Step]) -> None:
    failures = [check for check, _, _, blame in ruled if blame]
    counted: set[CaseId] = set()
    for check, miss, outcome, blame in ruled:
        key = CaseId(check.name, miss.slot, outcome, blame, miss.detail if miss.kind == "unrecorded" else None)
        if key not in counted:
            counted.add(key)
            case = _case(samples.cases, key, miss, path, steps)
            case.count += 1
            case.in_sound_turns += not failures
            case.shows_value |= miss.actual is not None
    for row in {row for check in failures for row in check.rows}:
        samples.failed[row] += 1
    for row in {row for check, _, outcome, _ in ruled if outcome != "untested" for row in check.rows}:
        samples.not_passed[row] += 1
    understood = failures and failures[0].stage > LAST_STAGE_OF_UNDERSTANDING
    if steps[-1].turn.heuristic or (understood and any(check.name == "evidence" for check in failures)):
        samples.masked += 1


class _Addable(Protocol):
    def add(self, other: Self) -> None: ...


Key = TypeVar("Key")
Value = TypeVar("Value", bound=_Addable)


def add_all(totals: dict[Key, Value], more: dict[Key, Value]) -> None:
    for key, value in more.items():
        if totals.setdefault(key, value) is not value:
            totals[key].add(value)


def _case(cases: dict[Key, Case], key: Key, miss: Miss, path: str, steps: list[Step]) -> Case:
    step, case = steps[-1], cases.get(key)
    if case is None or step.index <= case.example.rank[0]:
        # What reports quote comes before the conversation's id, so that new ids change no report.
        quoted = repr((miss.note, miss.expected, miss.actual, miss.detail))
        rank = (step.index, quoted, str(step.turn.conversation), path, step.turn.line)
        if case is None:
            case = cases[key] = Case(miss, Example.of(rank, path, steps))
        elif rank < case.example.rank:
            case.miss, case.example = miss, Example.of(rank, path, steps)
    return case


def _fingerprint(user: str) -> int:
    data = phrase(user).encode(errors="replace")
    return len(data) << 32 | crc32(data)
