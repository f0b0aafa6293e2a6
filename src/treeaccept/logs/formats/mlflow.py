"""MLflow's traces, as `Trace.to_json` writes them."""

from collections.abc import Iterator
from typing import Any

from treeaccept.logs.log import Log
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.traces.attributes import describe, unquoted
from treeaccept.logs.traces.sessions import conversations_in
from treeaccept.logs.traces.span import Span, failure_in, span_tags
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import nanoseconds


def recognises(first: Record, log: Log) -> bool:
    trace = _trace_in(first)
    return first_of(first_of(trace, "data"), "spans") is not None and "info" in trace


def read(log: Log) -> Iterator[Conversation]:
    return conversations_in((span for record in log.records() for span in _spans(record, log)), log)


def _trace_in(record: Record) -> Any:
    """A row of the table that `search_traces` gives has the trace in a column."""
    return embedded(first_of(record.value, "trace") or record.value)


def _spans(record: Record, log: Log) -> Iterator[Span]:
    trace = _trace_in(record)
    info = trace["info"]
    metadata = (first_of(info, "trace_metadata", "request_metadata") or {}) | (info.get("tags") or {})
    tags = span_tags(metadata, metadata.get("mlflow.trace.session"))
    for raw in trace["data"]["spans"]:
        span = Span(
            record.holding(None),
            trace=first_of(info, "trace_id", "request_id"),
            id=(raw.get("context") or raw)["span_id"],
            parent=first_of(raw, "parent_span_id", "parent_id"),
            start=nanoseconds(first_of(raw, "start_time_unix_nano", "start_time")),
            end=first_of(raw, "end_time_unix_nano", "end_time"),
            name=raw.get("name"),
            error=failure_in(raw.get("status") or raw),
        )
        describe(span, {key: unquoted(text) for key, text in raw["attributes"].items()}, [], log.paths)
        span.tags = tags | span.tags
        yield span
