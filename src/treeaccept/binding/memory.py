"""A conversation so far, and from it the next turn's parent, what it holds and what it should hold."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.acts import Done, state_of_any
from treeaccept.binding.earlier_results import evidence_in
from treeaccept.binding.expectation import RECENT, FreeTalk, carried_state, changed_slots, expected_state
from treeaccept.binding.given import Clues, anchors_at, given_in, mentioned_anchors
from treeaccept.binding.identify import Identified
from treeaccept.binding.objects import held_otherwise, records_of
from treeaccept.binding.repeated_questions import spells_out_a_value
from treeaccept.binding.reviews import review_of
from treeaccept.binding.rules import Rules, TreeNode
from treeaccept.binding.step import Step, Transition, TurnView, Work
from treeaccept.binding.work import work_of
from treeaccept.dialogue.calls import Call, results_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import without_blanks
from treeaccept.logs.turn import Slots

LOOK_BACK = 200  # tool results; the bound keeps long conversations linear


class Memory:
    """`failed` and `lost` are the open faults, which the judge keeps up to date between steps."""

    def __init__(
        self, rules: Rules, dialogue: Dialogue, failed: Container[Step], lost: Mapping[Step, Sequence[str]]
    ) -> None:
        self.rules, self.dialogue, self.failed, self.lost = rules, dialogue, failed, lost
        self.views: list[TurnView] = []  # one for each step, and for each turn that is none
        self.index = -1  # of the present turn
        self.latest: dict[TreeNode, Step] = {}  # the steps that can be parents
        self.before: Mapping[TreeNode, Step] = self.latest  # the same, without the present turn's
        self.last_step: Step | None = None
        self.given: dict[str, tuple[int, Any]] = {}  # the turn that last gave each slot, and the value
        self.results: list[Call] = []
        self.done: Done | None = None
        self.work: Mapping[TreeNode, Work] = {}  # of the present turn

    def add_context(self, observation: Observation) -> TurnView:
        """A turn that is no node."""
        self._begin(observation)
        turn, calls, labels = observation.turn, observation.calls, self.rules.labels
        given = turn.given and labels.renamed(turn.given)
        if given is None and turn.user:
            given = mentioned_anchors(turn.user, self.last_step.anchors) if self.last_step else {}
        self._remember(given)
        state, evidence = turn.state and without_blanks(labels.renamed(turn.state)), turn.evidence
        from_calls = calls is not None and state is None
        if from_calls:
            state = state_of_any(calls, labels, {}) if calls else self._state_without_calls(given)
        if calls is not None and evidence is None:
            evidence = results_of(calls)
        expected = without_blanks(given or {})
        view = TurnView(observation, self.dialogue, self.index, given, expected, state, from_calls, evidence)
        self.views.append(view)
        return view

    def begin_steps(self, identified: Identified) -> None:
        """Comes before `add_step` is called for each of the turn's nodes."""
        observation, nodes = identified.observation, identified.nodes
        self._begin(observation)
        self.before = dict(self.latest) if len(nodes) > 1 else self.latest
        if observation.calls is None and len(nodes) == 1 and not nodes[0].scenario.has_guards:
            self.work = {}
        else:
            self.done = self.done or Done()
            self.work = work_of(identified, self.dialogue, self.done)

    def add_step(self, identified: Identified, node: TreeNode) -> Step:
        observation, work = identified.observation, self.work.get(node)
        turn, anchors = observation.turn, anchors_at(node, self.dialogue, observation)
        parent, transition = self._parent_of(node)
        lost = self.lost.get(parent, ()) if parent else ()
        if work:
            state, from_calls, evidence = work.state, work.state_from_calls, work.evidence
        else:
            state = turn.state and without_blanks(node.labels.renamed(turn.state))
            from_calls, evidence = False, turn.evidence

        carried = carried_state(parent, transition, lost, self._given_since(parent or self.last_step))
        clues = Clues(observation, self.dialogue, transition, anchors, carried, state, parent)
        given = given_in(clues, identified.match)
        if not given and transition.is_again and spells_out_a_value(transition, turn.user):
            # Any slot that need not survive may be the one that was meant.
            anchors, carried = _only(transition.carried, anchors), _only(transition.carried, carried)
        is_free_talk = transition.objects and not identified.match and turn.given is None
        talk = self._free_talk(observation, node, parent) if parent and is_free_talk else None
        if state and node.scenario.objects and (parent or given):
            state = self._with_objects(state, carried | (given or {}), transition, evidence)
        expected = expected_state(carried, given, transition, anchors, state, parent, talk, self.views)
        if from_calls and not observation.calls:
            state = self._state_without_calls(given)
        is_excused = work is not None and work.is_excused
        if given and not is_excused:
            self._remember(given)

        review = review_of(turn, transition, self.rules.reviews)
        changed = changed_slots(carried, given) if given else ()
        # By position, which is nine times quicker than by keyword.
        step = Step(
            observation, self.dialogue, self.index, given, expected, state, from_calls, evidence,
            transition, transition.asks, identified.family, anchors, review,
            tuple(self.given), changed, parent, parent in self.failed, lost, work,
        )  # fmt: skip
        if observation.calls == () and (found := evidence_in(self.results[-LOOK_BACK:], step)):
            evidence = found if turn.evidence is None else turn.evidence
            step = structs.replace(step, evidence=evidence, from_earlier_results=True)
        if not is_excused:  # a look-up that found nothing leaves nothing to follow up
            self.latest[node] = step
        if node is identified.node:
            self.last_step = step
        self.views.append(step)
        return step

    def came_from(self, node: TreeNode, step: Step) -> str | None:
        """For a follow-up with no parent: the latest other node of its tree, unless the user went back up from it."""
        if step.family in node.scenario.trial_families:
            return None
        earlier = [
            (other.index, other.transition.id.node)
            for other in self.latest.values()
            if other.index < step.index and other.transition.scenario is node.scenario
        ]
        source = max(earlier)[1] if earlier else None
        return source if source and source != node.name and source not in node.below else None

    def _begin(self, observation: Observation) -> None:
        self.index += 1
        if observation.calls:
            self.results += [call for call in observation.calls if call.status == "succeeded"]

    def _parent_of(self, node: TreeNode) -> tuple[Step | None, Transition]:
        """The latest step whose node has an edge to this one, and that edge."""
        parent, taken = None, node.without_parent
        for source, transition in node.by_parent.items():
            earlier = self.latest.get(source)
            if earlier and (parent is None or earlier.index > parent.index):
                parent, taken = earlier, transition
        if node.again and (own := self.latest.get(node)) and (parent is None or own.index >= parent.index):
            return own, node.again
        return parent, taken

    def _free_talk(self, observation: Observation, node: TreeNode, parent: Step) -> FreeTalk:
        """A parent in this same turn does not end the talk about the one before it."""
        work, start, also = self.work.get(node), parent.observation.position, None
        if parent.index == self.index:
            earlier = self.before.get(self.rules.nodes[node.scenario.id][parent.transition.id.node])
            start, also = (earlier.observation.position, earlier.actual_state) if earlier else (0, None)
        first_call = work.acts[0].when[1] if work and work.acts and work.acts[0].call else 0
        return FreeTalk(self.dialogue, start, observation.position, first_call, also or {})

    def _with_objects(self, state: Slots, wanted: Slots, transition: Transition, evidence: Any) -> Slots:
        """With each object that it holds only by its id, or only by its name."""
        for slot in sorted(transition.scenario.objects.difference(state)):
            if slot in wanted or slot in transition.objects:
                records = records_of(self.views[-RECENT:], evidence)
                if (held := held_otherwise(slot, wanted.get(slot), state, records, transition.labels)) is not None:
                    state = state | {slot: held}
        return state

    def _state_without_calls(self, given: Slots | None) -> Slots:
        before = self.views[-1].actual_state if self.views else None
        return without_blanks((before or {}) | (given or {}))

    def _given_since(self, step: Step | None) -> Slots:
        since = step.index if step else -1
        if since >= self.index - 1:
            return {}
        return {slot: value for slot, (index, value) in self.given.items() if since < index < self.index}

    def _remember(self, given: Slots | None) -> None:
        for slot, value in (given or {}).items():
            self.given[slot] = (self.index, value)


def _only(slots: Container[str], values: Slots) -> Slots:
    return {slot: value for slot, value in values.items() if slot in slots}
