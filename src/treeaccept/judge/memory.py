"""A conversation so far, and from it the next turn's parent, what it holds and what it should hold."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.wordings import Match
from treeaccept.dialogue.labels import Labels, held_of
from treeaccept.judge import calls
from treeaccept.judge.confirming import capabilities_of
from treeaccept.judge.context import context_evidence
from treeaccept.judge.given import amendments, caught_values, mentioned_anchors, named_instead
from treeaccept.judge.objects import reconcile_object
from treeaccept.judge.rules import Place
from treeaccept.judge.step import ROUTE_FAMILY, Step
from treeaccept.logs.turn import Slots, ToolCall, Turn
from treeaccept.text import same

# Bounds on looking back keep long conversations linear.
LOOK_BACK = 200  # tool results
RECENT = 20  # turns


class Memory:
    __slots__ = ("given", "labels", "last_judged", "latest", "results", "steps")

    def __init__(self, labels: Labels) -> None:
        self.labels = labels  # for context turns, which belong to no tree
        self.steps: list[Step] = []
        self.latest: dict[Place, Step] = {}
        self.last_judged = -1
        self.given: dict[str, tuple[int, Any]] = {}  # the last value of each slot, and the turn that gave it
        self.results: list[ToolCall] = []

    def add(self, turn: Turn, place: Place | None, match: Match | None, passed: Sequence[Place]) -> Step:
        step = Step(turn, len(self.steps), None, None, {}, self.given)
        labels = place.labels if place else self.labels
        if place:
            self._follow_parent(step, place)
        step.ran, step.evidence, state = capabilities_of(turn), turn.evidence, turn.state
        if turn.tool_calls is not None:
            arguments = self._observe_calls(step, turn.tool_calls)
            if state is None:
                state, step.state_from_calls = arguments, True
        if state is not None:
            step.held = held_of(labels.renamed(state))
        if turn.given:
            turn.given = labels.renamed(turn.given)
        elif turn.given is None and turn.user:
            turn.given = self._infer_given(step, match)
            if step.way and step.held and not match:
                since = self.steps[max(step.parent.index + 1, step.index - RECENT) :] if step.parent else []
                turn.given = named_instead(step, step.held, since) | turn.given
        if turn.confirmed and step.way:
            turn.given = (turn.given or {}) | amendments(step)
        if turn.given:
            self._take_given(step, turn.given)
        if step.parent:
            self._expect(step)
        if place:
            self.latest[place], self.last_judged = step, step.index
            for other in passed:
                self.latest[other] = _on_the_way(step, other)
        if turn.tool_calls is not None and not turn.tool_calls:
            self._answer_from_context(step)
        self.steps.append(step)
        return step

    def _follow_parent(self, step: Step, place: Place) -> None:
        """The turn should hold what the parent held, or should have held, and what the user has given since."""
        parent, since, step.way = None, self.last_judged, place.alone
        for source, way in place.by_parent.items():
            earlier = self.latest.get(source)
            if earlier and (parent is None or earlier.index > parent.index):
                parent, step.way = earlier, way
        if parent:
            step.parent, since = parent, parent.index
            step.due = parent.due | (parent.held or {})
            if parent.turn.route_family:
                step.due[ROUTE_FAMILY] = parent.turn.route_family
            for slot in parent.failed_slots:
                _put(step.due, slot, parent.due.get(slot))
            for slot in step.way.invariants.cleared:
                step.due.pop(slot, None)
        if since < step.index - 1:
            for slot, (index, value) in self.given.items():
                if index > since:
                    _put(step.due, slot, value)

    def _observe_calls(self, step: Step, made: list[ToolCall]) -> Slots | None:
        expected = step.way.node.capability if step.way else ()
        arguments, error = calls.arguments_of(made, expected)
        done = calls.succeeded(made)
        self.results += done or ()
        step.turn.error = step.turn.error or error
        if step.evidence is None and done is not None:
            step.evidence = calls.evidence_of(made, done, expected)
        return arguments

    def _infer_given(self, step: Step, match: Match | None) -> Slots:
        if match and match.caught:
            return caught_values(step, match.caught)
        way = step.way or (self.steps[self.last_judged].way if self.last_judged >= 0 else None)
        return mentioned_anchors(step.turn.user or "", way.anchors) if way else {}

    def _take_given(self, step: Step, given: Slots) -> None:
        due, changed = step.due, []
        for slot, value in given.items():
            if slot not in due or not same(due[slot], value):
                changed.append(slot)
            _put(due, slot, value)
            self.given[slot] = (step.index, value)
        step.changed = changed

    def _expect(self, step: Step) -> None:
        """What the edge itself asks for, whatever came before."""
        invariants = step.way.invariants
        slot = invariants.selected_object
        if slot and slot not in step.due:
            _put(step.due, slot, step.way.anchors.get(slot))
        for slot in step.way.objects:
            if step.held and step.due.get(slot) != step.held.get(slot):
                chosen = self.given.get(slot, (-1,))[0] >= step.parent.index
                reconcile_object(step, slot, self.steps[-RECENT:], chosen)
        if isinstance(invariants.route_family, str):
            step.due[ROUTE_FAMILY] = invariants.route_family

    def _answer_from_context(self, step: Step) -> None:
        turn = step.turn
        if turn.state is None:
            before = self.steps[-1].held if self.steps else None
            step.held = held_of((before or {}) | (turn.given or {}))
        if step.way and (evidence := context_evidence(step, self.results[-LOOK_BACK:])):
            step.from_context = True
            if turn.evidence is None:
                step.evidence = evidence


def _on_the_way(step: Step, place: Place) -> Step:
    """The turn as the parent of later ones, for a node whose work it did before its own."""
    if not step.state_from_calls:
        return step
    held = calls.state_of(step.turn.tool_calls, place.alone.node.capability, place.labels)
    return structs.replace(step, held=held, due={slot: step.due[slot] for slot in step.said if slot in step.due})


def _put(values: Slots, slot: str, value: Any) -> None:
    if value is None or value == "":
        values.pop(slot, None)
    else:
        values[slot] = value
