"""Which records are about the object that a turn is on."""

from typing import Any

from treeaccept.binding.step import Step
from treeaccept.text import same
from treeaccept.text.json_values import labelled_values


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
