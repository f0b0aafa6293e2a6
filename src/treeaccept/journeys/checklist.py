"""A flat list of things to see, each marked once in each run, to a scenario's rows and tasks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from treeaccept.judge.gates import score_of
from treeaccept.text.printable import some_of
from treeaccept.verdict.judgement import Judged
from treeaccept.verdict.masked import quoted, spelled
from treeaccept.verdict.matrix import (
    COVERAGE_GAP,
    Finding,
    Outcome,
    Priority,
    Row,
    RowId,
    ScenarioResult,
    Task,
    verdict_of,
)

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
        tasks = [self._task(entry, entry.priority, row) for entry, row in entries if entry.priority and row.findings]
        reason = some_of([task.target for task in tasks], 4)
        warnings = sorted({_shown(warning) for warning in self.warnings})
        result = ScenarioResult(
            id=self.id,
            kind=self.kind,
            title=_shown(self.title),
            gating=self.gating,
            verdict=verdict_of(not tasks),
            score=score_of((1, row.passed, row.samples) for row in rows),
            gates={"all_rows_pass": not tasks},
            failed_gates={"all_rows_pass": f"not passing on {reason}"} if tasks else {},
            warnings=some_of(warnings, SHOWN_WARNINGS, "\n").splitlines(),
            rows=rows,
        )
        ranked = [((task.priority, True, 10**6 + (not self.gating)), task) for task in tasks]  # after the trees' tasks
        return Judged(result, ranked, defaultdict(lambda: list))

    def _task(self, entry: Entry, priority: Priority, row: Row) -> Task:
        first = row.findings[0]
        how_often = f" (in {first.count} of {row.samples} runs)" if row.samples > 1 else ""
        return Task(
            id=f"{self.id}/{row.id}/{row.defect_class or row.kind}",
            scenario=self.id,
            target=row.id,
            defect_class=row.defect_class,
            priority=priority,
            owner="analyst" if row.defect_class == COVERAGE_GAP else "coder",
            failing_families=[row.family],
            passing_families=[],
            summary=f"{row.id}: {first.message}{how_often}",
            details=[finding.message for finding in row.findings],
            expects=row.expects,
            where=first.where,
            file=self.path,
            line=entry.line,
            turns_green=[RowId(row.id, row.family)],
        )


def _shown(text: str) -> str:
    return spelled(quoted(text))


def _row(entry: Entry, family: str) -> Row:
    """A failure has no defect class: the classes name faults of a dialogue, and a tester's prose proves none."""
    samples = len(entry.marks)
    passed, failed = (sum(mark.status == status for mark in entry.marks) for status in ("pass", "fail"))
    return Row(
        id=_shown(entry.id),
        kind=entry.kind,
        role=entry.role,
        family=family,
        status="fail" if failed == samples else "pass" if passed == samples else "partial",
        defect_class=None if failed or passed == samples > 0 else COVERAGE_GAP,
        caused_by=None,
        samples=samples,
        passed=passed,
        expects={key: [_shown(value) for value in values] for key, values in entry.expects.items() if values},
        findings=list(_findings(entry.marks)),
    )


def _findings(marks: list[Mark]) -> Iterator[Finding]:
    """One for each check, failures first."""
    if not marks:
        yield Finding("coverage", None, "unjudged", None, 0, "never run; record a run")
    for (status, check), group in groupby(sorted(marks), lambda mark: (mark.status, mark.check)):
        alike = list(group)
        if status != "pass":
            outcome: Outcome = "cause" if status == "fail" else "unjudged"
            yield Finding(check, None, outcome, None, len(alike), _shown(alike[0].message), where=alike[0].where)
