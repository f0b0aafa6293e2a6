"""What a play of the plan left out: wordings that were never played, or the rest of the plan."""

from collections import defaultdict
from itertools import chain

from treeaccept.binding.again import asked_again
from treeaccept.binding.texts import filled
from treeaccept.checks.base import Check
from treeaccept.checks.coverage import COVERAGE, WORDING
from treeaccept.checks.findings import Finding
from treeaccept.privacy import mask_credentials
from treeaccept.tree.scenario import Scenario, playable_wordings
from treeaccept.verdict.rows import RowSummary, summary_of
from treeaccept.verdict.tally import fingerprint
from treeaccept.verdict.tree_rows import Rows

ONLY_SAMPLES = "these are the sample results of `init`, and say nothing of your assistant; `drive` replaces them"


def mark_unplayed_wordings(scenario: Scenario, rows: Rows) -> None:
    """The row's other wordings do not pass for one that was added or edited since the play."""
    if any(map(_ended_a_conversation, chain.from_iterable(families.values() for families in rows.values()))):
        return  # that explains what was not reached, and is the thing to mend
    by_row: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # what the user types, and its wording
    for anchors in scenario.tree.anchor_sets:
        for wording in playable_wordings(scenario, anchors):
            by_row[wording.target, wording.family][filled(wording.text, anchors)] = wording.text
    for asked in asked_again(scenario):
        by_row[asked.edge.id, asked.wording.family][asked.text] = asked.wording.text
    for (target, family), wordings in by_row.items():
        row = rows[target][family]
        heard = set(chain.from_iterable(samples.phrasings for samples in row.sources))
        unplayed = list(dict.fromkeys(wording for text, wording in wordings.items() if not _was_played(text, heard)))
        if unplayed and row.samples:  # a row with no sample is a gap already
            _add_gap(row, WORDING, WORDING.unplayed(unplayed))


def _ended_a_conversation(row: RowSummary) -> bool:
    failures = (summary for summary in row.summaries if summary.failed and not row.forgives(summary))
    return any(summary.check and summary.check.ends_conversation for summary in failures)


def _was_played(text: str, heard: set[int]) -> bool:
    return fingerprint(text) in heard or fingerprint(mask_credentials(text)) in heard  # older recordings are masked


def mark_unfinished(root: RowSummary) -> None:
    """On a row of the root, which every scenario must pass."""
    _add_gap(root, COVERAGE, COVERAGE.UNFINISHED)


def _add_gap(row: RowSummary, check: Check, finding: Finding) -> None:
    summary = summary_of(check, finding, row.samples)
    summary.needs_task, summary.is_about_row, row.passed = True, True, 0
    row.summaries.append(summary)
