"""From a turn's findings to its causes, their consequences, and what it inherited."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from treeaccept.binding.step import ROUTE, Step, TurnView
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.defects import DefectClass
from treeaccept.checks.findings import Finding
from treeaccept.checks.runner import Found
from treeaccept.text import keeps, mentions, same
from treeaccept.verdict.matrix import Outcome

TurnOutcome = Outcome | Literal["untested"]  # the last is unjudged only if all the samples of its row are


class Blame(NamedTuple):
    """The node or edge that answers for a failure, and the class of its defect: together, a task."""

    target: str
    defect_class: DefectClass


class Blamed(NamedTuple):
    """A finding with its outcome, and the task that answers for it."""

    check: Check
    finding: Finding
    view: TurnView
    outcome: TurnOutcome
    blame: Blame | None  # None unless the check failed


class _Loss(NamedTuple):
    """A slot that went wrong: the value that it should have had, and the one that it had."""

    scenario: str
    blame: Blame
    right: Any
    wrong: Any


def blame_on(step: Step | None, found: Sequence[Found], inherited: Sequence[Blame | None] = ()) -> list[Blamed]:
    """`found` comes in the order of the stages. `inherited` has, for each, the earlier fault that explains it."""
    pairs = list(zip(found, inherited or [None] * len(found), strict=True))
    failures = [one for one, earlier in pairs if earlier or one.finding.kind == "failed"]
    blamed = []
    for one, earlier in pairs:
        check, kind = one.check, one.finding.kind
        if earlier:
            blamed.append(Blamed(*one, "inherited", earlier))
        elif kind == "doubt":
            blamed.append(Blamed(*one, "doubt", None))
        elif kind != "failed":
            blamed.append(Blamed(*one, "untested" if kind == "untested" else "unjudged", None))
        elif _is_a_cause(one, failures):
            target = check.target_in(step.transition.id) if step else ""  # an audit has no tree
            blamed.append(Blamed(*one, "cause", Blame(target, check.defect_class)))
        else:
            blamed.append(Blamed(*one, "consequence", _origin(blamed)))
    return blamed


def _is_a_cause(one: Found, failures: Sequence[Found]) -> bool:
    """Whether no earlier stage explains it. It is among the `failures` itself."""
    explaining = (
        other for other in failures if other is one or other.check.explains(other.finding, one.check, one.finding)
    )
    first_stage = next(explaining).check.stage
    return one.check.stage == first_stage or (one.check.is_own_cause and first_stage > Stage.INTENT)


def _origin(blamed: Sequence[Blamed]) -> Blame | None:
    """Who answers for the first stage that failed: the turn itself if it has a cause there."""
    failures = [one for one in blamed if one.blame]
    first = min(failures, key=lambda one: (one.check.stage, one.outcome != "cause"), default=None)
    return first.blame if first else None


class OpenFaults:
    """What went wrong in one conversation, as far as later turns suffer from it."""

    __slots__ = ("failed", "lost", "misunderstood", "open")

    def __init__(self) -> None:
        self.open: dict[str, _Loss] = {}  # the slots that failed, and have not been right since
        self.failed: dict[Step, Blame] = {}  # the steps that failed so early that their children suffer
        self.misunderstood: set[Step] = set()  # those of them that did not take in what the user said
        self.lost: dict[Step, list[str]] = {}  # the slots in which a step held a wrong value

    def blame(self, step: Step, found: Sequence[Found]) -> list[Blamed]:
        blamed = blame_on(step, found, [self._inherited(step, check, finding) for check, finding, _ in found])
        origin = _origin(blamed)
        if origin and any(one.blame and one.check.stage <= Stage.SHAPE for one in blamed):
            self.failed[step] = origin
            if step.observation.calls == () or any(one.blame and one.check.stage <= Stage.INTENT for one in blamed):
                self.misunderstood.add(step)
            for check, finding, _, _, blame in blamed:
                if blame and finding.kind == "failed" and (slot := check.remembered_slot(finding)):
                    self.lost.setdefault(step, []).append(slot)
                    self.open[slot] = _Loss(step.transition.id.scenario, blame, finding.expected, finding.actual)
        return blamed

    def _inherited(self, step: Step, check: Check, finding: Finding) -> Blame | None:
        if finding.kind not in ("failed", "valueless"):
            return None
        slot = check.remembered_slot(finding)
        loss = self.open.get(slot or "")
        if loss and loss.scenario == step.transition.id.scenario:
            return loss.blame
        if step.parent and (finding.kind == "valueless" or check.suffers_with_parent):
            return self.failed.get(step.parent)
        if slot and step.parent in self.misunderstood and _never_held(slot, step.parent, step):
            return self.failed[step.parent]
        return None

    def forget_healed(self, view: TurnView) -> None:
        for slot, loss in list(self.open.items()):
            if _is_healed(slot, loss, view):
                del self.open[slot]
            elif isinstance(view, Step) and (slot in view.expected_state or loss.right is None):
                self.lost.setdefault(view, []).append(slot)  # a wrong value never becomes the one to carry


def _never_held(slot: str, parent: Step, child: Step) -> bool:
    """Whether the child was to get the value from a parent that did not have it."""
    if slot not in parent.expected_state or slot in (child.given or ()):
        return False
    return not keeps(parent.expected_state[slot], (parent.actual_state or {}).get(slot))


def _is_healed(slot: str, loss: _Loss, view: TurnView) -> bool:
    right = view.expected_state.get(slot, loss.right)
    if slot == ROUTE:
        return same(right, view.observation.turn.route_family)
    if view.actual_state is None:
        return right is not None and mentions(view.observation.text, right)
    if right is None:
        return not same(loss.wrong, view.actual_state.get(slot))
    return keeps(right, view.actual_state.get(slot))
