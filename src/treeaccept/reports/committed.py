"""What the Markdown keeps of a matrix. The diff asks for no more, so it says the same of either form."""

from collections import Counter

from msgspec import structs

from treeaccept.reports.words import told_findings
from treeaccept.text.printable import one_line
from treeaccept.verdict.matrix import FindingSummary, Matrix, Outcome, Row, ScenarioResult

ARROW = " → "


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
    return structs.replace(
        row,
        id=one_line(row.id),
        family=one_line(row.family),
        caused_by=row.caused_by and one_line(row.caused_by),
        findings=committed_findings(row),
        doubts=[],  # they are compared by check, in the counts of the scenario
    )


def committed_findings(row: Row) -> list[FindingSummary]:
    """First those that are told, each with its line as the message.

    The rest are only counted: failures by check and slot, and what was not judged by check.
    """
    if not row.findings:
        return []
    told, _ = told_findings(row)
    rest = Counter[tuple[str, str | None, Outcome]]()
    for finding in row.findings:
        if not any(finding is other for other in told.values()):
            rest[_counted_as(finding)] += finding.count
    kept = [FindingSummary(*_counted_as(finding), None, finding.count, line) for line, finding in told.items()]
    return kept + [FindingSummary(*name, None, min(count, row.samples), "") for name, count in rest.items()]


def _counted_as(finding: FindingSummary) -> tuple[str, str | None, Outcome]:
    slot = one_line(finding.slot or "") if finding.outcome != "unjudged" else ""
    return finding.check, slot or None, finding.outcome
