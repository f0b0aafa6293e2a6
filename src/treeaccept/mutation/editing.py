"""Copies of turns and texts with one thing changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import structs

from treeaccept.binding.placeholders import name_of
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.logs.turn import ToolCall, Turn
from treeaccept.mutation.site import Site
from treeaccept.mutation.values import respelled
from treeaccept.text import Doc, same
from treeaccept.text.doc import Span
from treeaccept.text.search import find_all

Change = tuple[Any, Any]  # a value, and what takes its place


def as_recorded(call: Call) -> ToolCall:
    status = call.status if call.was_held_back else None
    error = call.status == "failed" or None
    return ToolCall(call.name, call.arguments, call.result, error, status, call.approved or None)


def with_calls(observation: Observation, chosen: Iterable[Call], edit: Callable[[Call], list[Call]]) -> Turn:
    """With each of the chosen calls replaced by what `edit` gives for it."""
    if not observation.calls:
        return observation.turn
    numbers = {call.number for call in chosen}
    calls = [new for call in observation.calls for new in (edit(call) if call.number in numbers else [call])]
    return structs.replace(observation.turn, tool_calls=list(map(as_recorded, calls)))


def with_edited_calls(site: Site, chosen: Sequence[Call], edit: Callable[[Call], list[Call]]) -> list[Turn]:
    """The conversation up to the site, with `with_calls` applied to the site's own turns."""
    return site.turns_with(*(with_calls(one, chosen, edit) for one in site.observations))


def with_slot(values: Any, slot: str, new: Any, labels: Labels, depth: int = 0) -> Any:
    """`None` drops the slot. It is looked for down to this depth."""
    if not isinstance(values, dict) or depth < 0:
        return values
    return {
        key: new if labels.alike(key, slot) else with_slot(value, slot, new, labels, depth - 1)
        for key, value in values.items()
        if new is not None or not labels.alike(key, slot)
    }


def replaced(record: Any, *changes: Change) -> Any:
    """With the changes made at any depth."""
    for old, new in changes:
        if isinstance(record, dict | list) == isinstance(old, dict | list) and same(record, old):
            return new
    if isinstance(record, dict):
        return {key: replaced(value, *changes) for key, value in record.items()}
    return [replaced(value, *changes) for value in record] if isinstance(record, list) else record


def showing(turn: Turn, answer: str | None, *changes: Change) -> Turn:
    """With the changes made in all that the user sees, and in nothing else."""
    fields, rows = replaced(turn.fields, *changes), replaced(turn.rows, *changes)
    return structs.replace(turn, answer=answer and reworded(answer, *changes), fields=fields, rows=rows, review=None)


def reworded(answer: str, *changes: Change) -> str:
    text = Doc(answer)
    edits = {}
    for old, new in changes:
        for start, end in find_all(text, old):
            words = respelled(text.cased[start:end], old, name_of(new))
            edits[start, end] = words.removeprefix("#") if text.cased[:start].endswith("#") else words
    return spliced(text, edits)


def spliced(text: Doc, edits: Mapping[Span, str]) -> str:
    """With other words in these places. Of two places that overlap, the first counts."""
    pieces, end = [], 0
    for (start, stop), words in sorted(edits.items(), key=lambda edit: (edit[0][0], -edit[0][1])):
        if start >= end:
            pieces += [text.cased[end:start], words]
            end = stop
    return "".join(pieces) + text.cased[end:]
