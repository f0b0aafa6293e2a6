"""Whether the ids in a call have a source."""

from treeaccept.binding.step import TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Finding, Findings, failed
from treeaccept.checks.grounding import provenance_of


class InventedArgument(TreelessCheck):
    """A call has an id that no user, tool or system prompt gave."""

    name = "invented_argument"
    stage = Stage.INTENT
    defect_class = "semantic_understanding_gap"
    needs = ("arguments",)
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        invented = step.observation.calls and provenance_of(step).invented_id(step.observation)
        if not invented:
            return None
        note = "{detail} got the {slot} {actual}, which no user, tool or system prompt gave"
        if invented.nearest:
            note += "; the nearest is {expected}"
        return failed(note, slot=invented.key, expected=invented.nearest, actual=invented.value, detail=invented.tool)

    def remembered_slot(self, finding: Finding) -> None:
        """A made-up id is no loss that later turns inherit."""
