"""Which records are about the object that a turn is on."""

from collections.abc import Iterable
from typing import Any

from treeaccept.dialogue.labels import labelled_values
from treeaccept.judge import calls
from treeaccept.judge.step import Step
from treeaccept.text import same


def about_object(step: Step, records: Any) -> Any:
    """Without the records that are plainly about another object, where some are about this one."""
    for slot in step.way.objects:
        wanted = step.due.get(slot)
        named = (step.way.labels.get(record, slot) for _, record in labelled_values(records))
        if any(same(wanted, value) for value in named):
            records = _pruned(records, step, slot)
    return records


def _pruned(record: Any, step: Step, slot: str) -> Any:
    if isinstance(record, list):
        return [kept for item in record if (kept := _pruned(item, step, slot)) is not None]
    if not isinstance(record, dict):
        return record
    own = step.way.labels.get(record, slot)
    if own is not None:
        return record if same(own, step.due[slot]) else None
    return {key: _pruned(value, step, slot) for key, value in record.items()}


def reconcile_object(step: Step, slot: str, earlier: Iterable[Step], chosen: bool) -> None:
    """Where the turn holds another value than is due, but rightly so. `chosen`: the user named the one that is due."""
    parent, due, held = step.parent, step.due.get(slot), (step.held or {}).get(slot)
    if due is None or held is None or same(due, held):
        return
    records = (record for before in earlier for _, record in labelled_values([before.turn.rows, before.evidence]))
    both = (record for record in records if isinstance(record, dict) and same(record, due) and same(record, held))
    if record := next(both, None):  # the user said its name, and the assistant holds its id
        step.due[slot] = {key: record.get(key) for key in ("id", "name")}
    elif parent.state_from_calls and not chosen and slot not in parent.failed_slots:
        # A parent that looked up several objects has none in focus, so the turn may go on with any of them.
        arguments = (calls.parsed(call.arguments) for call in parent.turn.tool_calls or ())
        looked_up = (step.way.labels.get(values, slot) for values in arguments)
        if any(same(other, held) for other in looked_up):
            step.due[slot] = held
