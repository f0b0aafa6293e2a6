"""How one matrix differs from another."""

from typing import Literal

from msgspec import Struct

from treeaccept.verdict.matrix import Verdict

DIFF_FORMAT = 1


class ScenarioChange(Struct):
    """A side that lacks the scenario has null."""

    id: str
    base_verdict: Verdict | None
    head_verdict: Verdict | None
    base_score: int | None
    head_score: int | None


class Counts(Struct):
    samples: int
    passed: int
    failed: int


class RowChange(Struct):
    id: str
    family: str
    base_status: str | None
    head_status: str
    base_counts: Counts | None
    head_counts: Counts


class Cause(Struct):
    """The rows that changed because of one node or edge. For more doubts, `target` is the check, with no rows."""

    scenario: str
    target: str
    base_defect_class: str | None
    head_defect_class: str | None
    details: list[str]
    rows: list[RowChange]
    gating: bool
    repeats_to_settle: int | None = None  # of what may be noise
    advice: str | None = None


class TreeChange(Struct):
    """A change in what is asked."""

    scenario: str
    target: str | None
    message: str
    gating: bool


class Diff(Struct, kw_only=True):
    """What got worse, what got better, and what is no longer asked."""

    format: int = DIFF_FORMAT
    outcome: Literal["worse", "weakened", "not_worse"]
    base_verdict: Verdict | None
    head_verdict: Verdict
    scenarios: list[ScenarioChange]
    regressions: list[Cause]
    weakened: list[TreeChange]
    noise: list[Cause]  # rises that chance may explain
    not_exercised: list[Cause]
    fixes: list[Cause]
    changed_classes: list[Cause]
    changed_expectations: list[TreeChange]
    added: list[Cause]

    def passes(self, allow_weakening: bool = False) -> bool:
        return self.outcome == "not_worse" or (self.outcome == "weakened" and allow_weakening)
