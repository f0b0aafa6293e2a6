"""What the evidence of a turn has to tell."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from treeaccept.binding.step import Step, TurnView
from treeaccept.dialogue.slot_aliases import Labels, label_words
from treeaccept.evidence.index import Evidence
from treeaccept.reading.labelled_values import Labelled
from treeaccept.reading.labels import has_role, unit_called, unit_named_by
from treeaccept.reading.listing import listing_of
from treeaccept.reading.stance import stance_at
from treeaccept.text import Doc, among, fold, mentions, same, shown
from treeaccept.text.doc import Span
from treeaccept.text.json_values import labelled_values

Record = dict[str, Any]

ANY_RECORD_HAS = ("name", "id")  # under these labels, a record most likely speaks of itself
_LONGEST_VALUE = 80  # characters; a longer text is a passage, which an answer retells and does not copy
_LONG_TEXT = 5000  # characters; the lines of a longer one are indexed
_FARTHEST_LIST = 5  # edges back
_RETOLD = 4  # words in a row that show it


class Fact(NamedTuple):
    value: Any
    record: Record


def records_in(evidence: Any) -> list[Record]:
    """Every object at any depth, the outer ones first."""
    records, pending = [], [evidence]
    for value in pending:
        if type(value) is dict:
            records.append(value)
            pending += value.values()
        elif type(value) is list:
            pending += value
    return records


def facts_under(label: str, evidence: Any, labels: Labels) -> list[Fact]:
    facts = []
    for record in records_in(evidence):
        key = _key_for(label, tuple(record), labels)
        value = record[key] if key else labels.get(record, label) if "." in label else None
        if value is not None and value != "":
            facts.append(Fact(value, record))
    return facts


@lru_cache(maxsize=4096)
def _key_for(label: str, keys: tuple[str, ...], labels: Labels) -> str | None:
    return label if label in keys else min((key for key in keys if labels.alike(key, label)), default=None)


@lru_cache(maxsize=8)
def facts_of(step: Step, label: str) -> list[Fact]:
    """The values under this label, but for those of other objects. What the node's own tools returned comes first."""
    labels, evidence = step.transition.labels, own_evidence(step)
    facts = facts_under(label, evidence, labels)
    if not facts and evidence is not step.evidence:
        evidence = step.evidence
        facts = facts_under(label, evidence, labels)
    return facts and facts_under(label, about_object(step, evidence), labels)


def own_evidence(step: Step) -> Any:
    """Where calls stand in for the evidence, the results of the node's own tools, if any ran."""
    calls = step.observation.calls
    if not calls or step.observation.turn.evidence is not None:
        return step.evidence
    tools = step.transition.tools
    return [call.result for call in calls if call.status == "succeeded" and among((call.name,), tools)] or step.evidence


def listed_with(step: Step, slot: str) -> list[Any]:
    """The objects of the latest list on the way here that had the expected one."""
    earlier = step.parent
    for _ in range(_FARTHEST_LIST):
        if earlier is None:
            break
        records = [earlier.observation.turn.rows, earlier.evidence]
        for label in (slot, *ANY_RECORD_HAS):
            listed = [fact.value for fact in facts_under(label, records, step.transition.labels)]
            is_in = [same(step.expected_state.get(slot), value) for value in listed]
            if any(is_in) and not all(is_in):
                return listed
        earlier = earlier.parent
    return []


def as_labelled(step: Step, label: str, fact: Fact) -> tuple[Labelled, list[Labelled]]:
    """The fact, and the other values of its record that could be taken for it."""
    labels, asked = step.transition.labels, step.expected_state
    others = [
        Labelled(labels.names(key), value)
        for key, value in fact.record.items()
        if isinstance(value, str | int | float) and labels.slot(key) not in asked and not same(value, fact.value)
    ]
    stated = (value for key, value in fact.record.items() if has_role(key, "unit_labels"))
    units = [*map(unit_named_by, labels.names(label)), *(unit_called(fold(str(value))) for value in stated)]
    return Labelled(labels.names(label), fact.value, next(filter(None, units), None)), others


def has_value(records: Any, value: Any) -> bool:
    """Whether some value of the records is this one, or mentions it."""
    return Evidence.of(records).holds(value)


def values_in(evidence: Any) -> list[Any]:
    """The values that say something: not flags, nor notes on the query."""
    values = (
        value
        for label, value in labelled_values(evidence)
        if type(value) in (str, int, float) and value != "" and not _is_about_query(label)
    )
    return list(dict.fromkeys(values))


def _is_about_query(label: str) -> bool:
    return len(label_words(label)) == 1 and has_role(label, "query_labels")


def news_of(view: TurnView) -> list[Any]:
    """The values of the evidence that the turn did not hold or look up by."""
    asked = [view.expected_state, view.actual_state, *(call.arguments for call in view.observation.calls or ())]
    echoes = {fold(str(value)) for _, value in labelled_values(asked) if isinstance(value, str | int | float)}
    return [value for value in values_in(view.evidence) if fold(str(value)) not in echoes]


def tells_any(view: TurnView, values: list[Any]) -> bool:
    """Whether the answer says one of these values, and does not just repeat it from the question."""
    text, question = view.observation.text, shown(view.observation.turn.user or "")
    listing = listing_of(text)
    passages = [value for value in values if isinstance(value, str) and len(value) > _LONGEST_VALUE]
    for value in listing.likely([value for value in values if len(str(value)) <= _LONGEST_VALUE]):
        if len(text.flat) < _LONG_TEXT and not mentions(text, value):
            continue  # one search of the whole spares one of each line
        for line, start, end in listing.find(value, among=len(values)):
            if _is_told(listing.lines[line], (start, end), value) and not mentions(question, value):
                return True
    told = set(_pieces(text)) - set(_pieces(question)) if passages else set()
    return any(not told.isdisjoint(_pieces(Doc(passage))) for passage in passages)


def _is_told(line: Doc, span: Span, value: Any) -> bool:
    """ "One moment" tells nothing of a 1, nor "I found nothing on Acme" of Acme."""
    is_spelled_out = isinstance(value, int) and value < 3 and line.flat[span[0]].isalpha()
    return not is_spelled_out and stance_at(line, span, "topic", is_word=line.language.has_pack).value != "denied"


def _pieces(text: Doc) -> Iterator[object]:
    """What an answer may take from a passage: a word with a digit in it, or several words in a row."""
    yield from (word for word in text.words if len(word) > 1 and not word.isalpha() and "'" not in word)
    yield from zip(*(text.words[start:] for start in range(_RETOLD)), strict=False)


def about_object(step: Step, records: Any) -> Any:
    """Without the records that are plainly about another object, where some are about this one."""
    for slot in step.transition.objects:
        wanted = step.expected_state.get(slot)
        named = (step.transition.labels.get(record, slot) for _, record in labelled_values(records))
        if any(same(wanted, value) for value in named):
            records = _pruned(records, step, slot)
    return records


def _pruned(record: Any, step: Step, slot: str) -> Any:
    if isinstance(record, list):
        return [kept for item in record if (kept := _pruned(item, step, slot)) is not None]
    if not isinstance(record, dict):
        return record
    own = step.transition.labels.get(record, slot)
    if own is not None:
        return record if same(own, step.expected_state[slot]) else None
    return {key: _pruned(value, step, slot) for key, value in record.items()}
