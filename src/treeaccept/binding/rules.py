"""The trees of a project, compiled once for binding turns to them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treeaccept.binding.step import Transition, TransitionId
from treeaccept.binding.wordings import Matcher
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.dialogue.tools import conventions_of
from treeaccept.logs.opinions import Opinions
from treeaccept.logs.turn import Review
from treeaccept.settings import Config
from treeaccept.tree.keys import Asks
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Wording


@dataclass(eq=False)
class TreeNode:
    """A node of a tree. What it needs for judging is made when the first turn arrives."""

    rules: Rules
    scenario: Scenario
    name: str
    labels: Labels
    wordings: list[Wording]

    @property
    def tools(self) -> tuple[str, ...]:
        return self.scenario.tree.nodes[self.name].tools

    @cached_property
    def without_parent(self) -> Transition:
        return self._transition(None, Asks())

    @cached_property
    def by_parent(self) -> dict[TreeNode, Transition]:
        nodes, edges = self.rules.nodes[self.scenario.id], self.scenario.incoming[self.name]
        return {nodes[edge.source]: self._transition(edge.source, edge.invariants) for edge in edges}

    @cached_property
    def again(self) -> Transition | None:
        """How it follows itself."""
        invariants = self.scenario.tree.nodes[self.name].again
        return None if invariants is None else self._transition(self.name, invariants)

    @cached_property
    def below(self) -> set[str]:
        import networkx as nx  # here, since an audit has no graph

        return nx.descendants(self.scenario.graph, self.name)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """What its calls hold in the tree's slots that they leave out."""
        named = {self.labels.slot(slot): value for slot, value in self.rules.defaults.items()}
        return {slot: value for slot, value in named.items() if slot in self.scenario.slots}

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.wordings)

    def _transition(self, source: str | None, invariants: Asks) -> Transition:
        node = self.scenario.tree.nodes[self.name]
        return Transition(
            id=TransitionId(self.scenario.id, source, self.name),
            scenario=self.scenario,
            node=node,
            invariants=invariants,
            asks=self.scenario.asks_of(self.name) | invariants,
            labels=self.labels,
            defaults=self.defaults,
            tools=node.tools,
            is_again=source == self.name,
            picked=next(iter(invariants.used_as["picked"]), None),
            objects=invariants.objects,
            carried=frozenset(invariants.carried),
        )


class Rules:
    def __init__(
        self,
        scenarios: Mapping[str, Scenario],
        config: Config,
        reviews: Mapping[str, Review],
        opinions: Opinions | None = None,
    ) -> None:
        self.scenarios, self.config, self.reviews = scenarios, config, reviews
        self.opinions = opinions or Opinions()  # of the models that have their say
        self.aliases, self.defaults = config.aliases, config.defaults
        self.conventions = conventions_of(config, scenarios.values())
        self.nodes: dict[str, dict[str, TreeNode]] = {}  # by scenario and name
        for scenario in scenarios.values():
            labels = Labels(scenario.slots, self.aliases)
            nodes = {name: TreeNode(self, scenario, name, labels, []) for name in scenario.tree.nodes}
            for wording in scenario.wordings:
                nodes[wording.node].wordings.append(wording)
            self.nodes[scenario.id] = nodes
        self.labels = Labels(set().union(*(scenario.slots for scenario in scenarios.values())), self.aliases)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.scenarios, self.config, self.reviews, self.opinions)  # a worker compiles them itself

    def without_opinions(self) -> Rules:
        return Rules(self.scenarios, self.config, self.reviews)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(wording for scenario in self.scenarios.values() for wording in scenario.wordings)

    @cached_property
    def by_tool(self) -> dict[str, list[TreeNode]]:
        found: dict[str, list[TreeNode]] = {}
        for node in (node for nodes in self.nodes.values() for node in nodes.values()):
            for tool in node.tools:
                found.setdefault(tool, []).append(node)
        return found
