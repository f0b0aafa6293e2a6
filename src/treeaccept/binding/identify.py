"""Which node and family each turn is: by its tags, else by its wording. A reply to a question joins its step."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from msgspec import Struct, structs

from treeaccept.binding.detours import confirms, ends_in_a_no, is_waiting, joined, only_gives
from treeaccept.binding.expectation import RECENT
from treeaccept.binding.rules import Rules, TreeNode
from treeaccept.binding.wordings import Match
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.errors import refuse, suggest
from treeaccept.logs.turn import Turn
from treeaccept.privacy import mask
from treeaccept.reading.questions import questions_in
from treeaccept.reading.replies import NOES, asks_leave, cues_of, reply_to
from treeaccept.text import among, fold, mentions
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import CANONICAL, FAMILIES, FREE, Node, family_name
from treeaccept.tree.user import DECLINED, MAX_DETOURS

Item = TypeVar("Item")


class Identified(Struct, frozen=True, gc=False):
    """A turn, joined with its detours, and its place in the trees."""

    observation: Observation
    node: TreeNode | None  # the one that the user asked for; None for a context turn
    family: str
    match: Match | None  # the wording that the user's text fits
    nodes: Sequence[TreeNode]  # all that it is a sample of, each after its parents


@lru_cache(maxsize=1024)
def _family_name(tag: str) -> str:
    return tag if tag in FAMILIES else family_name(mask(tag))  # reports show it as it is


class _Unbound(Exception):
    pass


class Identifier:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._has_guards = any(scenario.has_guards for scenario in rules.scenarios.values())
        self._tagged = lru_cache(maxsize=None)(self._nodes_tagged)

    def identify(self, dialogue: Dialogue) -> list[Identified]:
        """One for each turn, but that the detours of a step are joined to its turn."""
        identified: list[Identified] = []
        seen: set[TreeNode] = set()
        nodes: Sequence[TreeNode]
        for observation in dialogue.observations:
            turn = observation.turn
            family = turn.family and _family_name(turn.family)
            try:
                node, match = self._node_of(turn, family, seen)
            except _Unbound as error:
                raise refuse(dialogue.path, turn.line, str(error)) from None
            asked = identified[-1] if identified else None
            if asked and asked.node and self._is_reply(observation, node, match, asked, dialogue):
                both = joined(asked.observation, observation)
                nodes = self._with_guarded(asked.nodes, both, seen)
                identified[-1] = structs.replace(asked, observation=both, nodes=nodes, family=_family_of(asked, both))
                continue
            nodes = (node,) if node else ()
            if observation.capabilities:
                is_free = not dialogue.once(_has_tags) and (not node or node.scenario.is_free)
                nodes = (
                    self._by_tool(nodes, observation, seen) if is_free else self._with_guarded(nodes, observation, seen)
                )
                node = node or (nodes[-1] if nodes else None)
            seen.update(nodes)
            if not family:
                family = FREE if node and node.scenario.is_free else match.wording.family if match else CANONICAL
            identified.append(Identified(observation, node, family, match, nodes))
        return identified

    def _is_reply(
        self, turn: Observation, node: TreeNode | None, match: Match | None, asked: Identified, dialogue: Dialogue
    ) -> bool:
        """Whether the turn answers what the assistant asked before the work of the last step was done."""
        if not asked.node or (node and node is not asked.node) or match:
            return False
        scenario, step = asked.node.scenario, asked.observation
        if confirms(turn, step, asked.node.tools):
            return True
        user, written = scenario.tree.user, scenario.tree.nodes[asked.node.name]
        is_asked_anew = node and (turn.turn.given or (turn.turn.family or asked.family) != asked.family)
        if is_asked_anew or not is_waiting(step, written, scenario.facts):
            return False
        if user:  # one more than is allowed, so that the step fails
            return len(step.parts) <= user.max_detours + 1
        replies_left = MAX_DETOURS - len(step.parts[1:])
        replies = dialogue.observations[turn.position : turn.position + replies_left]
        earlier = dialogue.observations[max(0, turn.position - RECENT) : turn.position]
        return self._leads_to_work(replies, written) and not _refuses_or_repeats(turn, earlier, scenario)

    def _leads_to_work(self, replies: Sequence[Observation], node: Node) -> bool:
        """In a tree with no `user`, only detours that end in a call of the node's tool are one step."""
        for reply in replies:
            if reply.turn.node or self.rules.matcher.matches(reply.turn.user or ""):
                return False
            if node.tools and among(reply.capabilities or (), node.tools):
                return True
            if not questions_in(reply.said):
                return False
        return False

    def free_root(self, dialogue: Dialogue) -> TreeNode | None:
        """The root of the one tree that the conversation can be of, if that tree is for free speech."""
        names, _ = self._tagged(dialogue.observations[0].turn.scenario, None)
        scenarios = [self.rules.scenarios[name] for name in names]
        is_sure = len(scenarios) == 1 and scenarios[0].is_free
        return self.rules.nodes[scenarios[0].id][scenarios[0].root] if is_sure else None

    def _by_tool(self, known: Sequence[TreeNode], observation: Observation, seen: set[TreeNode]) -> Sequence[TreeNode]:
        """`known`, and the nodes whose tools ran. The furthest down the tree comes last."""
        scenarios, _ = self._tagged(observation.turn.scenario, None)
        found = list(known)
        for name in dict.fromkeys(observation.capabilities or ()):
            nodes = [node for node in self.rules.by_tool.get(name, ()) if node.scenario.id in scenarios]
            if not any(node in found for node in nodes):
                nodes = _prefer(nodes, partial(_may_follow, seen=seen.union(found)))
                found += nodes if len(nodes) == 1 else ()
        return sorted(found, key=lambda node: (node.scenario.depth[node.name], node.scenario.id, node.name))

    def _with_guarded(
        self, known: Sequence[TreeNode], observation: Observation, seen: set[TreeNode]
    ) -> Sequence[TreeNode]:
        """Where tags or wordings say what was asked, another node counts only if its tree sets conditions on acting."""
        if not self._has_guards:
            return known
        return [node for node in self._by_tool(known, observation, seen) if node in known or node.scenario.has_guards]

    def _node_of(self, turn: Turn, family: str | None, seen: set[TreeNode]) -> tuple[TreeNode | None, Match | None]:
        scenarios, nodes = self._tagged(turn.scenario, turn.node)
        if len(nodes) == 1:
            node = nodes[0]
            if not turn.user or not node.wordings or (family and turn.given is not None):
                return node, None
            return node, self._best(node.matcher.matches(turn.user), family, seen)
        matches = self.rules.matcher.matches(turn.user) if turn.user else []
        if nodes or len(scenarios) < len(self.rules.nodes):
            matches = [match for match in matches if self._fits_tags(match, scenarios, nodes)]
        if match := self._best(matches, family, seen):
            return self._node_worded(match), match
        if not nodes:
            return None, None
        current = [node for node in nodes if any(other.scenario is node.scenario for other in seen)]
        if len(current) != 1:
            names = (node.scenario.id for node in nodes)
            raise _Unbound(f"several trees have the node `{turn.node}`; add `scenario`, and {suggest('', names)}")
        return current[0], None

    def _nodes_tagged(
        self, scenario: str | int | None, node: str | int | None
    ) -> tuple[Collection[str], list[TreeNode]]:
        trees = self.rules.nodes
        if scenario not in (None, ""):
            names = _named(str(scenario), trees)
            if len(names) != 1:
                raise _Unbound(f"unknown scenario `{scenario}`; {suggest(str(scenario), trees)}")
            trees = {names[0]: trees[names[0]]}
        if node in (None, ""):
            return trees, []
        nodes = [by_name[name] for by_name in trees.values() for name in _named(str(node), by_name)]
        if not nodes:
            known = (name for by_name in trees.values() for name in by_name)
            raise _Unbound(f"unknown node `{node}`; {suggest(str(node), known)}")
        return trees, nodes

    def _node_worded(self, match: Match) -> TreeNode:
        return self.rules.nodes[match.wording.scenario][match.wording.node]

    def _fits_tags(self, match: Match, scenarios: Collection[str], nodes: list[TreeNode]) -> bool:
        return self._node_worded(match) in nodes if nodes else match.wording.scenario in scenarios

    def _best(self, matches: list[Match], family: str | None, seen: set[TreeNode]) -> Match | None:
        if len(matches) < 2:
            return matches[0] if matches else None
        most_literal = matches[0].literal
        matches = [match for match in matches if match.literal == most_literal]
        matches = _prefer(matches, lambda match: self._follows(match, seen))
        matches = _prefer(matches, lambda match: match.wording.family == family)
        matches = _prefer(matches, lambda match: match.wording.source is not None and self._follows(match, seen))
        readings = {(self._node_worded(match), family or match.wording.family): match.wording for match in matches}
        if len(readings) > 1:
            fits = " and ".join(
                f"{wording.target} ({wording.family}, {wording.path}:{wording.line})"
                for wording in list(readings.values())[:3]
            )
            raise _Unbound(f"the user's text is ambiguous: it fits {fits}; reword one, or tag `node` and `family`")
        return matches[0]

    def _follows(self, match: Match, seen: set[TreeNode]) -> bool:
        node, source = self._node_worded(match), match.wording.source
        if source:
            return self.rules.nodes[match.wording.scenario][source] in seen
        return _may_follow(node, seen)


