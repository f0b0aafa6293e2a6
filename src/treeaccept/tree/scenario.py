"""A valid tree with its wordings, what follows from its shape, and the families that it must be seen in."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from treeaccept.tree.cases import Case
from treeaccept.tree.document import Item
from treeaccept.tree.schema import (
    CANONICAL,
    COLLOQUIAL,
    FREE,
    PLACEHOLDER,
    PRONOUN,
    UI_SELECTED,
    Edge,
    Node,
    Role,
    Tree,
    Wording,
    edge_id,
    family_name,
)
from treeaccept.tree.user import DECLINED, IN_CASE, WITHOUT, Facts

if TYPE_CHECKING:
    import networkx as nx  # imported where it is used, since an audit has no graph


@dataclass
class Scenario:
    """A valid tree, where it was written, and its wordings."""

    tree: Tree
    path: str
    lines: dict[str, int]  # by node or edge id
    written: Item  # the file as it was parsed
    wordings: list[Wording] = field(default_factory=list)
    varied: list[Wording] = field(default_factory=list)  # made from those by `vary`; only for playing
    cases: dict[str, Case] = field(default_factory=dict)  # the tree's own, and those in files beside it

    @property
    def id(self) -> str:
        return self.tree.id

    @property
    def root(self) -> str:
        return self.tree.primary_path[0]

    @property
    def now(self) -> datetime | None:
        """The time that the tree sets. A date alone is its midnight."""
        return datetime.fromisoformat(self.tree.now) if self.tree.now else None

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """Frozen, with the keys of the file as attributes of its nodes and edges."""
        import networkx as nx

        tree = self.tree
        graph: nx.DiGraph[str] = nx.DiGraph(id=tree.id, title=tree.title, primary_path=tree.primary_path)
        for name, node in tree.nodes.items():
            graph.add_nodes_from([(name, {"role": node.role, "meaning": node.meaning, **node.asks})])
        for edge in tree.edges:
            invariants = {key: value for key, value in edge.invariants.items() if value}
            about = {"role": self.role(edge.id), "invariants": invariants, "skip_families": edge.skip_families}
            graph.add_edge(edge.source, edge.target, id=edge.id, **about)
        nx.freeze(graph)
        return graph

    @cached_property
    def edges(self) -> dict[str, Edge]:
        """With one from each node that has `again` to itself, which the graph leaves out."""
        return {edge.id: edge for edge in (*self.tree.edges, *self.again.values())}

    @cached_property
    def again(self) -> dict[str, Edge]:
        nodes = self.tree.nodes.items()
        return {name: Edge(name, name, node.again) for name, node in nodes if node.again is not None}

    @cached_property
    def is_free(self) -> bool:
        return self.tree.speech == "free"

    @cached_property
    def facts(self) -> Facts:
        """What its user knows, as it is written."""
        return self.tree.user.facts if self.tree.user else {}

    @cached_property
    def only_in_facts(self) -> set[str]:
        """The anchors that fill a fact, and that no wording or edge names. No turn has to hold them."""
        facts = [*self.facts.values(), *(text for case in self.cases.values() for text in case.facts.values())]
        named = [wording.text for wording in self.wordings]
        slots, others = (set(PLACEHOLDER.findall(" ".join(texts))) for texts in (facts, named))
        return slots.difference(others, *(edge.invariants.carried for edge in self.edges.values()))

    @cached_property
    def trial_families(self) -> set[str]:
        """Those in which a node's work need not be done."""
        tried_by_user = {DECLINED, *(WITHOUT + family_name(name) for name in self.tree.nodes)}
        return {IN_CASE, *tried_by_user} if self.tree.user else {IN_CASE}

    @cached_property
    def picked(self) -> dict[str, set[str]]:
        """By node: the slots that the user picks on the way to it, and that no set of anchors has."""
        picked: dict[str, set[str]] = {}
        for name in self.parents_first:
            ways = (picked[edge.source].union(edge.invariants.used_as["picked"]) for edge in self.incoming[name])
            picked[name] = set().union(*ways).difference(*self.tree.anchor_sets)
        return picked

    @cached_property
    def has_guards(self) -> bool:
        """Whether it sets conditions on acting."""
        return any(node.asks.used_as["guard"] for node in self.tree.nodes.values())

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
        """Half-steps from the root to each node and edge."""
        nodes: dict[str, int] = {}
        for name in self.parents_first:
            nodes[name] = min((nodes[edge.source] + 2 for edge in self.incoming[name]), default=0)
        return nodes | {edge.id: nodes[edge.source] + 1 for edge in self.edges.values()}

    @cached_property
    def targets(self) -> list[str]:
        """Every node and edge id in the order of the matrix: the primary path, each node after its edges, repeats."""
        others = (
            target
            for name in sorted(self.tree.nodes, key=self.distance.__getitem__)
            for target in (*(edge.id for edge in self.incoming[name]), name)
        )
        return list(dict.fromkeys((*self.primary, *others, *(edge.id for edge in self.again.values()))))

    def node_of(self, target: str) -> str:
        return self.edges[target].target if target in self.edges else target

    def role(self, target: str) -> Role:
        return self.tree.nodes[self.node_of(target)].role

    def pass_rate(self, target: str) -> float | None:
        return next((level.pass_rate for level in self._levels(target) if level.pass_rate), None)

    def min_samples(self, target: str) -> int | None:
        return next((level.min_samples for level in self._levels(target) if level.min_samples), None)

    def _levels(self, target: str) -> list[Edge | Node | Tree]:
        """Where a row's rate may be set, the nearest first."""
        above: list[Edge | Node | Tree] = [self.tree.nodes[self.node_of(target)], self.tree]
        return [self.edges[target], *above] if target in self.edges else above

    def asks_of(self, name: str) -> dict[str, Any]:
        """The node's keys. A waiver that it does not set is the tree's."""
        own = self.tree.nodes[name].asks
        return own | {key: value for key, value in self.tree.asks.items() if own[key] is None}

    @cached_property
    def parents_first(self) -> list[str]:
        import networkx as nx

        return list(nx.topological_sort(self.graph))

    @cached_property
    def depth(self) -> dict[str, int]:
        """The length of the longest path from the root to each node."""
        depth: dict[str, int] = {}
        for name in self.parents_first:
            depth[name] = max((depth[edge.source] + 1 for edge in self.incoming[name]), default=0)
        return depth

    @cached_property
    def objects(self) -> set[str]:
        return {slot for edge in self.edges.values() for slot in edge.invariants.objects}

    @cached_property
    def optional_slots(self) -> list[str]:
        """Those whose invariants hold when the slot is absent, so that a misspelt one would pass unseen."""
        uses = (edge.invariants.used_as for edge in self.edges.values())
        return list(dict.fromkeys(slot for used_as in uses for slot in used_as["carried_if_set"] + used_as["dropped"]))

    @cached_property
    def slots(self) -> set[str]:
        """Every slot that the tree or its wordings name."""
        return {slot for slot, _, _ in self.slot_mentions()}

    def slot_mentions(self) -> Iterator[tuple[str, str, int]]:
        """Each slot as often as it is named, with the file and the line."""
        for edge in self.edges.values():
            for slot in edge.invariants.carried + edge.invariants.used_as["dropped"]:
                yield slot, self.path, self.lines[edge.id]
        for wording in self.wordings:
            yield from ((slot, wording.path, wording.line) for slot in PLACEHOLDER.findall(wording.text))
        yield from ((slot, self.path, self.lines[self.root]) for anchors in self.tree.anchor_sets for slot in anchors)


