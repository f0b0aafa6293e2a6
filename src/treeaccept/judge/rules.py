"""The trees of a project, compiled once for judging."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treeaccept.binding.wordings import Matcher
from treeaccept.dialogue.labels import Labels
from treeaccept.judge.checks import CHECKS
from treeaccept.judge.step import Way, WayId
from treeaccept.logs.turn import Review
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Invariants, Wording


@dataclass(eq=False)
class Place:
    """A node of a tree. What it needs for judging is made when the first turn arrives."""

    rules: Rules
    scenario: Scenario
    name: str
    labels: Labels
    wordings: list[Wording]

    @cached_property
    def alone(self) -> Way:
        return self._way(None, Invariants())

    @cached_property
    def by_parent(self) -> dict[Place, Way]:
        places, edges = self.rules.places[self.scenario.id], self.scenario.incoming[self.name]
        return {places[edge.source]: self._way(edge.source, edge.invariants) for edge in edges}

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.wordings)

    def _way(self, source: str | None, invariants: Invariants) -> Way:
        scenario, tree = self.scenario, self.scenario.tree
        way = Way(
            id=WayId(scenario.id, source, self.name),
            scenario=scenario,
            node=tree.nodes[self.name],
            invariants=invariants,
            labels=self.labels,
            anchors=tree.anchors,
            objects=invariants.objects,
            carried=frozenset(invariants.carried),
            needs_evidence=scenario.needs_evidence(self.name),
        )
        way.checks = [(check.run, check) for check in CHECKS if check.applies(way)]
        return way


class Rules:
    def __init__(
        self, scenarios: Mapping[str, Scenario], aliases: Mapping[str, Sequence[str]], reviews: Mapping[str, Review]
    ) -> None:
        self.scenarios, self.aliases, self.reviews = scenarios, aliases, reviews
        self.places: dict[str, dict[str, Place]] = {}
        for scenario in scenarios.values():
            labels = Labels(scenario.slots, aliases)
            places = {name: Place(self, scenario, name, labels, []) for name in scenario.tree.nodes}
            for wording in scenario.wordings:
                places[wording.node].wordings.append(wording)
            self.places[scenario.id] = places
        self.labels = Labels(set().union(*(scenario.slots for scenario in scenarios.values())), aliases)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.scenarios, self.aliases, self.reviews)  # a worker compiles them for itself

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(wording for scenario in self.scenarios.values() for wording in scenario.wordings)

    @cached_property
    def by_capability(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for place in (place for places in self.places.values() for place in places.values()):
            for name in place.scenario.tree.nodes[place.name].capability:
                found.setdefault(name, []).append(place)
        return found
