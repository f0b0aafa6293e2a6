"""The conversations that are kept to show a row or a finding."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treeaccept.binding.step import Step, TurnView
from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import Slots

EXAMPLE_TURNS = 30


class ExampleTurn(NamedTuple):
    """What reports show of a turn. It holds no tree, so a worker can send it."""

    number: int  # from 1
    node: str | None
    observation: Observation
    given: Slots | None
    state: Slots | None


@dataclass(slots=True, order=True)
class Example:
    """A turn and those before it. The lowest `rank` is kept: the shortest, whatever the order of the input."""

    rank: tuple[Any, ...]
    where: str
    turns: list[ExampleTurn] = field(compare=False)


def better_example(kept: Example | None, view: TurnView, views: Sequence[TurnView], quoted: object = ()) -> Example:
    """`kept`, unless the conversation that ends in `view` ranks lower.

    What reports quote of it ranks before the conversation's id, so that new ids change no report.
    """
    if kept and view.index > kept.rank[0]:
        return kept
    turn, path = view.observation.turn, view.dialogue.path
    rank = (view.index, quoted and repr(quoted), str(turn.conversation), path, turn.line)
    if kept and rank >= kept.rank:
        return kept
    shown = views[max(0, view.index + 1 - EXAMPLE_TURNS) : view.index + 1]
    return Example(rank, f"{path}:{turn.line}", [example_turn(earlier) for earlier in shown])


def example_turn(view: TurnView) -> ExampleTurn:
    node = view.transition.id.node if isinstance(view, Step) else None
    return ExampleTurn(view.index + 1, node, view.observation, view.given, view.actual_state)
