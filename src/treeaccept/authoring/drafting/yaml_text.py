"""YAML written line by line, so that each guess can have its comment."""

from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx
import yaml

from treeaccept.privacy import with_placeholders

HEADER = "# Drafted from a log, which shows what the assistant does and not what it should do. See each REVIEW.\n"
_WIDTH = 110


def tree_text(
    head: list[str],
    graph: "nx.DiGraph[str]",
    primary_path: list[str],
    node_lines: Callable[[str], Iterable[str]],
    edge_lines: Callable[[str, str], Iterable[str]],
) -> str:
    """A tree's file. The primary path comes first, and parents before their children."""
    order = list(dict.fromkeys([*primary_path, *nx.topological_sort(graph)]))
    nodes = (line for node in order for line in (f"  {flow(node)}:", *node_lines(node)))
    edges = (line for edge in graph.in_edges(order) for line in edge_lines(*edge))
    return HEADER + "\n".join([*head, "", "nodes:", *nodes, "", "edges:", *edges]) + "\n"


def flow(value: Any) -> str:
    """One YAML value on one line."""
    style = '"' if not str(value).isprintable() or "\\n" in repr(value) else None
    text = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=10**9, sort_keys=False
    )
    return text.strip()[1:-1]


def key_line(key: str, value: Any, indent: int = 0, note: str | None = None) -> str:
    """A long list or map gets a line for each item. Personal data becomes placeholders."""
    value, margin, comment = with_placeholders(value), " " * indent, f"  # REVIEW: {note}" if note else ""
    line = f"{margin}{key}: {flow(value)}"
    if len(line) <= _WIDTH or not isinstance(value, list | dict):
        return line + comment
    if isinstance(value, dict):
        items = [f"{flow(name)}: {flow(inner)}" for name, inner in value.items()]
    else:
        items = [f"- {flow(item)}" for item in value]
    return f"\n{margin}  ".join([f"{margin}{key}:{comment}", *items])
