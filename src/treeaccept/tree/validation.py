"""A tree file to a scenario, refusing every shape that cannot be judged."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import networkx as nx

from treeaccept.errors import suggest
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document
from treeaccept.tree.keys import Asks, Key
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import AnchorSet, Edge, Tree, edge_id
from treeaccept.tree.written import tree_file


def load_tree(document: Document, keys: tuple[Key, ...]) -> Scenario | None:
    """`None` where the document has problems."""
    written: Any = convert(document, tree_file(keys).model)
    if written.nodes is None:
        return None
    tree = tree_file(keys).tree(written)
    lines = {name: document.line("nodes", name) for name in tree.nodes}
    edges = _sound_edges(document, tree, lines)
    graph = _graph(tree, edges)
    _check_nodes(document, tree, lines)
    _check_values(document, tree, keys, [(node.asks, lines[name]) for name, node in tree.nodes.items() if node])
    _check_values(document, tree, keys, [(edge.invariants, lines[edge.id]) for edge in edges])
    _check_rules(document, tree, keys)
    _check_acyclic(document, graph, lines)
    _check_anchors(document, tree.anchor_sets)
    if root := _only_root(document, tree, lines):
        _check_primary_path(document, tree, root, lines)
        for name in sorted(tree.nodes.keys() - nx.descendants(graph, root) - {root}):
            document.fault(lines[name], f"the root does not reach `{name}`; add an edge to it, or remove it")
    return None if document.problems else Scenario(tree, graph, document.path, lines, document.root)


def _graph(tree: Tree, edges: list[Edge]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph(id=tree.id, title=tree.title, primary_path=tree.primary_path)
    for name, node in tree.nodes.items():
        graph.add_nodes_from([(name, {"role": node.role, "meaning": node.meaning, **node.asks} if node else {})])
    for edge in edges:
        graph.add_edge(
            edge.source,
            edge.target,
            id=edge.id,
            role=_role(tree, edge.target),
            invariants={key: value for key, value in edge.invariants.items() if value},
            skip_families=edge.skip_families,
        )
    nx.freeze(graph)
    return graph


def _check_values(document: Document, tree: Tree, keys: Sequence[Key], places: list[tuple[Asks, int]]) -> None:
    for key in (key for key in keys if not key.names_rules):
        for asks, line in places:
            if key.refusal and asks.get(key.name) and (message := key.refusal(asks[key.name], tree)):
                document.fault(line, message)


def _check_rules(document: Document, tree: Tree, keys: Sequence[Key]) -> None:
    for name in tree.tables.keys() & tree.nodes.keys():
        document.fault(document.line("tables", name), f"`{name}` is both a table and a node; rename the table")
    for key in (key for key in keys if key.names_rules):
        for name, node in tree.nodes.items():
            for rule, text in ((node and node.asks[key.name]) or {}).items():
                if key.refusal and (message := key.refusal({rule: text}, tree)):
                    document.fault(document.line("nodes", name, key.name, rule), message)


def _sound_edges(document: Document, tree: Tree, lines: dict[str, int]) -> list[Edge]:
    sound = []
    for place, edge in enumerate(tree.edges):
        line = document.line("edges", place)
        unknown = [name for name in (edge.source, edge.target) if name not in tree.nodes]
        for name in filter(None, unknown):
            document.fault(line, f"the edge names an unknown node `{name}`; {suggest(name, tree.nodes)}")
        if unknown:
            continue
        if edge.id in lines:
            document.fault(line, f"duplicate edge `{edge.id}`, first on line {lines[edge.id]}; merge the two")
            continue
        lines[edge.id] = line
        sound.append(edge)
        is_critical = _role(tree, edge.target) == "critical_child"
        if is_critical and not any(edge.invariants.values()) and not tree.nodes[edge.target].asks.used_as["guard"]:
            document.fault(line, f"the critical edge `{edge.id}` has no invariant; say what must survive the step")
        for slot in edge.invariants.used_as["dropped"]:
            if slot in edge.invariants.carried:
                document.fault(line, f"`{edge.id}` both carries and clears `{slot}`; keep one of the two")
    return sound


def _role(tree: Tree, name: str) -> str | None:
    return getattr(tree.nodes[name], "role", None)


def _check_nodes(document: Document, tree: Tree, lines: dict[str, int]) -> None:
    for name, node in tree.nodes.items():
        if node and node.again is not None:
            lines[edge_id(name, name)] = line = document.line("nodes", name, "again")
            if not any(node.again.values()):
                document.fault(line, "`again` has no invariant; say what must survive, as in `again: {scope: [date]}`")
        if "->" in name or not name.strip():
            document.fault(lines[name], f"`{name}` cannot be a node id; use a name without `->`")
    if not {"critical_child", None} & {_role(tree, name) for name in tree.nodes}:
        document.fault(document.line("nodes"), "no node is a `critical_child`; give the main follow-up that role")


def _only_root(document: Document, tree: Tree, lines: dict[str, int]) -> str | None:
    roots = [name for name in tree.nodes if _role(tree, name) == "root"]
    if not roots:
        document.fault(document.line("nodes"), "no node is the `root`; give the first question that role")
    for name in roots[1:]:
        document.fault(lines[name], f"`{name}` is a second `root`, after `{roots[0]}`; give it its own tree")
    return roots[0] if roots else None


def _check_acyclic(document: Document, graph: "nx.DiGraph[str]", lines: dict[str, int]) -> None:
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [edge[:2] for edge in nx.find_cycle(graph)]
        names = " -> ".join([cycle[0][0], *(target for _, target in cycle)])
        line = max(lines[edge_id(*edge)] for edge in cycle)
        mend = "remove one, or give the repeat its own node" if cycle[1:] else "give the node `again` instead"
        document.fault(line, f"the edges form a cycle, {names}; {mend}")


def _check_primary_path(document: Document, tree: Tree, root: str, lines: dict[str, int]) -> None:
    if tree.primary_path is None:
        return
    line = document.line("primary_path")
    if tree.primary_path[:1] != (root,):
        document.fault(line, f"`primary_path` does not start at the root; put `{root}` first")
    for source, target in pairwise(tree.primary_path):
        if target not in tree.nodes:
            document.fault(line, f"`primary_path` names an unknown node `{target}`; {suggest(target, tree.nodes)}")
        elif source in tree.nodes and edge_id(source, target) not in lines:
            document.fault(line, f"`primary_path` steps from `{source}` to `{target}`; add that edge, or mend the path")


def _check_anchors(document: Document, sets: tuple[AnchorSet, ...]) -> None:
    written = document.get("anchors")
    is_list = written is not None and isinstance(written.value, list)
    for number, anchors in enumerate(sets):
        place = ("anchors", number) if is_list else ("anchors",)
        for slot in (slot for slot, value in anchors.items() if isinstance(value, list)):
            mend = f"to play several values, write a list of sets: `anchors: [{{{slot}: A}}, {{{slot}: B}}]`"
            document.fault(document.line(*place, slot), f"the anchor `{slot}` is a list, not one value; {mend}")
        if is_list and not anchors and len(sets) > 1:
            document.fault(document.line(*place), "this set of anchors is empty; fill it in or remove it")
        elif anchors in sets[:number]:
            document.fault(document.line(*place), "this set of anchors repeats an earlier one; change or remove it")
