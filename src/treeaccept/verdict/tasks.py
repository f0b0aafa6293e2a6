"""One scenario's findings to tasks: one for each fault, at the first place that broke."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from treeaccept.binding.step import TransitionId
from treeaccept.checks.defects import COVERAGE_GAP, DefectClass, owner_of
from treeaccept.checks.registry import Checks
from treeaccept.text.printable import counted
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import family_order
from treeaccept.verdict.blame import Blame
from treeaccept.verdict.exchanges import exchanges_of
from treeaccept.verdict.matrix import Priority, RowId, Task
from treeaccept.verdict.rows import RowSummary, Summary
from treeaccept.verdict.tally import Occurrences, SamplesId
from treeaccept.verdict.tree_rows import Rows, importance

InRows = list[tuple[RowSummary, Summary]]


def new_task(scenario: str, target: str, defect_class: DefectClass | None, kind: str = "", **facts: Any) -> Task:
    """`kind` ends the id of a task that has no defect class."""
    name = f"{scenario}/{target}/{defect_class or kind}"
    owner = owner_of(defect_class)
    return Task(id=name, scenario=scenario, target=target, defect_class=defect_class, owner=owner, **facts)


def tasks_of(scenario: Scenario, rows: Rows, checks: Checks) -> Iterator[Task]:
    own: dict[Blame, InRows] = defaultdict(list)
    explained: dict[Blame, InRows] = defaultdict(list)
    first_without: dict[str, str] = {}  # by unrecorded key
    for row in (row for families in rows.values() for row in families.values()):
        for summary in row.summaries:
            if summary.needs_task:
                target = first_without.setdefault(summary.unrecorded, row.target) if summary.unrecorded else row.target
                summary.blame = summary.blame or Blame(target, COVERAGE_GAP)
                own[summary.blame].append((row, summary))
            if summary.blame:
                explained[summary.blame].append((row, summary))
    for blame, found in sorted(own.items(), key=lambda item: item[0].defect_class == COVERAGE_GAP):
        found.sort(key=lambda pair: (pair[0].target != blame.target, importance(pair[1], checks)))
        yield _task(scenario, rows, blame, found, explained[blame])


def _task(scenario: Scenario, rows: Rows, blame: Blame, own: InRows, explained: InRows) -> Task:
    first, details = own[0][1], _details(own)
    failing = _families(row for row, _ in own)
    alike = _families(row for row, summary in own if _kind(summary) == _kind(first))
    families = alike if blame.defect_class == COVERAGE_GAP else failing
    more = f" (and {len(details) - 1} more)" if details[1:] else ""
    return new_task(
        scenario.id,
        blame.target,
        blame.defect_class,
        priority=_priority(scenario, blame, explained),
        failing_families=failing,
        passing_families=[family for family, row in rows[blame.target].items() if row.status == "pass"],
        summary=f"{blame.target} ({', '.join(families)}): {first.shown.message}{more}",
        details=details,
        expects=next(iter(rows[blame.target].values())).expects,
        expected=first.shown.expected,
        actual=first.shown.actual,
        where=first.shown.where,
        file=scenario.path,
        line=scenario.lines[blame.target],
        conversation=exchanges_of(first.example),
        turns_green=_turns_green(blame, explained),
    )


def _kind(summary: Summary) -> tuple[str, str | None]:
    return summary.shown.check, summary.shown.slot


def _families(rows: Iterable[RowSummary]) -> list[str]:
    return sorted({row.family for row in rows}, key=family_order)


def _details(own: InRows) -> list[str]:
    """A line for each check and slot, or for each unrecorded key."""
    groups: dict[object, InRows] = defaultdict(list)
    for row, summary in own:
        groups[summary.unrecorded or _kind(summary)].append((row, summary))
    lines = []
    for found in groups.values():
        first, families = found[0][1], ", ".join(_families(row for row, _ in found))
        counts = {(row.target, row.family): summary.shown.count for row, summary in found}
        if first.unrecorded:
            amount = counted(len(counts), "row")
        else:
            samples = sum(counts.values())
            amount = f"{families}, {counted(samples, 'sample')}" if samples else families
        lines.append(f"{first.shown.message} ({amount})")
    return lines


def _priority(scenario: Scenario, blame: Blame, explained: InRows) -> Priority:
    is_urgent = any(s.failed and s.check and s.check.is_urgent(s.shows_value, row.is_critical) for row, s in explained)
    if is_urgent or blame.target in scenario.primary:
        return "P0"
    return "P1" if any(row.is_critical for row, _ in explained) else "P2"


def _turns_green(blame: Blame, explained: InRows) -> list[RowId]:
    rows = {RowId(row.target, row.family): row for row, _ in explained}
    return [name for name, row in rows.items() if all(summary.blame in (blame, None) for summary in row.summaries)]


def undeclared_tasks(scenario: Scenario, steps: dict[SamplesId, Occurrences]) -> Iterator[Task]:
    by_step: dict[TransitionId, dict[str, Occurrences]] = defaultdict(dict)
    for (step, family), found in sorted(steps.items(), key=lambda item: (item[0][0], family_order(item[0][1]))):
        by_step[step][family] = found
    for step, by_family in by_step.items():
        example = min(found.example for found in by_family.values())
        families = ", ".join(by_family)
        times = counted(sum(found.count for found in by_family.values()), "time")
        yield new_task(
            scenario.id,
            str(step.edge),
            COVERAGE_GAP,
            priority="P2",
            failing_families=list(by_family),
            passing_families=[],
            summary=f"{step.edge} ({families}): users took this step {times}, but the tree has no such edge",
            where=example.where,
            file=scenario.path,
            line=scenario.lines[step.node],
            conversation=exchanges_of(example),
            turns_green=[],
        )


def urgency(scenario: Scenario, task: Task) -> tuple[str, bool, int]:
    """P0 first, then the primary path, then nearest the root."""
    if task.target in scenario.primary:
        return (task.priority, False, scenario.primary[task.target])
    source = task.target.partition("->")[0]  # an undeclared transition has no distance of its own
    return (task.priority, True, scenario.distance.get(task.target) or scenario.distance[source] + 1)
