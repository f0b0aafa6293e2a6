"""What kind of change a row went through."""

from typing import Literal

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.diff.noise import Significant
from treeaccept.diff.pairs import Pair, heard_in

Kind = Literal["regression", "noise", "not_exercised", "fix", "class"]


def kind_of(pair: Pair, beyond_chance: Significant) -> Kind | None:
    old, new = pair.old, pair.new
    if pair in beyond_chance.worse:
        return "regression"
    if not old.samples and new.passed:
        return "fix"
    if not old.samples:
        return "class" if old.defect_class != new.defect_class else None
    if not new.samples:
        return _never_reached(pair)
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
