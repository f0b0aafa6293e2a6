"""Inspect AI's logs, as `.eval` or JSON: one conversation for each sample and epoch."""

import sys
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from treeaccept.errors import refuse
from treeaccept.logs.log import Log
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import Message, all_messages
from treeaccept.logs.records import Record, first_of, parse_json
from treeaccept.logs.source import check_growth
from treeaccept.logs.transcript import conversation_of, split_turns
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import epoch_seconds, tokens_in

_ATTACHMENT = "attachment://"
_NO_SAMPLES = "the Inspect log has no samples; run the eval again without --no-log-samples"


def recognises(first: Record, log: Log) -> bool:
    return isinstance(first_of(first.value, "eval"), dict) and "version" in first.value


def read(log: Log) -> Iterator[Conversation]:
    is_archive = log.source.suffix == ".eval"
    for sample in _archived_samples(log) if is_archive else _samples(log):
        log.latest = sample
        yield _conversation(sample, log.paths)


def _samples(log: Log) -> Iterator[Record]:
    for record in log.records():
        if not (samples := record.items("samples")):
            raise record.fault(_NO_SAMPLES)
        yield from samples


def _archived_samples(log: Log) -> Iterator[Record]:
    """An `.eval` file is a zip archive with a JSON file for each sample. A sample's number stands for its line."""
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    path = log.source.label
    try:
        archive = zipfile.ZipFile(log.stream)
        members = {member.filename: member for member in archive.infolist()}  # a sample that was retried is there twice
        samples = [member for name, member in members.items() if name.startswith("samples/") and name.endswith(".json")]
        if not samples:
            raise refuse(path, 1, _NO_SAMPLES)
        for number, member in enumerate(samples, 1):
            check_growth(member.file_size, member.compress_size, path)
            yield Record(parse_json(archive.read(member), path, number), path, number)
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, NotImplementedError) as error:
        raise refuse(path, 1, f"is not a whole Inspect log ({error}); run the eval again") from None


def _conversation(sample: Record, paths: Paths) -> Conversation:
    value = sample.value
    attachments = value.get("attachments")
    requests = [event for event in value.get("events") or () if event.get("event") == "model"]
    messages = all_messages(item.holding(_attached(item.value, attachments)) for item in sample.items("messages"))
    _add_outputs(messages, [{"output": value.get("output")}, *requests])
    turns = split_turns(messages, paths)
    offered = [request.get("tools") for request in requests]
    shared = {"tools": _attached(offered, attachments)} | tags_in(value.get("metadata")) | paths.found(sample)
    if error := value.get("error"):
        shared["error"] = error.get("message") or "the sample failed"
        if not turns and isinstance(value.get("input"), str):
            shared["user"] = value["input"]
    epoch = value.get("epoch", 1)
    return conversation_of(sample, turns, value["id"] if epoch == 1 else f"{value['id']} ({epoch})", shared)


def _add_outputs(messages: list[Message], requests: list[dict[str, Any]]) -> None:
    """Only the events of the model's requests tell why each message ended, when, and at what cost."""
    by_message = {
        name: (request, choice)
        for request in requests
        for choice in first_of(request.get("output"), "choices") or ()
        if (name := first_of(choice.get("message"), "id"))
    }
    for before, message in pairwise(messages):
        request, choice = by_message.get(message.record.value.get("id"), ({}, {}))
        message.finish_reason, message.tokens = choice.get("stop_reason"), tokens_in(request.get("output"))
        message.time = epoch_seconds(request.get("completed"))
        if before.role == "user":
            before.time = epoch_seconds(request.get("timestamp"))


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