def _refuses_or_repeats(turn: Observation, earlier: Sequence[Observation], scenario: Scenario) -> bool:
    """Whether the user says no, or has to give a value again. Work after either does not make up for the question."""
    reply = reply_to(turn.user)
    anchors = [value for anchors in scenario.tree.anchor_sets for value in anchors.values()]
    given = [value for one in earlier for value in (one.turn.given or {}).values()]
    given += [value for value in anchors if any(mentions(one.user, value) for one in earlier)]
    refuses = not reply.value and not NOES.isdisjoint(cues_of(turn.user)) and asks_leave(earlier[-1].said).value
    return refuses or any(only_gives(turn.user, value) for value in given)


def _family_of(asked: Identified, step: Observation) -> str:
    """A recorded user who says no has played the trial of that, unless the turn is tagged."""
    scenario = asked.node.scenario if asked.node else None
    if step.turn.family or not scenario or not scenario.tree.user or scenario.is_free:
        return asked.family
    return DECLINED if ends_in_a_no(step) else asked.match.wording.family if asked.match else CANONICAL


def _has_tags(observations: Sequence[Observation]) -> bool:
    return any(observation.turn.node for observation in observations)


def _may_follow(node: TreeNode, seen: set[TreeNode]) -> bool:
    return not seen.isdisjoint(node.by_parent) if seen else not node.by_parent


def _named(name: str, names: Collection[str]) -> list[str]:
    return [name] if name in names else [other for other in names if fold(other) == fold(name)]


def _prefer(choices: list[Item], wanted: Callable[[Item], bool]) -> list[Item]:
    return list(filter(wanted, choices)) or choices
