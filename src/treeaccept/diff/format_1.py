"""Matrices of format 1. Their Markdown names no check, counts no failures and has no wordings."""

import re

from msgspec import structs

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.verdict.matrix import FindingSummary, Matrix, Outcome, Row

_PASSED = re.compile(r"(\d[\d,]{0,15}) of ([1-9][\d,]{0,15}) passed")
_MORE = re.compile(r"and (\d{1,3}) more")
_NO_SAMPLE = ("never asked in this wording", "never reached in this wording", "never run;")
_NOT_JUDGED = "not judged: "


def read_outcome(lines: list[str], row: Row) -> None:
    """Fills the row in from the lines of its cell. Findings are told apart by their places alone."""
    if row.status == "pass":
        return
    if counts := _PASSED.fullmatch(lines[0]):
        row.passed, row.samples = (int(digits.replace(",", "")) for digits in counts.groups())
    elif lines[0].startswith(_NO_SAMPLE):
        row.samples = 0
    told = [line for line in lines[bool(counts) :] if not line.startswith("also suffers from ")]
    if told and (more := _MORE.fullmatch(told[-1])):
        told[-1:] = [""] * int(more[1])
    has_cause = not row.caused_by and row.defect_class != COVERAGE_GAP
    for place, line in enumerate(told):
        outcome: Outcome = "cause" if has_cause else "unjudged" if line.startswith(_NOT_JUDGED) else "inherited"
        row.findings.append(FindingSummary("", str(place), outcome, None, row.samples, line))


def coarsened(matrix: Matrix) -> Matrix:
    """Without what format 1 cannot say, so that the lack of it on one side is taken for no change."""
    scenarios = [
        structs.replace(scenario, conversations=None, rows=[_row(row, matrix.format) for row in scenario.rows])
        for scenario in matrix.scenarios
    ]
    return structs.replace(matrix, scenarios=scenarios)


def _row(row: Row, version: int) -> Row:
    if version == 1 and row.status == "pass":
        row = structs.replace(row, samples=1, passed=1)
    not_passed = row.samples - row.passed
    failed = not_passed if row.defect_class != COVERAGE_GAP else 0
    findings = _findings(row, failed)
    return structs.replace(row, failed=failed, unjudged=not_passed - failed, wordings=[], findings=findings)


def _findings(row: Row, failed: int) -> list[FindingSummary]:
    """A cause is known by its class and its number, and a gap by its words."""
    lines = [finding.message for finding in row.findings if finding.message]
    name = str(row.defect_class)
    if causes := {(finding.check, finding.slot) for finding in row.findings if finding.outcome == "cause"}:
        lines += (lines[-1:] or [""]) * len(causes)
        return [FindingSummary(name, str(place), "cause", None, failed, lines[place]) for place in range(len(causes))]
    return [
        FindingSummary(line.partition(" ×")[0], None, "unjudged", None, 1, line)
        if line.startswith(_NOT_JUDGED)
        else FindingSummary(name, None, "inherited", None, failed, line)
        for line in lines
    ]
