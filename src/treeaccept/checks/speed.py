"""Whether the assistant answered in time."""

from typing import Annotated

from msgspec import Meta

from treeaccept.binding.step import Step
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Findings, failed, unrecorded
from treeaccept.tree.keys import Key


def _raised(before: set[str], after: set[str]) -> bool:
    try:
        return not after or max(map(float, after)) > max(map(float, before), default=0)
    except ValueError:  # a matrix that was edited by hand
        return True


class MaxSeconds(Check):
    """A turn took longer than the node allows."""

    name = "max_seconds"
    stage = Stage.USEFULNESS
    defect_class = "runtime_capability_gap"
    keys = (
        Key(
            name, type=Annotated[float, Meta(ge=0.001)] | None, default=None, as_shown="{:g}".format, asks_less=_raised
        ),
    )
    is_own_cause = True

    def run(self, step: Step) -> Findings:
        limit = step.asks[self.name]
        times = [part.turn.seconds for part in step.observation.parts or [step.observation]]
        if any(seconds is not None and seconds > limit for seconds in times):
            # The time itself is left out, or the matrix would change with every play.
            return failed("the answer took longer than {expected} s", expected=f"{limit:g}")
        return unrecorded("seconds") if None in times else None
