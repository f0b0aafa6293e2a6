"""Picking an object from the live answer, where the tree has no anchor for it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from treeaccept.binding.objects import id_of
from treeaccept.binding.step_evidence import Record, records_in
from treeaccept.dialogue.multiple_values import is_among
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.text import Doc, is_date, mentions, shown_values
from treeaccept.text.json_values import as_list

_LISTED_NAME = re.compile(r"(?m)^\s*(?:[-*•]|\d+[.)]) +(.+?)(?=[:,(]| [-–—] |$)")


def objects_shown(turn: Observation, slot: str, labels: Labels, wanted: Mapping[str, Any]) -> list[Any]:
    """What the user could pick for this slot, by the names that they see.

    Where there is a choice, records that have the `wanted` values are kept, and those with a name of their own.
    """
    results = [call.result for call in turn.calls or () if call.status == "succeeded"]
    records = records_in([turn.turn.rows, turn.turn.evidence, results]) or shown_values(turn.text.written)[1]
    of_the_slot = [record for record in records if labels.get(record, slot) is not None]
    listed = [record for record in records if any(one is not record and one.keys() == record.keys() for one in records)]
    kind = of_the_slot or listed or records
    shown = [(record, _as_shown(record, slot, labels, kind, turn)) for record in kind]
    shown = [(record, value) for record, value in shown if value is not None]
    fit = [(record, value) for record, value in shown if _fits(record, wanted, labels)] or shown
    clear = [value for record, value in fit if all(one == record for one, other in shown if other == value)]
    return clear or [value for _, value in fit] or ([] if records else _in_text(turn))


def _in_text(turn: Observation) -> list[str]:
    """How each item of a list opens; else the ids that the user has not said themselves."""
    items = [name.strip(" *_`") for name in _LISTED_NAME.findall(turn.answer or "")]
    return list(dict.fromkeys(items or (id for id in turn.text.ids if not mentions(turn.user, id))))


def _as_shown(record: Record, slot: str, labels: Labels, kind: Sequence[Record], turn: Observation) -> Any:
    """The slot's value if the user sees it; else a name that they see, with the id behind it."""
    own = labels.get(record, slot)
    if own is not None and (mentions(turn.text, own) or record in (turn.turn.rows or ())):
        return own
    name = next((value for key, value in record.items() if _is_name(key, value, record, kind, turn.text)), None)
    id = id_of(record, kind) if own is None else own
    return name if name is None or id in (None, name) else {"id": id, "name": name}


def _is_name(key: str, value: Any, record: Record, kind: Sequence[Record], text: Doc) -> bool:
    others = [other.get(key) for other in kind if other != record]
    is_shared = bool(others) and all(other == value for other in others)
    return isinstance(value, str) and not is_shared and not is_date(value) and mentions(text, value)


def _fits(record: Record, wanted: Mapping[str, Any], labels: Labels) -> bool:
    held = ((labels.get(record, label), allowed) for label, allowed in wanted.items() if "{" not in str(allowed))
    return all(value is None or is_among(value, as_list(allowed)) for value, allowed in held)
