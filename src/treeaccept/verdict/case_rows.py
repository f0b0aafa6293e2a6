"""A row for each case of a tree."""

import json
from collections.abc import Mapping

from treeaccept.checks.case import CASE_CHECK
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.findings import unjudged
from treeaccept.checks.registry import Checks
from treeaccept.text.printable import one_line
from treeaccept.tree.cases import CASE, Case
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.blame import Blame
from treeaccept.verdict.masked import masked, shown_text
from treeaccept.verdict.plays import UNKNOWN
from treeaccept.verdict.rows import RowSummary, summary_of
from treeaccept.verdict.tally import Samples
from treeaccept.verdict.tree_rows import Rows, count_row

NO_WRITES = "none"


def case_rows(scenario: Scenario, plays: Mapping[str, Samples], checks: Checks) -> Rows:
    """Their gaps are one task, at the root."""
    rows = {name: RowSummary(f"{CASE} {name}", CASE, CASE, CASE, _expects(one)) for name, one in scenario.cases.items()}
    if UNKNOWN in plays:
        rows[UNKNOWN] = RowSummary("unknown cases", CASE, CASE, "supporting", {})
    for name, row in rows.items():
        row.pass_rate = None if name == UNKNOWN else scenario.tree.pass_rate
        if name in plays:
            row.sources = [plays[name]]
            count_row(row, "node", checks)
        else:
            [finding] = unjudged("case {expected} was never played; record a conversation that names it", expected=name)
            row.summaries.append(summary_of(CASE_CHECK, finding, count=0))
        for summary in row.summaries:
            if not summary.blame:
                summary.needs_task, summary.blame = True, Blame(scenario.root, COVERAGE_GAP)
    return {row.target: {CASE: row} for row in rows.values()}


def _expects(case: Case) -> dict[str, list[str]]:
    """Each write is JSON, so that the diff can read it back."""
    writes = (json.dumps(masked(write, limit=10_000), ensure_ascii=False) for write in case.writes)
    expects = {"writes": sorted(map(one_line, writes)) or [NO_WRITES]}
    return expects | {"must_say": [shown_text(text) for text in case.must_say]} if case.must_say else expects
