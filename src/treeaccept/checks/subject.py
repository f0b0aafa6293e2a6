"""Whether the answer is about what was asked."""

from typing import Any

from treeaccept.binding.placeholders import name_of, slot_of
from treeaccept.binding.step import Step
from treeaccept.binding.step_evidence import (
    ANY_RECORD_HAS,
    Fact,
    facts_under,
    has_value,
    listed_with,
    own_evidence,
    records_in,
)
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Findings, doubt, failed
from treeaccept.checks.lists import Lists, RowOrder
from treeaccept.evidence.facts import START_OF_TURN
from treeaccept.evidence.index import Evidence
from treeaccept.reading.labels import kind_of
from treeaccept.reading.listing import listing_of
from treeaccept.reading.stance import states
from treeaccept.reading.subjects import is_another, lookalikes, mentions_part, other_times, spoken_of
from treeaccept.text import Doc, same
from treeaccept.text.json_values import labelled_values


class Subject(Check):
    """The answer, its rows or its evidence are about another object or date than the turn should hold."""

    name = "object"
    stage = Stage.SHAPE
    defect_class = "answer_shape_mismatch"
    gate = "business_usefulness_ok"

    def run(self, step: Step) -> Findings:
        answer, rows = step.observation.answer, step.observation.turn.rows
        return (
            _in_records(step, own_evidence(step), "the evidence is")
            or (_in_records(step, rows, "the rows are") if rows else None)
            or (_in_text(step, step.observation.text) if answer else None)
        )


def _in_records(step: Step, records: Any, they_are: str) -> Findings:
    keys: dict[str, Any] = {}
    for record in records_in(records):
        keys |= record
    for key, value in keys.items():
        slot = step.transition.labels.slot(key)
        may_differ = slot in step.expected_state and step.expected_state[slot] != value
        if may_differ and slot in _asked_slots(step) and (other := _other_in(step, slot, records)) is not None:
            return _about_another(step, they_are, slot, other)
    return None


def _asked_slots(step: Step) -> set[str]:
    """What the question is about; not what the node shows under the same label, as in a list of similar items."""
    asks, order = step.asks, step.asks[RowOrder.name]
    used_as = step.transition.node.asks.used_as
    shows = {asks[Lists.name], order and order.by, *map(slot_of, used_as["answers"])}
    return {*step.transition.carried, *(step.given or ())} - shows


def _other_in(step: Step, slot: str, records: Any) -> Any:
    """The value that the records have in place of the expected one, if none of them is about that."""
    wanted, facts = step.expected_state[slot], facts_under(slot, records, step.transition.labels)
    if isinstance(wanted, list) or not facts or not all(is_another(wanted, fact.value) for fact in facts):
        return None
    if any(same(wanted, value) for _, value in labelled_values(records)):
        return None
    other = facts[0].value
    if slot in ANY_RECORD_HAS:
        return other if any(same(other, listed) for listed in listed_with(step, slot)) else None
    if slot in step.transition.objects:
        return other
    if not all(same(other, fact.value) for fact in facts):
        return None
    kind = kind_of(wanted, slot)
    if kind == "date":
        return other if _dates_the_query(step, slot, facts) else None
    is_other_name = kind == "name" and not mentions_part(Doc(str(name_of(other))), wanted)
    return other if kind == "code" or is_other_name else None  # an amount or a plain word may be a mere filter


def _dates_the_query(step: Step, slot: str, facts: list[Fact]) -> bool:
    """Whether the date is that of the query. A lone record's `date` may well be its own, as a document's is."""
    stands_above_records = any(isinstance(value, list) for value in facts[0].record.values())
    if slot != "date" or len(facts) > 1 or stands_above_records:
        return True
    if step.parent is None:
        return False
    echoes = facts_under(slot, step.parent.evidence, step.transition.labels)
    parent_echoed_it = bool(echoes) and all(same(step.expected_state[slot], echo.value) for echo in echoes)
    return parent_echoed_it or same(step.parent.expected_state.get(slot), facts[0].value)  # the date before a change


def _in_text(step: Step, text: Doc) -> Findings:
    expected, doubts = step.expected_state, []
    for slot in step.transition.objects:
        if slot in expected and not isinstance(expected[slot], list) and not states(text, expected[slot]):
            listed, alike = _other_objects(step, slot, text)
            if listed and text.language.has_pack:  # else nothing tells a subject from a comparison
                return _about_another(step, "the answer is", slot, listed[0])
            for other in (listed + alike)[:1]:
                note = "the answer may be about {slot} {actual}, not {expected}"
                doubts += doubt(note, slot=slot, expected=expected[slot], actual=other)
    for slot, other in other_times(text, expected):
        if slot in _asked_slots(step) and not _is_at_hand(step, other):
            return _about_another(step, "the answer is", slot, other)
    return doubts


def _about_another(step: Step, it_is: str, slot: str, other: Any) -> Findings:
    note = it_is + " about {slot} {actual}, not {expected}"
    return failed(note, slot=slot, expected=step.expected_state[slot], actual=other)


def _other_objects(step: Step, slot: str, text: Doc) -> tuple[list[Any], list[Any]]:
    """The objects that the text names: those that were listed beside the expected one, and names made like its own."""
    wanted = step.expected_state[slot]
    others = [value for value in listed_with(step, slot) if not same(wanted, value)]
    listed = list(spoken_of(listing_of(text), [wanted, *others])) if others else []
    alike = list(lookalikes(text, str(name_of(wanted)), step.transition.labels.names(slot)))
    if (listed or alike) and listing_of(text).places([wanted, *others])[0]:
        return [], []  # the expected one is named in part
    alike = [name for name in alike if not _came_up_before(step, name) and not _is_at_hand(step, name)]
    return [other for other in listed if not _is_at_hand(step, other)], alike


def _came_up_before(step: Step, name: str) -> bool:
    """Whether the instructions, the user or earlier evidence had the name, in whatever role."""
    return step.dialogue.once(Evidence).holds(name, before=(step.observation.position, START_OF_TURN))


def _is_at_hand(step: Step, value: Any) -> bool:
    """Whether this turn's own question or evidence has the value, so that the answer has reason to name it."""
    return has_value([step.observation.turn.user, step.evidence, step.expected_state], value)
