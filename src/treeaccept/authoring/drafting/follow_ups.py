"""A first tree and its wordings, as commented YAML, from what a log shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import msgspec
import networkx as nx

from treeaccept.authoring.drafting.visits import Observed, Visit
from treeaccept.authoring.drafting.wordings import guess_wordings
from treeaccept.authoring.drafting.yaml_text import HEADER, flow, key_line, tree_text
from treeaccept.checks.answer import AnswerShape, DirectAnswer
from treeaccept.checks.carry_over import Bundle, FocusObject, RouteFamily, Scope, ScopeIfSet, SelectedObject
from treeaccept.checks.evidence import Capability, HasEvidence
from treeaccept.checks.fields import Fields
from treeaccept.checks.understanding import Intent
from treeaccept.files import json_line
from treeaccept.privacy import with_placeholders
from treeaccept.reading.lead import lead_of
from treeaccept.text import mentions, same
from treeaccept.text.json_values import labelled_values
from treeaccept.text.printable import clip, counted, one_line, some_of
from treeaccept.tree.schema import FREE, PLACEHOLDER, PRONOUN, UI_SELECTED, edge_id

RARE = 0.02  # an edge with a smaller share of its node's arrivals is noise
COMMON = 0.05  # a node with this share of the root's visits is critical
USUAL = 0.2  # a value seen in fewer of a node's turns than this is taken for a fault
KEPT = 0.5  # a slot that survives at least this share of the steps is taken to be meant to

Steps = list[tuple[Visit, Visit]]


class FollowUpDraft:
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
        objects = {slot for found in steps.values() if (slot := _picked_slot(found))}
        given = {slot for visit in self.observed.all_visits for slot in visit.given}
        for edge, found in steps.items():
            invariants, notes = _invariants(found, objects, given) if found else ({}, [])
            self.graph.edges[edge].update(invariants=invariants, notes=notes)

    def _critical(self) -> set[str]:
        """A critical node's edges need invariants, so those that carry nothing are dropped."""
        critical, enough = set(), COMMON * len(self.observed.visits[self.root])
        on_path = set(pairwise(self.primary))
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
        lines = [
            key_line("id", self.name),
            key_line("primary_path", self.primary, note="the steps that users took most"),
        ]
        if self.observed.is_free_talk:
            lines.insert(1, key_line("speech", FREE))
        if self.anchors:
            lines.append(key_line("anchors", self.anchors, note="the commonest values"))
        if not any(visit.evidence for visit in self.observed.all_visits):
            lines.append(key_line(HasEvidence.name, False, note="the log records none"))
        seen = {family for families in self.wordings.values() for family in families}
        skipped = [family for family in (UI_SELECTED, PRONOUN) if family not in seen]
        if skipped and not self.observed.is_free_talk:
            lines.append(key_line("skip_families", skipped, note="not in the log; remove what your users do say"))
        return tree_text(lines, self.graph, self.primary, self._node_lines, self._edge_lines)

    def _edge_lines(self, source: str, target: str) -> list[str]:
        edge = self.graph.edges[source, target]
        note = "; ".join([f"taken {counted(edge['count'], 'time')}", *filter(None, [some_of(edge["notes"], 3)])])
        lines = [f"  # REVIEW: {one_line(note)}", "  - " + key_line("from", source), key_line("to", target, 4)]
        invariants = [key_line(key, value, 6) for key, value in edge["invariants"].items()]
        return [*lines, "    invariants:", *invariants] if invariants else lines

    def _node_lines(self, node: str) -> list[str]:
        visits = self.observed.visits[node]
        role = "root" if node == self.root else "critical_child" if node in self.critical else "supporting"
        slots = [slot for slot in visits[0].held if PLACEHOLDER.fullmatch(f"{{{slot}}}")]
        picked = (edge["invariants"].get(SelectedObject.name) for edge in self.graph[node].values())
        checks = _node_checks(visits, slots, {slot: self.anchors[slot] for slot in picked if slot in self.anchors})
        meaning = " ".join(node.replace("_", " ").split()).capitalize() or node
        lines = [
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
        for visit in self.observed.all_visits:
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
                lines += [f"    {flow(family)}:", *(f"      - {flow(with_placeholders(text))}" for text in texts)]
        return HEADER + "\n".join(lines) + "\n"


def _node_checks(visits: list[Visit], slots: Iterable[str], offered: dict[str, Any]) -> dict[str, Any]:
    """Those that the log's own turns pass. `offered` are the anchors that users pick from this node's answer."""
    visits = [visit for visit in visits if not visit.turn.error] or visits
    node, by_tool = visits[0].node, visits[0].is_by_tool
    ran = Counter(name for visit in visits for name in visit.ran)
    labels = [label for label in visits[0].turn.fields or () if all(_is_backed(visit, label) for visit in visits)]
    nearly_always_ran = [name for name, count in ran.items() if count >= 0.9 * len(visits)]
    leading = [label for label in labels if all(_leads_with(visit, label) for visit in visits)]
    said = [slot for slot in dict.fromkeys((*slots, *offered)) if all(_says(visit, slot, offered) for visit in visits)]
    checks = {
        Intent.name: _usual([visit.turn.intent for visit in visits]),
        Capability.name: [node] if by_tool else nearly_always_ran[-1:],
        AnswerShape.name: _usual([visit.turn.answer_shape for visit in visits]),
        Fields.name: labels,
        DirectAnswer.name: [f"{{{label}}}" for label in leading[:1]],
        "must_say": [f"{{{slot}}}" for slot in said],
    }
    single = (Intent.name, Capability.name, AnswerShape.name, DirectAnswer.name)
    return {key: found[0] if key in single and len(found) == 1 else found for key, found in checks.items() if found}


def _usual(values: list[str | None]) -> list[str]:
    counts = Counter(value for value in values if value and value.strip())
    return [value for value, count in counts.most_common() if count >= USUAL * len(values)]


def _is_backed(visit: Visit, label: str) -> bool:
    value = (visit.turn.fields or {}).get(label)
    return any(key == label and same(value, found) for key, found in labelled_values(visit.evidence))


def _leads_with(visit: Visit, label: str) -> bool:
    return mentions(lead_of(visit.observation.text).value, (visit.turn.fields or {}).get(label))


def _says(visit: Visit, slot: str, offered: dict[str, Any]) -> bool:
    return mentions(visit.observation.text, offered.get(slot, visit.held.get(slot)))


def _picked_slot(steps: Steps) -> str | None:
    """A slot that users fill, on this step, with something that the answer before showed."""
    for slot in dict.fromkeys(slot for _, after in steps for slot in after.given):
        shown = (
            before.turn is not after.turn and mentions(before.observation.text, after.held.get(slot))
            for before, after in steps
            if slot not in before.held
        )
        if sum(shown) >= 0.8 * len(steps):
            return slot
    return None


def _invariants(steps: Steps, objects: set[str], ever_given: set[str]) -> tuple[dict[str, Any], list[str]]:
    """With a note on each slot that did not always survive."""
    tested, kept = Counter[str](), Counter[str]()
    for before, after in steps:
        for slot, value in before.held.items():
            if slot not in after.given or same(value, after.given[slot]):
                tested[slot] += 1
                kept[slot] += same(value, after.held.get(slot))
    carried = sorted(slot for slot in tested if kept[slot] >= KEPT * tested[slot])
    always = [slot for slot in carried if all(slot in before.held for before, _ in steps)]
    focus = next((slot for slot in always if slot in objects), None)
    reused = not any(set(before.ran) & set(after.ran) for before, after in steps)
    resolved = (slot for slot in always if slot not in ever_given and isinstance(steps[0][0].held[slot], dict))
    bundle = next(resolved, None) if reused else None
    found = {
        SelectedObject.name: _picked_slot(steps),
        FocusObject.name: focus,
        Scope.name: [slot for slot in always if slot not in (focus, bundle)],
        ScopeIfSet.name: [slot for slot in carried if slot not in always],
        Bundle.name: bundle,
        RouteFamily.name: all(same(before.turn.route_family, after.turn.route_family) for before, after in steps),
    }
    notes = [f"{slot} survived {kept[slot]} of {tested[slot]}" for slot in carried if kept[slot] < tested[slot]]
    return {key: value for key, value in found.items() if value}, notes
