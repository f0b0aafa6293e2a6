"""From a turn's failed checks to its causes, their consequences, and what it inherited."""

from typing import Any, Literal, NamedTuple

from treeaccept.judge.checks import LAST_STAGE_OF_UNDERSTANDING, LAST_STAGE_ON_SLOTS, LAST_STAGE_THAT_HURTS_CHILDREN
from treeaccept.judge.step import ROUTE_FAMILY, Blame, Check, Miss, Step
from treeaccept.text import mentions, same
from treeaccept.tree.schema import edge_id
from treeaccept.verdict.matrix import Outcome

Ruling = Outcome | Literal["untested"]


class Ruled(NamedTuple):
    check: Check
    miss: Miss
    outcome: Ruling
    blame: Blame | None  # None unless the check failed


class _Loss(NamedTuple):
    scenario: str
    blame: Blame
    right: Any
    wrong: Any


class Losses(dict[str, _Loss]):
    """The slots of one conversation that failed, and have not been right since."""

    def rule(self, step: Step, misses: list[tuple[Check, Miss]]) -> list[Ruled]:
        """`misses` come in the order of their stages."""
        inherited = [self._inherited(step, check, miss) for check, miss in misses]
        failures = [
            (check, blame)
            for (check, miss), blame in zip(misses, inherited, strict=True)
            if blame or miss.kind == "failed"
        ]
        stage, origin = _origin(step, failures)
        ruled = []
        for (check, miss), blame in zip(misses, inherited, strict=True):
            if blame:
                ruled.append(Ruled(check, miss, "inherited", blame))
            elif miss.kind != "failed":
                ruled.append(Ruled(check, miss, "untested" if miss.kind == "untested" else "unjudged", None))
            elif check.stage == stage or (check.name == "order" and stage > LAST_STAGE_OF_UNDERSTANDING):
                ruled.append(Ruled(check, miss, "cause", _own(step, check)))
            else:
                ruled.append(Ruled(check, miss, "consequence", origin))
        if stage <= LAST_STAGE_THAT_HURTS_CHILDREN:
            step.blame = origin
            self._note(step, ruled)
        return ruled

    def _inherited(self, step: Step, check: Check, miss: Miss) -> Blame | None:
        if miss.kind not in ("failed", "valueless"):
            return None
        loss = self.get(_slot(check, miss) or "")
        if loss and loss.scenario == step.way.id.scenario:
            return loss.blame
        if step.parent and (miss.kind == "valueless" or check.name in ("anchor", "route_family")):
            blame: Blame | None = step.parent.blame
            return blame
        return None

    def _note(self, step: Step, ruled: list[Ruled]) -> None:
        failed_slots = []
        for check, miss, _, blame in ruled:
            slot = _slot(check, miss)
            if slot and blame and miss.kind == "failed":
                failed_slots.append(slot)
                self[slot] = _Loss(step.way.id.scenario, blame, miss.expected, miss.actual)
        step.failed_slots = failed_slots

    def forget_healed(self, step: Step) -> None:
        for slot, loss in list(self.items()):
            right = step.due.get(slot, loss.right)
            if slot == ROUTE_FAMILY:
                healed = same(right, step.turn.route_family)
            elif step.held is None:
                healed = right is not None and mentions(step.turn.answer or "", right)
            elif right is None:
                healed = not same(loss.wrong, step.held.get(slot))
            else:
                healed = same(right, step.held.get(slot))
            if healed:
                del self[slot]
            elif slot not in step.failed_slots and (slot in step.due or loss.right is None):
                step.failed_slots = [*step.failed_slots, slot]  # a wrong value never becomes the one to carry


def _slot(check: Check, miss: Miss) -> str | None:
    """The slot of the assistant's memory that a miss is about."""
    if check.name == "route_family":
        return ROUTE_FAMILY
    return miss.slot if check.stage <= LAST_STAGE_ON_SLOTS and check.name != "anchor" else None


def _own(step: Step, check: Check) -> Blame:
    _, source, node = step.way.id
    return Blame(edge_id(source, node) if source and check.rows[0] == "edge" else node, check.defect_class)


def _origin(step: Step, failures: list[tuple[Check, Blame | None]]) -> tuple[float, Blame | None]:
    """The first stage that failed, and who answers for it: the turn itself if it has a cause there."""
    if not failures:
        return float("inf"), None
    first, inherited = failures[0]
    for check, blame in failures:
        if check.stage == first.stage and blame is None:
            return first.stage, _own(step, check)
    return first.stage, inherited
