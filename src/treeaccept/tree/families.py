"""Which paraphrase families each node and edge must be seen in."""

from collections import defaultdict
from collections.abc import Collection

from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import CANONICAL, COLLOQUIAL, FREE, PLACEHOLDER, PRONOUN, UI_SELECTED, Wording


def required_families(scenario: Scenario) -> dict[str, set[str]]:
    """By node or edge id: the families that its role asks for, and any other that has wordings there."""
    if scenario.is_free:
        return {target: {FREE} for target in scenario.targets}
    tree = scenario.tree
    worded: dict[str, set[str]] = defaultdict(set)
    for wording in scenario.wordings:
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
    """Those whose family is not skipped and which these slots fill, but for the ones that ask a node again."""
    required = required_families(scenario)
    return [
        wording
        for wording in scenario.wordings
        if wording.source != wording.node
        and wording.family in required[wording.target]
        and all(slot in anchored for slot in PLACEHOLDER.findall(wording.text))
    ]
