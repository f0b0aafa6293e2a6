"""A journey's criteria or a pack's steps as a flat list, marked once in each run, and made into rows and tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

from treeaccept.checks.coverage import COVERAGE
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.errors import refuse, suggest
from treeaccept.journeys.files import Written
from treeaccept.journeys.journey import Assessment, Criterion, EvidenceKind, Journey, JourneyRun, RunVerdict, Severity
from treeaccept.journeys.pack import Observation, ObservedStep, PackFinding, PackJourney, PackStep
from treeaccept.text.printable import some_of
from treeaccept.verdict.judgement import Judged
from treeaccept.verdict.masked import shown_text
from treeaccept.verdict.matrix import FindingSummary, Outcome, Priority, RowId, Task
from treeaccept.verdict.policy import checklist_faults, scenario_result
from treeaccept.verdict.rows import RowSummary, Summary
from treeaccept.verdict.tasks import new_task, urgency

SHOWN_WARNINGS = 20

_CRITERION_PRIORITIES: dict[Severity | None, Priority] = {
    "critical": "P0",
    "major": "P1",
    None: "P1",
    "minor": "P2",
    "info": "P2",
}
_EVIDENCE_KEYS = {"videoTimestamp": "videoTimeMs", "agentObservation": "observation"}

_FINDING_PRIORITIES: dict[str, Priority | None] = {"S0": "P0", "S1": "P0", "S2": "P1", "S3": "P2", "S4": None}
_SEVERITIES = {
    "S0": "safety, privacy or data loss",
    "S1": "a blocked core journey",
    "S2": "recoverable friction",
    "S3": "a minor defect",
    "S4": "a preference",
}
_PACK_ROLE = "advisory"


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
        expects = dict(row.expects)
        if row.role in ("fail_criterion", "blocker_criterion"):  # or its brief would ask for the fault
            expects = {"must not happen": expects.pop("meaning"), **expects}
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
            expects=expects,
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


def journey_checklist(written: Written[Journey]) -> Checklist:
    journey, entries = written.value, {}
    for group, place, criterion in journey.criteria:
        expects: dict[str, Sequence[str]] = {
            "meaning": [criterion.statement],
            "evidence": [*criterion.required_evidence],
            "run_evidence": [*_run_evidence(journey)] if group == "pass" else [],
            "severity": [criterion.severity] if criterion.severity else [],
        }
        line = written.document.line(f"{group}Criteria", place)
        priority = _CRITERION_PRIORITIES[criterion.severity]
        entries[criterion.id] = Entry(criterion.id, "criterion", f"{group}_criterion", expects, line, priority)
    return Checklist(journey.id, "journey", journey.title, written.document.path, not journey.quarantined, entries)


def add_run(checklist: Checklist, journey: Journey, run: JourneyRun, path: str, lines: list[int]) -> None:
    """`lines` are those of the run's assessments. The tester's own verdict decides nothing."""
    verdict = run.verdict or RunVerdict("inconclusive")
    assessed: dict[str, tuple[Assessment, int]] = {}
    for item, line in zip(verdict.criteria, lines, strict=True):
        if item.id not in checklist.entries:
            mend = suggest(item.id, checklist.entries)
            raise refuse(path, line, f"the journey `{journey.id}` has no criterion `{item.id}`; {mend}")
        if item.id in assessed:
            raise refuse(path, line, f"the criterion `{item.id}` is assessed twice; remove one")
        assessed[item.id] = item, line

    lacking, marks = _lacking_in_run(journey, verdict), []
    for group, _, criterion in journey.criteria:
        assessment, line = assessed.get(criterion.id, (None, 1))
        mark = _criterion_mark(group, criterion, assessment)
        if mark.status != "fail" and run.run_status != "completed":
            mark = Mark("unjudged", "run_status", f"the run ended as {run.run_status}; run it again")
        elif mark.status == "pass" and group == "pass" and lacking:
            mark = Mark("unjudged", "evidence", f"the run has no {', '.join(lacking)}, which the journey requires")
        marks.append(mark._replace(where=f"{path}:{line}"))
        checklist.entries[criterion.id].marks.append(marks[-1])
    checklist.warnings.update(_warnings(journey, run, verdict, all(mark.status == "pass" for mark in marks)))


def _warnings(journey: Journey, run: JourneyRun, verdict: RunVerdict, passes: bool) -> Iterator[str]:
    for finding in (*verdict.blockers, *verdict.ux_findings):
        yield f"the tester found ({finding.severity}): {finding.title}"
    if passes and verdict.status != "passed":
        yield f"a run calls itself {verdict.status} though every criterion holds; a criterion may be missing"
    if run.tester_profile_id != journey.tester_profile:
        yield f"a run was made as {run.tester_profile_id}, not as {journey.tester_profile}"


def _criterion_mark(group: str, criterion: Criterion, assessment: Assessment | None) -> Mark:
    if assessment is None:
        return Mark("unjudged", "criterion", "the run does not assess it; have the tester assess every criterion")
    said = ": ".join(filter(None, (assessment.result.replace("-", " "), assessment.explanation)))
    if assessment.result not in ("met", "not-met"):
        return Mark("unjudged", "criterion", said)
    if lacking := [kind for kind in criterion.required_evidence if not _has(assessment.evidence, kind)]:
        return Mark("unjudged", "evidence", f"its evidence lacks {', '.join(lacking)}; {said}")
    holds = (assessment.result == "met") == (group == "pass")
    return Mark("pass") if holds else Mark("fail", "criterion", f"the {group} criterion was {said}")


def _run_evidence(journey: Journey) -> list[EvidenceKind]:
    return list(dict.fromkeys(wanted.kind for wanted in journey.evidence_requirements if wanted.required))


def _lacking_in_run(journey: Journey, verdict: RunVerdict) -> list[EvidenceKind]:
    shown = [item.evidence for item in verdict.criteria]
    shown += [item.evidence for item in (*verdict.blockers, *verdict.ux_findings, *verdict.suggested_improvements)]
    return [kind for kind in _run_evidence(journey) if not any(_has(evidence, kind) for evidence in shown)]


def _has(evidence: dict[str, Any] | None, kind: str) -> bool:
    value = (evidence or {}).get(_EVIDENCE_KEYS.get(kind, kind))
    return type(value) in (int, float) or bool(value.strip() if isinstance(value, str) else value)  # 0 ms is a time


def pack_checklist(pack_id: str, journey: PackJourney, path: str, line: int) -> Checklist:
    entries = {}
    for step in journey.steps:
        expects = {"meaning": (step.action,), "assertions": step.assertions, "evidence": step.evidence_required}
        entries[step.id] = Entry(step.id, "step", _PACK_ROLE, expects, line, "P2")
    for dimension in journey.rubric_dimensions:
        entries[f"rubric:{dimension}"] = _dimension_entry(dimension, line)
    return Checklist(f"{pack_id}/{journey.id}", "pack", journey.goal, path, False, entries)


def _dimension_entry(dimension: str, line: int) -> Entry:
    return Entry(f"rubric:{dimension}", "dimension", _PACK_ROLE, {"meaning": [dimension]}, line, "P2")


def add_observation(checklist: Checklist, journey: PackJourney, written: Written[Observation]) -> None:
    observation, document = written.value, written.document
    line = next(iter(checklist.entries.values())).line

    def add(entry: Entry, mark: Mark, *keys: str | int) -> None:
        kept = checklist.entries.setdefault(entry.id, entry)
        kept.marks.append(mark._replace(where=f"{document.path}:{document.line(*keys)}"))
        if mark.status == "fail":
            urgent = entry.priority if entry.kind == "finding" else "P1"
            kept.priority = min(filter(None, (kept.priority, urgent)), default=None)

    steps = {step.id: (place, step) for place, step in enumerate(observation.steps)}
    for step in journey.steps:
        place, seen = steps.get(step.id, (0, ObservedStep(step.id)))
        add(checklist.entries[step.id], _step_mark(step, seen), "steps", place)
    outcomes = {found.dimension: (place, found.outcome) for place, found in enumerate(observation.dimensions)}
    for dimension in dict.fromkeys((*journey.rubric_dimensions, *outcomes)):
        place, outcome = outcomes.get(dimension, (0, None))
        status = "unjudged" if outcome in (None, "blocked") else outcome
        message = f"{dimension} " + ("fails" if outcome == "fail" else "was blocked" if outcome else "was not assessed")
        if reasons := [finding.summary for finding in observation.findings if finding.dimension == dimension]:
            message += ": " + some_of(reasons, 3, " ")
        add(_dimension_entry(dimension, line), Mark(status, "dimension", message), "dimensions", place)
    for place, finding in enumerate(observation.findings):
        expects = {"meaning": (f"{finding.dimension} at {finding.step}",), "severity": (finding.severity,)}
        entry = Entry(
            f"finding:{finding.id}", "finding", _PACK_ROLE, expects, line, _FINDING_PRIORITIES[finding.severity]
        )
        add(entry, _finding_mark(finding), "findings", place)


def _step_mark(step: PackStep, seen: ObservedStep) -> Mark:
    answered = list(zip(step.assertions, seen.outcomes, strict=False))
    for status, verb in (("fail", "fails"), ("blocked", "is blocked")):
        for assertion, outcome in answered:
            if outcome.status == status:
                message = f'"{assertion}" {verb}: {outcome.reason}'.removesuffix(": ")
                return Mark("fail" if status == "fail" else "unjudged", "assertion", message)
    if len(answered) < len(step.assertions):
        return Mark("unjudged", "assertion", f'"{step.assertions[len(answered)]}" was not observed')
    return Mark("pass")


def _finding_mark(finding: PackFinding) -> Mark:
    """Weak evidence leaves a lesser finding open, and never softens an S0 or S1."""
    stands = finding.evidence_sufficient or finding.severity in ("S0", "S1")
    basis = f"{finding.confidence} confidence" + ("" if finding.evidence_sufficient else ", too little evidence")
    message = f"{finding.severity}, {_SEVERITIES[finding.severity]}: {finding.summary} ({basis})"
    return Mark("fail" if stands else "unjudged", "finding", message)
