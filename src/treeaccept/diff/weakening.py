"""Changes in what a scenario asks: those that make it easier to pass, and those that need a look."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from treeaccept.checks.defects import DefectClass, owner_of
from treeaccept.checks.registry import Checks
from treeaccept.diff.pairs import Pair
from treeaccept.reports.committed import ARROW
from treeaccept.text.matching import fits, left_over
from treeaccept.text.printable import some_of
from treeaccept.tree.cases import CASE
from treeaccept.tree.keys import Key
from treeaccept.tree.schema import node_of
from treeaccept.verdict.matrix import Row, ScenarioResult
from treeaccept.verdict.requirements import WHOLE_TREE
from treeaccept.verdict.tree_rows import ONLY_SAMPLES

Rows = dict[str, Row]  # by family
Expects = dict[str, list[str]]


class Edit(NamedTuple):
    weakens: bool
    target: str | None
    message: str


def edits(base: ScenarioResult, head: ScenarioResult, pairs: Sequence[Pair], checks: Checks) -> Iterator[Edit]:
    yield from _scenario_edits(base, head)
    yield from _rate_edits(pairs)
    vanished: dict[str, set[DefectClass | None]] = defaultdict(set)
    for old in (pair.old for pair in pairs if lost_its_fault(pair)):
        for target in (old.id, node_of(old.id)):  # a node's keys judge the edges into it too
            vanished[target].add(old.defect_class)
    yield from _anchor_set_edits(base, head, set().union(*vanished.values()))
    yield from _premise_edits(base, head, hides_fault=bool(vanished))
    after = _by_target(head)
    for target, rows in _by_target(base).items():
        yield from _target_edits(target, rows, after.get(target, {}), vanished[target], checks)


def has_fault(row: Row) -> bool:
    return row.failed > 0 and row.status != "pass"


def lost_its_fault(pair: Pair) -> bool:
    """Whether the row's own fault is gone or rarer."""
    old, new = pair.old, pair.new
    is_rarer = new.defect_class != old.defect_class or pair.failed.rise < 0
    return has_fault(old) and not old.caused_by and is_rarer


def _scenario_edits(base: ScenarioResult, head: ScenarioResult) -> Iterator[Edit]:
    if base.gating and not head.gating:
        yield Edit(True, None, "the scenario no longer gates")
    if base.primary_path != head.primary_path:
        shorter = len(head.primary_path) < len(base.primary_path)
        paths = f"{ARROW.join(base.primary_path)} became {ARROW.join(head.primary_path)}"
        yield Edit(shorter, None, f"{'shorter' if shorter else 'another'} primary path: {paths}")
    for waiver in head.waivers:
        if waiver not in base.waivers and f"{waiver.partition(' on ')[0]} {WHOLE_TREE}" not in base.waivers:
            yield Edit(True, None, f"new waiver: {waiver}")
    for warning in head.warnings:
        if warning not in base.warnings:
            yield Edit(warning == ONLY_SAMPLES, None, f"new warning: {warning}")
    if dropped := [name for name in base.own_checks if name not in head.own_checks]:
        yield Edit(True, None, f"no longer judged by {some_of(dropped, 10)}")
    has_sets = base.anchor_sets or head.anchor_sets  # then a line of its own tells of the anchors
    before, after = (one.aliases if has_sets else one.anchors + one.aliases for one in (base, head))
    if set(before) != set(after):
        yield Edit(False, None, _replaced("anchors or aliases", before, after))


def _anchor_set_edits(base: ScenarioResult, head: ScenarioResult, vanished: set[DefectClass | None]) -> Iterator[Edit]:
    """Other values in a set mend an anchor that the data lacks. Any other fault they only hide."""
    if set(base.anchor_sets) == set(head.anchor_sets):
        return
    old, new = (one.anchor_sets or [", ".join(sorted(one.anchors))] for one in (base, head))
    message = _replaced("sets of anchors", [f"({one})" for one in old], [f"({one})" for one in new])
    if len(new) < len(old):
        yield Edit(True, None, message)
    elif set(old) - set(new) and "coder" in map(owner_of, vanished):
        yield Edit(True, None, f"{message}, and a failure went with it")
    else:
        yield Edit(False, None, message)


