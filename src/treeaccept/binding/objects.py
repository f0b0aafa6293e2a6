"""A name and an id are one object wherever a record has both."""

from collections.abc import Iterable, Sequence
from typing import Any

from treeaccept.binding.step import TurnView
from treeaccept.binding.step_evidence import Record, records_in
from treeaccept.dialogue.multiple_values import Several
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels, label_words
from treeaccept.logs.turn import Slots
from treeaccept.reading.references import is_coded
from treeaccept.reading.replies import says_yes
from treeaccept.text import is_date, mentions, same

_ID_WORDS = ("id", "uuid", "ref", "reference", "number", "no", "code", "sku")


def records_of(views: Sequence[TurnView], also: Any = None) -> list[Record]:
    """Those that these turns showed or were told."""
    results = [call.result for view in views for call in view.observation.calls or ()]
    return records_in(
        [also, results, *([view.observation.turn.rows, view.observation.turn.evidence] for view in views)]
    )


def id_of(record: Record, records: Sequence[Record]) -> Any:
    """The record's own id, as against one that it shares with others of its kind, such as their account's."""
    keys = [key for key in record if label_words(key)[-1:] and label_words(key)[-1] in _ID_WORDS]
    for key in sorted(keys, key=lambda key: key != "id"):
        fellows = [other for other in records if other.keys() == record.keys() and other != record]
        if type(record[key]) in (str, int) and not (fellows and all(one[key] == record[key] for one in fellows)):
            return record[key]
    return None


def as_one_object(name: Any, id: Any, records: Sequence[Record]) -> Record | None:
    """Its id and its name, if a record has both."""
    for record in _having(id, records):
        if _is_name(name) and _has(record, name) and same(id_of(record, records), id):
            return {"id": id, "name": name}
    return None


def held_otherwise(slot: str, wanted: Any, state: Slots, records: Sequence[Record], labels: Labels) -> Any:
    """The object that the state holds under another label: the `merchant` whose `txn_id` it has, or the reverse."""
    if isinstance(wanted, Several):
        return None
    names = [wanted.get("name"), wanted.get("id")] if isinstance(wanted, dict) else [wanted]
    kind = next((record for name in names for record in _having(name, records)), {})
    key = next((key for key, value in kind.items() if any(same(value, name) for name in names)), None)
    for value in state.values():
        for record in _having(value, records):
            held = labels.get(record, slot) or record.get(key or "")
            is_by_name = as_one_object(value, held, records) and _tells_apart(value, record, records)
            if held is not None and (is_by_name or same(id_of(record, records), value)):
                return held
    return None


def agreed_object(slot: str, step: Observation, records: Sequence[Record], labels: Labels) -> Slots:
    """The slot with the one object that the assistant named when the user said yes; else nothing."""
    if not step.parts or not says_yes(step.parts[-1].user):
        return {}
    known = (labels.get(record, slot) for record in records)
    named = {value for value in known if isinstance(value, str) and mentions(step.parts[-2].said, value)}
    return {slot: named.pop()} if len(named) == 1 else {}


def _having(value: Any, records: Sequence[Record]) -> Iterable[Record]:
    return (record for record in records if _has(record, value)) if type(value) in (str, int) else ()


def _has(record: Record, value: Any) -> bool:
    return any(type(own) in (str, int) and same(own, value) for own in record.values())


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and not is_coded(value) and not is_date(value)


def _tells_apart(value: Any, record: Record, records: Sequence[Record]) -> bool:
    """Whether it is the record's `name`, or no other of its kind has it. A month that all share names none."""
    fellows = [other for other in records if other.keys() == record.keys() and other != record]
    return same(record.get("name"), value) or (bool(fellows) and not any(_has(one, value) for one in fellows))
