"""OpenTelemetry's spans and log events: OTLP JSON, Tempo's and Jaeger's exports, and the console exporters'."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from treeaccept.logs.formats import jaeger
from treeaccept.logs.log import Log
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.traces.attributes import Attributes, Event, describe
from treeaccept.logs.traces.sessions import conversations_in
from treeaccept.logs.traces.span import Span, failure_in
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import nanoseconds

_SPANS = ("resourceSpans", "resource_spans", "batches")
_LOGS = ("resourceLogs", "resource_logs")
_SIGNALS = (*_SPANS, *_LOGS, "resourceMetrics", "resource_metrics")  # a collector may write all three to one file
_SCOPES = (
    *("scopeSpans", "scope_spans", "scopeLogs", "scope_logs"),
    *("instrumentationLibrarySpans", "instrumentation_library_spans"),  # their earlier name, which Tempo keeps
)
_TIMES = (
    *("startTimeUnixNano", "start_time_unix_nano", "start_time"),
    *("observedTimeUnixNano", "observed_time_unix_nano", "observed_timestamp", "timeUnixNano", "timestamp"),
)
_Id = tuple[Any, Any]  # of a trace and a span


def recognises(first: Record, log: Log) -> bool:
    value = _unwrapped(first.value)
    is_printed = _is_printed_span(value) or _is_printed_event(value)
    return is_printed or first_of(value, *_SIGNALS) is not None or bool(jaeger.traces_in(value))


def read(log: Log) -> Iterator[Conversation]:
    return conversations_in(_spans(log), log)


def _unwrapped(value: Any) -> Any:
    """The APIs of Tempo and Jaeger put OTLP under a key of their own."""
    inner = first_of(value, "trace", "result")
    return inner if first_of(inner, *_SIGNALS) is not None else value


def _is_printed_span(value: Any) -> bool:
    return first_of(first_of(value, "context"), "span_id") is not None


def _is_printed_event(value: Any) -> bool:
    return isinstance(value, dict) and {"body", "severity_number", "span_id"} <= value.keys()


def _spans(log: Log) -> Iterator[Span]:
    """A log event may come before its span or after it, so a span with no content of its own waits for the end."""
    waiting: dict[_Id, tuple[Span, Attributes, list[Event]]] = {}
    logged: dict[_Id, list[Event]] = defaultdict(list)
    stand_ins: dict[_Id, Span] = {}  # for the spans of events, should those not be in the file
    told: set[_Id] = set()
    for record in log.records():
        place, (raw_spans, raw_events) = record.holding(None), _signals(record)
        for raw in raw_spans:
            span, attributes = _span(raw, place), _with_known_names(_attributes(raw))
            events = [(event.get("name", ""), _attributes(event)) for event in raw.get("events") or ()]
            describe(span, attributes, events, log.paths)
            span.error = failure_in(raw.get("status"), events) or span.error
            if span.input:
                told.add((span.trace, span.id))
                yield span
            else:
                waiting[span.trace, span.id] = span, attributes, events
        for raw in raw_events:
            if (event := _log_event(raw))[0].startswith("gen_ai."):
                span = _span(raw, place)
                if not span.id:
                    span.trace = span.id = f"event {len(stand_ins) + 1}"
                stand_ins.setdefault((span.trace, span.id), span)
                logged[span.trace, span.id].append(event)
    for key, span in stand_ins.items():
        if key not in told:
            waiting.setdefault(key, (span, {}, []))
    for key, (span, attributes, events) in waiting.items():
        if key in logged:
            log.latest = span.place
            describe(span, attributes, events + logged.pop(key), log.paths)
        yield span


def _signals(record: Record) -> tuple[list[Any], list[Any]]:
    """The spans and the log events of a record."""
    value = _unwrapped(record.value)
    if traces := jaeger.traces_in(value):
        return [jaeger.as_otlp(span) for trace in traces for span in trace["spans"]], []
    if _is_printed_span(value):
        return [value], []
    if _is_printed_event(value):
        return [], [value]
    if first_of(value, *_SIGNALS) is None:
        raise record.fault("is neither spans nor log events; mend or remove it")
    resources = [*(first_of(value, *_SPANS) or ()), *(first_of(value, *_LOGS) or ())]
    scopes = [scope for resource in resources for scope in first_of(resource, *_SCOPES) or ()]
    spans = [span for scope in scopes for span in scope.get("spans", ())]
    return spans, [event for scope in scopes for event in first_of(scope, "logRecords", "log_records") or ()]


def _span(raw: dict[str, Any], place: Record) -> Span:
    ids = raw.get("context") or raw
    span_id = first_of(ids, "spanId", "span_id")
    return Span(
        place,
        trace=first_of(ids, "traceId", "trace_id"),
        id=span_id if str(span_id).strip("0x") else None,
        parent=first_of(raw, "parentSpanId", "parent_span_id", "parent_id"),
        start=nanoseconds(first_of(raw, *_TIMES)),
        end=first_of(raw, "endTimeUnixNano", "end_time_unix_nano", "end_time"),
        name=raw.get("name"),
    )


def _with_known_names(attributes: Attributes) -> Attributes:
    """Pipecat has names of its own for a model's messages and for the session."""
    if attributes.get("gen_ai.operation.name") == "chat" and "input" in attributes:
        attributes = {"input.value": attributes["input"], "output.value": attributes.get("output")} | attributes
    if "conversation.id" in attributes:
        attributes = {"session.id": attributes["conversation.id"]} | attributes
    return attributes


def _log_event(raw: dict[str, Any]) -> Event:
    attributes = _attributes(raw)
    body = raw.get("body") or {}
    body = embedded(body if _is_printed_event(raw) else _plain(body))
    name = first_of(raw, "eventName", "event_name") or attributes.get("event.name") or ""
    return name, attributes | (body if isinstance(body, dict) else {})


def _attributes(raw: dict[str, Any]) -> Attributes:
    pairs = raw.get("attributes") or {}
    return pairs if isinstance(pairs, dict) else {pair["key"]: _plain(pair.get("value", {})) for pair in pairs}


def _plain(value: dict[str, Any]) -> Any:
    for kind, inner in value.items():
        if kind.startswith("kvlist"):
            return {pair["key"]: _plain(pair.get("value", {})) for pair in inner.get("values", ())}
        if kind.startswith("array"):
            return [_plain(item) for item in inner.get("values", ())]
        return int(inner) if kind.startswith("int") else inner
    return None