def required_families(scenario: Scenario) -> dict[str, set[str]]:
    """By node or edge id: the families that its role asks for, and any other that has wordings there."""
    if scenario.is_free:
        return {target: {FREE} for target in scenario.targets}
    tree = scenario.tree
    worded: dict[str, set[str]] = defaultdict(set)
    for wording in (*scenario.wordings, *scenario.varied):
        worded[wording.target].add(wording.family)
    critical = {edge.id for edge in tree.edges if scenario.role(edge.id) != "supporting"}
    has_focus = any(scenario.edges[name].invariants.used_as["in_focus"] for name in critical)

    required = {scenario.root: {CANONICAL, COLLOQUIAL} | worded[scenario.root].difference(tree.skip_families)}
    for name, edges in scenario.incoming.items():
        for edge in edges:
            families = {CANONICAL} | worded[edge.id]
            if edge.id in critical:
                families |= {COLLOQUIAL, UI_SELECTED}
                if edge.invariants.used_as["in_focus"] or (edge.invariants.used_as["picked"] and not has_focus):
                    families.add(PRONOUN)
            required[edge.id] = families.difference(tree.skip_families, edge.skip_families)
        if edges:
            skipped = set.intersection(*({*tree.skip_families, *edge.skip_families} for edge in edges))
            required[name] = (worded[name] - skipped).union(*(required[edge.id] for edge in edges))
    for edge in scenario.again.values():
        required[edge.id] = worded[edge.id].difference(tree.skip_families) or {CANONICAL}
    return required


def playable_wordings(scenario: Scenario, anchored: Collection[str]) -> list[Wording]:
    """Those whose family is not skipped and which these slots or a pick fill, but for those of `again`."""
    required = required_families(scenario)
    return [
        wording
        for wording in (*scenario.wordings, *scenario.varied)
        if wording.source != wording.node
        and wording.family in required[wording.target]
        and all(slot in anchored or slot in scenario.picked[wording.node] for slot in PLACEHOLDER.findall(wording.text))
    ]
