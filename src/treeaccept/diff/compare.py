"""Two sides to their diff."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from treeaccept.checks.registry import Checks
from treeaccept.diff.changes import Cause, Diff, RowChange, ScenarioChange, TreeChange
from treeaccept.diff.side import Side, SideRow
from treeaccept.diff.weakening import edits

_KEYS = ["scenario", "id", "family"]
Pair = tuple[SideRow | None, SideRow]


def compare(base: Side, head: Side, checks: Checks) -> Diff:
    weakened: list[TreeChange] = []
    to_review: list[TreeChange] = []
    for name, scenario in base.scenarios.items():
        for weakens, target, message in edits(scenario, head.scenarios.get(name), checks):
            (weakened if weakens else to_review).append(TreeChange(name, target, message, scenario.gating))
    found = _causes(base, head)
    eased = {(change.scenario, change.target) for change in weakened}
    worse = any(cause.gating for cause in found["regression"])
    return Diff(
        outcome="worse" if worse else "weakened" if any(change.gating for change in weakened) else "not_worse",
        base_verdict=base.verdict,
        head_verdict=head.verdict or "not_accepted",
        scenarios=[_scenario_change(name, base, head) for name in base.scenarios | head.scenarios],
        regressions=found["regression"],
        weakened=weakened,
        fixes=[cause for cause in found["fix"] if (cause.scenario, cause.target) not in eased],
        changed_classes=found["class"],
        changed_expectations=to_review,
        added=found["added"],
    )


def _scenario_change(name: str, base: Side, head: Side) -> ScenarioChange:
    old, new = base.scenarios.get(name), head.scenarios.get(name)
    verdicts = (old.verdict if old else None, new.verdict if new else None)
    return ScenarioChange(name, *verdicts, old.score if old else None, new.score if new else None)


def _joined(base: Side, head: Side) -> Iterator[tuple[str, Any, SideRow]]:
    """Each row of the head, in its order, after the same row of the base if there is one."""
    frames = [
        pd.DataFrame(
            [(name, row.id, row.family, row) for name, scenario in side.scenarios.items() for row in scenario.rows],
            columns=[*_KEYS, column],
            dtype=object,
        )
        for column, side in (("new", head), ("old", base))
    ]
    joined = frames[0].merge(frames[1], how="left", on=_KEYS)
    return zip(joined["scenario"], joined["old"].where(joined["old"].notna(), None), joined["new"], strict=True)


def _causes(base: Side, head: Side) -> dict[str, list[Cause]]:
    groups: dict[tuple[str, str, str, str | None], list[Pair]] = defaultdict(list)
    for name, old, new in _joined(base, head):
        if kind := _kind(old, new):
            blamed = old if kind == "fix" else new
            key = (new.id, None) if kind == "added" else (blamed.caused_by or blamed.id, blamed.defect_class)
            groups[kind, name, *key].append((old, new))
    found: dict[str, list[Cause]] = defaultdict(list)
    for (kind, name, target, _), pairs in groups.items():
        pairs.sort(key=lambda pair: pair[1].id != target)
        old, new = pairs[0]
        shown = [(old if kind == "fix" and old else new) for old, new in pairs if new.id == pairs[0][1].id]
        details = list(dict.fromkeys(line for row in shown if row.status != "pass" for line in row.outcome))
        rows = [RowChange(new.id, new.family, old.status if old else None, new.status) for old, new in pairs]
        old_class = old.defect_class if old else None
        found[kind].append(Cause(name, target, old_class, new.defect_class, details, rows, head.scenarios[name].gating))
    return found


def _kind(old: SideRow | None, new: SideRow) -> str | None:
    if old is None:
        return "added"
    if old.status == new.status == "pass":
        return None
    shares = old.share, new.share
    if shares[1] != shares[0]:
        return "regression" if shares[1] < shares[0] else "fix"
    if (old.status, new.status) == ("partial", "fail") or (new.is_unasked and not old.is_unasked):
        return "regression"  # dropping the results of a failing row hides the fault
    if old.defect_class != new.defect_class:
        return "class"
    both_own = old.status == new.status == "fail" and not old.caused_by and not new.caused_by
    return "regression" if both_own and new.faults > old.faults else None
