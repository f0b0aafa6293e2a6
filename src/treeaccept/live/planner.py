"""A scenario's conversations: every required row and every wording, in as few as can be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any

import msgspec
import networkx as nx

from treeaccept.binding.placeholders import filled, name_of
from treeaccept.binding.repeated_questions import AskedAgain, asked_again
from treeaccept.checks.detours import trials_at
from treeaccept.live.plan import Plan, PlannedConversation, PlannedTurn
from treeaccept.tree.scenario import Scenario, playable_wordings, required_families
from treeaccept.tree.schema import CANONICAL, PLACEHOLDER, UI_SELECTED, AnchorSet, Wording, edge_id, family_order
from treeaccept.tree.user import Facts

Way = tuple[str | None, str]  # the parent, if any, and the node

Pair = tuple[str, str]
Pool = tuple[str, tuple[str, ...]]  # a node, and the parents that may share some visits to it
_END = ("end",)


def plan_scenarios(scenarios: Iterable[Scenario]) -> Plan:
    by_id, on_primary_path, unplanned = {}, set(), []
    for scenario in scenarios:
        sets, primary = scenario.tree.anchor_sets, list(scenario.tree.primary_path)
        again = asked_again(scenario)
        for number, anchors in enumerate(sets, 1):
            conversations = _Planner(scenario, anchors).conversations()
            for asked in (asked for asked in again if asked.after is anchors):
                _add_asking_again(conversations, asked)
            facts = _filled_facts(scenario.facts, anchors)
            conversations = [_conversation_of(scenario.id, planned.turns, facts=facts) for planned in conversations]
            conversations += list(_trials_of(scenario, conversations, facts))
            for planned in conversations:  # where two sets give the same words, those are played once
                by_id[planned.id] = planned
                if [turn.node for turn in planned.turns[: len(primary)]] == primary:
                    on_primary_path.add(planned.id)
            which = f" with set {number} of the anchors" if sets[1:] else ""
            if scenario.wordings or not scenario.is_free:
                unplanned += [row + which for row in _rows_left_out(scenario, conversations)]
        by_id |= {planned.id: planned for planned in _cases_of(scenario)}
        asked_on = {asked.edge.id for asked in again}
        unplanned += [f"{scenario.id}: {edge.id}" for edge in scenario.again.values() if edge.id not in asked_on]
    primary_first = sorted(by_id.values(), key=lambda planned: planned.id not in on_primary_path)
    return Plan(conversations=primary_first, unplanned=unplanned)


def _add_asking_again(conversations: list[PlannedConversation], asked: AskedAgain) -> None:
    """It ends its conversation, whose values are then of two sets. One that ends at the node is made longer."""
    node = asked.edge.source
    turn = PlannedTurn(node, asked.edge.id, asked.wording.family, asked.text, asked.given)
    ways_there = []
    for place, planned in enumerate(conversations):
        nodes = [earlier.node for earlier in planned.turns]
        if node in nodes:
            way_there = planned.turns[: nodes.index(node) + 1]
            if way_there == planned.turns:
                conversations[place] = _conversation_of(planned.scenario, [*way_there, turn])
                return
            ways_there.append(way_there)
    if ways_there:
        conversations.append(_conversation_of(asked.wording.scenario, [*min(ways_there, key=len), turn]))


def _trials_of(scenario: Scenario, paths: list[PlannedConversation], facts: Facts) -> Iterator[PlannedConversation]:
    """What a polite user never does: say no when asked for leave, and skip a step.

    Each is made from the planned way to its node that says the most in plain words.
    """
    for node in scenario.parents_first:
        ways = [path.turns[: at + 1] for path in paths for at, turn in enumerate(path.turns) if turn.node == node]
        ways = [way for way in ways if way[-1].edge != edge_id(node, node)]
        for family, skipped in trials_at(scenario, node).items() if ways else ():
            *before, last = min(ways, key=_plainest_first)
            nodes = [turn.node for turn in before]
            kept = before[: nodes.index(skipped)] if skipped in nodes else before
            unsaid = {slot: str(name_of(value)) for turn in before[len(kept) :] for slot, value in turn.given.items()}
            turns = [*kept, msgspec.structs.replace(last, family=family, edge=None)]
            rehearsal = before if last.picks and kept != before else []
            yield _conversation_of(scenario.id, turns, facts=unsaid | facts, rehearsal=rehearsal)


def _plainest_first(way: list[PlannedTurn]) -> tuple[bool, int, bool, int]:
    last = way[-1]
    return last.family == UI_SELECTED, -len(last.given) - len(last.picks), last.family != CANONICAL, len(way)


def _cases_of(scenario: Scenario) -> Iterator[PlannedConversation]:
    for name, case in scenario.cases.items():
        if case.says or case.goal:
            anchors = scenario.tree.anchors
            turns = [PlannedTurn(None, None, None, filled(text, anchors), {}) for text in case.says]
            facts, goal = _filled_facts(scenario.facts | case.facts, anchors), case.goal and filled(case.goal, anchors)
            yield _conversation_of(scenario.id, turns, facts=facts, case=name, goal=goal)


def _filled_facts(facts: Facts, anchors: AnchorSet) -> Facts:
    return {label: filled(text, anchors) for label, text in facts.items()}


def _conversation_of(scenario: str, turns: list[PlannedTurn], **more: Any) -> PlannedConversation:
    said = b"".join(msgspec.json.encode(part) for part in (turns, *filter(None, more.values())))
    return PlannedConversation(f"{scenario}-{sha256(said).hexdigest()[:10]}", scenario, turns, **more)


def _rows_left_out(scenario: Scenario, conversations: list[PlannedConversation]) -> list[str]:
    covered = {(target, turn.family) for c in conversations for turn in c.turns for target in (turn.node, turn.edge)}
    required, asked_again_on = required_families(scenario), {edge.id for edge in scenario.again.values()}
    return [
        f"{scenario.id}: {target} ({family})"
        for target in scenario.targets
        if target not in asked_again_on
        for family in sorted(required[target], key=family_order)
        if (target, family) not in covered
    ]


class _Planner:
    def __init__(self, scenario: Scenario, anchors: AnchorSet) -> None:
        self.scenario, self.anchors, self.required = scenario, anchors, required_families(scenario)
        self.written: dict[str, dict[str, list[Wording]]] = defaultdict(lambda: defaultdict(list))
        for wording in playable_wordings(scenario, anchors):
            self.written[wording.target][wording.family].append(wording)
        self.fitting: dict[Way, dict[str, list[Wording]]] = {}  # for each way that can be reached, by family
        self.due: dict[Way, list[Wording]] = defaultdict(list)
        self.shared: dict[Pool, list[Wording]] = defaultdict(list)  # due on any one of several edges

    def conversations(self) -> list[PlannedConversation]:
        root = self.scenario.root
        self._gather()
        if (None, root) not in self.fitting:
            return []
        edges = (self.scenario.edges[target] for target in self.scenario.targets if target in self.scenario.edges)
        order: list[Pair] = [(edge.source, edge.target) for edge in edges if (edge.source, edge.target) in self.fitting]
        pools = {pool: len(wordings) for pool, wordings in self.shared.items()}
        count, taken, shares = _least_flow(root, len(self.due[None, root]), {e: len(self.due[e]) for e in order}, pools)
        for pool, wordings in self.shared.items():
            for parent, wording in zip(shares[pool].elements(), wordings, strict=False):
                self.due[parent, pool[0]].append(wording)
        for wordings in self.due.values():
            wordings.sort(key=lambda wording: family_order(wording.family))
        left = Counter[Way]([(None, root)] * count + list(taken.elements()))
        return [self._conversation(path, left) for path in _paths_of(root, count, taken, order)]

    def _gather(self) -> None:
        reached: set[str] = set()
        for node in self.scenario.parents_first:
            edges = self.scenario.incoming[node]
            parents: list[str | None] = [edge.source for edge in edges if edge.source in reached] if edges else [None]
            unused = {family: list(wordings) for family, wordings in self.written[node].items()}
            for parent in parents:
                self._gather_way((parent, node), unused)
            for family, wordings in unused.items():
                able = [parent for parent in parents if family in self.fitting.get((parent, node), ())]
                if len(able) == 1:
                    self.due[able[0], node] += wordings
                elif able and wordings:
                    self.shared[node, tuple(map(str, able))] += wordings
            reached.update(node for parent in parents if (parent, node) in self.fitting)

    def _gather_way(self, way: Way, unused: dict[str, list[Wording]]) -> None:
        """Each family that the edge needs is due: in all its own wordings, else in one of the node's."""
        parent, node = way
        target = edge_id(parent, node) if parent else node
        own = self.written[target] if parent else {}
        fitting = {family: list(wordings) for family, wordings in own.items()}
        for family, wordings in self.written[node].items():
            if family in self.required[target] or self._is_optional(family, node, target):
                fitting.setdefault(family, []).extend(wordings)
        for family in sorted(self.required[target] & fitting.keys(), key=family_order):
            if own.get(family):
                self.due[way] += own[family]
            else:
                self.due[way].append(unused[family].pop(0) if unused[family] else fitting[family][0])
        if fitting:
            self.fitting[way] = fitting

    def _is_optional(self, family: str, node: str, edge: str) -> bool:
        """A family that only the node needs may be asked on any edge that does not skip it."""
        needed_on_edge = any(family in self.required[other.id] for other in self.scenario.incoming[node])
        return not needed_on_edge and family not in self.scenario.edges[edge].skip_families

    def _conversation(self, path: list[str], left: Counter[Way]) -> PlannedConversation:
        """Worded from its end, so that the way to a follow-up is in that one's family where it can be."""
        turns, family = [], None
        for way in reversed(list(zip([None, *path], path, strict=False))):
            due, fitting = self.due[way], self.fitting[way]
            left[way] -= 1
            wording = next((wording for wording in due if wording.family == family), None)
            if wording or (due and (family is None or len(due) > left[way])):
                wording = wording or due[0]
                due.remove(wording)
            else:
                choices = fitting.get(family or CANONICAL) or fitting.get(CANONICAL) or next(iter(fitting.values()))
                wording = choices[0]
            turns.append(self._turn(way, wording))
            family = wording.family
        return _conversation_of(self.scenario.id, turns[::-1])

    def _turn(self, way: Way, wording: Wording) -> PlannedTurn:
        parent, node = way
        edge, slots = edge_id(parent, node) if parent else None, PLACEHOLDER.findall(wording.text)
        if edge and wording.family == UI_SELECTED:  # a click picks the object, whatever the text says
            slots += self.scenario.edges[edge].invariants.objects
        given = {slot: self.anchors[slot] for slot in slots if slot in self.anchors}
        # With no `user`, a click that has no anchor stays as it always was: its text alone.
        to_pick = slots if self.scenario.tree.user else PLACEHOLDER.findall(wording.text)
        picks = tuple(sorted(self.scenario.picked[node].intersection(to_pick) - given.keys()))
        return PlannedTurn(node, edge, wording.family, filled(wording.text, self.anchors), given, picks)


