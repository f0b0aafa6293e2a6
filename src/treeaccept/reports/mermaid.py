"""A scenario's tree as a Mermaid diagram, with the broken parts marked."""

import re
from collections import defaultdict
from itertools import pairwise

from treeaccept.reports.words import MARKS, worst
from treeaccept.text.printable import clip, counted
from treeaccept.tree.schema import edge_id
from treeaccept.verdict.matrix import ScenarioResult, Status

MAX_EDGES = 100  # well inside Mermaid's limits of 500 edges and 50,000 characters
_COLOURS = {"partial": "#bf8700", "fail": "#cf222e"}


def diagram(scenario: ScenarioResult) -> str:
    statuses: dict[str, list[Status]] = defaultdict(list)
    for row in scenario.rows:
        statuses[row.id].append(row.status)
    status = {target: worst(found) for target, found in statuses.items()}
    primary = {edge_id(*pair) for pair in pairwise(scenario.primary_path)}
    edges = list(dict.fromkeys(row.id for row in scenario.rows if row.kind == "edge"))
    left_out = len(edges) - MAX_EDGES
    if left_out > 0:
        edges = sorted(edges, key=lambda edge: status[edge] == status[edge.split("->", 1)[1]] == "pass")[:MAX_EDGES]
    names = {name: None for edge in edges for name in edge.split("->", 1)}
    ids = {name: f"n{place}" for place, name in enumerate(names)}

    lines = ["flowchart LR"]
    for name in names:
        mark = "" if status[name] == "pass" else f"{MARKS[status[name]]} "
        lines.append(f'  {ids[name]}["{mark}{_label(name)}"]')
        if mark:
            lines.append(f"  style {ids[name]} stroke:{_COLOURS[status[name]]},stroke-width:3px")
    for place, edge in enumerate(edges):
        source, target = edge.split("->", 1)
        mark = "" if status[edge] == "pass" else f'|"{MARKS[status[edge]]} {status[edge]}"|'
        lines.append(f"  {ids[source]} {'==>' if edge in primary else '-->'}{mark} {ids[target]}")
        if mark:
            lines.append(f"  linkStyle {place} stroke:{_COLOURS[status[edge]]}")
    note = f"\n\nThe picture leaves out {counted(left_out, 'edge')}." if left_out > 0 else ""
    return "```mermaid\n" + "\n".join(lines) + "\n```" + note


def _label(name: str) -> str:
    return re.sub(r"[^\w .-]", lambda found: f"#{ord(found[0])};", clip(name, 30))
