"""A first tree and its wordings, as commented YAML, from what a log shows."""

from collections import Counter, defaultdict
from typing import Any

import msgspec
import networkx as nx

from treeaccept.authoring import guess
from treeaccept.authoring.guess_wordings import guess_wordings
from treeaccept.authoring.visits import Observed
from treeaccept.authoring.yaml_text import HEADER, flow, key_line
from treeaccept.checks.answer import DirectAnswer
from treeaccept.checks.carry_over import FocusObject, RouteFamily, SelectedObject
from treeaccept.checks.evidence import HasEvidence
from treeaccept.files import json_line
from treeaccept.privacy import mask_credentials
from treeaccept.text.printable import clip, counted, one_line, some_of
from treeaccept.tree.schema import FREE, PLACEHOLDER, PRONOUN, UI_SELECTED, edge_id

RARE = 0.02  # an edge with a smaller share of its node's arrivals is noise
COMMON = 0.05  # a node with this share of the root's visits is critical


class TreeDraft:
    def __init__(self, name: str, observed: Observed) -> None:
        self.name, self.observed = name, observed
        self.root = observed.openings.most_common(1)[0][0]
        self.graph = self._acyclic()
        self._add_invariants()
        self.primary = self._primary_path()
        self.critical = self._critical()
        objects: dict[str, set[str]] = defaultdict(set)
        for _, node, edge in self.graph.edges(data=True):
            found = edge["invariants"]
            objects[node] |= {found[key] for key in (SelectedObject.name, FocusObject.name) if key in found}
        self.wordings = {} if observed.is_free_talk else guess_wordings(observed, objects)
        self.anchors = self._anchors()

    def _acyclic(self) -> "nx.DiGraph[str]":
        """The most travelled steps first; one that would close a cycle is left out."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from([self.root, *self.observed.visits])
        for (source, target), steps in sorted(self.observed.steps.items(), key=lambda item: -len(item[1])):
            arrivals = len(self.observed.visits[target])
            is_noise = graph.in_degree(target) and (len(steps) < RARE * arrivals or len(steps) == 1 < arrivals / 8)
            if target != self.root and not is_noise and not nx.has_path(graph, target, source):
                graph.add_edge(source, target, count=len(steps))
        unreached = [node for node in graph if node != self.root and not graph.in_degree(node)]
        graph.add_edges_from(((self.root, node) for node in unreached), count=0)
        return graph

    def _primary_path(self) -> list[str]:
        """The commonest step each time, for as long as many users go on."""
        path, first = [self.root], 0
        while onward := self.graph[path[-1]]:
            node = max(onward, key=lambda node: onward[node]["count"])
            first = first or onward[node]["count"]
            if onward[node]["count"] < first / 4:
                break
            path.append(node)
        return path

    def _add_invariants(self) -> None:
        steps = {edge: self.observed.steps.get(edge, []) for edge in self.graph.edges}
        objects = {slot for found in steps.values() if (slot := guess.picked_slot(found))}
        given = {slot for visits in self.observed.visits.values() for visit in visits for slot in visit.given}
        for edge, found in steps.items():
            invariants, notes = guess.invariants(found, objects, given) if found else ({}, [])
            self.graph.edges[edge].update(invariants=invariants, notes=notes)

    def _critical(self) -> set[str]:
        """A critical node's edges need invariants, so those that carry nothing are dropped."""
        critical, enough = set(), COMMON * len(self.observed.visits[self.root])
        on_path = set(zip(self.primary, self.primary[1:], strict=False))
        for node in list(self.graph):
            edges = list(self.graph.in_edges(node))
            bare = [edge for edge in edges if not self.graph.edges[edge]["invariants"]]
            is_common = node in self.primary or len(self.observed.visits[node]) >= enough
            if is_common and len(bare) < len(edges) and on_path.isdisjoint(bare):
                critical.add(node)
                self.graph.remove_edges_from(bare)
        if not critical:
            critical.add(self.primary[1])
            for *_, edge in self.graph.in_edges(self.primary[1], data=True):
                edge.update(invariants={RouteFamily.name: True}, notes=["no slot survived; say what must"])
        return critical

    def tree_yaml(self) -> str:
        visits = [visit for found in self.observed.visits.values() for visit in found]
        lines = [
            key_line("id", self.name),
            key_line("primary_path", self.primary, note="the steps that users took most"),
        ]
        if self.observed.is_free_talk:
            lines.insert(1, key_line("speech", FREE))
        if self.anchors:
            lines.append(key_line("anchors", self.anchors, note="the commonest values"))
        if not any(visit.evidence for visit in visits):
            lines.append(key_line(HasEvidence.name, False, note="the log records none"))
        seen = {family for families in self.wordings.values() for family in families}
        skipped = [family for family in (UI_SELECTED, PRONOUN) if family not in seen]
        if skipped and not self.observed.is_free_talk:
            lines.append(key_line("skip_families", skipped, note="not in the log; remove what your users do say"))
        order = list(dict.fromkeys([*self.primary, *nx.topological_sort(self.graph)]))
        lines += ["", "nodes:", *(line for node in order for line in self._node_lines(node)), "", "edges:"]
        for source, target in self.graph.in_edges(order):
            edge = self.graph.edges[source, target]
            note = "; ".join([f"taken {counted(edge['count'], 'time')}", *filter(None, [some_of(edge["notes"], 3)])])
            lines += [f"  # REVIEW: {one_line(note)}", "  - " + key_line("from", source), key_line("to", target, 4)]
            lines += ["    invariants:"] * bool(edge["invariants"])
            lines += [key_line(key, value, 6) for key, value in edge["invariants"].items()]
        return HEADER + "\n".join(lines) + "\n"

    def _node_lines(self, node: str) -> list[str]:
        visits = self.observed.visits[node]
        role = "root" if node == self.root else "critical_child" if node in self.critical else "supporting"
        slots = [slot for slot in visits[0].held if PLACEHOLDER.fullmatch(f"{{{slot}}}")]
        picked = (edge["invariants"].get(SelectedObject.name) for edge in self.graph[node].values())
        checks = guess.node_checks(visits, slots, {slot: self.anchors[slot] for slot in picked if slot in self.anchors})
        meaning = " ".join(node.replace("_", " ").split()).capitalize() or node
        lines = [
            f"  {flow(node)}:",
            key_line("role", role, 4, f"seen {counted(len(visits), 'time')}"),
            key_line("meaning", clip(meaning, 100), 4, "say it in your words"),
            *(key_line(key, value, 4) for key, value in checks.items()),
        ]
        if not checks.keys() & {DirectAnswer.name, "must_say"}:
            lines.append("    # REVIEW: add `direct_answer` or `must_say`, so that usefulness can be judged")
        return lines

    def _anchors(self) -> dict[str, Any]:
        texts = (text for families in self.wordings.values() for texts in families.values() for text in texts)
        values: dict[str, Counter[str]] = {slot: Counter() for text in texts for slot in PLACEHOLDER.findall(text)}
        for visit in (visit for visits in self.observed.visits.values() for visit in visits):
            for slot in visit.given.keys() & values.keys():
                values[slot][json_line(visit.given[slot])] += visit.given[slot] is not None
        commonest = {slot: msgspec.json.decode(counts.most_common(1)[0][0]) for slot, counts in sorted(values.items())}
        return {slot: value for slot, value in commonest.items() if not isinstance(value, list)}  # no anchor can be one

    def wordings_yaml(self) -> str:
        lines = [
            "# REVIEW: what users said. Where the log has no tags, the families are guesses.",
            key_line("scenario", self.name),
        ]
        placed: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for node, families in self.wordings.items():
            parents = self.graph.pred[node].items()
            focused = [source for source, edge in parents if FocusObject.name in edge["invariants"]]
            for family, texts in families.items():
                is_of_one_edge = family == PRONOUN and len(focused) == 1
                placed[edge_id(focused[0], node) if is_of_one_edge else node][family] = texts
        lines.append("wordings:" if placed else "wordings: {}")
        for target, families in placed.items():
            lines.append(f"  {flow(target)}:")
            for family, texts in families.items():
                lines += [f"    {flow(family)}:", *(f"      - {flow(mask_credentials(text))}" for text in texts)]
        return HEADER + "\n".join(lines) + "\n"
