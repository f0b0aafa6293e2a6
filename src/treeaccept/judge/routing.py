"""One scenario's findings to tasks: one for each fault, at the first place that broke."""

from collections import defaultdict
from collections.abc import Iterator

from treeaccept.judge.rows import Cell, Cells, Entry, importance
from treeaccept.judge.step import Blame, WayId
from treeaccept.judge.tally import Case
from treeaccept.text.printable import counted
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import edge_id, family_order
from treeaccept.verdict.masked import exchanges_of, message_of, quoted
from treeaccept.verdict.matrix import COVERAGE_GAP, Priority, RowId, Task

Found = list[tuple[Cell, Entry]]
_FOR_ANALYST = ("domain_anchor_gap", COVERAGE_GAP)


def tasks_of(scenario: Scenario, cells: Cells) -> Iterator[Task]:
    own: dict[Blame, Found] = defaultdict(list)
    explained: dict[Blame, Found] = defaultdict(list)
    first_without: dict[str, str] = {}  # by unrecorded key
    for cell in (cell for families in cells.values() for cell in families.values()):
        for entry in cell.entries:
            if entry.needs_task:
                target = first_without.setdefault(entry.unrecorded, cell.target) if entry.unrecorded else cell.target
                entry.blame = entry.blame or Blame(target, COVERAGE_GAP)
                own[entry.blame].append((cell, entry))
            if entry.blame:
                explained[entry.blame].append((cell, entry))
    for blame, found in sorted(own.items(), key=lambda item: item[0].defect_class == COVERAGE_GAP):
        yield _task(scenario, cells, blame, found, explained[blame])


def _task(scenario: Scenario, cells: Cells, blame: Blame, own: Found, explained: Found) -> Task:
    own = sorted(own, key=lambda found: (found[0].target != blame.target, importance(found[1])))
    first = own[0][1]
    failing = sorted({cell.family for cell, _ in own}, key=family_order)
    details = _details(own)
    alike = {cell.family for cell, entry in own if (entry.check, entry.slot) == (first.check, first.slot)}
    families = failing if blame.defect_class != COVERAGE_GAP else sorted(alike, key=family_order)
    more = f" (and {len(details) - 1} more)" if details[1:] else ""
    return Task(
        id=f"{scenario.id}/{blame.target}/{blame.defect_class}",
        scenario=scenario.id,
        target=blame.target,
        defect_class=blame.defect_class,
        priority=_priority(scenario, blame, explained),
        owner="analyst" if blame.defect_class in _FOR_ANALYST else "coder",
        failing_families=failing,
        passing_families=[family for family, cell in cells[blame.target].items() if cell.status == "pass"],
        summary=f"{blame.target} ({', '.join(families)}): {message_of(first.miss)}{more}",
        details=details,
        expected=quoted(first.miss.expected, first.slot),
        actual=quoted(first.miss.actual, first.slot),
        where=first.example.where if first.example else None,
        file=scenario.path,
        line=scenario.lines[blame.target],
        conversation=exchanges_of(first.example) if first.example else [],
        turns_green=_turns_green(blame, explained),
    )


def _details(own: Found) -> list[str]:
    """A line for each check and slot, or for each unrecorded key."""
    groups: dict[object, Found] = defaultdict(list)
    for cell, entry in own:
        groups[entry.unrecorded or (entry.check, entry.slot)].append((cell, entry))
    lines = []
    for found in groups.values():
        families = ", ".join(sorted({cell.family for cell, _ in found}, key=family_order))
        counts = {(cell.target, cell.family): entry.count for cell, entry in found}
        if found[0][1].unrecorded:
            amount = counted(len(counts), "row")
        else:
            samples = sum(counts.values())
            amount = f"{families}, {counted(samples, 'sample')}" if samples else families
        lines.append(f"{message_of(found[0][1].miss)} ({amount})")
    return lines


def _priority(scenario: Scenario, blame: Blame, explained: Found) -> Priority:
    if blame.target in scenario.primary or any(_misleads(cell, entry) for cell, entry in explained):
        return "P0"
    return "P1" if any(cell.critical for cell, _ in explained) else "P2"


def _misleads(cell: Cell, entry: Entry) -> bool:
    """A wrong order or a wrong value under a label; also a missing label, where no other gate would stop it."""
    return entry.failed and entry.check in ("order", "fields") and (entry.shows_value or not cell.critical)


def _turns_green(blame: Blame, explained: Found) -> list[RowId]:
    cells = {(cell.target, cell.family): cell for cell, _ in explained}
    return [RowId(*key) for key, cell in cells.items() if all(entry.blame in (blame, None) for entry in cell.entries)]


def undeclared_tasks(scenario: Scenario, steps: dict[tuple[WayId, str], Case]) -> Iterator[Task]:
    by_step: dict[WayId, dict[str, Case]] = defaultdict(dict)
    for (step, family), case in sorted(steps.items(), key=lambda item: (item[0][0], family_order(item[0][1]))):
        by_step[step][family] = case
    for (_, source, node), cases in by_step.items():
        target, example = (
            edge_id(str(source), node),
            min(case.example for case in cases.values()),
        )
        times = counted(sum(case.count for case in cases.values()), "time")
        yield Task(
            id=f"{scenario.id}/{target}/{COVERAGE_GAP}",
            scenario=scenario.id,
            target=target,
            defect_class=COVERAGE_GAP,
            priority="P2",
            owner="analyst",
            failing_families=list(cases),
            passing_families=[],
            summary=f"{target} ({', '.join(cases)}): users took this step {times}, but the tree has no such edge",
            where=example.where,
            file=scenario.path,
            line=scenario.lines[node],
            conversation=exchanges_of(example),
            turns_green=[],
        )


def urgency(scenario: Scenario, task: Task) -> tuple[str, bool, int]:
    """P0 first, then the primary path, then nearest the root."""
    if task.target in scenario.primary:
        return (task.priority, False, scenario.primary[task.target])
    return (
        task.priority,
        True,
        scenario.distance.get(task.target) or scenario.distance[task.target.split("->")[0]] + 1,
    )
