"""Jaeger's own JSON, as its page downloads it and its API returns it."""

from typing import Any

from treeaccept.logs.records import first_of


def traces_in(value: Any) -> list[dict[str, Any]]:
    traces = first_of(value, "data") or [value]
    is_jaegers = isinstance(traces, list) and first_of(traces[0], "traceID") and first_of(traces[0], "spans")
    return traces if is_jaegers else []


def as_otlp(span: dict[str, Any]) -> dict[str, Any]:
    """Jaeger keeps a span's status among its tags, and its events as logs."""
    tags = _by_key(span.get("tags"))
    parents = (one["spanID"] for one in span.get("references") or () if one.get("traceID") == span["traceID"])
    logs = [_by_key(log.get("fields")) for log in span.get("logs") or ()]
    has_failed = tags.get("otel.status_code") == "ERROR" or tags.get("error") in (True, "true")
    return {
        "traceId": span["traceID"],
        "spanId": span["spanID"],
        "parentSpanId": next(parents, span.get("parentSpanID")),
        "name": span.get("operationName"),
        "startTimeUnixNano": int(span["startTime"]) * 1000,
        "endTimeUnixNano": (int(span["startTime"]) + int(span.get("duration") or 0)) * 1000,
        "attributes": tags,
        "events": [{"name": fields.pop("event", ""), "attributes": fields} for fields in logs],
        "status": {"code": "ERROR", "message": tags.get("otel.status_description")} if has_failed else None,
    }


def _by_key(pairs: Any) -> dict[str, Any]:
    return {pair["key"]: pair.get("value") for pair in pairs or ()}