def _premise_edits(base: ScenarioResult, head: ScenarioResult, hides_fault: bool) -> Iterator[Edit]:
    """Nothing tells whether another time, table or `done_when` asks for more, so any change counts as less."""
    if set(base.premises) != set(head.premises):
        is_changed = not set(base.premises) <= set(head.premises)
        yield Edit(is_changed or hides_fault, None, _replaced("premises", base.premises, head.premises))


def _rate_edits(pairs: Sequence[Pair]) -> Iterator[Edit]:
    """A rate is mostly set for a whole tree, so the places of one change share a line."""
    places: dict[tuple[str, float, float], dict[str, None]] = defaultdict(dict)
    for pair in pairs:
        old, new = pair.old, pair.new
        places["pass_rate", old.pass_rate or 1, new.pass_rate or 1][new.id] = None
        places["min_samples", old.min_samples or 1, new.min_samples or 1][new.id] = None
    for (key, before, after), targets in places.items():
        if before != after:
            yield Edit(after < before, None, f"{key}: {before:g} became {after:g} on {some_of(list(targets), 4)}")


def _by_target(scenario: ScenarioResult) -> dict[str, Rows]:
    targets: dict[str, Rows] = {}
    for row in scenario.rows:
        targets.setdefault(row.id, {})[row.family] = row
    return targets


def _target_edits(
    target: str, before: Rows, after: Rows, vanished: set[DefectClass | None], checks: Checks
) -> Iterator[Edit]:
    old, new = next(iter(before.values())), next(iter(after.values()), None)
    if gone := [row for family, row in before.items() if family not in after]:
        hides_fault = any(row.failed for row in gone)
        what = "removed" if new is None else f"no longer asked in {', '.join(row.family for row in gone)}"
        yield Edit(old.role != "supporting" or hides_fault, target, f"{what} ({old.role})")
    if new is None:
        return
    if old.role != new.role:
        demoted = new.role == "supporting"
        turned_round = "pass_criterion" in (old.role, new.role)  # what failed would now pass
        verb = "demoted" if demoted else "changed"
        yield Edit(demoted or turned_round, target, f"{verb} from {old.role} to {new.role}")
    if old.expects != new.expects:
        for key in map(checks.key, sorted(old.expects.keys() | new.expects.keys())):
            is_the_nodes = "->" in target and (key.name == "meaning" or key.shown_on_object_edges)
            if old.role == CASE and key.name == "writes":
                yield from _write_edits(target, old.expects[key.name], new.expects.get(key.name, []))
            elif not is_the_nodes:
                yield from _key_edits(target, key, old.expects, new.expects, vanished)


def _write_edits(target: str, old: list[str], new: list[str]) -> Iterator[Edit]:
    """A case asks for less unless each write is still asked for with all that it named, and no other is let through."""
    if old != new:
        asks_less = any(left_over(list(map(_read_write, old)), list(map(_read_write, new)), fits))
        counts = f"writes: {len(old)} became {len(new)}"
        yield Edit(asks_less, target, counts if set(old) == set(new) else _replaced("writes", old, new))


def _read_write(write: str) -> Any:
    try:
        return json.loads(write)
    except (ValueError, RecursionError):
        return write


def _key_edits(
    target: str, key: Key, before: Expects, after: Expects, vanished: set[DefectClass | None]
) -> Iterator[Edit]:
    old, new = before.get(key.name, []), after.get(key.name, [])
    if set(old) == set(new):
        return
    message = _replaced(key.name, old, new)
    if set(old) - set(new) and not vanished.isdisjoint(key.decides):
        yield Edit(True, target, f"{message}, and its failure went with it")
    else:
        asked_something = bool(old) or key.use == "excuses"  # to excuse nothing is to ask the most
        asked_now = {*new, *after.get(key.stronger_key, ())}
        yield Edit(asked_something and key.asks_less(set(old), asked_now), target, message)


def _replaced(key: str, old: list[str], new: list[str]) -> str:
    kept = set(old) & set(new)
    dropped, added = (some_of([value for value in values if value not in kept], 10) for values in (old, new))
    if dropped and added:
        return f"{key}: {dropped} became {added}"
    return f"{key}: {dropped} was removed" if dropped else f"{key}: {added} was added"
