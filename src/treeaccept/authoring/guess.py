"""The checks that a log's own turns pass."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from treeaccept.authoring.visits import Visit
from treeaccept.checks.answer import AnswerShape, DirectAnswer
from treeaccept.checks.carry_over import Bundle, FocusObject, RouteFamily, Scope, ScopeIfSet, SelectedObject
from treeaccept.checks.evidence import Capability
from treeaccept.checks.fields import Fields
from treeaccept.checks.understanding import Intent
from treeaccept.reading.lead import lead_of
from treeaccept.text import mentions, same, shown
from treeaccept.text.json_values import labelled_values

Steps = list[tuple[Visit, Visit]]
USUAL = 0.2  # a value seen in fewer of a node's turns than this is taken for a fault
KEPT = 0.5  # a slot that survives at least this share of the steps is taken to be meant to


def node_checks(visits: list[Visit], slots: Iterable[str], offered: dict[str, Any]) -> dict[str, Any]:
    """`offered` are the anchors that users pick from this node's answer."""
    visits = [visit for visit in visits if not visit.turn.error] or visits
    node, by_tool = visits[0].node, visits[0].is_by_tool
    ran = Counter(name for visit in visits for name in visit.ran)
    labels = [label for label in visits[0].turn.fields or () if all(_is_backed(visit, label) for visit in visits)]
    nearly_always_ran = [name for name, count in ran.items() if count >= 0.9 * len(visits)]
    leading = [label for label in labels if all(_leads_with(visit, label) for visit in visits)]
    said = [slot for slot in dict.fromkeys((*slots, *offered)) if all(_says(visit, slot, offered) for visit in visits)]
    checks = {
        Intent.name: _usual([visit.turn.intent for visit in visits]),
        Capability.name: [node] if by_tool else nearly_always_ran[-1:],
        AnswerShape.name: _usual([visit.turn.answer_shape for visit in visits]),
        Fields.name: labels,
        DirectAnswer.name: [f"{{{label}}}" for label in leading[:1]],
        "must_say": [f"{{{slot}}}" for slot in said],
    }
    single = (Intent.name, Capability.name, AnswerShape.name, DirectAnswer.name)
    return {key: found[0] if key in single and len(found) == 1 else found for key, found in checks.items() if found}


def _usual(values: list[str | None]) -> list[str]:
    counts = Counter(value for value in values if value and value.strip())
    return [value for value, count in counts.most_common() if count >= USUAL * len(values)]


def _is_backed(visit: Visit, label: str) -> bool:
    value = (visit.turn.fields or {}).get(label)
    return any(key == label and same(value, found) for key, found in labelled_values(visit.evidence))


def _leads_with(visit: Visit, label: str) -> bool:
    return mentions(lead_of(shown(visit.turn.answer or "")).value, (visit.turn.fields or {}).get(label))


def _says(visit: Visit, slot: str, offered: dict[str, Any]) -> bool:
    return mentions(visit.turn.answer or "", offered.get(slot, visit.held.get(slot)))


def picked_slot(steps: Steps) -> str | None:
    """A slot that users fill, on this step, with something that the answer before showed."""
    for slot in dict.fromkeys(slot for _, after in steps for slot in after.given):
        shown = (
            before.turn is not after.turn and mentions(before.turn.answer or "", after.held.get(slot))
            for before, after in steps
            if slot not in before.held
        )
        if sum(shown) >= 0.8 * len(steps):
            return slot
    return None


def invariants(steps: Steps, objects: set[str], ever_given: set[str]) -> tuple[dict[str, Any], list[str]]:
    """With a note on each slot that did not always survive."""
    tested, kept = Counter[str](), Counter[str]()
    for before, after in steps:
        for slot, value in before.held.items():
            if slot not in after.given or same(value, after.given[slot]):
                tested[slot] += 1
                kept[slot] += same(value, after.held.get(slot))
    carried = sorted(slot for slot in tested if kept[slot] >= KEPT * tested[slot])
    always = [slot for slot in carried if all(slot in before.held for before, _ in steps)]
    focus = next((slot for slot in always if slot in objects), None)
    reused = not any(set(before.ran) & set(after.ran) for before, after in steps)
    resolved = (slot for slot in always if slot not in ever_given and isinstance(steps[0][0].held[slot], dict))
    bundle = next(resolved, None) if reused else None
    found = {
        SelectedObject.name: picked_slot(steps),
        FocusObject.name: focus,
        Scope.name: [slot for slot in always if slot not in (focus, bundle)],
        ScopeIfSet.name: [slot for slot in carried if slot not in always],
        Bundle.name: bundle,
        RouteFamily.name: all(same(before.turn.route_family, after.turn.route_family) for before, after in steps),
    }
    notes = [f"{slot} survived {kept[slot]} of {tested[slot]}" for slot in carried if kept[slot] < tested[slot]]
    return {key: value for key, value in found.items() if value}, notes
