"""Whether the values in an answer have a source."""

from functools import lru_cache
from typing import Any

from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.evidence import HasEvidence
from treeaccept.checks.findings import Findings, StoodAside, doubt, failed
from treeaccept.evidence.index import Evidence
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.support import nearest_source
from treeaccept.tree.keys import waiver

_WAIVED = StoodAside("the evidence is waived")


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
        if observation.answer is None and not observation.turn.asides:
            return None
        evidence = evidence_of(step)
        if hidden := evidence.hidden.from_answers[observation.position]:
            return StoodAside(hidden)
        reading = Interpreter(step.dialogue).unsupported(observation)
        if not (statement := reading.value):
            return None
        note = "the answer states {actual}, which has no source"
        if not reading.is_sure:
            return doubt(f"{note}; {reading.quote}", actual=statement.quote)
        nearest = nearest_source(statement, evidence)
        return failed(note + "; the nearest is {expected}" * bool(nearest), expected=nearest, actual=statement.quote)


def evidence_of(view: TurnView) -> Evidence:
    """The conversation's index, with what the turn's tree says."""
    evidence = view.dialogue.once(Evidence)
    if isinstance(view, Step):
        evidence.add_tree(view.transition.id.scenario, _written_in_tree(view.transition))
    return evidence


@lru_cache(maxsize=1024)
def _written_in_tree(transition: Transition) -> list[Any]:
    """A tree's anchors, and the texts and values that its nodes ask for."""
    tree = transition.scenario.tree
    asked = (value for node in tree.nodes.values() for value in (node.meaning, *node.asks.values()))
    return [
        *tree.anchor_sets,
        *(value for value in asked if value and isinstance(value, str | tuple | list | dict)),
    ]
