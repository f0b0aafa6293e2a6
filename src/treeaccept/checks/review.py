"""Whether an answer that needs an opinion has one. What the opinion says is judged with the answer's usefulness."""

from typing import Literal

from treeaccept.binding.reviews import OUTDATED
from treeaccept.binding.step import Step, Transition
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.findings import Findings, unjudged
from treeaccept.tree.keys import Key


class Reviewed(Check):
    """The answer has no review, though the node requires one or an earlier answer was found useless."""

    name = "review"
    stage = Stage.COVERAGE
    defect_class = COVERAGE_GAP
    keys = (Key(name, type=Literal["required"] | None, default=None, place=20, decides=(defect_class,)),)

    def applies(self, transition: Transition) -> bool:
        return True

    def run(self, step: Step) -> Findings:
        if step.review is OUTDATED:
            return unjudged("an earlier answer was found useless, and this one has no review; run `treeaccept review`")
        if step.asks[self.name] and (step.review is None or step.review.useful is None):
            return unjudged("the node requires a review; run `treeaccept review`, or record one")
        return None
