"""The phrases that every output shares."""

from math import sqrt

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.registry import Checks
from treeaccept.text.printable import counted, one_line, some_of
from treeaccept.tree.cases import CASE
from treeaccept.tree.keys import Column, Key
from treeaccept.tree.schema import family_order
from treeaccept.verdict.matrix import CheckCount, Doubt, FindingSummary, Row, ScenarioResult, Status, Task, Verdict

MARKS: dict[Status, str] = {"pass": "✓", "partial": "~", "fail": "✗"}
Z = 1.96  # standard deviations in a 95% interval


def spoken(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def finding_line(finding: FindingSummary, row: Row, known_origin: str | None = None) -> str:
    times = f" ×{finding.count:,}" if row.samples > 1 and finding.count else ""
    origin = f" (caused by {finding.caused_by})" if finding.caused_by not in (None, row.id, known_origin) else ""
    return f"{'not judged: ' if finding.outcome == 'unjudged' and row.samples else ''}{finding.message}{times}{origin}"


def doubt_line(doubt: FindingSummary | Doubt) -> str:
    """`doubt of grounded: the answer states 12 ×3`"""
    return one_line(f"doubt of {doubt.check}: {doubt.message}" + (f" ×{doubt.count:,}" if doubt.count > 1 else ""))


def placed_doubt(doubt: Doubt) -> str:
    return one_line(f"{doubt.target} ({doubt.family}): {doubt_line(doubt)}")


def more_line(count: int, noun: str) -> list[str]:
    """None for a count of 0."""
    return [f"  and {counted(count, f'more {noun}')}; --verbose shows all"] if count else []


def with_doubts(text: str, doubts: int) -> str:
    """`accepted, 3 doubts`"""
    return f"{text}, {counted(doubts, 'doubt')}" if doubts else text


def judged_turns(count: CheckCount) -> str:
    """`grounded 31 of 40`"""
    return f"{count.check} {count.judged:,} of {count.turns:,}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def interval_of(row: Row) -> str:
    low, high = interval(row.passed, row.samples)
    return f"{percent(low)[:-1]}–{percent(high)}"


def hurts(task: Task) -> str | None:
    return f"in {task.conversations:,} conversations" if task.conversations > 1 else None


def counts_line(row: Row) -> str:
    """`7 of 10 passed (70%, 95% interval 40–89%), 2 failed, 1 not judged`"""
    if not row.samples:
        return "no sample"
    line = f"{row.passed:,} of {row.samples:,} passed"
    if row.samples > 1:
        line += f" ({percent(row.passed / row.samples)}, 95% interval {interval_of(row)})"
    others = {"failed": row.failed, "of them forgiven by no rate": row.unforgiven, "not judged": row.unjudged}
    return ", ".join([line, *(f"{count:,} {what}" for what, count in others.items() if count)])


def steadiness(scenario: ScenarioResult) -> str | None:
    """How many whole conversations pass, and how many do in every repeat."""
    found = scenario.conversations
    if not found or not found.total:
        return None
    line = f"{found.passed:,} of {counted(found.total, 'conversation')} passed ({percent(found.passed / found.total)})"
    if found.repeats > 1:
        share = percent(found.always_passing / found.distinct)
        line += f"; {found.always_passing:,} of {found.distinct:,} in every one of {found.repeats:,} repeats ({share})"
    return line


def by_column(expects: dict[str, list[str]], checks: Checks) -> list[list[tuple[Key, list[str]]]]:
    """What a row asks, for each column of the matrix. The key that heads a column comes first in it."""
    columns: dict[Column, list[tuple[Key, list[str]]]] = {column: [] for column in Column}
    for key in sorted(map(checks.key, expects), key=lambda key: not key.heads_column):
        columns[key.shown_in].append((key, expects[key.name]))
    return list(columns.values())


def cases_line(scenario: ScenarioResult) -> str | None:
    """How its cases fared, if it has any."""
    rows = [row for row in scenario.rows if row.role == CASE]
    if not rows:
        return None
    parts = [f"{sum(row.status == 'pass' for row in rows):,} of {len(rows):,} pass"]
    if any(row.samples > 1 for row in rows):
        passed, plays = sum(row.passed for row in rows), sum(row.samples for row in rows)
        parts.append(f"{passed:,} of {plays:,} plays passed ({percent(passed / plays)})")
    listed = {
        "fail": [row for row in rows if row.failed and not row.passed],
        "plays disagree": [row for row in rows if row.failed and row.passed],
        "never played": [row for row in rows if not row.samples],
    }
    names = {what: [row.id.removeprefix(f"{CASE} ") for row in found] for what, found in listed.items() if found}
    return "; ".join(parts + [f"{what}: {some_of(ids, 10)}" for what, ids in names.items()])


def fold_unasked(tasks: list[Task]) -> tuple[list[Task], str | None]:
    """Many rows that were never asked would bury the faults, so they share one line."""
    unasked = {task.id: task for task in tasks if task.defect_class == COVERAGE_GAP and task.where is None}
    if len(unasked) < 4:
        return tasks, None
    families = sorted({family for task in unasked.values() for family in task.failing_families}, key=family_order)
    targets = some_of(list(dict.fromkeys(task.target for task in unasked.values())), 3)
    line = f"{len(unasked):,} coverage tasks: no sample ({some_of(families, 4)}) of {targets}"
    return [task for task in tasks if task.id not in unasked], line


def worst(statuses: list[Status]) -> Status:
    return "fail" if "fail" in statuses else "partial" if "partial" in statuses else "pass"


def standing(scenario: ScenarioResult) -> str:
    aside = "" if scenario.gating else " (advisory)" if scenario.kind == "pack" else " (quarantined)"
    doubts = sum(count.doubts for count in scenario.checks)
    return with_doubts(f"{spoken(scenario.verdict)}, score {scenario.score}{aside}", doubts)


def interval(passed: int, samples: int) -> tuple[float, float]:
    """Wilson's 95% interval of the share that passes."""
    centre = (passed + Z**2 / 2) / (samples + Z**2)
    spread = Z * sqrt(passed * (samples - passed) / samples + Z**2 / 4) / (samples + Z**2)
    return (centre - spread if passed else 0.0), (centre + spread if passed < samples else 1.0)
