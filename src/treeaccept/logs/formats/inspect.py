"""Inspect AI's JSON logs: one conversation for each sample and epoch."""

from collections.abc import Iterable, Iterator
from typing import Any

from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import all_messages
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation

_ATTACHMENT = "attachment://"


def recognises(record: Record, paths: Paths) -> bool:
    return isinstance(first_of(record.value, "eval"), dict) and "version" in record.value


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    for log in records:
        samples = log.items("samples")
        if not samples:
            raise log.fault("the Inspect log has no samples; run the eval again without --no-log-samples")
        for sample in samples:
            value = sample.value
            attachments = value.get("attachments")
            items = (item._replace(value=_attached(item.value, attachments)) for item in sample.items("messages"))
            messages, reasons = all_messages(items), _stop_reasons(value)
            for message in messages:
                message.finish_reason = reasons.get(message.record.value.get("id"))
            turns = split_turns(messages, paths)
            shared = tags_in(value.get("metadata")) | paths.found(sample)
            if error := value.get("error"):
                shared["error"] = error.get("message") or "the sample failed"
                if not turns and isinstance(value.get("input"), str):
                    shared["user"] = value["input"]
            epoch = value.get("epoch", 1)
            yield conversation_of(sample, turns, value["id"] if epoch == 1 else f"{value['id']} ({epoch})", shared)


def _stop_reasons(sample: dict[str, Any]) -> dict[str, str]:
    """By the id of the message. Only the model's outputs have them."""
    outputs = [event.get("output") for event in sample.get("events") or () if event.get("event") == "model"]
    choices = (choice for output in (*outputs, sample.get("output")) for choice in first_of(output, "choices") or ())
    return {name: choice.get("stop_reason") for choice in choices if (name := first_of(choice.get("message"), "id"))}


def _attached(value: Any, attachments: dict[str, str] | None) -> Any:
    """Long texts are stored once, beside the messages."""
    if not attachments:
        return value
    if isinstance(value, dict):
        return {key: _attached(item, attachments) for key, item in value.items()}
    if isinstance(value, list):
        return [_attached(item, attachments) for item in value]
    is_link = isinstance(value, str) and value.startswith(_ATTACHMENT)
    return attachments.get(value.removeprefix(_ATTACHMENT), value) if is_link else value
