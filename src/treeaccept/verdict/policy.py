"""Rows to a score, to the gates that a scenario must pass, and so to its verdict."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from treeaccept.binding.rules import TreeNode
from treeaccept.checks.base import Check, Gate
from treeaccept.checks.registry import Checks
from treeaccept.text.printable import some_of
from treeaccept.verdict.matrix import ScenarioResult, Task, verdict_of
from treeaccept.verdict.rows import RowSummary

PASS_MARK = 80


def score_of(rows: Iterable[RowSummary]) -> int:
    total, passing, partly = 0, 0, Fraction()
    for row in rows:
        weight = 3 if row.is_critical else 1
        total += weight
        if row.status == "pass":
            passing += weight
        elif row.passed:
            partly += weight * row.seen * _share_earned(row)
    return int(100 * (passing + partly) / total) if total else 0


def _share_earned(row: RowSummary) -> Fraction:
    return Fraction(1) if row.is_within_rate else Fraction(row.passed, row.samples or 1)


def scenario_result(rows: Sequence[RowSummary], faults: dict[str, str], **facts: Any) -> ScenarioResult:
    """`faults` says for each gate why it fails, and is empty where it holds."""
    return ScenarioResult(
        verdict=verdict_of(not any(faults.values())),
        score=score_of(rows),
        gates={gate: not fault for gate, fault in faults.items()},
        failed_gates={gate: fault for gate, fault in faults.items() if fault},
        rows=[row.as_row() for row in rows],
        **facts,
    )


def checklist_faults(tasks: Sequence[Task]) -> dict[str, str]:
    """The one gate of a journey or a pack."""
    return {"all_rows_pass": _on("not passing", (task.target for task in tasks))}


def tree_faults(
    nodes: Mapping[str, TreeNode], rows: Sequence[RowSummary], tasks: Sequence[Task], checks: Checks
) -> dict[str, str]:
    """The seven gates of a tree."""
    score = score_of(rows)
    not_passing = [row for row in rows if row.is_critical and row.status != "pass"]
    guessed = (row.target for row in rows if row.kind == "node" and _is_guessed(row))
    return {
        "score": f"{score} is below {PASS_MARK}" if score < PASS_MARK else "",
        "no_unresolved_p0": _on("P0", (task.target for task in tasks if task.priority == "P0")),
        "critical_edges_pass": _on("not passing", (row.target for row in not_passing if row.kind == "edge")),
        "critical_families_pass": _on("not passing", (row.target for row in not_passing if row.kind == "node")),
        "no_heuristic_masking": _on("a guess, or no evidence,", guessed),
        "direct_answer_ok": _checks_fault("direct_answer_ok", nodes, rows, checks),
        "business_usefulness_ok": _checks_fault("business_usefulness_ok", nodes, rows, checks),
    }


def _is_guessed(row: RowSummary) -> bool:
    guessed = sum(found.guessed for found in row.sources)
    return guessed > 0 and not row.reaches_rate(row.samples - guessed)


def _checks_fault(gate: Gate, nodes: Mapping[str, TreeNode], rows: Sequence[RowSummary], checks: Checks) -> str:
    below_rate = (row for row in rows if not row.is_within_rate)
    failing = (row.target for row in below_rate for s in row.summaries if s.failed and s.check and s.check.gate == gate)
    needed = [check for check in checks if check.gate == gate and check.must_be_judged]
    doubtful = [row for row in rows if row.is_critical and row.kind == "node" and row.status != "pass"]
    unjudged = (
        row.target
        for row in doubtful
        for check in needed
        if check.applies(nodes[row.target].without_parent) and _never_judged(row, check)
    )
    return "; ".join(filter(None, (_on("fails", failing), _on("not judged", unjudged))))


def _never_judged(row: RowSummary, check: Check) -> bool:
    unjudged = (summary.shown.count for summary in row.summaries if summary.check is check and not summary.failed)
    return sum(unjudged) >= row.samples


def _on(what: str, targets: Iterable[str]) -> str:
    names = list(dict.fromkeys(targets))
    return f"{what} on {some_of(names, 4)}" if names else ""
