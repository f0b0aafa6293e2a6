"""A scenario tree and its wordings, as they are written. The keys of checks are gathered under `asks`."""

import re
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from treeaccept.tree.authored import FORMAT, Authored, Json, Text, Texts
from treeaccept.tree.cases import Case
from treeaccept.tree.keys import Asks
from treeaccept.tree.user import User

Role = Literal["root", "critical_child", "supporting"]
PassRate = Annotated[float, msgspec.Meta(ge=0.01, le=1)]
MinSamples = Annotated[int, msgspec.Meta(ge=1)]
AnchorSet = dict[Text, Any]  # one set of real values
Skippable = Literal["ui_selected_object", "pronoun_followup"]

FAMILIES = ("canonical", "colloquial", "ui_selected_object", "pronoun_followup")
CANONICAL, COLLOQUIAL, UI_SELECTED, PRONOUN = FAMILIES
FREE = "free"  # the family of users who speak freely
PLACEHOLDER = re.compile(r"\{(\w[\w.-]*)\}")


def edge_id(source: str, target: str) -> str:
    return f"{source}->{target}"


def node_of(target: str) -> str:
    """The node itself, or the one that an edge leads to."""
    return target.rpartition("->")[2]


def family_name(label: str) -> str:
    """`UI selected object` is `ui_selected_object`."""
    name = re.sub(r"[^\w.-]+", "_", label.strip().casefold())
    standard = name.replace("-", "_")
    return standard if standard in FAMILIES else name


def family_order(family: str) -> tuple[int, str]:
    return (FAMILIES.index(family) if family in FAMILIES else len(FAMILIES), family)


class Node(Authored):
    """One question that users ask, and what a good answer to it has."""

    role: Role
    meaning: Text
    again: Asks | None = None  # the invariants for when it follows itself with another value
    pass_rate: PassRate | None = None
    min_samples: MinSamples | None = None
    asks: Asks = msgspec.field(default_factory=Asks)

    @property
    def tools(self) -> tuple[str, ...]:
        """The capabilities that do its work."""
        return self.asks.used_as["tools"]

    @property
    def guidance(self) -> str | None:
        """What a good answer is like, for a reviewer."""
        return next(iter(self.asks.used_as["guidance"]), None)


class Edge(Authored):
    """A follow-up."""

    source: Text = msgspec.field(name="from")
    target: Text = msgspec.field(name="to")
    invariants: Asks = msgspec.field(default_factory=Asks)
    skip_families: tuple[Skippable, ...] = ()
    pass_rate: PassRate | None = None
    min_samples: MinSamples | None = None

    @property
    def id(self) -> str:
        return edge_id(self.source, self.target)


class Tree(Authored, kw_only=True):
    """A root question and the follow-ups under it."""

    format: int = FORMAT
    id: Text
    title: str | None = None
    speech: Literal["scripted", "free"] = "scripted"
    user: User | None = None  # who answers back
    vary: tuple[Literal["typos", "casing", "chatter"], ...] = ()  # families that are made from the written wordings
    primary_path: tuple[Text, ...]
    anchor_sets: tuple[AnchorSet, ...] = msgspec.field(name="anchors", default=())  # at least one, once it is loaded
    asks: Asks = msgspec.field(default_factory=Asks)  # the waivers that hold for the whole tree
    skip_families: tuple[Skippable, ...] = ()
    pass_rate: PassRate | None = None
    min_samples: MinSamples | None = None
    now: Text | None = None  # a date or a timestamp, for rules
    tables: dict[Text, Json] = msgspec.field(default_factory=dict)  # that rules may name
    nodes: dict[Text, Node]
    edges: tuple[Edge, ...] = ()
    cases: dict[Text, Case] = msgspec.field(default_factory=dict)

    @property
    def anchors(self) -> dict[str, Any]:
        """The first set. A check takes the turn's own from `step.anchors`."""
        return self.anchor_sets[0]


class Wordings(Authored, kw_only=True):
    """The ways in which users put each question of one tree, by node or edge and by family."""

    format: int = FORMAT
    scenario: Text | None = None
    wordings: dict[Text, dict[Text, Texts]]


class Wording(NamedTuple):
    scenario: str
    source: str | None  # set for a wording that fits one edge only
    node: str
    family: str
    text: str
    path: str
    line: int

    @property
    def target(self) -> str:
        return edge_id(self.source, self.node) if self.source else self.node
