"""A tally to the matrix and the tasks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from treeaccept.judge.checks import BY_NAME
from treeaccept.judge.expects import anchors_of, expects_of, waivers_of
from treeaccept.judge.gates import gate_faults, score_of
from treeaccept.judge.routing import tasks_of, undeclared_tasks, urgency
from treeaccept.judge.rows import Cell, cells_of
from treeaccept.judge.step import WayId
from treeaccept.judge.tally import Tally
from treeaccept.text.printable import some_of
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import edge_id
from treeaccept.verdict.judgement import Judged
from treeaccept.verdict.masked import exchanges_of, message_of, quoted, spelled
from treeaccept.verdict.matrix import COVERAGE_GAP, Exchange, Finding, Row, ScenarioResult, Task, verdict_of

Counted = TypeVar("Counted")


def judge_trees(scenarios: Iterable[Scenario], tally: Tally, aliases: Mapping[str, Sequence[str]]) -> list[Judged]:
    samples, undeclared, judged = _by_scenario(tally.samples), _by_scenario(tally.undeclared), []
    for scenario in scenarios:
        cells = cells_of(scenario, samples[scenario.id])
        tasks = [*tasks_of(scenario, cells), *undeclared_tasks(scenario, undeclared[scenario.id])]
        flat = [cell for families in cells.values() for cell in families.values()]
        result = _result(scenario, flat, tasks, tally)
        result.aliases = [spelled(f"{slot} = {' = '.join(names)}") for slot, names in aliases.items() if names]
        judged.append(
            Judged(
                result=result,
                tasks=[(urgency(scenario, task), task) for task in tasks],
                conversations={(cell.target, cell.family): partial(_conversation, cell) for cell in flat},
            )
        )
    return judged


def _by_scenario(counts: dict[tuple[WayId, str], Counted]) -> dict[str, dict[tuple[WayId, str], Counted]]:
    grouped: dict[str, dict[tuple[WayId, str], Counted]] = defaultdict(dict)
    for key, value in counts.items():
        grouped[key[0].scenario][key] = value
    return grouped


def _conversation(cell: Cell) -> list[Exchange]:
    example = cell.example
    return exchanges_of(example) if example else []


def _result(scenario: Scenario, cells: list[Cell], tasks: list[Task], tally: Tally) -> ScenarioResult:
    score = score_of((3 if cell.critical else 1, cell.passed, cell.samples) for cell in cells)
    faults = gate_faults(scenario, cells, score, tasks)
    expects = {target: expects_of(scenario, target) for target in scenario.targets}
    for task in tasks:
        task.expects = expects.get(task.target, {})
    unseen = [slot for slot in scenario.optional_slots if (scenario.id, slot) not in tally.slots_held]
    warning = f"no turn holds {some_of(unseen, 8)}, so scope_if_set or cleared had nothing to judge; check the spelling"
    return ScenarioResult(
        id=scenario.id,
        title=scenario.tree.title and spelled(quoted(scenario.tree.title)),
        verdict=verdict_of(not any(faults.values())),
        score=score,
        gates={gate: not fault for gate, fault in faults.items()},
        failed_gates={gate: fault for gate, fault in faults.items() if fault},
        primary_path=list(scenario.tree.primary_path),
        anchors=anchors_of(scenario),
        waivers=waivers_of(scenario),
        warnings=[warning] if unseen else [],
        rows=[_row(cell, scenario.role(cell.target), expects[cell.target]) for cell in cells],
    )


def _row(cell: Cell, role: str, expects: dict[str, list[str]]) -> Row:
    first = cell.entries[0] if cell.entries else None
    return Row(
        id=cell.target,
        kind=cell.kind,
        role=role,
        family=cell.family,
        status=cell.status,
        defect_class=first.defect_class if first else None,
        caused_by=first.caused_by if first else None,
        samples=cell.samples,
        passed=cell.passed,
        expects=expects,
        findings=_findings(cell),
    )


def _findings(cell: Cell) -> list[Finding]:
    findings: dict[object, Finding] = {}
    for entry in cell.entries:
        key = (entry.check, entry.slot, entry.outcome, entry.caused_by)
        if key not in findings:
            findings[key] = Finding(
                check=entry.check,
                slot=quoted(entry.slot),
                outcome=entry.outcome,
                caused_by=entry.caused_by,
                count=0,
                message=message_of(entry.miss),
                expected=quoted(entry.miss.expected, entry.slot),
                actual=quoted(entry.miss.actual, entry.slot),
                where=entry.example.where if entry.example else None,
            )
        findings[key].count = min(findings[key].count + entry.count, cell.samples)
    return list(findings.values())


def diagnosis(tally: Tally) -> list[str]:
    """A line for each cause in these few turns; if they have none, for each check that could not be judged."""
    lines: dict[str, list[str]] = defaultdict(list)
    for ((_, source, node), family), samples in tally.samples.items():
        for key, case in samples.cases.items():
            target = edge_id(source, node) if source and BY_NAME[key.check].rows[0] == "edge" else node
            defect_class = key.blame.defect_class if key.blame else COVERAGE_GAP
            lines[key.outcome].append(f"{spelled(target)} ({family}): {message_of(case.miss)} [{defect_class}]")
    return lines["cause"] or lines["unjudged"]
