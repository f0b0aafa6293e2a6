"""Langfuse's exports of traces and of observations: from its API, its pages or its blob storage."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.traces.sessions import conversations_in
from treeaccept.logs.traces.span import Span, span_tags
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import nanoseconds, token_count

_LISTS = ("data", "traces", "observations")
_OF_A_TRACE = {"sessionId", "projectId", "project_id", "htmlPath", "html_path", "observations"}


def recognises(first: Record, log: Log) -> bool:
    reached = log.paths.reached(first.value)
    if "messages" in reached or reached >= {"conversation", "answer"}:
        return False  # the project reads its records in its own way
    return next(_entries(first), None) is not None


def read(log: Log) -> Iterator[Conversation]:
    return conversations_in((span for record in log.records() for span in _spans(record, log)), log)


def _is_observation(value: Any) -> bool:
    return all(first_of(value, *keys) for keys in (("traceId", "trace_id"), ("startTime", "start_time"), ("type",)))


def _is_trace(value: Any) -> bool:
    if not (first_of(value, "id") and first_of(value, "timestamp")) or "messages" in value:
        return False
    return bool(value.keys() & _OF_A_TRACE) and bool(value.keys() & {"input", "output", "observations"})


def _entries(record: Record) -> Iterator[Record]:
    """The traces and the observations: the record itself, and those of a page, a session or a trace."""
    value = record.value
    if _is_observation(value) or _is_trace(value):
        yield record
    if _is_trace(trace := first_of(value, "trace")):
        yield from _entries(record.holding(trace))
    for key in _LISTS:
        for item in record.items(key) if isinstance(first_of(value, key), list) else ():
            yield from _entries(item)


def _spans(record: Record, log: Log) -> Iterator[Span]:
    entries = list(_entries(record))
    if not entries and first_of(record.value, *_LISTS) != []:
        raise record.fault("is neither a trace nor an observation; mend or remove it")
    for entry in entries:
        value, is_trace = entry.value, not _is_observation(entry.value)
        trace = value["id"] if is_trace else first_of(value, "traceId", "trace_id")
        whole, parent = f"of trace {trace}", first_of(value, "parentObservationId", "parent_observation_id")
        span = Span(
            entry.holding(None),
            trace=trace,
            id=whole if is_trace else value["id"],
            parent=None if is_trace else parent or whole,
            start=nanoseconds(first_of(value, "startTime", "start_time", "timestamp")),
            end=first_of(value, "endTime", "end_time"),
            tokens=token_count(first_of(value, "usageDetails", "usage_details", "usage")),
            name=value.get("name"),
            tags=span_tags(value.get("metadata"), first_of(value, "sessionId", "session_id")) | log.paths.found(entry),
        )
        if value.get("level") == "ERROR":
            span.error = first_of(value, "statusMessage", "status_message") or "the observation failed"
        span.describe(value.get("type"), value.get("input"), value.get("output"))
        yield span
