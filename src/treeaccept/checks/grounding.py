"""Whether the values in an answer have a source."""

from functools import lru_cache
from typing import Any

from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.evidence import HasEvidence
from treeaccept.checks.findings import Findings, StoodAside, failed
from treeaccept.dialogue.provenance import Provenance, hides_its_sources
from treeaccept.text.grounding import may_state_values
from treeaccept.tree.keys import waiver

_WAIVED = StoodAside("the evidence is waived")
_ONLY_NAMED = StoodAside("the evidence only names its sources")
_NOT_RECORDED = StoodAside("what the assistant was told is not recorded")


class Grounded(TreelessCheck):
    """The answer states an id, amount, quantity, date or time that has no source."""

    name = "grounded"
    stage = Stage.VALUES
    defect_class = "field_mapping_gap"
    keys = (waiver(name),)
    needs = ("answer", "evidence")
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        observation = step.observation
        if isinstance(step, Step) and not step.asks[HasEvidence.name]:
            return _WAIVED
        if observation.answer is None:
            return None
        if hides_its_sources(observation):
            return _ONLY_NAMED if observation.turn.evidence else _NOT_RECORDED
        if not may_state_values(observation.text):
            return None
        provenance = provenance_of(step)
        if not provenance.shows_sources(observation):
            return _NOT_RECORDED
        unsourced = provenance.unsourced_value(observation)
        if unsourced is None:
            return None
        note = "the answer states {actual}, which has no source" + (
            "; the nearest is {expected}" * bool(unsourced.nearest)
        )
        return failed(note, expected=unsourced.nearest, actual=unsourced.stated)


def provenance_of(view: TurnView) -> Provenance:
    provenance = view.dialogue.once(Provenance)
    if isinstance(view, Step):
        provenance.add_tree(view.transition.id.scenario, _written_in_tree(view.transition))
    return provenance


@lru_cache(maxsize=1024)
def _written_in_tree(transition: Transition) -> list[Any]:
    """A tree's anchors, and the texts and values that its nodes ask for."""
    tree = transition.scenario.tree
    asked = (value for node in tree.nodes.values() for value in (node.meaning, *node.asks.values()))
    return [
        *tree.anchor_sets,
        *(value for value in asked if value and isinstance(value, str | tuple | list | dict)),
    ]
