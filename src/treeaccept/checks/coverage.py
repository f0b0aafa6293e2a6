"""Whether the tests asked all that the tree needs. What was not seen does not pass."""

from collections.abc import Callable

from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.base import Check, RowKind, Stage
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.findings import Finding, Findings, unjudged
from treeaccept.checks.runner import Found
from treeaccept.reading.subjects import mentions_part
from treeaccept.text import mentions, shown
from treeaccept.tree.schema import PLACEHOLDER, PRONOUN

_OUTSIDE = "{detail} writes, and belongs to no node; give it one, or set it to `does: read` in treeaccept.yaml"


class Wording(Check):
    """A pronoun wording names the object, a row only repeats earlier families, or a wording was not played."""

    name = "wording"
    stage = Stage.COVERAGE
    defect_class = COVERAGE_GAP
    rows: tuple[RowKind, ...] = ("edge", "node")

    REPEATED = Finding("unjudged", "every text is also used in an earlier family; give this one its own wording")

    @staticmethod
    def unplayed(texts: list[str]) -> Finding:
        how = " with all the present anchors" if PLACEHOLDER.search(texts[0]) else ""
        more = f", nor {len(texts) - 1} more" if texts[1:] else ""
        note = f'the wording "{{expected}}" was not played{how}{more}; run `treeaccept drive`'
        return Finding("unjudged", note, expected=texts[0])

    def applies(self, transition: Transition) -> bool:
        return bool(transition.objects)

    def run(self, step: Step) -> Findings:
        user = step.observation.turn.user
        if step.family != PRONOUN or not user:
            return None
        slot = step.transition.objects[0]
        value = step.expected_state.get(slot)
        if value is None or not (mentions_part(shown(user), value, but=slot) or mentions(user, value)):
            return None
        return unjudged("the pronoun wording names {expected}; ask without naming it", expected=value, actual=user)


class Coverage(Check):
    """The row has no sample, or the last play is unfinished."""

    name = "coverage"
    stage = Stage.COVERAGE
    defect_class = COVERAGE_GAP

    NEVER_ASKED = Finding("unjudged", "never asked in this wording; record a conversation that does")
    UNFINISHED = Finding("unjudged", "the last play is unfinished, so some results may be stale; drive the whole plan")
    NEVER_REACHED = Finding("unjudged", "never reached in this wording")
    TOO_FEW_SAMPLES = "only {actual} of the {expected} samples that min_samples asks for; record more"
    TOO_FEW_TEXTS = "only {actual} of the {expected} different user texts that free speech needs; record more"

    def blocks_if_unjudged(self, finding: Finding) -> bool:
        return finding.note == _OUTSIDE

    def applies(self, transition: Transition) -> bool:
        return False  # it judges rows, once all turns are counted

    def run(self, step: Step) -> Findings:
        return None


WORDING, COVERAGE = Wording(), Coverage()


def writes_outside_trees(view: TurnView, has_node: Callable[[str], bool]) -> list[Found]:
    """A gap for each tool of the turn that writes and is no node's: no condition on acting can hold it."""
    writes = sorted({call.name for call in view.observation.calls or () if call.tool.does == "write"})
    return [Found(COVERAGE, Finding("unjudged", _OUTSIDE, detail=name), view) for name in writes if not has_node(name)]
