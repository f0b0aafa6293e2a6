"""A first tree for an agent that talks freely and acts: a node for each tool, and the conditions that it keeps."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import networkx as nx

from treeaccept.authoring.drafting.visits import node_id
from treeaccept.authoring.drafting.yaml_text import flow, key_line, tree_text
from treeaccept.binding.rules import Rules
from treeaccept.checks.carry_over import FocusObject
from treeaccept.checks.conditions import After, OncePer, When
from treeaccept.checks.confirmation import Confirm
from treeaccept.checks.evidence import Capability
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.dialogue.slot_aliases import Labels, without_blanks
from treeaccept.dialogue.tools import Tool, words_of_name
from treeaccept.errors import InputError
from treeaccept.evidence.index import Evidence, key_of
from treeaccept.judging import Judge
from treeaccept.logs.turn import Conversation, Slots
from treeaccept.project import Project
from treeaccept.text.ids import ID_WORDS, is_id
from treeaccept.text.json_values import labelled_values
from treeaccept.text.printable import clip, counted
from treeaccept.tree.document import parse_document
from treeaccept.tree.schema import FREE
from treeaccept.tree.validation import load_tree

MOSTLY = 0.8
NEARLY_ALWAYS = 0.9  # of the turns, in which a condition must have held
_WAY_TO_FIND = re.compile(r"[_.-]by[_.-].*|(?<=[a-z])By[A-Z].*")  # find_user_by_email, findUserByPhone

ENOUGH = 3  # turns that show a rule
_STATUS_WORDS = frozenset({"status", "state", "stage"})
_DONE_ONCE = frozenset({"cancel", "close", "delete", "return", "exchange"})


class Use(NamedTuple):
    """One call."""

    node: str
    call: Call
    slots: Slots
    dialogue: Dialogue
    position: int
    latest: dict[str, "Use"]  # of each node, the last call before it that succeeded


@dataclass
class ToolNode:
    """The tools that are one step: what they act on, and what came before each call."""

    name: str
    uses: list[Use] = field(default_factory=list)

    @cached_property
    def tools(self) -> list[str]:
        return sorted({use.call.name for use in self.uses})

    @cached_property
    def acts(self) -> bool:
        """Whether it changes something of the user's. Handing over to a person does not."""
        return any(use.call.tool.may_change for use in self.uses)

    @cached_property
    def turns(self) -> int:
        return len({(id(use.dialogue), use.position) for use in self.uses})

    @cached_property
    def user_texts(self) -> int:
        return len({use.dialogue.observations[use.position].turn.user for use in self.uses})

    @cached_property
    def object(self) -> str | None:
        """The slot of what it acts on: an argument that is mostly an id. One that its name has wins, else the first."""
        having = Counter(slot for use in self.uses for slot in _ids_among(use.slots))
        usual = [slot for slot, count in having.items() if count >= MOSTLY * len(self.uses)]
        own_words = set(words_of_name(self.name))
        return min(usual, key=lambda slot: own_words.isdisjoint(words_of_name(slot)[:1]), default=None)


def _ids_among(slots: Slots) -> list[str]:
    """Those that are named as ids come first."""
    scalars = [slot for slot, value in slots.items() if slot.strip() and isinstance(value, str | int)]
    named = [slot for slot in scalars if not ID_WORDS.isdisjoint(words_of_name(slot)[-1:])]
    return named or [slot for slot in scalars if is_id(slots[slot]) and not str(slots[slot]).isdigit()]


def is_agents_log(dialogues: Sequence[Dialogue]) -> bool:
    """It has no tags, and some tool in it changes something."""
    observations = [observation for dialogue in dialogues for observation in dialogue.observations]
    if any(one.turn.node is not None or one.turn.family for one in observations):
        return False
    writes = (call for one in observations for call in one.calls or () if call.tool.does == "write")
    return any(not call.tool.hands_over for call in writes)


def _tool_nodes(dialogues: Sequence[Dialogue], labels: Labels) -> dict[str, ToolNode]:
    """In the order in which they usually come. Look-ups that differ only in what they search by are one node."""
    calls = (call for one in dialogues for observation in one.observations for call in observation.calls or ())
    tools = {call.name: call.tool for call in calls if call.name.strip() and not call.tool.serves_agent}
    names = _node_names([tools[name] for name in sorted(tools)])
    nodes = {name: ToolNode(name) for name in names.values()}
    places: dict[str, list[int]] = defaultdict(list)
    for dialogue in dialogues:
        latest: dict[str, Use] = {}
        for observation in dialogue.observations:
            for call in (call for call in observation.calls or () if call.name in names):
                name = names[call.name]
                slots = without_blanks({labels.slot(label): value for label, value in (call.slots or {}).items()})
                use = Use(name, call, slots, dialogue, observation.position, latest)
                nodes[name].uses.append(use)
                if name not in latest:
                    places[name].append(len(latest))
                if not call.did_no_work:
                    latest = latest | {name: use}
    return dict(sorted(nodes.items(), key=lambda item: sum(places[item[0]]) / len(places[item[0]])))


def _node_names(tools: Sequence[Tool]) -> dict[str, str]:
    stems = {tool.name: tool.name if tool.may_write else _WAY_TO_FIND.sub("", tool.name) for tool in tools}
    shared = Counter(stems.values())
    return {tool: node_id(stem if shared[stem] > 1 else tool) for tool, stem in stems.items()}


class Condition(NamedTuple):
    node: str
    key: str
    label: str  # the node of `after`, or the label of `when`
    value: Any


