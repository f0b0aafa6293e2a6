"""A valid tree with its wordings, and what follows from its shape."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec

from treeaccept.tree.schema import PLACEHOLDER, Edge, Role, Tree, Wording, edge_id

if TYPE_CHECKING:
    import networkx as nx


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
        """Those whose invariants hold when the slot is absent, so that a misspelt one would pass unseen."""
        rules = (edge.invariants for edge in self.tree.edges)
        return list(dict.fromkeys(slot for found in rules for slot in (*found.scope_if_set, *found.cleared)))

    @cached_property
    def slots(self) -> set[str]:
        """Every slot that the tree or its wordings name."""
        slots = set(self.tree.anchors)
        for edge in self.tree.edges:
            slots.update(edge.invariants.carried, edge.invariants.cleared)
        return slots.union(*(PLACEHOLDER.findall(wording.text) for wording in self.wordings))
