"""OpenTelemetry GenAI traces, as OTLP JSON. Spans come in any order, and each repeats the history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from treeaccept.model.turn import TAGS, Conversation
from treeaccept.read.calls import Call
from treeaccept.read.dialogue import Values, conversation_of, split_turns
from treeaccept.read.mapping import Paths, tags_in
from treeaccept.read.messages import Message, messages_of
from treeaccept.read.records import Record, embedded, first_of

_ERROR = (2, "STATUS_CODE_ERROR")


@dataclass(slots=True)
class _Span:
    record: Record  # only its place
    parent: str | None
    start: int
    error: str | None
    messages: list[Message] = field(default_factory=list)
    call: Call | None = None
    is_agent: bool = False


@dataclass
class _Trace:
    conversation: Any = None
    tags: Values = field(default_factory=dict)
    spans: dict[str, _Span] = field(default_factory=dict)


def recognises(record: Record, paths: Paths) -> bool:
    return first_of(record.value, "resourceSpans") is not None


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    traces: dict[str, _Trace] = defaultdict(_Trace)
    for record in records:
        scopes = (scope for resource in record.value["resourceSpans"] for scope in resource.get("scopeSpans", ()))
        for span in (span for scope in scopes for span in scope.get("spans", ())):
            _add(traces[span["traceId"]], span, Record(None, record.path, record.line), paths)
    conversations: dict[Any, list[tuple[_Span, Values]]] = defaultdict(list)
    for name, trace in traces.items():
        conversations[trace.conversation or name] += _turns(trace, paths)
    if not any(conversations.values()):
        raise record.fault("no span has `gen_ai.input.messages`; switch on the capture of message content")
    for name, turns in conversations.items():
        if turns:
            turns.sort(key=lambda turn: turn[0].start)
            if any(values.get("tool_calls") for _, values in turns):
                turns = [(span, {"tool_calls": []} | values) for span, values in turns]
            yield conversation_of(turns[0][0].record, [(span.record.line, values) for span, values in turns], name, {})


def _add(trace: _Trace, raw: dict[str, Any], place: Record, paths: Paths) -> None:
    attributes = _plain({"kvlistValue": {"values": raw.get("attributes", ())}})
    status = raw.get("status") or {}
    error = (status.get("message") or "the span failed") if status.get("code") in _ERROR else None
    span = trace.spans[raw["spanId"]] = _Span(place, raw.get("parentSpanId"), int(raw["startTimeUnixNano"]), error)
    trace.conversation = trace.conversation or first_of(attributes, "gen_ai.conversation.id", "session.id")
    trace.tags |= tags_in(embedded(attributes.get("metadata")))
    trace.tags |= tags_in({key: first_of(attributes, f"treeaccept.{key}", key) for key in TAGS})
    trace.tags |= paths.found(place._replace(value=attributes))
    operation = attributes.get("gen_ai.operation.name")
    span.is_agent = operation == "invoke_agent"
    if operation == "execute_tool":
        span.call = {key: embedded(attributes.get(f"gen_ai.tool.call.{key}")) for key in ("id", "arguments", "result")}
        span.call |= {"name": attributes["gen_ai.tool.name"], "error": error}
    elif "gen_ai.input.messages" in attributes:
        asked, replied = (embedded(attributes.get(f"gen_ai.{side}.messages", [])) for side in ("input", "output"))
        if not isinstance(asked, list) or not isinstance(replied, list):
            raise place.fault(f"the messages of span {raw['spanId']} are cut off; raise the limit on attribute length")
        for item in reversed(asked + replied[:1]):  # back to the last question; the rest is history
            span.messages[:0] = messages_of(place._replace(value=item))
            if span.messages[0].role == "user":
                break


def _plain(value: dict[str, Any]) -> Any:
    for kind, inner in value.items():
        if kind == "kvlistValue":
            return {pair["key"]: _plain(pair.get("value", {})) for pair in inner.get("values", ())}
        if kind == "arrayValue":
            return [_plain(item) for item in inner.get("values", ())]
        return int(inner) if kind == "intValue" else inner
    return None


def _turns(trace: _Trace, paths: Paths) -> list[tuple[_Span, Values]]:
    spans = sorted((span for span in trace.spans.values() if not _inside_tool(span, trace)), key=lambda s: s.start)
    agents_only = not any(span.messages and not span.is_agent for span in spans)
    turns: list[tuple[_Span, Values]] = []
    for span in spans:
        values = turns[-1][1] if turns else {}
        if span.call and turns:
            _add_call(values.setdefault("tool_calls", []), span.call)
        elif span.is_agent == agents_only:
            for _, told in split_turns(span.messages, paths):
                if "user" in told and (told["user"] != values.get("user") or "answer" in values):
                    turns.append((span, values := {}))
                for call in told.pop("tool_calls", ()):
                    _add_call(values.setdefault("tool_calls", []), call)
                values |= told | {"error": span.error} | trace.tags
    return turns


def _add_call(calls: list[Call], call: Call) -> None:
    """A call shows in the model's output, in its own span and in the next input; each may add something."""
    same_tool = [known for known in calls if known["name"] == call["name"]]
    known = next((known for known in same_tool if known["id"] == call["id"] and call["id"]), None)
    unnumbered = (known for known in same_tool if not (known["id"] and call["id"]))
    known = known or next((known for known in unnumbered if call["arguments"] in (None, known["arguments"])), None)
    if known:
        known |= {key: value for key, value in call.items() if known.get(key) is None}
    else:
        calls.append(call)


def _inside_tool(span: _Span, trace: _Trace) -> bool:
    """What a tool asks of a model is no part of the dialogue."""
    for _ in range(100):  # bounded, in case the spans form a ring
        parent = trace.spans.get(span.parent or "")
        if parent is None or parent.call:
            return parent is not None
        span = parent
    return False
