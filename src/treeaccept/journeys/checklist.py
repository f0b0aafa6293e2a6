"""A flat list of things to see, each marked once in each run, to a scenario's rows and tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from treeaccept.checks.coverage import COVERAGE
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.text.printable import some_of
from treeaccept.verdict.judgement import Judged
from treeaccept.verdict.masked import shown_text
from treeaccept.verdict.matrix import FindingSummary, Outcome, Priority, RowId, Task
from treeaccept.verdict.policy import checklist_faults, scenario_result
from treeaccept.verdict.rows import RowSummary, Summary
from treeaccept.verdict.tasks import new_task, urgency

SHOWN_WARNINGS = 20


class Mark(NamedTuple):
    status: Literal["pass", "fail", "unjudged"]
    check: str = ""
    message: str = ""
    where: str = ""


@dataclass
class Entry:
    id: str
    kind: str
    role: str
    expects: Mapping[str, Sequence[str]]
    line: int
    priority: Priority | None  # None makes no task
    marks: list[Mark] = field(default_factory=list)


@dataclass
class Checklist:
    id: str
    kind: Literal["journey", "pack"]
    title: str
    path: str
    gating: bool
    entries: dict[str, Entry]
    warnings: set[str] = field(default_factory=set)

    def judged(self) -> Judged:
        rows = [_row(entry, self.kind) for entry in self.entries.values()]
        entries = zip(self.entries.values(), rows, strict=True)
        tasks = [self._task(entry, row) for entry, row in entries if entry.priority and row.summaries]
        warnings = some_of(sorted(set(map(shown_text, self.warnings))), SHOWN_WARNINGS, "\n").splitlines()
        result = scenario_result(
            rows,
            checklist_faults(tasks),
            id=self.id,
            kind=self.kind,
            title=shown_text(self.title),
            gating=self.gating,
            warnings=warnings,
        )
        ranked = [(urgency(task, (2,), self.gating), task) for task in tasks]  # after the trees' tasks
        return Judged(result, ranked, rows)

    def _task(self, entry: Entry, row: RowSummary) -> Task:
        first = row.summaries[0]
        how_often = f" (in {first.shown.count} of {row.samples} runs)" if row.samples > 1 else ""
        return new_task(
            self.id,
            row.target,
            first.defect_class,
            row.kind,
            priority=entry.priority,
            failing_families=[row.family],
            passing_families=[],
            summary=f"{row.target}: {first.shown.message}{how_often}",
            details=[summary.shown.message for summary in row.summaries],
            expects=row.expects,
            where=first.shown.where,
            file=self.path,
            line=entry.line,
            turns_green=[RowId(row.target, row.family)],
        )


def _row(entry: Entry, family: str) -> RowSummary:
    expects = {key: list(map(shown_text, values)) for key, values in entry.expects.items() if values}
    statuses = [mark.status for mark in entry.marks]
    counts = len(statuses), statuses.count("pass"), statuses.count("fail")
    return RowSummary(shown_text(entry.id), family, entry.kind, entry.role, expects, *counts, _summaries(entry.marks))


def _summaries(marks: list[Mark]) -> list[Summary]:
    """One for each check, failures first.

    A failure has no defect class: the classes name faults of a dialogue, and a tester's prose proves none.
    """
    if not marks:
        never_run = FindingSummary(COVERAGE.name, None, "unjudged", None, 0, "never run; record a run")
        return [Summary(never_run, COVERAGE_GAP)]
    summaries = []
    for (status, check), group in groupby(sorted(marks), lambda mark: (mark.status, mark.check)):
        first, *others = group
        if status != "pass":
            outcome: Outcome = "cause" if status == "fail" else "unjudged"
            shown = FindingSummary(
                check, None, outcome, None, 1 + len(others), shown_text(first.message), where=first.where
            )
            summaries.append(Summary(shown, None if status == "fail" else COVERAGE_GAP))
    return summaries
