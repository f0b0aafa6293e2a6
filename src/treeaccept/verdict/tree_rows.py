"""One tree's samples to its rows."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import chain

from treeaccept.checks.base import RowKind
from treeaccept.checks.coverage import COVERAGE, WORDING
from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.registry import Checks
from treeaccept.tree.families import required_families
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import CANONICAL, family_order
from treeaccept.verdict.blame import Blame
from treeaccept.verdict.expects import expects_of
from treeaccept.verdict.rows import RowSummary, Summary, summary_of
from treeaccept.verdict.tally import FindingCount, FindingId, Samples, SamplesId, add_all

Rows = dict[str, dict[str, RowSummary]]  # by target, then family, in the order of the matrix


def rows_of(scenario: Scenario, samples: dict[SamplesId, Samples], checks: Checks) -> Rows:
    sources: dict[str, dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for (transition, family), found in samples.items():
        for target in filter(None, (transition.node, transition.edge)):
            sources[target][family].append(found)
    required = required_families(scenario)
    rows: Rows = {}
    for target in scenario.targets:
        kind: RowKind = "edge" if target in scenario.edges else "node"
        expects, rows[target] = expects_of(scenario, target, checks.keys), {}
        for family in sorted(required[target] | sources[target].keys(), key=family_order):
            row = RowSummary(target, family, kind, scenario.role(target), expects, sources=sources[target][family])
            _count(row, kind, checks)
            rows[target][family] = row
        _mark_repeated_phrasings(rows[target])
    _mark_uncovered(scenario, rows)
    for name, edges in scenario.incoming.items():
        for row in rows[name].values():
            _leave_wording_to_edge(row, [rows[edge.id].get(row.family) for edge in edges])
    return rows


def _count(row: RowSummary, kind: RowKind, checks: Checks) -> None:
    counts: dict[FindingId, FindingCount] = {}
    for samples in row.sources:
        row.samples += samples.count
        row.failed += samples.failed[kind]
        row.passed += samples.count - samples.not_passed[kind]
        add_all(counts, {key: copy(found) for key, found in samples.findings.items() if kind in checks[key.check].rows})
    for key, found in sorted(counts.items(), key=lambda item: item[1].finding.kind):
        if key.outcome == "untested" and found.count < row.samples:
            continue  # another sample put the check to the test
        outcome = "unjudged" if key.outcome == "untested" else key.outcome
        summary = summary_of(checks[key.check], found.finding, found.count, found.example, outcome, key.blame)
        summary.examples = found.examples.kept
        summary.unrecorded, summary.shows_value = key.unrecorded, found.shows_value
        if key.outcome == "untested":
            row.passed, summary.needs_task = 0, found.in_sound_turns == found.count
        else:
            summary.needs_task = outcome == "cause" or (outcome == "unjudged" and found.in_sound_turns > 0)
        row.summaries.append(summary)
    row.summaries.sort(key=lambda summary: importance(summary, checks))


def importance(summary: Summary, checks: Checks) -> tuple[object, ...]:
    """Causes, then what others caused, then the unjudged; the most frequent first, then the earlier check."""
    shown = summary.shown
    group = {"cause": 0, "unjudged": 2}.get(shown.outcome, 1)
    ties = (shown.slot or "", shown.outcome, summary.blame or (), summary.unrecorded or "")
    return (group, -shown.count, checks.rank[shown.check], *ties)


def _mark_repeated_phrasings(families: dict[str, RowSummary]) -> None:
    earlier: list[Sequence[int]] = []
    for row in families.values():
        own = [samples.phrasings for samples in row.sources if samples.phrasings]
        # One new text settles it, and the first nearly always is new; so sets are seldom built.
        if own and any(own[0][0] in texts for texts in earlier) and not set(chain(*own)).difference(*earlier):
            summary = summary_of(WORDING, WORDING.REPEATED, row.samples, min(found.example for found in row.sources))
            summary.needs_task, row.passed = row.failed < row.samples, 0
            row.summaries.append(summary)
        earlier += own


def _leave_wording_to_edge(row: RowSummary, edges: list[RowSummary | None]) -> None:
    """A wording is asked on an edge, so a gap that both rows show is the edge's to mend."""
    for edge in filter(None, edges):
        if any(summary.check is WORDING for summary in edge.summaries):
            for summary in row.summaries:
                if summary.check is WORDING:
                    summary.needs_task, summary.blame = False, Blame(edge.target, COVERAGE_GAP)


def _mark_uncovered(scenario: Scenario, rows: Rows) -> None:
    endings: dict[tuple[str, str], Blame | None] = {}  # by node and family: what ended its conversations
    for name in scenario.parents_first:
        edges = scenario.incoming[name]
        for edge in edges:
            for family, row in rows[edge.id].items():
                if not row.samples:
                    ending = endings.get((edge.source, family if family in rows[edge.source] else CANONICAL))
                    row.summaries.append(_uncovered(ending.target if ending else None, ending))
        for family, row in rows[name].items():
            ended = (summary.blame for summary in row.summaries if summary.check and summary.check.ends_conversation)
            endings[name, family] = next(ended, None)
            if not row.samples:
                first = next((rows[edge.id][family] for edge in edges if family in rows[edge.id]), None)
                endings[name, family] = ending = first.summaries[0].blame if first else None
                row.summaries.append(_uncovered(first.target if first else None, ending))


def _uncovered(caused_by: str | None, ending: Blame | None) -> Summary:
    if caused_by is None:
        summary = summary_of(COVERAGE, COVERAGE.NEVER_ASKED, count=0)
        summary.needs_task = True
    else:
        blame = ending or Blame(caused_by, COVERAGE_GAP)
        summary = summary_of(COVERAGE, COVERAGE.NEVER_REACHED, count=0, outcome="consequence", blame=blame)
        summary.shown.caused_by = caused_by
    return summary
