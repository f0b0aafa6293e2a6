"""The conversations that are kept to show a row or a finding."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from treeaccept.binding.step import TurnView
from treeaccept.checks.findings import Finding
from treeaccept.verdict.masked import shown_path
from treeaccept.verdict.transcript import Cause, Transcript

if TYPE_CHECKING:
    from treeaccept.verdict.blame import Blame

USUALLY_KEPT = 3


class MoreExamples(NamedTuple):
    """Asks for `limit` examples of each finding at these nodes."""

    limit: int = USUALLY_KEPT
    nodes: frozenset[str] = frozenset()

    def limit_at(self, node: str) -> int:
        return self.limit if node in self.nodes else USUALLY_KEPT


@dataclass(slots=True, order=True)
class Example:
    """One turn of a conversation. The lowest ranks are kept: the shortest, whatever the order of the input."""

    rank: tuple[Any, ...]
    where: str
    transcript: Transcript = field(compare=False)
    position: int = field(compare=False)  # of the turn, from 0
    finding: Finding | None = field(compare=False, default=None)
    blame: Blame | None = field(compare=False, default=None)

    @property
    def origin(self) -> Cause | None:
        """Where the fault began that this turn has, or suffers from."""
        causes = [one for one in self.transcript.causes if one.blame == self.blame and one.position <= self.position]
        alike = [one for one in causes if self.finding and one.finding.slot == self.finding.slot]
        return max(alike or causes, key=lambda cause: cause.position, default=None)


@dataclass(slots=True)
class Examples:
    """The best few, each from another conversation."""

    limit: int = USUALLY_KEPT
    kept: list[Example] = field(default_factory=list)  # the best first

    def offer(
        self, view: TurnView, transcript: Transcript, finding: Finding | None = None, blame: Blame | None = None
    ) -> None:
        """What reports quote of it ranks before the conversation's id, so that new ids change no report."""
        worst = self.kept[-1].rank if len(self.kept) == self.limit else None
        if worst and view.index > worst[0]:
            return
        turn, dialogue = view.observation.turn, view.dialogue
        quoted = repr((finding.note, finding.expected, finding.actual, finding.detail)) if finding else ""
        rank = (view.index, len(dialogue.observations), quoted, str(turn.conversation), dialogue.path, turn.line)
        if worst and rank >= worst:
            return
        where = f"{shown_path(dialogue.path)}:{turn.line}"
        example = Example(rank, where, transcript, view.observation.position, finding, blame)
        rival = next((one for one in self.kept if one.transcript is transcript), None)
        if rival is None or example < rival:
            self.kept = [one for one in self.kept if one is not rival]
            insort(self.kept, example)
            transcript.is_kept = True
            del self.kept[self.limit :]

    def __add__(self, other: Examples) -> Examples:
        return Examples(self.limit, best_of([*self.kept, *other.kept])[: self.limit])


def best_of(examples: Iterable[Example]) -> list[Example]:
    """The best of each conversation, the best first."""
    best: dict[Transcript, Example] = {}
    for example in sorted(examples):
        best.setdefault(example.transcript, example)
    return list(best.values())
