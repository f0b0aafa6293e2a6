"""Two matrices to their diff: what kind of change each row went through, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.registry import Checks
from treeaccept.diff.changes import Cause, Counts, Diff, RowChange, ScenarioChange, TreeChange
from treeaccept.diff.format_1 import coarsened
from treeaccept.diff.hiding import hidden_faults
from treeaccept.diff.noise import Significant, doubts_of, repeats_to_settle, significant
from treeaccept.diff.pairs import Pair, Table, heard_in, pairs_of
from treeaccept.diff.settings_changes import convention_edits
from treeaccept.diff.weakening import Edit, edits
from treeaccept.reports.committed import counted_finding
from treeaccept.text.printable import some_of
from treeaccept.verdict.matrix import Matrix, Row, ScenarioResult

Scenarios = dict[str, ScenarioResult]
_FLAKY = "it passes only at times; if that is accepted, set a pass_rate, and the diff will tell noise from a regression"
Kind = Literal["regression", "noise", "not_exercised", "fix", "class"]


def compare(base: Matrix | None, head: Matrix, checks: Checks, other_changes: Sequence[str] = ()) -> Diff:
    """Both are as the Markdown keeps them. `other_changes` are those in other files that can hide a fault."""
    if base and 1 in (base.format, head.format):
        base, head = coarsened(base), coarsened(head)
    before, after = ({scenario.id: scenario for scenario in side.scenarios} if side else {} for side in (base, head))
    conditions = frozenset(check.name for check in checks if check.allows_no_failure)
    pairs = {name: pairs_of(before[name], scenario, conditions) for name, scenario in after.items() if name in before}
    all_pairs = [pair for found in pairs.values() for pair in found]
    doubts = [one for name in pairs for one in doubts_of(before[name], after[name])]
    beyond_chance = significant(all_pairs, doubts)
    kinds = {pair: kind for pair in all_pairs if (kind := _kind_of(pair, beyond_chance))}
    found = _causes(kinds, len(all_pairs))
    for one in filter(lambda one: one.is_rise, doubts):
        found["regression" if one in beyond_chance.worse else "noise"].append(one.as_cause())

    weakened: list[TreeChange] = []
    to_review: list[TreeChange] = []
    for name, scenario in before.items():
        changes = [Edit(True, None, "the scenario was removed")]
        if name in after:
            told = list(convention_edits(scenario, after[name]))
            changes = [*edits(scenario, after[name], pairs[name], checks), *told, *_too_few_samples(pairs[name])]
            suspects = [*other_changes, *(edit.message for edit in told if not edit.weakens)]
            changes += hidden_faults(pairs[name], beyond_chance.better, suspects, has_counts=head.format > 1)
        for weakens, target, message in dict.fromkeys(changes):
            (weakened if weakens else to_review).append(TreeChange(name, target, message, scenario.gating))

    eased = {(change.scenario, change.target) for change in weakened}
    worse = any(cause.gating for cause in found["regression"])
    return Diff(
        outcome="worse" if worse else "weakened" if any(change.gating for change in weakened) else "not_worse",
        base_verdict=base.verdict if base else None,
        head_verdict=head.verdict,
        scenarios=[_scenario_change(name, before, after) for name in before | after],
        regressions=found["regression"],
        weakened=weakened,
        noise=found["noise"],
        not_exercised=found["not_exercised"],
        fixes=[cause for cause in found["fix"] if (cause.scenario, cause.target) not in eased],
        changed_classes=found["class"],
        changed_expectations=to_review,
        added=list(_added(before, after)),
    )


def _too_few_samples(pairs: Sequence[Pair]) -> Iterator[Edit]:
    if thin := [pair for pair in pairs if pair.has_too_few_samples]:
        targets = some_of(list(dict.fromkeys(pair.new.id for pair in thin)), 4)
        counts = f"{thin[0].old.samples:,} became {thin[0].new.samples:,}"
        yield Edit(True, None, f"too few samples to compare: {counts} on {targets}; play it as often as the base")


def _scenario_change(name: str, before: Scenarios, after: Scenarios) -> ScenarioChange:
    old, new = before.get(name), after.get(name)
    verdicts = (old.verdict if old else None, new.verdict if new else None)
    return ScenarioChange(name, *verdicts, old.score if old else None, new.score if new else None)


def _causes(kinds: dict[Pair, Kind], rows: int) -> dict[Kind, list[Cause]]:
    groups: dict[tuple[Kind, str, str, str | None], list[Pair]] = defaultdict(list)
    for pair, kind in kinds.items():
        blamed = pair.old if kind == "fix" else pair.new
        if kind == "not_exercised" or _was_missed(pair, kind):
            groups[kind, pair.head.id, blamed.id, None].append(pair)
        else:
            groups[kind, pair.head.id, blamed.caused_by or blamed.id, blamed.defect_class].append(pair)
    found: dict[Kind, list[Cause]] = defaultdict(list)
    for (kind, _, target, _), pairs in groups.items():
        found[kind].append(_cause(kind, target, sorted(pairs, key=lambda pair: pair.new.id != target), rows))
    return found


def _cause(kind: Kind, target: str, pairs: list[Pair], rows: int) -> Cause:
    first = pairs[0]
    own = [pair for pair in pairs if pair.new.id == first.new.id]
    cause = Cause(
        scenario=first.head.id,
        target=target,
        base_defect_class=first.old.defect_class,
        head_defect_class=first.new.defect_class,
        details=list(dict.fromkeys(line for pair in own for line in _details(pair, kind))),
        rows=[_row_change(pair.old, pair.new) for pair in pairs],
        gating=first.head.gating,
    )
    if kind == "noise":
        table, repeats = _largest_rise(own), first.head.conversations.repeats if first.head.conversations else 1
        if repeats == 1:  # repeats whose words vary are not known as such, so each sample counts as one
            repeats = table.head_samples
        cause.repeats_to_settle = repeats_to_settle(table, repeats, rows)
    if kind == "regression" and first.head.primary_path and _a_rate_would_help(own):
        cause.advice = _FLAKY
    return cause


def _was_missed(pair: Pair, kind: Kind) -> bool:
    """Whether the change is that a free step occurred less, and not that it fails more."""
    fails_more = pair.not_passed.rose or any(table.rose for table in pair.causes.values())
    return kind in ("regression", "not_exercised") and pair.is_free and pair.missed.rise > 0 and not fails_more


def _details(pair: Pair, kind: Kind) -> Iterator[str]:
    if _was_missed(pair, kind):
        missed = pair.missed
        now, then = missed.head_samples - missed.head, missed.base_samples - missed.base
        yield f"occurred in {now:,} of {missed.head_samples:,} conversations, was {then:,} of {missed.base_samples:,}"
        return
    findings = (pair.old if kind == "fix" else pair.new).findings
    risen = {cause for cause, table in pair.causes.items() if table.rose and kind != "fix"}
    for finding in findings:  # what rose comes first, though it may be too rare to have been told in words
        if finding.outcome == "cause" and (finding.check, finding.slot) in risen:
            risen.remove((finding.check, finding.slot))
            yield finding.message or counted_finding(finding)
    yield from (finding.message for finding in findings if finding.message)


def _largest_rise(pairs: list[Pair]) -> Table:
    tables = [table for pair in pairs for table in (pair.failed, pair.not_passed)]
    return max(tables, key=lambda table: table.rise)


def _a_rate_would_help(pairs: list[Pair]) -> bool:
    if any(table.rose and check in pair.conditions for pair in pairs for (check, _), table in pair.causes.items()):
        return False
    return any(_is_flaky(pair) and not pair.is_rated for pair in pairs)


def _is_flaky(pair: Pair) -> bool:
    return any(row.failed and row.passed for row in (pair.old, pair.new))


def _row_change(old: Row | None, new: Row) -> RowChange:
    base_counts = Counts(old.samples, old.passed, old.failed) if old else None
    head_counts = Counts(new.samples, new.passed, new.failed)
    return RowChange(new.id, new.family, old.status if old else None, new.status, base_counts, head_counts)


def _added(before: Scenarios, after: Scenarios) -> Iterator[Cause]:
    for name, scenario in after.items():
        known = {(row.id, row.family) for row in before[name].rows} if name in before else set()
        by_target: dict[str, list[Row]] = defaultdict(list)
        for row in scenario.rows:
            if (row.id, row.family) not in known:
                by_target[row.id].append(row)
        for target, rows in by_target.items():
            details = list(dict.fromkeys(one.message for row in rows for one in row.findings if one.message))
            changes = [_row_change(None, row) for row in rows]
            yield Cause(name, target, None, rows[0].defect_class, details, changes, scenario.gating)


def _kind_of(pair: Pair, beyond_chance: Significant) -> Kind | None:
    old, new = pair.old, pair.new
    if pair in beyond_chance.worse:
        return "regression"
    if not old.samples and new.passed:
        return "fix"
    if not old.samples:
        return "class" if old.defect_class != new.defect_class else None
    if not new.samples:
        return _never_reached(pair)
    if pair.breaks_new_condition:
        return "regression"
    kind = _with_rate(pair, beyond_chance) if pair.is_rated else _without_rate(pair)
    return kind or _by_samples(pair)


def _never_reached(pair: Pair) -> Kind:
    users_chose_so = pair.is_free and heard_in(pair.head) > 0
    after_an_error = pair.is_rated and pair.new.defect_class != COVERAGE_GAP  # which is judged where it happened
    if users_chose_so or after_an_error:
        return "not_exercised"
    return "regression"  # dropping the results of a failing row hides the fault


def _with_rate(pair: Pair, beyond_chance: Significant) -> Kind | None:
    old, new = pair.old, pair.new
    had_unforgiven = old.unforgiven if old.pass_rate else old.failed  # with no rate, they were not counted apart
    if new.unforgiven and not had_unforgiven:
        return "regression"
    if pair in beyond_chance.better:
        return "fix"
    return "noise" if pair.failed.rose or pair.not_passed.rose else None


def _without_rate(pair: Pair) -> Kind | None:
    old, new = pair.old, pair.new
    if not old.findings and not new.findings:
        return None
    has_new_cause = any(table.rose and not pair.was_uncovered(cause) for cause, table in pair.causes.items())
    always_fails_now = old.passed and new.status == "fail"
    if pair.failed.rose or pair.not_passed.rose or has_new_cause or always_fails_now:
        return "regression"
    if pair.not_passed.rise < 0:
        return "fix"
    return "class" if old.defect_class != new.defect_class and (old.failed or new.failed) else None


def _by_samples(pair: Pair) -> Kind | None:
    """Nothing fails more or less, but the row may have more or fewer samples than it needs."""
    old, new = pair.old, pair.new
    if pair.is_free and new.samples < old.samples and (pair.occurred_less or old.status != new.status):
        return "not_exercised"
    if old.samples >= (new.min_samples or 0) > new.samples:
        return "regression" if pair.lost_samples else "not_exercised"
    return "fix" if old.samples < (old.min_samples or 0) <= new.samples else None
