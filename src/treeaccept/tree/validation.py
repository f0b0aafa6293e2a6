"""A tree file to a scenario, refusing every shape that cannot be judged."""

from datetime import datetime
from itertools import pairwise
from typing import Any

import networkx as nx

from treeaccept.errors import suggest
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document
from treeaccept.tree.keys import Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Edge, Tree, edge_id
from treeaccept.tree.written import as_tree, tree_model


def load_tree(document: Document, keys: tuple[Key, ...]) -> Scenario | None:
    """`None` where the document has problems."""
    written: Any = convert(document, tree_model(keys))
    if written.nodes is None:
        return None
    tree = as_tree(written, keys)
    lines = {name: document.line("nodes", name) for name in tree.nodes}
    tree.edges = _sound_edges(document, tree, lines)
    scenario = Scenario(tree, document.path, lines, document.root)
    _check_nodes(document, tree, lines)
    _check_values(document, tree, lines, keys)
    _check_acyclic(document, scenario)
    _check_anchors(document, tree)
    _check_root(document, scenario)
    return None if document.problems else scenario


def _sound_edges(document: Document, tree: Tree, lines: dict[str, int]) -> tuple[Edge, ...]:
    """Those between known nodes, each once. Their lines are added to `lines`."""
    sound = []
    for place, edge in enumerate(tree.edges):
        line = document.line("edges", place)
        if unknown := [name for name in (edge.source, edge.target) if name not in tree.nodes]:
            for name in filter(None, unknown):
                document.fault(line, f"the edge names an unknown node `{name}`; {suggest(name, tree.nodes)}")
            continue
        if edge.id in lines:
            document.fault(line, f"duplicate edge `{edge.id}`, first on line {lines[edge.id]}; merge the two")
            continue
        lines[edge.id] = line
        sound.append(edge)
        node = tree.nodes[edge.target]
        if node.role == "critical_child" and not any(edge.invariants.values()) and not node.asks.used_as["guard"]:
            document.fault(line, f"the critical edge `{edge.id}` has no invariant; say what must survive the step")
        for slot in edge.invariants.used_as["dropped"]:
            if slot in edge.invariants.carried:
                document.fault(line, f"`{edge.id}` both carries and clears `{slot}`; keep one of the two")
    return tuple(sound)


def _check_nodes(document: Document, tree: Tree, lines: dict[str, int]) -> None:
    for name, node in tree.nodes.items():
        if node.again is not None:
            lines[edge_id(name, name)] = line = document.line("nodes", name, "again")
            if not any(node.again.values()):
                document.fault(line, "`again` has no invariant; say what must survive, as in `again: {scope: [date]}`")
        if "->" in name or not name.strip():
            document.fault(lines[name], f"`{name}` cannot be a node id; use a name without `->`")
        if name in tree.tables:
            document.fault(document.line("tables", name), f"`{name}` is both a table and a node; rename the table")
    if not {"critical_child", None} & {node.role for node in tree.nodes.values()}:
        document.fault(document.line("nodes"), "no node is a `critical_child`; give the main follow-up that role")


def _check_values(document: Document, tree: Tree, lines: dict[str, int], keys: tuple[Key, ...]) -> None:
    """Those of the right type that still cannot be judged."""
    places = {name: node.asks for name, node in tree.nodes.items()} | {edge.id: edge.invariants for edge in tree.edges}
    for key in keys:
        for target, asks in places.items():
            if not key.refusal or not (value := asks.get(key.name)):
                continue
            for rule in value if key.names_rules else [None]:
                if message := key.refusal(value if rule is None else {rule: value[rule]}, tree):
                    line = lines[target] if rule is None else document.line("nodes", target, key.name, rule)
                    document.fault(line, message)
    try:
        datetime.fromisoformat(tree.now or "2024-05-15")
    except ValueError:
        document.fault(document.line("now"), f"`now` is `{tree.now}`; write it as 2024-05-15 or 2024-05-15T15:00:00")


def _check_acyclic(document: Document, scenario: Scenario) -> None:
    try:
        scenario.parents_first  # noqa: B018
    except nx.NetworkXUnfeasible:
        cycle = [edge[:2] for edge in nx.find_cycle(scenario.graph)]
        names = " -> ".join([cycle[0][0], *(target for _, target in cycle)])
        line = max(scenario.lines[edge_id(*edge)] for edge in cycle)
        mend = "remove one, or give the repeat its own node" if cycle[1:] else "give the node `again` instead"
        document.fault(line, f"the edges form a cycle, {names}; {mend}")


def _check_anchors(document: Document, tree: Tree) -> None:
    seen: set[str] = set()
    for number, anchors in enumerate(tree.anchor_sets):
        place = ("anchors", number) if document.get("anchors", number) else ("anchors",)
        for slot in (slot for slot, value in anchors.items() if isinstance(value, list)):
            mend = f"to play several values, write a list of sets: `anchors: [{{{slot}: A}}, {{{slot}: B}}]`"
            document.fault(document.line(*place, slot), f"the anchor `{slot}` is a list, not one value; {mend}")
        content = repr(sorted(anchors.items()))
        if not anchors and len(tree.anchor_sets) > 1:
            document.fault(document.line(*place), "this set of anchors is empty; fill it in or remove it")
        elif content in seen:
            document.fault(document.line(*place), "this set of anchors repeats an earlier one; change or remove it")
        seen.add(content)


def _check_root(document: Document, scenario: Scenario) -> None:
    """There is one, it reaches every node, and the primary path leads from it."""
    tree, lines = scenario.tree, scenario.lines
    root, *others = [name for name, node in tree.nodes.items() if node.role == "root"] or [""]
    if not root:
        document.fault(document.line("nodes"), "no node is the `root`; give the first question that role")
        return
    for name in others:
        document.fault(lines[name], f"`{name}` is a second `root`, after `{root}`; give it its own tree")
    for name in sorted(tree.nodes.keys() - nx.descendants(scenario.graph, root) - {root}):
        document.fault(lines[name], f"the root does not reach `{name}`; add an edge to it, or remove it")
    line = document.line("primary_path")
    if tree.primary_path is not None and tree.primary_path[:1] != (root,):
        document.fault(line, f"`primary_path` does not start at the root; write it as `[{root}, ...]`")
    for source, target in pairwise(tree.primary_path or ()):
        if target not in tree.nodes:
            document.fault(line, f"`primary_path` names an unknown node `{target}`; {suggest(target, tree.nodes)}")
        elif source in tree.nodes and edge_id(source, target) not in lines:
            document.fault(line, f"`primary_path` steps from `{source}` to `{target}`; add that edge, or mend the path")
