"""A scenario tree and its wordings."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import msgspec

from treeaccept.model.authored import FORMAT, Authored, Text, Texts

if TYPE_CHECKING:
    import networkx as nx

Role = Literal["root", "critical_child", "supporting"]
Skippable = Literal["ui_selected_object", "pronoun_followup"]

CANONICAL, COLLOQUIAL, UI_SELECTED, PRONOUN = FAMILIES = (
    "canonical",
    "colloquial",
    "ui_selected_object",
    "pronoun_followup",
)
PLACEHOLDER = re.compile(r"\{(\w[\w.-]*)\}")


def edge_id(source: str, target: str) -> str:
    return f"{source}->{target}"


def family_name(label: str) -> str:
    """`UI selected object` is `ui_selected_object`."""
    name = re.sub(r"[^\w.-]+", "_", label.strip().casefold())
    standard = name.replace("-", "_")
    return standard if standard in FAMILIES else name


def family_order(family: str) -> tuple[int, str]:
    return (FAMILIES.index(family) if family in FAMILIES else len(FAMILIES), family)


class Order(Authored):
    """The rows of the answer are sorted by this key."""

    by: Text
    direction: Literal["asc", "desc"] = "asc"


class Node(Authored):
    """One question that users ask, and what a good answer to it has."""

    role: Role
    meaning: Text
    intent: Texts = ()
    capability: Texts = ()
    answer_shape: Texts = ()
    must_not_call: Texts = ()
    direct_answer: Texts = ()
    fields: Texts | dict[Text, Any] = ()
    order: Order | None = None
    must_say: Texts = ()
    must_not_say: Texts = ()
    evidence: bool | None = None
    usefulness: str | None = None


class Invariants(Authored):
    """What must survive the step from one question to the next."""

    selected_object: Text = ""
    focus_object: Text = ""
    scope: Texts = ()
    scope_if_set: Texts = ()
    bundle: Text = ""
    cleared: Texts = ()
    route_family: bool | Text = False
    answer_mentions: Texts = ()

    @property
    def objects(self) -> tuple[str, ...]:
        return tuple(slot for slot in (self.selected_object, self.focus_object) if slot)

    @property
    def carried(self) -> tuple[str, ...]:
        return (*self.objects, *self.scope, *self.scope_if_set, *([self.bundle] if self.bundle else []))


class Edge(Authored):
    """A follow-up."""

    source: Text = msgspec.field(name="from")
    target: Text = msgspec.field(name="to")
    invariants: Invariants = msgspec.field(default_factory=Invariants)
    skip_families: tuple[Skippable, ...] = ()

    @property
    def id(self) -> str:
        return edge_id(self.source, self.target)


class Tree(Authored, kw_only=True):
    """A root question and the follow-ups under it."""

    format: int = FORMAT
    id: Text
    title: str | None = None
    primary_path: tuple[Text, ...]
    anchors: dict[Text, Any] = msgspec.field(default_factory=dict)
    evidence: bool = True
    skip_families: tuple[Skippable, ...] = ()
    nodes: dict[Text, Node]
    edges: tuple[Edge, ...] = ()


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


@dataclass
class Scenario:
    """A valid tree, where it was written, and its wordings."""

    tree: Tree
    path: str
    lines: dict[str, int]  # by node or edge id
    wordings: list[Wording] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.tree.id

    @property
    def root(self) -> str:
        return self.tree.primary_path[0]

    @cached_property
    def graph(self) -> nx.DiGraph[str]:
        """The tree as a DAG. Nodes and edges have the keys of the file as attributes."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph(id=self.id, title=self.tree.title, primary_path=self.tree.primary_path)
        graph.add_nodes_from((name, msgspec.structs.asdict(node)) for name, node in self.tree.nodes.items())
        for edge in self.tree.edges:
            attributes = {"id": edge.id, "role": self.role(edge.id), "skip_families": edge.skip_families}
            graph.add_edge(edge.source, edge.target, invariants=msgspec.to_builtins(edge.invariants), **attributes)
        return graph

    @cached_property
    def edges(self) -> dict[str, Edge]:
        return {edge.id: edge for edge in self.tree.edges}

    @cached_property
    def incoming(self) -> dict[str, list[Edge]]:
        """Each node's edges: the primary path's first, then as written."""
        incoming: dict[str, list[Edge]] = {name: [] for name in self.tree.nodes}
        for edge in sorted(self.tree.edges, key=lambda edge: edge.id not in self.primary):
            incoming[edge.target].append(edge)
        return incoming

    @cached_property
    def primary(self) -> dict[str, int]:
        """The nodes and edges of the primary path, with their places on it."""
        targets = [self.root]
        for source, target in pairwise(self.tree.primary_path):
            targets += [edge_id(source, target), target]
        return {target: place for place, target in enumerate(targets)}

    @cached_property
    def distance(self) -> dict[str, int]:
        """Half-steps from the root to each node and edge that it reaches."""
        outgoing: dict[str, list[Edge]] = {name: [] for name in self.tree.nodes}
        for edge in self.tree.edges:
            outgoing[edge.source].append(edge)
        distance, queue = {self.root: 0}, [self.root]
        for name in queue:
            for edge in outgoing[name]:
                distance[edge.id] = distance[name] + 1
                if edge.target not in distance:
                    distance[edge.target] = distance[name] + 2
                    queue.append(edge.target)
        return distance

    @cached_property
    def targets(self) -> list[str]:
        """Every node and edge id in the order of the matrix: the primary path, then each node after its edges."""
        others = (
            target
            for name in sorted(self.tree.nodes, key=self.distance.__getitem__)
            for target in (*(edge.id for edge in self.incoming[name]), name)
        )
        return list(dict.fromkeys((*self.primary, *others)))

    def node_of(self, target: str) -> str:
        return self.edges[target].target if target in self.edges else target

    def role(self, target: str) -> Role:
        return self.tree.nodes[self.node_of(target)].role

    def needs_evidence(self, name: str) -> bool:
        own = self.tree.nodes[name].evidence
        return self.tree.evidence if own is None else own

    @cached_property
    def parents_first(self) -> list[str]:
        parents = {name: [edge.source for edge in edges] for name, edges in self.incoming.items()}
        return list(TopologicalSorter(parents).static_order())

    @cached_property
    def depth(self) -> dict[str, int]:
        """The length of the longest path from the root to each node."""
        depth: dict[str, int] = {}
        for name in self.parents_first:
            depth[name] = max((depth[edge.source] + 1 for edge in self.incoming[name]), default=0)
        return depth

    @cached_property
    def objects(self) -> set[str]:
        return {slot for edge in self.tree.edges for slot in edge.invariants.objects}

    @cached_property
    def optional_slots(self) -> list[str]:
        return list(dict.fromkeys(slot for edge in self.tree.edges for slot in edge.invariants.scope_if_set))

    @cached_property
    def slots(self) -> set[str]:
        """Every slot that the tree or its wordings name."""
        slots = set(self.tree.anchors)
        for edge in self.tree.edges:
            slots.update(edge.invariants.carried, edge.invariants.cleared)
        return slots.union(*(PLACEHOLDER.findall(wording.text) for wording in self.wordings))
