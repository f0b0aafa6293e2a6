"""Whether the assistant understood the question and did the right work."""

from collections.abc import Sequence

from treeaccept.judge.step import Misses, Step, failed, unrecorded
from treeaccept.text import same

_BLANK: tuple[object, ...] = ([None], [""], [{}])  # unlike a call's empty result, these name no query


def among(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The first of `names` that is one of `wanted`."""
    for name in names:
        for other in wanted:
            if name == other or same(name, other):
                return name
    return None


def error(step: Step) -> Misses:
    text = step.turn.error
    return failed("the assistant failed: {actual}", actual=text) if text else None


def intent(step: Step) -> Misses:
    node, chosen, ran = step.way.node, step.turn.intent, step.ran
    if node.must_not_call:
        called = (call.name for call in step.turn.tool_calls or ())
        if forbidden := among(sorted({*(ran or ()), *called}), node.must_not_call):
            return failed("{actual} ran, which it must not", actual=forbidden)
    if node.intent:
        if chosen is None:
            return unrecorded("intent")
        if not among((chosen,), node.intent):
            return failed("the intent was {actual}, not {expected}", None, node.intent, chosen)
    elif node.capability and ran and not among(ran, node.capability):
        return failed("{actual} ran, not {expected}", None, node.capability, sorted(set(ran)))
    if ran is None and (node.must_not_call or (node.capability and not node.intent)):
        return unrecorded("capability")
    return None


def given(step: Step) -> Misses:
    values, held, way = step.turn.given, step.held, step.way
    if not values or held is None:
        return None
    misses = []
    for slot, value in values.items():
        actual = held.get(slot)
        if same(step.due.get(slot), actual) or slot == way.invariants.selected_object:
            continue
        if slot in way.carried and slot not in step.changed:
            continue  # its invariant judges it
        if slot in step.due:
            note = "the user gave {slot} {expected}, but the turn holds " + ("none" if actual is None else "{actual}")
            misses += failed(note, slot, value, actual)
        elif step.parent and same((step.parent.held or {}).get(slot), actual):
            misses += failed("the user withdrew {slot}, but the turn still holds {actual}", slot, None, actual)
    return misses


def capability(step: Step) -> Misses:
    expected, ran = step.way.node.capability, step.ran
    if ran is None:
        return unrecorded("capability")
    if among(ran, expected) or (step.from_context and not ran):
        return None
    note = "{expected} did not run" + (", {actual} did" if ran else "")
    return failed(note, None, expected, sorted(set(ran)))


def evidence(step: Step) -> Misses:
    if step.turn.heuristic:
        return failed("a fallback or a guess made the answer")
    if (step.evidence and step.turn.evidence not in _BLANK) or not step.way.needs_evidence:
        return None
    if step.evidence is None:
        return unrecorded("evidence")
    if step.turn.tool_calls and step.turn.evidence is None:
        made = step.turn.tool_calls
        last = next((call for call in reversed(made) if call.name in step.way.node.capability), made[-1])
        return failed("{detail} failed: {actual}", actual=last.result or last.error, detail=last.name)
    return failed("no evidence stands behind the answer")
