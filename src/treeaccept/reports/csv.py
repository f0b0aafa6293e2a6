"""The matrix as CSV."""

import pandas as pd

from treeaccept.checks.registry import Checks
from treeaccept.reports.markdown import COLUMNS
from treeaccept.reports.words import by_column, doubt_line, finding_line, interval
from treeaccept.text.printable import one_line
from treeaccept.verdict.judgement import Judgement
from treeaccept.verdict.matrix import Row

_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_COUNTS = ("samples", "passed", "failed", "not judged", "rate", "95% interval from", "95% interval to", "pass_rate")


def render(judgement: Judgement) -> bytes:
    inert = matrix_frame(judgement).map(lambda cell: f"'{cell}" if str(cell).startswith(_FORMULA) else cell)
    return inert.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")  # Excel needs the mark


def is_ours(data: bytes) -> bool:
    return ",".join(COLUMNS).encode() in data[:1000]


def matrix_frame(judgement: Judgement) -> pd.DataFrame:
    records = [
        (
            *map(one_line, (scenario.id, row.id, row.role, row.family)),
            *_cells(row, judgement.checks),
            *_counts(row),
            sum(doubt.count for doubt in row.doubts),
            " | ".join(map(doubt_line, row.doubts[:50])),
        )
        for scenario in judgement.matrix.scenarios
        for row in scenario.rows
    ]
    return pd.DataFrame(records, columns=[*COLUMNS, "caused by", *_COUNTS, "doubts", "what is doubted"], dtype=object)


def _counts(row: Row) -> list[float | str]:
    shares = [row.passed / row.samples, *interval(row.passed, row.samples)] if row.samples else []
    rates: list[float | str] = [round(share, 4) for share in shares] if shares else ["", "", ""]
    return [row.samples, row.passed, row.failed, row.unjudged, *rates, row.pass_rate or ""]


def _cells(row: Row, checks: Checks) -> list[str]:
    expectations = (
        " | ".join(("" if key.heads_column else f"{key.name}: ") + ", ".join(values) for key, values in column)
        for column in by_column(row.expects, checks)
    )
    outcome = " | ".join(finding_line(finding, row) for finding in row.findings[:50]) or "as expected"
    return [*expectations, one_line(outcome), row.status, row.defect_class or "", one_line(row.caused_by or "")]
