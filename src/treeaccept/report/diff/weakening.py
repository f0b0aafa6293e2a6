"""Changes in what a scenario asks: those that make it easier to pass, and those that need a look."""

from collections.abc import Iterator
from typing import NamedTuple

from treeaccept.model.matrix import COVERAGE_GAP
from treeaccept.model.printable import some_of
from treeaccept.report.diff.side import Expects, SideRow, SideScenario
from treeaccept.report.markdown import PROSE

_ANY_OF = ("intent", "capability", "answer_shape", "direct_answer")  # more values ask for less
_TEXTS = ("must_say", "must_not_say", "answer_mentions", "order", "route_family")  # may be reworded, but not dropped
_WHOLE_TREE = "in the whole tree"


class Edit(NamedTuple):
    weakens: bool
    target: str | None
    message: str


def edits(base: SideScenario, head: SideScenario | None) -> Iterator[Edit]:
    if head is None:
        yield Edit(True, None, "the scenario was removed")
        return
    if base.gating and not head.gating:
        yield Edit(True, None, "the scenario no longer gates")
    if base.primary_path != head.primary_path:
        shorter = len(head.primary_path) < len(base.primary_path)
        paths = f"{' → '.join(base.primary_path)} became {' → '.join(head.primary_path)}"
        yield Edit(shorter, None, f"{'shorter' if shorter else 'another'} primary path: {paths}")
    for waiver in head.waivers:
        if waiver not in base.waivers and f"{waiver.partition(' on ')[0]} {_WHOLE_TREE}" not in base.waivers:
            yield Edit(True, None, f"new waiver: {waiver}")
    if set(base.settings) != set(head.settings):
        yield Edit(False, None, _replaced("anchors or aliases", base.settings, head.settings))
    before, after = _by_target(base), _by_target(head)
    for target, rows in before.items():
        yield from _target_edits(target, rows, after.get(target, {}))


def _by_target(scenario: SideScenario) -> dict[str, dict[str, SideRow]]:
    targets: dict[str, dict[str, SideRow]] = {}
    for row in scenario.rows:
        targets.setdefault(row.id, {})[row.family] = row
    return targets


def _target_edits(target: str, before: dict[str, SideRow], after: dict[str, SideRow]) -> Iterator[Edit]:
    old, new = next(iter(before.values())), next(iter(after.values()), None)
    if gone := [row for family, row in before.items() if family not in after]:
        hides_fault = any(row.defect_class not in (None, COVERAGE_GAP) for row in gone)
        what = "removed" if new is None else f"no longer asked in {', '.join(row.family for row in gone)}"
        yield Edit(old.role != "supporting" or hides_fault, target, f"{what} ({old.role})")
    if new is None:
        return
    if old.role != new.role:
        demoted = new.role == "supporting"
        yield Edit(demoted, target, f"{'demoted' if demoted else 'changed'} from {old.role} to {new.role}")
    if old.expects != new.expects:
        repeated = ("meaning", "intent") if "->" in target else ()  # an edge shows these of its node
        for key in sorted((old.expects.keys() | new.expects.keys()).difference(repeated)):
            if set(old.expects.get(key, ())) != set(new.expects.get(key, ())):
                message = _replaced(key, old.expects.get(key, []), new.expects.get(key, []))
                yield Edit(_asks_less(key, old.expects, new.expects), target, message)


def _asks_less(key: str, before: Expects, after: Expects) -> bool:
    old, new = set(before.get(key, ())), set(after.get(key, ()))
    if key in PROSE or not old:
        return False
    if key in _ANY_OF:
        return not new or new > old
    if key in _TEXTS:
        return len(new) < len(old)
    if key == "fields":
        return bool({field.partition(" = ")[0] for field in old} - {field.partition(" = ")[0] for field in new})
    return bool(old - new - set(after.get("scope", ()) if key == "scope_if_set" else ()))


def _replaced(key: str, old: list[str], new: list[str]) -> str:
    dropped = some_of([value for value in old if value not in new], 10)
    added = some_of([value for value in new if value not in old], 10)
    if dropped and added:
        return f"{key}: {dropped} became {added}"
    return f"{key}: {dropped} was removed" if dropped else f"{key}: {added} was added"
