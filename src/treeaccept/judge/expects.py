"""What a tree asks, as the matrix shows it."""

from typing import Any

from msgspec import structs

from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.masked import quoted, spelled


def _texts(value: Any, slot: str | None = None) -> list[str]:
    values = value if isinstance(value, tuple) else [value] if value else []
    return [spelled(quoted(item, slot, limit=10_000)) for item in values]


def expects_of(scenario: Scenario, target: str) -> dict[str, list[str]]:
    node = scenario.tree.nodes[scenario.node_of(target)]
    asked: dict[str, Any] = {"meaning": node.meaning}
    if target in scenario.edges:
        invariants = scenario.edges[target].invariants
        asked |= structs.asdict(invariants)
        if invariants.objects:
            asked["intent"] = node.intent
    else:
        asked |= {key: value for key, value in structs.asdict(node).items() if key not in ("role", "evidence")}
        asked["order"] = node.order and f"{node.order.by} {node.order.direction}"
        if isinstance(node.fields, dict):
            asked["fields"] = tuple(
                f"{label} = {spelled(quoted(value, label))}" for label, value in node.fields.items()
            )
    return {key: texts for key, value in asked.items() if (texts := _texts(value))}


def anchors_of(scenario: Scenario) -> list[str]:
    return [spelled(f"{slot} = {spelled(quoted(value, slot))}") for slot, value in scenario.tree.anchors.items()]


def waivers_of(scenario: Scenario) -> list[str]:
    tree = scenario.tree
    waivers = [f"{family} is skipped in the whole tree" for family in tree.skip_families]
    waivers += [f"{family} is skipped on {edge.id}" for edge in tree.edges for family in edge.skip_families]
    waived = [name for name in tree.nodes if not scenario.needs_evidence(name)]
    places = ["in the whole tree"] if len(waived) == len(tree.nodes) else [f"on {name}" for name in waived]
    return [spelled(waiver) for waiver in dict.fromkeys(waivers + [f"evidence is waived {place}" for place in places])]
