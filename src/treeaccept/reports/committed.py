"""What the Markdown keeps of a matrix. The diff asks for no more, so it says the same of either form."""

from collections import Counter
from itertools import chain, groupby, islice, zip_longest
from operator import attrgetter

from msgspec import structs

from treeaccept.reports.words import finding_line
from treeaccept.text.printable import one_line
from treeaccept.verdict.matrix import FindingSummary, Matrix, Outcome, Row, ScenarioResult

ARROW = " → "
TOLD_FINDINGS = 3


def as_committed(matrix: Matrix) -> Matrix:
    return structs.replace(matrix, scenarios=list(map(_scenario, matrix.scenarios)))


def _scenario(scenario: ScenarioResult) -> ScenarioResult:
    path = ARROW.join(map(one_line, scenario.primary_path))
    return structs.replace(
        scenario,
        id=one_line(scenario.id),
        primary_path=path.split(ARROW) if path else [],
        warnings=list(map(one_line, scenario.warnings)),
        conversations=scenario.conversations if scenario.conversations and scenario.conversations.total else None,
        rows=list(map(_row, scenario.rows)),
    )


def _row(row: Row) -> Row:
    told, rest, _ = committed_findings(row)
    return structs.replace(
        row,
        id=one_line(row.id),
        family=one_line(row.family),
        caused_by=row.caused_by and one_line(row.caused_by),
        findings=told + rest,
        doubts=[],  # they are compared by check, in the counts of the scenario
    )


def committed_findings(row: Row) -> tuple[list[FindingSummary], list[FindingSummary], int]:
    """The few that are told, each with its line as the message; the rest; and how many more lines there would be.

    The rest have no message, and are only counted: failures by check and slot, and what was not judged by check.
    """
    if not row.findings:
        return [], [], 0
    lines = _by_line(row)
    told = dict(islice(lines.items(), TOLD_FINDINGS))
    rest = Counter[tuple[str, str | None, Outcome]]()
    for finding in row.findings:
        if not any(finding is other for other in told.values()):
            rest[_counted_as(finding)] += finding.count
    kept = [FindingSummary(*_counted_as(finding), None, finding.count, line) for line, finding in told.items()]
    others = [FindingSummary(*name, None, min(count, row.samples), "") for name, count in rest.items()]
    return kept, others, len(lines) - len(told)


def counted_finding(finding: FindingSummary) -> str:
    """`scope: date ×3`, or `inherited usefulness ×2`"""
    outcome = "" if finding.outcome == "cause" else f"{finding.outcome} "
    return f"{outcome}{finding.check}{f': {finding.slot}' if finding.slot else ''} ×{finding.count}"


def _by_line(row: Row) -> dict[str, FindingSummary]:
    """The row's own causes, if it has any. Each check and slot has its commonest before any has a second."""
    findings = [finding for finding in row.findings if finding.outcome == "cause"] or row.findings
    alike = (list(group) for _, group in groupby(findings, attrgetter("check", "slot")))
    lines: dict[str, FindingSummary] = {}
    for finding in filter(None, chain.from_iterable(zip_longest(*alike))):
        lines.setdefault(one_line(finding_line(finding, row, row.caused_by)), finding)
    return lines


def _counted_as(finding: FindingSummary) -> tuple[str, str | None, Outcome]:
    slot = one_line(finding.slot or "") if finding.outcome != "unjudged" else ""
    return finding.check, slot or None, finding.outcome
