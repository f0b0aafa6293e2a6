"""What a tree asks, waives and takes as given, in the words of the matrix. The diff finds weakenings in these."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from treeaccept.binding.rules import Rules
from treeaccept.dialogue.tools import Conventions
from treeaccept.tree.keys import Key, as_tuple, digest
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.user import MAX_DETOURS
from treeaccept.verdict.masked import shown_text, spelled, tree_value

WHOLE_TREE = "in the whole tree"
_WHOLE = 10_000  # characters; a text that was cut short could change unseen


def expects_of(scenario: Scenario, target: str, keys: Sequence[Key]) -> dict[str, list[str]]:
    node, edge = scenario.tree.nodes[scenario.node_of(target)], scenario.edges.get(target)
    asked = dict(node.asks)
    if edge:
        shared = [key.name for key in keys if key.shown_on_object_edges and edge.invariants.objects]
        asked = edge.invariants | {name: node.asks[name] for name in shared}
    shown = {key.name: _shown(key, asked[key.name]) for key in keys if asked.get(key.name) and not key.is_waiver}
    shown = {name: texts for name, texts in shown.items() if texts}
    return {"meaning": _texts(node.meaning)} | shown


def _shown(key: Key, value: Any) -> list[str]:
    return _texts(key.as_shown(value) if key.as_shown else value)


def _texts(value: Any) -> list[str]:
    values = _pairs(value) if isinstance(value, dict) else as_tuple(value)
    return [shown_text(item, _WHOLE) for item in values]


def _pairs(values: dict[str, Any]) -> list[str]:
    return [f"{name} = {tree_value(value, name)}" for name, value in values.items()]


def wordings_of(scenario: Scenario) -> dict[tuple[str, str], list[str]]:
    """By node or edge, and family. A node's wording is also that of each edge into it."""
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for wording in scenario.wordings:
        edges = [edge.id for edge in scenario.incoming[wording.node] if wording.source in (None, edge.source)]
        text = shown_text(wording.text, _WHOLE)
        for target in (wording.node, *edges):
            found[target, wording.family].add(text)
    return {row: sorted(texts) for row, texts in found.items()}


def anchors_of(scenario: Scenario) -> list[str]:
    sets = scenario.tree.anchor_sets
    return [] if sets[1:] else [spelled(pair) for pair in _pairs(sets[0])]


def anchor_set_lines(scenario: Scenario) -> list[str]:
    sets = scenario.tree.anchor_sets
    return [spelled(", ".join(sorted(_pairs(anchors)))) for anchors in sets] if sets[1:] else []


def waivers_of(scenario: Scenario) -> list[str]:
    tree = scenario.tree
    waivers = [f"{family} is skipped {WHOLE_TREE}" for family in tree.skip_families]
    waivers += ["speech is free, so no family of wordings is required"] if scenario.is_free else []
    waivers += [f"{family} is skipped on {edge.id}" for edge in tree.edges for family in edge.skip_families]
    if tree.user and tree.user.max_detours > MAX_DETOURS:
        waivers.append(f"a step may take {tree.user.max_detours} detours")
    asks = {name: scenario.asks_of(name) for name in tree.nodes}
    for key in tree.asks:
        waived = [name for name in tree.nodes if not asks[name][key]]
        places = [WHOLE_TREE] if len(waived) == len(tree.nodes) else [f"on {name}" for name in waived]
        waivers += [f"{key} is waived {place}" for place in places]
    return [spelled(waiver) for waiver in dict.fromkeys(waivers)]


def premises_of(scenario: Scenario, conventions: Conventions) -> list[str]:
    """The time, the tables and each `done_when`, so that a diff sees any change in them."""
    tree = scenario.tree
    premises = [f"now is {tree.now}"] if tree.now else []
    for name, table in sorted(tree.tables.items()):
        premises.append(f"table {name} ({digest(msgspec.json.encode(table, order='sorted').decode())})")
    for name, rule in conventions.done_when.items():
        premises.append(f"done_when of {name} ({digest(rule)}): {rule}")
    return list(map(shown_text, premises))


def aliases_and_defaults(rules: Rules) -> list[str]:
    aliases = [f"{slot} = {' = '.join(names)}" for slot, names in rules.aliases.items() if names]
    defaults = [f"{slot} is {tree_value(value, slot)} by default" for slot, value in rules.defaults.items()]
    return [spelled(line) for line in aliases + defaults]
