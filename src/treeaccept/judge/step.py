"""A turn in its place in the tree, and what a check may say of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from treeaccept.dialogue.labels import Labels
from treeaccept.logs.turn import Slots, Turn
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Invariants, Node
from treeaccept.verdict.matrix import DefectClass

RowKind = Literal["node", "edge"]
ROUTE_FAMILY = "route family"  # carried from turn to turn like a slot


class Miss(Struct, gc=False):
    """Why a check did not pass. `note` is our own text, with places for the other values."""

    kind: Literal[
        "failed",
        "unjudged",
        "unrecorded",  # unjudged, for want of the key in `detail`
        "valueless",  # unjudged, unless the parent's failure explains it
        "untested",  # stood aside; unjudged if it does so in every sample of the row
    ]
    note: str
    slot: str | None = None
    expected: Any = None
    actual: Any = None
    detail: Any = None


Misses = list[Miss] | None


def failed(
    note: str, slot: str | None = None, expected: Any = None, actual: Any = None, detail: Any = None
) -> list[Miss]:
    return [Miss("failed", note, slot, expected, actual, detail)]


def unrecorded(key: str, slot: str | None = None) -> list[Miss]:
    return [Miss("unrecorded", "{detail} is not recorded; add it to the turn results", slot, detail=key)]


class Check(NamedTuple):
    stage: int
    name: str
    rows: tuple[RowKind, ...]
    defect_class: DefectClass
    run: Callable[[Step], Misses]
    applies: Callable[[Way], object]


class Blame(NamedTuple):
    target: str
    defect_class: DefectClass


class WayId(NamedTuple):
    scenario: str
    source: str | None
    node: str


@dataclass(slots=True, eq=False)
class Way:
    """A node as reached by one edge, or by none, with the checks that apply there."""

    id: WayId
    scenario: Scenario
    node: Node
    invariants: Invariants
    labels: Labels
    anchors: Slots
    objects: tuple[str, ...]
    carried: frozenset[str]
    needs_evidence: bool
    checks: list[tuple[Callable[[Step], Misses], Check]] = field(default_factory=list)


class Step(Struct, gc=False):
    turn: Turn
    index: int
    way: Way | Any  # None for a context turn, which no check sees
    parent: Step | Any  # None where no edge was taken, and so no edge check runs
    due: Slots  # what the turn should hold
    said: Collection[str]  # the slots that the user has given so far
    changed: Sequence[str] = ()  # the slots to which this turn gave a different value
    held: Slots | None = None
    ran: Sequence[str] | None = None
    evidence: Any = None
    state_from_calls: bool = False
    from_context: bool = False  # answered with no call, from what earlier calls returned
    failed_slots: Sequence[str] = ()
    blame: Blame | None = None  # set if the turn failed so early that its children suffer
