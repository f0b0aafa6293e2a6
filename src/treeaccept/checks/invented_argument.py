"""Whether the ids in a call have a source."""

from treeaccept.binding.step import TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Finding, Findings, StoodAside, doubt, failed
from treeaccept.checks.grounding import evidence_of
from treeaccept.evidence.arguments import invented_id
from treeaccept.evidence.hidden import NOT_RECORDED


class InventedArgument(TreelessCheck):
    """A call has an id that no user, tool or system prompt gave."""

    name = "invented_argument"
    stage = Stage.INTENT
    defect_class = "semantic_understanding_gap"
    needs = ("arguments",)
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        calls = step.observation.calls
        if not calls:
            return None
        evidence = evidence_of(step)
        if calls[0].number >= evidence.hidden.first_blind_call:
            return StoodAside(NOT_RECORDED)
        invented = invented_id(step.observation, evidence)
        if not invented:
            return None
        note = "{detail} got the {slot} {actual}, which no user, tool or system prompt gave"
        if not invented.is_sure:
            note += "; it may be generally known, or name something new"
            return doubt(note, slot=invented.key, actual=invented.value, detail=invented.tool)
        if invented.nearest:
            note += "; the nearest is {expected}"
        return failed(note, slot=invented.key, expected=invented.nearest, actual=invented.value, detail=invented.tool)

    def remembered_slot(self, finding: Finding) -> None:
        """A made-up id is no loss that later turns inherit."""
