"""A journey's runs, judged by its criteria. The tester's own verdict decides nothing."""

from collections.abc import Sequence
from typing import Any

from treeaccept.journeys.checklist import Checklist, Entry, Mark
from treeaccept.journeys.files import Written, repeats
from treeaccept.model.errors import refuse, suggest
from treeaccept.model.journey import Assessment, Criterion, EvidenceKind, Journey, JourneyRun, RunVerdict, Severity
from treeaccept.model.matrix import Priority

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
    names = [assessment.id for assessment in verdict.criteria]
    for place, name in enumerate(names):
        if name not in checklist.entries:
            message = f"the journey `{journey.id}` has no criterion `{name}`; {suggest(name, checklist.entries)}"
            raise refuse(path, lines[place], message)
    for place, name in repeats(names):
        raise refuse(path, lines[place], f"the criterion `{name}` is assessed twice; remove one")

    findings = (*verdict.blockers, *verdict.ux_findings)
    shown = [item.evidence for item in verdict.criteria]
    shown += [item.evidence for item in (*findings, *verdict.suggested_improvements)]
    lacking = [kind for kind in _run_evidence(journey) if not any(_has(evidence, kind) for evidence in shown)]
    assessed = dict(zip(names, zip(verdict.criteria, lines, strict=True), strict=True))
    marks = []
    for group, _, criterion in journey.criteria:
        assessment, line = assessed.get(criterion.id, (None, 1))
        mark = _mark(group, criterion, assessment)
        if mark.status != "fail" and run.run_status != "completed":
            mark = Mark("unjudged", f"the run ended as {run.run_status}; run it again", check="run_status")
        elif mark.status == "pass" and group == "pass" and lacking:
            mark = Mark(
                "unjudged", f"the run has no {', '.join(lacking)}, which the journey requires", check="evidence"
            )
        marks.append(mark._replace(where=f"{path}:{line}"))
        checklist.entries[criterion.id].marks.append(marks[-1])

    checklist.warnings.update(f"the tester found ({finding.severity}): {finding.title}" for finding in findings)
    if verdict.status != "passed" and all(mark.status == "pass" for mark in marks):
        checklist.warnings.add(
            f"a run calls itself {verdict.status} though every criterion holds; a criterion may be missing"
        )
    if run.tester_profile_id != journey.tester_profile:
        checklist.warnings.add(f"a run was made as {run.tester_profile_id}, not as {journey.tester_profile}")


def _mark(group: str, criterion: Criterion, assessment: Assessment | None) -> Mark:
    if assessment is None:
        return Mark("unjudged", "the run does not assess it; have the tester assess every criterion", check="criterion")
    said = ": ".join(filter(None, (assessment.result.replace("-", " "), assessment.explanation)))
    if assessment.result not in ("met", "not-met"):
        return Mark("unjudged", said, check="criterion")
    if lacking := [kind for kind in criterion.required_evidence if not _has(assessment.evidence, kind)]:
        return Mark("unjudged", f"its evidence lacks {', '.join(lacking)}; {said}", check="evidence")
    holds = (assessment.result == "met") == (group == "pass")
    return Mark("pass") if holds else Mark("fail", f"the {group} criterion was {said}", check="criterion")


def _run_evidence(journey: Journey) -> list[EvidenceKind]:
    return list(dict.fromkeys(wanted.kind for wanted in journey.evidence_requirements if wanted.required))


def _has(evidence: dict[str, Any] | None, kind: str) -> bool:
    value = (evidence or {}).get(_EVIDENCE_KEYS.get(kind, kind))
    return type(value) in (int, float) or bool(value.strip() if isinstance(value, str) else value)  # 0 ms is a time