def _conditions_to_try(node: ToolNode, root: str, labels: Labels) -> list[Condition]:
    """The conditions on acting that the log seems to keep."""
    if node.turns < ENOUGH and not node.acts:
        return []
    conditions = [Condition(node.name, After.name, root, root)] if node.name != root else []
    if node.acts:
        conditions.append(Condition(node.name, Confirm.name, "", True))
    if node.acts and node.object:
        if not _DONE_ONCE.isdisjoint(words_of_name(node.tools[0])):
            conditions.append(Condition(node.name, OncePer.name, "", node.object))
        facts = Counter(fact for use in node.uses for fact in _facts_before(use, node.object, root, labels))
        enough = max(ENOUGH, MOSTLY * len(node.uses))
        usual = {label: value for (label, value), count in facts.items() if count >= enough}
        conditions += [Condition(node.name, When.name, label, value) for label, value in usual.items()]
    return conditions


def _facts_before(use: Use, slot: str, root: str, labels: Labels) -> list[tuple[str, str]]:
    """The status that the object's latest record gave it, and its ids that the root's result gave too."""
    if slot not in use.slots:
        return []
    records = use.dialogue.once(Evidence).about(use.slots[slot], slot, labels, before=(use.position, use.call.number))
    record = next((record for record in records if isinstance(record, dict)), {})
    first = use.latest.get(root)
    from_root = {key_of(value): key for key, value in labelled_values(first and first.call.result) if is_id(value)}
    facts = []
    for label, value in record.items():
        if isinstance(value, str) and not _STATUS_WORDS.isdisjoint(words_of_name(label)[-1:]) and "{" not in value:
            facts.append((label, value))
        elif is_id(value) and key_of(value) in from_root and key_of(value) != key_of(use.slots[slot]):
            facts.append((label, f"{{{root}.{from_root[key_of(value)] or label}}}"))
    return facts


def agent_tree(project: Project, name: str, conversations: list[Conversation], dialogues: list[Dialogue]) -> str | None:
    """The tree's file; `None` if no follow-up has something to keep.

    It is first written with every guess, so that each is tried on the log by the check that will use it.
    """
    draft = AgentDraft(name, dialogues, project.rules.labels)
    if draft.conditions and draft.critical():
        broken = _broken_turns(project, draft.tree_yaml(), conversations)
        tried, draft.conditions = draft.conditions, {}
        for condition in tried:
            turns = draft.nodes[condition.node].turns
            held = turns - len(broken[condition[:3]] | broken[condition.node, condition.key, ""])
            if held >= NEARLY_ALWAYS * turns:
                draft.conditions[condition] = held
    return draft.tree_yaml() if draft.critical() else None


def _broken_turns(project: Project, tree: str, conversations: list[Conversation]) -> dict[tuple[str, ...], set[object]]:
    """By the node, the key and the label of a condition: the turns that broke it, or left it unjudged."""
    document = parse_document(tree, "the draft", is_json=False)
    if not (scenario := load_tree(document, project.checks.keys)):
        raise InputError(*document.problems)
    rules = Rules({scenario.id: scenario}, project.config, {}, project.rules.opinions)
    judge = Judge(rules, (project.checks[check.name] for check in (After, Confirm, OncePer, When)))
    broken: dict[tuple[str, ...], set[object]] = defaultdict(set)
    for number, conversation in enumerate(conversations):
        [judged] = judge.judge_all([observe(conversation, rules.conventions)])
        for step, findings in judged.charged.items():
            for check, finding, view, *_ in findings:
                label = {After.name: finding.expected, When.name: finding.slot}.get(check.name)
                broken[step.transition.id.node, check.name, str(label or "")].add((number, view.observation.position))
    return broken


class AgentDraft:
    def __init__(self, name: str, dialogues: Sequence[Dialogue], labels: Labels) -> None:
        self.name, self.nodes = name, _tool_nodes(dialogues, labels)
        openings = Counter(use.node for node in self.nodes.values() for use in node.uses if not use.latest)
        self.root = max(self.nodes, key=lambda name: (not self.nodes[name].acts, openings[name]))
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_nodes_from([self.root, *self.nodes])
        for node in self.nodes.values():
            if node.name != self.root:
                self._add_edges_into(node)
        guesses = (one for node in self.nodes.values() for one in _conditions_to_try(node, self.root, labels))
        self.conditions = dict.fromkeys(guesses, 0)  # with the number of turns in which each held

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

    def critical(self) -> list[str]:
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
        critical = self.critical()
        path = nx.shortest_path(self.graph, self.root, critical[0])
        head = [key_line("id", self.name), key_line("speech", FREE)]
        head.append(key_line("primary_path", path, note="the way to the commonest action"))
        return tree_text(head, self.graph, path, partial(self._node_lines, critical), self._edge_lines)

    def _edge_lines(self, source: str, target: str) -> list[str]:
        edge = self.graph.edges[source, target]
        return ["  - " + flow({"from": source, "to": target} | (edge if edge["invariants"] else {}))]

    def _node_lines(self, critical: list[str], name: str) -> Iterator[str]:
        node = self.nodes[name]
        role = "root" if name == self.root else "critical_child" if name in critical else "supporting"
        yield key_line("role", role, 4, f"seen in {counted(node.turns, 'turn')}")
        yield key_line("meaning", clip(" ".join(words_of_name(node.name)).capitalize() or node.name, 100), 4)
        yield key_line(Capability.name, node.tools if node.tools[1:] else node.tools[0], 4)
        own = {condition: times for condition, times in self.conditions.items() if condition.node == node.name}
        for key in dict.fromkeys(condition.key for condition in own):
            same_key = [condition for condition in own if condition.key == key]
            value = {one.label: one.value for one in same_key} if key == When.name else same_key[0].value
            yield key_line(key, value, 4, f"held in {min(map(own.__getitem__, same_key)):,} of {node.turns:,}")
