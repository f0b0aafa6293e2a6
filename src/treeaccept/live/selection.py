"""Choosing what to play."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.errors import refuse, suggest
from treeaccept.live.plan import Plan, PlannedConversation
from treeaccept.live.planner import plan_scenarios
from treeaccept.project import Project
from treeaccept.reports import MATRIX_JSON
from treeaccept.reports.stored import decode_stored, read_stored, stored_routing
from treeaccept.tree.cases import CASE
from treeaccept.verdict.matrix import Matrix, Task


def whole_plan(project: Project, scenarios: Collection[str] = ()) -> Plan:
    chosen = project.chosen(scenarios)
    plan = plan_scenarios(chosen)
    if not plan.conversations and chosen and all(scenario.is_free for scenario in chosen):
        mend = "give a case `says` or a `goal`, or judge your users' conversations with `treeaccept run LOG`"
        raise refuse(chosen[0].path, None, f"has `speech: free` and no wordings to play; {mend}")
    if not plan.conversations:
        raise refuse(
            "paraphrase_families", None, "has no wording that can be played; `treeaccept lint` says what to add"
        )
    return plan


def narrowed(project: Project, plan: Plan, failing: bool, task_ids: Collection[str]) -> Plan:
    """The conversations that hold a sample of these rows, so that a rerun leaves none of them stale."""
    if not failing and not task_ids:
        return plan
    rows: set[tuple[str, str | None, str | None]] = set()
    if failing:
        file = project.out / MATRIX_JSON
        matrix = decode_stored(read_stored(file), Matrix, file.as_posix())
        rows |= {(s.id, row.id, row.family) for s in matrix.scenarios for row in s.rows if row.status != "pass"}
    tasks = {task.id: task for task in stored_routing(project.out).tasks} if task_ids else {}
    for name in task_ids:
        if name not in tasks:
            raise refuse("--task", None, f"the last run has no task `{name}`; {suggest(name, tasks)}")
        task = tasks[name]
        rows |= {(task.scenario, task.target, family) for family in task.failing_families}
        rows |= {(task.scenario, row.id, row.family) for row in task.turns_green}
    conversations = [
        planned
        for planned in plan.conversations
        if (planned.scenario, f"{CASE} {planned.case}", CASE) in rows
        or any(
            (planned.scenario, target, turn.family) in rows
            for turn in planned.turns
            for target in (turn.node, turn.edge)
        )
    ]
    return Plan(conversations=conversations, unplanned=plan.unplanned)


def rest_to_play(
    project: Project, whole: Plan, chosen: Plan, results: Iterable[Mapping[str, Any]]
) -> list[PlannedConversation]:
    """What must be played after the chosen conversations, since a fix may have broken it.

    A scenario that still fails is spared, and so are those that had nothing chosen. Once all pass, only those
    are spared that have other faults to mend, and so must be played again anyway.
    """
    replayed = {planned.scenario for planned in chosen.conversations}
    failing = _scenarios_at_fault(project.judge_turns(results).tasks) if replayed else set()
    failed_before = _scenarios_at_fault(stored_routing(project.out).tasks) - replayed
    scenarios = replayed - failing if failing else project.scenarios.keys() - failed_before
    played = {planned.id for planned in chosen.conversations}
    return [planned for planned in whole.conversations if planned.scenario in scenarios and planned.id not in played]


def _scenarios_at_fault(tasks: Iterable[Task]) -> set[str]:
    return {task.scenario for task in tasks if task.priority != "P2" and task.defect_class != COVERAGE_GAP}


def results_folder(project: Project) -> Path:
    """Where played turns go, so that `run` finds them."""
    folders = [project.root / path for path in project.config.results]
    if folder := next((path for path in folders if path.is_dir() or not path.suffix), None):
        return folder
    raise refuse("treeaccept.yaml", None, "`results` names only files; add a folder for new results to it")
