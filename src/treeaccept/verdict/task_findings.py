"""From a task back to the findings that it stands for."""

from collections import defaultdict
from typing import NamedTuple

from treeaccept.verdict.blame import Blame
from treeaccept.verdict.judgement import Judged
from treeaccept.verdict.matrix import Task
from treeaccept.verdict.rows import RowSummary, Summary

UNDECLARED = "users took this step, but the tree has no such edge"


class RowFinding(NamedTuple):
    row: RowSummary
    place: int  # among the findings of the row
    summary: Summary


def findings_by_task(judged: Judged) -> dict[str, list[RowFinding]]:
    """By the task's id, the one that it quotes first. Only the tasks of a tree's rows have any."""
    by_blame: dict[Blame, list[RowFinding]] = defaultdict(list)
    for row in judged.rows:
        for place, summaries in enumerate(row.by_finding()):
            for summary in summaries:
                if summary.needs_task and summary.blame:
                    by_blame[summary.blame].append(RowFinding(row, place, summary))
    found = {}
    for _, task in judged.tasks:
        own = by_blame[Blame(task.target, task.defect_class)] if task.defect_class else []
        found[task.id] = sorted(own, key=lambda one: (one.row.target != task.target, not _is_quoted(one.summary, task)))
    return found


def _is_quoted(summary: Summary, task: Task) -> bool:
    return summary.shown.where == task.where and summary.shown.message in task.summary
