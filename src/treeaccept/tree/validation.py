"""A tree file to a scenario, refusing every shape that cannot be judged."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from msgspec import structs

from treeaccept.errors import suggest
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import Edge, Invariants, Tree, edge_id


def load_tree(document: Document) -> Scenario | None:
    """`None` where the document has problems."""
    tree = convert(document, Tree)
    if tree.nodes is None:
        return None
    lines = {name: document.line("nodes", name) for name in tree.nodes}
    edges = _sound_edges(document, tree, lines)
    _check_nodes(document, tree, lines)
    _check_acyclic(document, edges, lines)
    if root := _only_root(document, tree, lines):
        _check_primary_path(document, tree, root, lines)
        reached = Scenario(structs.replace(tree, primary_path=(root,), edges=tuple(edges)), "", lines).distance
        for name in tree.nodes:
            if name not in reached:
                document.fault(lines[name], f"the root does not reach `{name}`; add an edge to it, or remove it")
    return None if document.problems else Scenario(tree, document.path, lines)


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
        if _role(tree, edge.target) == "critical_child" and edge.invariants == Invariants():
            document.fault(line, f"the critical edge `{edge.id}` has no invariant; say what must survive the step")
        for slot in edge.invariants.cleared:
            if slot in edge.invariants.carried:
                document.fault(line, f"`{edge.id}` both carries and clears `{slot}`; keep one of the two")
    return sound


def _role(tree: Tree, name: str) -> str | None:
    return getattr(tree.nodes[name], "role", None)


def _check_nodes(document: Document, tree: Tree, lines: dict[str, int]) -> None:
    for name in tree.nodes:
        if "->" in name or not name.strip():
            document.fault(lines[name], f"`{name}` cannot be a node id; use a name without `->`")
        for forbidden in getattr(tree.nodes[name], "must_not_call", ()):
            if "," in forbidden:  # it would match nothing, and so always pass
                document.fault(lines[name], f"`must_not_call` has the one name `{forbidden}`; write a list as [a, b]")
    if not {"critical_child", None} & {_role(tree, name) for name in tree.nodes}:
        document.fault(document.line("nodes"), "no node is a `critical_child`; give the main follow-up that role")


def _only_root(document: Document, tree: Tree, lines: dict[str, int]) -> str | None:
    roots = [name for name in tree.nodes if _role(tree, name) == "root"]
    if not roots:
        document.fault(document.line("nodes"), "no node is the `root`; give the first question that role")
    for name in roots[1:]:
        document.fault(lines[name], f"`{name}` is a second `root`, after `{roots[0]}`; give it its own tree")
    return roots[0] if roots else None


def _check_acyclic(document: Document, edges: list[Edge], lines: dict[str, int]) -> None:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        sorter.add(edge.target, edge.source)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1]
        line = max(lines[edge_id(*pair)] for pair in pairwise(cycle))
        document.fault(
            line, f"the edges form a cycle, {' -> '.join(cycle)}; remove one, or give the repeat its own node"
        )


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
