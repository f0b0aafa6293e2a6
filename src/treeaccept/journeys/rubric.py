"""A pack's journey and its bound observations, as advisory rows."""

from treeaccept.journeys.checklist import Checklist, Entry, Mark
from treeaccept.journeys.files import Written
from treeaccept.journeys.pack import Observation, ObservedStep, PackFinding, PackJourney, PackStep
from treeaccept.verdict.matrix import Priority

_PRIORITIES: dict[str, Priority | None] = {"S0": "P0", "S1": "P0", "S2": "P1", "S3": "P2", "S4": None}
_ROLE = "advisory"


def pack_checklist(pack_id: str, journey: PackJourney, path: str, line: int) -> Checklist:
    entries = {}
    for step in journey.steps:
        expects = {"meaning": (step.action,), "assertions": step.assertions, "evidence": step.evidence_required}
        entries[step.id] = Entry(step.id, "step", _ROLE, expects, line, "P2")
    for dimension in journey.rubric_dimensions:
        entries[f"rubric:{dimension}"] = _dimension_entry(dimension, line)
    return Checklist(f"{pack_id}/{journey.id}", "pack", journey.goal, path, False, entries)


def _dimension_entry(dimension: str, line: int) -> Entry:
    return Entry(f"rubric:{dimension}", "dimension", _ROLE, {"meaning": [dimension]}, line, "P2")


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
        add(_dimension_entry(dimension, line), Mark(status, "dimension", message), "dimensions", place)
    for place, finding in enumerate(observation.findings):
        expects = {"meaning": (f"{finding.dimension} at {finding.step}",), "severity": (finding.severity,)}
        entry = Entry(f"finding:{finding.id}", "finding", _ROLE, expects, line, _PRIORITIES[finding.severity])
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
    return Mark("fail" if stands else "unjudged", "finding", f"{finding.severity}: {finding.summary} ({basis})")
