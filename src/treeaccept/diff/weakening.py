"""Changes in what a scenario asks: those that make it easier to pass, and those that need a look."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.checks.registry import Checks
from treeaccept.diff.side import ARROW, Expects, SideRow, SideScenario
from treeaccept.text.printable import some_of
from treeaccept.tree.keys import Key

_WHOLE_TREE = "in the whole tree"
Rows = dict[str, SideRow]  # by family


class Edit(NamedTuple):
    weakens: bool
    target: str | None
    message: str


def edits(base: SideScenario, head: SideScenario | None, checks: Checks) -> Iterator[Edit]:
    if head is None:
        yield Edit(True, None, "the scenario was removed")
        return
    if base.gating and not head.gating:
        yield Edit(True, None, "the scenario no longer gates")
    if base.primary_path != head.primary_path:
        shorter = head.primary_path.count(ARROW) < base.primary_path.count(ARROW)
        paths = f"{base.primary_path} became {head.primary_path}"
        yield Edit(shorter, None, f"{'shorter' if shorter else 'another'} primary path: {paths}")
    for waiver in head.waivers:
        if waiver not in base.waivers and f"{waiver.partition(' on ')[0]} {_WHOLE_TREE}" not in base.waivers:
            yield Edit(True, None, f"new waiver: {waiver}")
    if set(base.settings) != set(head.settings):
        yield Edit(False, None, _replaced("anchors or aliases", base.settings, head.settings))
    before, after = _by_target(base), _by_target(head)
    known_gaps = {line for row in base.rows for line in row.unjudged}
    vanished: dict[str, set[str | None]] = defaultdict(set)
    for old, new in _vanished_faults(base, after):
        for target in (old.id, old.id.rpartition("->")[2]):  # a node's keys judge the edges into it too
            vanished[target].add(old.defect_class)
        if new.defect_class == COVERAGE_GAP and (gaps := [line for line in new.unjudged if line not in known_gaps]):
            yield Edit(True, old.id, f"failed in {old.family}, and is now {gaps[0]}")
    yield from _anchor_set_edits(base, head, set().union(*vanished.values()))
    for target, rows in before.items():
        yield from _target_edits(target, rows, after.get(target, {}), vanished[target], checks)


def _anchor_set_edits(base: SideScenario, head: SideScenario, vanished: set[str | None]) -> Iterator[Edit]:
    """Other values in a set mend an anchor that the data lacks. Any other fault they only hide."""
    old, new = base.anchor_sets, head.anchor_sets
    if set(old) == set(new):
        return
    message = _replaced("sets of anchors", [f"({one})" for one in old], [f"({one})" for one in new])
    if len(new) < len(old):
        yield Edit(True, None, message if new else f"{len(old)} sets of anchors became one")
    elif set(old) - set(new) and vanished - {"domain_anchor_gap", COVERAGE_GAP}:
        yield Edit(True, None, f"{message}, and a failure went with it")
    else:
        yield Edit(False, None, message)


def _vanished_faults(base: SideScenario, after: dict[str, Rows]) -> Iterator[tuple[SideRow, SideRow]]:
    """The rows whose own fault is gone or rarer, each with what it became."""
    for old in base.rows:
        new = after.get(old.id, {}).get(old.family) if old.is_faulty and not old.caused_by else None
        if new and (new.defect_class != old.defect_class or new.share > old.share):
            yield old, new


def _by_target(scenario: SideScenario) -> dict[str, Rows]:
    targets: dict[str, Rows] = {}
    for row in scenario.rows:
        targets.setdefault(row.id, {})[row.family] = row
    return targets


def _target_edits(target: str, before: Rows, after: Rows, vanished: set[str | None], checks: Checks) -> Iterator[Edit]:
    old, new = next(iter(before.values())), next(iter(after.values()), None)
    if gone := [row for family, row in before.items() if family not in after]:
        hides_fault = any(row.is_faulty for row in gone)
        what = "removed" if new is None else f"no longer asked in {', '.join(row.family for row in gone)}"
        yield Edit(old.role != "supporting" or hides_fault, target, f"{what} ({old.role})")
    if new is None:
        return
    if old.role != new.role:
        demoted = new.role == "supporting"
        turned_round = "pass_criterion" in (old.role, new.role)  # what failed would now pass
        yield Edit(
            demoted or turned_round, target, f"{'demoted' if demoted else 'changed'} from {old.role} to {new.role}"
        )
    if old.expects != new.expects:
        for key in map(checks.key, sorted(old.expects.keys() | new.expects.keys())):
            is_the_nodes = "->" in target and (key.name == "meaning" or key.shown_on_object_edges)
            if not is_the_nodes:
                yield from _key_edits(target, key, old.expects, new.expects, vanished)


def _key_edits(target: str, key: Key, before: Expects, after: Expects, vanished: set[str | None]) -> Iterator[Edit]:
    old, new = before.get(key.name, []), after.get(key.name, [])
    if set(old) == set(new):
        return
    message = _replaced(key.name, old, new)
    if old and key.asks_less(set(old), {*new, *after.get(key.stronger_key, ())}):
        yield Edit(True, target, message)
    elif set(old) - set(new) and not vanished.isdisjoint(key.decides):
        yield Edit(True, target, f"{message}, and its failure went with it")
    else:
        yield Edit(False, target, message)


def _replaced(key: str, old: list[str], new: list[str]) -> str:
    kept = set(old) & set(new)
    dropped, added = (some_of([value for value in values if value not in kept], 10) for values in (old, new))
    if dropped and added:
        return f"{key}: {dropped} became {added}"
    return f"{key}: {dropped} was removed" if dropped else f"{key}: {added} was added"