def _least_flow(
    root: str, visits: int, edges: Mapping[Pair, int], pools: Mapping[Pool, int]
) -> tuple[int, Counter[Pair], dict[Pool, Counter[str]]]:
    """The fewest paths from the root that take each edge often enough: a minimum flow with lower bounds.

    Returns how many paths there are, how often they take each edge, and how each pool's visits fall to its parents.
    """
    graph: nx.DiGraph[Any] = nx.DiGraph()
    balance: Counter[Any] = Counter()

    def arc(source: Any, target: Any, at_least: int = 0, cost: int = 1) -> None:
        graph.add_edge(source, target, weight=cost)
        balance.update({source: at_least})
        balance.subtract({target: at_least})

    for (source, target), count in edges.items():
        arc(source, target, count)
    for pool, count in pools.items():
        arc(pool, pool[0], count, cost=0)
        for parent in pool[1]:
            arc(parent, pool)
    for node in dict.fromkeys((root, *(target for _, target in edges))):
        arc(node, _END, cost=0)
    arc(_END, root, visits, cost=10**9)  # one more conversation costs more than any number of turns
    nx.set_node_attributes(graph, dict(balance), "demand")
    _, flow = nx.network_simplex(graph)

    taken = Counter({edge: count + flow[edge[0]][edge[1]] for edge, count in edges.items()})
    shares = {pool: Counter({parent: flow[parent][pool] for parent in pool[1]}) for pool in pools}
    for (node, _), share in shares.items():
        taken.update({(parent, node): count for parent, count in share.items()})
    return visits + flow[_END][root], taken, shares


def _paths_of(root: str, count: int, taken: Counter[Pair], order: Sequence[Pair]) -> list[list[str]]:
    """The flow as paths. Each follows the earliest edge in `order` that is still to be taken."""
    onward: dict[str, list[str]] = defaultdict(list)
    for source, target in reversed(order):
        onward[source] += [target] * taken[source, target]
    paths = [[root] for _ in range(count)]
    for path in paths:
        while onward[path[-1]]:
            path.append(onward[path[-1]].pop())
    return paths
