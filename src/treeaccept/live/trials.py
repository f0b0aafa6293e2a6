"""The conversations that a polite user would never have: a no to each request for leave, and a skipped step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from treeaccept.binding.texts import name_of
from treeaccept.checks.detours import trials_at
from treeaccept.live.plan import PlannedTurn
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import CANONICAL, UI_SELECTED, edge_id
from treeaccept.tree.user import Facts


class Trial(NamedTuple):
    turns: list[PlannedTurn]
    rehearsal: list[PlannedTurn]
    facts: Facts  # what the skipped steps would have said


def trials_of(scenario: Scenario, paths: Sequence[list[PlannedTurn]]) -> Iterator[Trial]:
    """Each is made from the planned way to its node that says the most in plain words."""
    for node in scenario.parents_first:
        ways = [path[: place + 1] for path in paths for place, turn in enumerate(path) if turn.node == node]
        ways = [way for way in ways if way[-1].edge != edge_id(node, node)]
        for family, skipped in trials_at(scenario, node).items() if ways else ():
            *before, last = min(ways, key=_plainest_first)
            nodes = [turn.node for turn in before]
            kept = before[: nodes.index(skipped)] if skipped in nodes else before
            facts = {slot: str(name_of(value)) for turn in before[len(kept) :] for slot, value in turn.given.items()}
            last = structs.replace(last, family=family, edge=None)
            yield Trial([*kept, last], before if last.picks and kept != before else [], facts)


def _plainest_first(way: list[PlannedTurn]) -> tuple[bool, int, bool, int]:
    last = way[-1]
    return last.family == UI_SELECTED, -len(last.given) - len(last.picks), last.family != CANONICAL, len(way)
