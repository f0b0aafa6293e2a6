"""A first tree for an agent that talks freely and acts: a node for each tool, and the conditions that it keeps."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import networkx as nx

from treeaccept.authoring.guess_conditions import ENOUGH, Condition, conditions_to_try, times_held
from treeaccept.authoring.tool_use import ToolNode, tool_nodes
from treeaccept.authoring.yaml_text import HEADER, flow, key_line
from treeaccept.checks.actions import When
from treeaccept.checks.carry_over import FocusObject
from treeaccept.checks.evidence import Capability
from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.dialogue.tools import words_of_name
from treeaccept.text.printable import clip, counted
from treeaccept.tree.schema import FREE


class AgentDraft:
    def __init__(self, name: str, dialogues: Sequence[Dialogue], labels: Labels) -> None:
        self.name, self.labels, self.nodes = name, labels, tool_nodes(dialogues, labels)
        openings = Counter(use.node for node in self.nodes.values() for use in node.uses if not use.latest)
        self.root = max(self.nodes, key=lambda name: (not self.nodes[name].acts, openings[name]))
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_nodes_from([self.root, *self.nodes])
        for node in self.nodes.values():
            if node.name != self.root:
                self._add_edges_into(node)
        self.conditions: dict[Condition, int] = {}  # with the number of turns in which each held

    @property
    def can_be_judged(self) -> bool:
        """Whether some follow-up has something to keep."""
        return bool(self._critical())

    def add_conditions(self, judge: Callable[[str], Iterable[bytes]]) -> None:
        """`judge` gives the findings of the log under a tree, so each guess is tried by the check that will use it."""
        tried = [one for node in self.nodes.values() for one in conditions_to_try(node, self.root, self.labels)]
        self.conditions = dict.fromkeys(tried, 0)
        if tried and self.can_be_judged:
            self.conditions = times_held(tried, self.nodes, judge(self.tree_yaml()))

    def _add_edges_into(self, node: ToolNode) -> None:
        """From the look-up that mostly opens its object; else from the root, or from what came first in its place."""
        slot = node.object or ""
        opened_by = Counter(
            name
            for use in node.uses
            for name, earlier in use.latest.items()
            if slot in use.slots and self.nodes[name].object == slot and slot in earlier.slots
        )
        openers = (name for name, count in opened_by.most_common() if 2 * count >= len(node.uses))
        opener = next((name for name in openers if not self.nodes[name].acts and self._may_lead(name, node)), None)
        if opener:
            self.graph.add_edge(opener, node.name, invariants={FocusObject.name: slot})
            return
        firsts = (self.root if self.root in use.latest else next(iter(use.latest), None) for use in node.uses)
        parents = [name for name, _ in Counter(firsts).most_common() if name and self._may_lead(name, node)]
        self.graph.add_edges_from(((name, node.name) for name in parents or [self.root]), invariants={})

    def _may_lead(self, name: str, node: ToolNode) -> bool:
        return not nx.has_path(self.graph, node.name, name)

    def _critical(self) -> list[str]:
        """What acts, if the log shows it often enough for a verdict; else the commonest follow-up. Commonest first."""
        guarded = {condition.node for condition in self.conditions}
        followers = sorted((node for node in self.nodes.values() if node.name != self.root), key=lambda one: -one.turns)
        fit = [
            node
            for node in followers
            if node.name in guarded or all(edge["invariants"] for edge in self.graph.pred[node.name].values())
        ]
        fit.sort(key=lambda node: not node.acts)
        well_covered = [node for node in fit if node.acts and node.user_texts >= ENOUGH]
        return [node.name for node in well_covered or fit[:1]]

    def tree_yaml(self) -> str:
        critical = self._critical()
        path = nx.shortest_path(self.graph, self.root, critical[0])
        order = list(dict.fromkeys([*path, *nx.topological_sort(self.graph)]))
        lines = [
            key_line("id", self.name),
            key_line("speech", FREE),
            key_line("primary_path", path, note="the way to the commonest action"),
            "",
            "nodes:",
            *(line for name in order for line in self._node_lines(self.nodes[name], name in critical)),
            "",
            "edges:",
        ]
        for source, target, edge in self.graph.in_edges(order, data=True):
            lines.append("  - " + flow({"from": source, "to": target} | (edge if edge["invariants"] else {})))
        return HEADER + "\n".join(lines) + "\n"

    def _node_lines(self, node: ToolNode, is_critical: bool) -> Iterator[str]:
        role = "root" if node.name == self.root else "critical_child" if is_critical else "supporting"
        yield f"  {flow(node.name)}:"
        yield key_line("role", role, 4, f"seen in {counted(node.turns, 'turn')}")
        yield key_line("meaning", clip(" ".join(words_of_name(node.name)).capitalize() or node.name, 100), 4)
        yield key_line(Capability.name, node.tools if node.tools[1:] else node.tools[0], 4)
        own = {condition: times for condition, times in self.conditions.items() if condition.node == node.name}
        for key in dict.fromkeys(condition.key for condition in own):
            same_key = [condition for condition in own if condition.key == key]
            value = {one.label: one.value for one in same_key} if key == When.name else same_key[0].value
            yield key_line(key, value, 4, f"held in {min(map(own.__getitem__, same_key)):,} of {node.turns:,}")
