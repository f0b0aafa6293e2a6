"""A conversation so far, and from it the next turn's parent, what it holds and what it should hold."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.anchor_sets import anchors_at
from treeaccept.binding.earlier_results import evidence_in
from treeaccept.binding.expectation import RECENT, carried_state, changed_slots, expected_state
from treeaccept.binding.given import Clues, given_in, mentioned_anchors
from treeaccept.binding.identify import Identified
from treeaccept.binding.reviews import review_of
from treeaccept.binding.rules import Rules, TreeNode
from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.dialogue.calls import Call, arguments_of, results_of
from treeaccept.dialogue.labels import Labels, held_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.logs.turn import Slots

LOOK_BACK = 200  # tool results; the bound keeps long conversations linear


class Memory:
    """`failed` and `lost` are the open faults, which the judge keeps up to date between turns."""

    __slots__ = ("dialogue", "failed", "given", "last_step", "latest", "lost", "results", "rules", "views")

    def __init__(
        self, rules: Rules, dialogue: Dialogue, failed: Container[Step], lost: Mapping[Step, Sequence[str]]
    ) -> None:
        self.rules, self.dialogue, self.failed, self.lost = rules, dialogue, failed, lost
        self.views: list[TurnView] = []
        self.latest: dict[TreeNode, Step] = {}
        self.last_step: Step | None = None
        self.given: dict[str, tuple[int, Any]] = {}  # the turn that last gave each slot, and the value
        self.results: list[Call] = []

    def add_context(self, observation: Observation) -> TurnView:
        """A turn that is no node."""
        turn, labels = observation.turn, self.rules.labels
        state, from_calls, evidence = self._shown_by(observation, labels, ())
        given = turn.given and labels.renamed(turn.given)
        if given is None and turn.user:
            given = mentioned_anchors(turn.user, self.last_step.anchors) if self.last_step else {}
        self._remember(given)
        if from_calls and not observation.calls:
            state = self._state_without_calls(given)
        view = TurnView(
            observation, self.dialogue, len(self.views), given, held_of(given or {}), state, from_calls, evidence
        )
        self.views.append(view)
        return view

    def add_step(self, identified: Identified, node: TreeNode) -> Step:
        observation, views = identified.observation, self.views
        turn, anchors = observation.turn, anchors_at(node, self.dialogue, observation)
        parent, transition = self._parent_of(node)
        lost = self.lost.get(parent, ()) if parent else ()
        state, from_calls, evidence = self._shown_by(observation, node.labels, transition.tools)

        carried = carried_state(parent, transition, lost, self._given_since(parent or self.last_step))
        given = turn.given and node.labels.renamed(turn.given)
        if given is None or observation.parts:
            since_parent = views[max(parent.index + 1, len(views) - RECENT) :] if parent else []
            clues = Clues(observation, transition, anchors, carried, state, parent, since_parent)
            given = given_in(clues, given, identified.match)
        self._remember(given)
        unnamed = self._unnamed_objects(transition, parent, lost) if parent and parent.state_from_calls else ()
        expected = expected_state(carried, given, transition, anchors, state, parent, unnamed, views)
        if from_calls and not observation.calls:
            state = self._state_without_calls(given)

        review = review_of(turn, transition, self.rules.reviews)
        changed = changed_slots(carried, given) if given else ()
        # By position, which is nine times quicker than by keyword.
        step = Step(
            observation, self.dialogue, len(views), given, expected, state, from_calls, evidence,
            transition, transition.asks, anchors, identified.family, review,
            tuple(self.given), changed, parent, parent in self.failed, lost,
        )  # fmt: skip
        if observation.calls == () and (found := evidence_in(self.results[-LOOK_BACK:], step)):
            evidence = found if turn.evidence is None else turn.evidence
            step = structs.replace(step, evidence=evidence, from_earlier_results=True)
        self.latest[node] = self.last_step = step
        for other in identified.on_the_way:
            self.latest[other] = _as_sample_of(other, step)
        views.append(step)
        return step

    def came_from(self, node: TreeNode, step: Step) -> str | None:
        """For a follow-up with no parent: the latest other node of its tree, unless it did a parent's work itself."""
        if not node.by_parent or not self.latest.keys().isdisjoint(node.by_parent):
            return None
        earlier = [
            (other.index, other.transition.id.node)
            for other in self.latest.values()
            if other.index < step.index and other.transition.scenario is node.scenario
        ]
        return max(earlier)[1] if earlier else None

    def _parent_of(self, node: TreeNode) -> tuple[Step | None, Transition]:
        """The latest earlier turn whose node has an edge to this one, and that edge."""
        parent, taken = None, node.without_parent
        for source, transition in node.by_parent.items():
            earlier = self.latest.get(source)
            if earlier and (parent is None or earlier.index > parent.index):
                parent, taken = earlier, transition
        return parent, taken

    def _shown_by(
        self, observation: Observation, labels: Labels, tools: Sequence[str]
    ) -> tuple[Slots | None, bool, Any]:
        """The turn's state, whether calls stand in for it, and its evidence."""
        state, evidence, calls = observation.turn.state, observation.turn.evidence, observation.calls
        from_calls = False
        if calls is not None:
            self.results += [call for call in calls if call.status == "succeeded"]
            if state is None:
                state, from_calls = arguments_of(calls, tools), True
            if evidence is None:
                evidence = results_of(calls, tools)
        return state and held_of(labels.renamed(state)), from_calls, evidence

    def _state_without_calls(self, given: Slots | None) -> Slots:
        before = self.views[-1].actual_state if self.views else None
        return held_of((before or {}) | (given or {}))

    def _given_since(self, step: Step | None) -> Slots:
        since = step.index if step else -1
        if since == len(self.views) - 1:
            return {}
        return {slot: value for slot, (index, value) in self.given.items() if index > since}

    def _remember(self, given: Slots | None) -> None:
        if given:
            for slot, value in given.items():
                self.given[slot] = (len(self.views), value)

    def _unnamed_objects(self, transition: Transition, parent: Step, lost: Sequence[str]) -> list[str]:
        named = {slot for slot, (index, _) in self.given.items() if index >= parent.index}
        return [slot for slot in transition.objects if slot not in named and slot not in lost]


def _as_sample_of(node: TreeNode, step: Step) -> Step:
    """The step with only what this node's calls held. A turn that looked up an order and then cancelled it is the
    parent of later turns as both nodes."""
    if not step.state_from_calls:
        return step
    own_calls = [call for call in step.observation.calls or () if call.name in node.tools]
    state = held_of(node.labels.renamed(arguments_of(own_calls) or {}))
    given = {slot: value for slot, value in step.expected_state.items() if slot in step.slots_given}
    return structs.replace(step, actual_state=state, expected_state=given)
