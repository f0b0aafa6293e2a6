"""A journey's runs, judged by its criteria. The tester's own verdict decides nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

from treeaccept.errors import refuse, suggest
from treeaccept.journeys.checklist import Checklist, Entry, Mark
from treeaccept.journeys.files import Written
from treeaccept.journeys.journey import Assessment, Criterion, EvidenceKind, Journey, JourneyRun, RunVerdict, Severity
from treeaccept.verdict.matrix import Priority

_PRIORITIES: dict[Severity | None, Priority] = {
    "critical": "P0",
    "major": "P1",
    None: "P1",
    "minor": "P2",
    "info": "P2",
}
_EVIDENCE_KEYS = {"videoTimestamp": "videoTimeMs", "agentObservation": "observation"}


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
        priority = _PRIORITIES[criterion.severity]
        entries[criterion.id] = Entry(criterion.id, "criterion", f"{group}_criterion", expects, line, priority)
    return Checklist(journey.id, "journey", journey.title, written.document.path, not journey.quarantined, entries)


def add_run(checklist: Checklist, journey: Journey, run: JourneyRun, path: str, lines: list[int]) -> None:
    """`lines` are those of the run's assessments."""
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
        mark = _mark(group, criterion, assessment)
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


def _mark(group: str, criterion: Criterion, assessment: Assessment | None) -> Mark:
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
