"""What a check is given: a turn with what came before it, and its place in a tree."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct, field

from treeaccept.binding.acts import Act, Done
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.dialogue.tools import speaks_of_signing_in
from treeaccept.logs.turn import Review, Slots
from treeaccept.tree.keys import Asks
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Node, edge_id

ROUTE = "route family"  # carried from turn to turn like a slot


class TransitionId(NamedTuple):
    scenario: str
    source: str | None
    node: str

    @property
    def edge(self) -> str | None:
        return edge_id(self.source, self.node) if self.source else None


class Transition(Struct, frozen=True, eq=False):
    """A node as reached by one edge, or by none."""

    id: TransitionId
    scenario: Scenario
    node: Node
    invariants: Asks
    asks: Mapping[str, Any]  # the keys of the node and of the edge; a waiver is true or false
    labels: Labels
    defaults: Mapping[str, Any]  # what a call holds in the slots that it leaves out
    tools: tuple[str, ...]  # the capabilities that do the node's work
    is_again: bool  # the node follows itself
    picked: str | None  # the slot of the object that the user picks on this edge
    objects: tuple[str, ...]  # the slots of the objects that the edge is about
    carried: frozenset[str]  # every slot that must survive the edge

    @property
    def signs_in(self) -> bool:
        """Whether the node's name, its tools' names or its meaning say that it identifies the user."""
        return speaks_of_signing_in((self.id.node, *self.tools), self.node.meaning)


class Work(Struct, frozen=True, gc=False):
    """One node's share of what a turn did."""

    state: Slots | None
    state_from_calls: bool
    evidence: Any
    acts: Sequence[Act]  # the calls of its tools
    faults: Sequence[Act]  # those that failed, and were neither tried again nor excused
    is_excused: bool  # all failed for a reason that is no fault, and the answer says so
    is_main: bool  # the node that the user asked for
    is_on_the_way: bool  # done for the sake of a node below it, which the answer is about
    shares_turn: bool  # with other nodes
    done: Done

    @property
    def has_own_answer(self) -> bool:
        return not (self.is_on_the_way or self.is_excused)


class TurnView(Struct, frozen=True, eq=False, gc=False):
    """Any turn, whether or not it is a node of a tree. `None` means that the log does not show it."""

    observation: Observation
    dialogue: Dialogue  # the whole conversation; `dialogue.observations[: observation.position]` came before
    index: int  # counts a question and its confirmation as one turn
    given: Slots | None  # what the user gave in this turn
    expected_state: Slots  # what the turn should hold
    actual_state: Slots | None  # what it holds
    state_from_calls: bool  # no state was recorded, so the calls' arguments stand in
    evidence: Any  # as recorded, else the calls' results


class Step(TurnView, frozen=True, eq=False, gc=False):
    """A turn as a sample of a node, and of the edge that led to it."""

    transition: Transition
    asks: Mapping[str, Any]  # the value of each key of the node and of the edge
    family: str
    anchors: Slots = field(default_factory=dict)
    review: Review | None = None  # its own, else a model's stored one
    slots_given: Collection[str] = ()  # all that the user has given so far
    slots_changed: Sequence[str] = ()  # those to which this turn gave a different value
    parent: Step | None = None  # None where no edge was taken
    parent_failed: bool = False  # so early that its children suffer
    parent_lost: Sequence[str] = ()  # the slots in which the parent held a wrong value
    work: Work | None = None  # None for a turn of one node that records no calls
    from_earlier_results: bool = False  # answered with no call, from what earlier calls returned


def as_step(view: TurnView, transition: Transition, family: str) -> Step:
    """The turn as if it had been bound to this node, with no parent. Findings can then be charged to it."""
    return Step(
        **{name: getattr(view, name) for name in TurnView.__struct_fields__},
        transition=transition,
        asks=transition.asks,
        family=family,
    )
