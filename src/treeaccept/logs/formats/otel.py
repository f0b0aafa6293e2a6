"""OpenTelemetry GenAI traces, as OTLP JSON. Spans come in any order, and each repeats the history."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from treeaccept.logs.calls import Call, text_of
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages import Message, messages_of
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.transcript import Values, conversation_of, told_turns, with_calls_if_kept
from treeaccept.logs.turn import TAGS, Conversation

_ERROR = (2, "STATUS_CODE_ERROR")
_SIGNALS = ("resourceSpans", "resourceLogs", "resourceMetrics")  # a collector may write all three to one file
_OF_THE_WHOLE = {"conversation", "scenario", "family"}
_TAG_NAMES = [(key, f"treeaccept.{key}") for key in TAGS]


@dataclass(slots=True)
class _Span:
    place: Record
    trace: str
    parent: str | None
    start: int
    error: str | None
    tags: Values  # and `conversation`
    told: Values | None = None  # the turn so far, as the messages of a request to a model have it
    history: int = 0  # how many messages came before its question
    call: Call | None = None
    is_agent: bool = False


def recognises(record: Record, paths: Paths) -> bool:
    return first_of(record.value, *_SIGNALS) is not None


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    traces: dict[str, dict[str, _Span]] = defaultdict(dict)
    for record in records:
        if not recognises(record, paths):
            raise record.fault("has no `resourceSpans`; mend or remove it")
        place = Record(None, record.path, record.line)
        for resource in record.value.get("resourceSpans", ()):
            for raw in (span for scope in resource.get("scopeSpans", ()) for span in scope.get("spans", ())):
                traces[raw["traceId"]][raw["spanId"]] = _span(raw, place, paths)
    conversations: dict[Any, list[_Span]] = defaultdict(list)
    for span in (span for trace in traces.values() for span in _dialogue(trace)):
        conversations[str(span.tags.get("conversation", span.trace))].append(span)
    if not any(span.told for spans in conversations.values() for span in spans):
        raise record.fault("no span has `gen_ai.input.messages`; switch on the capture of message content")
    for name, spans in conversations.items():
        spans.sort(key=lambda span: span.start)
        yield conversation_of(spans[0].place, _turns(spans), name, {})


def _span(raw: dict[str, Any], place: Record, paths: Paths) -> _Span:
    details = (event for event in raw.get("events", ()) if event.get("name", "").startswith("gen_ai."))
    attributes = {
        pair["key"]: _plain(pair.get("value", {})) for part in (*details, raw) for pair in part.get("attributes", ())
    }
    status = raw.get("status") or {}
    error = (status.get("message") or "the span failed") if status.get("code") in _ERROR else None
    tags = tags_in(embedded(attributes.get("metadata")))
    tags |= tags_in({key: first_of(attributes, own, key) for key, own in _TAG_NAMES})
    if name := first_of(attributes, "gen_ai.conversation.id", "session.id"):
        tags["conversation"] = name
    tags |= paths.found(place._replace(value=attributes)) if paths else {}
    span = _Span(place, raw["traceId"], raw.get("parentSpanId"), int(raw["startTimeUnixNano"]), error, tags)
    operation = attributes.get("gen_ai.operation.name")
    span.is_agent = operation == "invoke_agent"
    if operation == "execute_tool":
        span.call = {key: embedded(attributes.get(f"gen_ai.tool.call.{key}")) for key in ("id", "arguments", "result")}
        span.call |= {"name": attributes["gen_ai.tool.name"], "error": error}
    elif "gen_ai.input.messages" in attributes:
        asked, replied = (embedded(attributes.get(f"gen_ai.{side}.messages", [])) for side in ("input", "output"))
        if not isinstance(asked, list) or not isinstance(replied, list):
            raise place.fault(f"the messages of span {raw['spanId']} are cut off; raise the limit on attribute length")
        items = asked + replied[:1]
        messages: list[Message] = []
        while items and not (messages and messages[0].role == "user"):
            messages[:0] = messages_of(Record(items.pop(), place.path, place.line))
        span.told, span.history = (told_turns(messages, paths) or [(0, {})])[-1][1], len(items)
        prompts = [item.get("parts") for item in items if item.get("role") == "system"]
        if system := text_of(embedded(attributes.get("gen_ai.system_instructions")) or (prompts or [None])[0]):
            span.told["system"] = system
    return span


def _plain(value: dict[str, Any]) -> Any:
    for kind, inner in value.items():
        if kind == "kvlistValue":
            return {pair["key"]: _plain(pair.get("value", {})) for pair in inner.get("values", ())}
        if kind == "arrayValue":
            return [_plain(item) for item in inner.get("values", ())]
        return int(inner) if kind == "intValue" else inner
    return None


def _dialogue(trace: dict[str, _Span]) -> list[_Span]:
    """The spans that tell of the dialogue, each with the tags of those around it."""
    lineages = ((span, _ancestors(span, trace)) for span in trace.values() if span.told or span.call)
    outside_tools = [(span, above) for span, above in lineages if not any(outer.call for outer in above)]
    has_models = any(span.told and not span.is_agent for span, _ in outside_tools)
    common = _agreed_tags(trace.values())
    spans = []
    for span, above in outside_tools:
        for outer in above:
            span.tags = outer.tags | span.tags
        span.tags = common | span.tags
        if span.told and "answer" not in span.told:  # the run may have failed before the model was asked again
            span.error = span.error or next((outer.error for outer in above if outer.is_agent), None)
        if not (span.is_agent and has_models):
            spans.append(span)
    return spans


def _ancestors(span: _Span, trace: dict[str, _Span]) -> list[_Span]:
    above: list[_Span] = []
    while span.parent in trace and len(above) < 100:  # bounded, in case the spans form a ring
        above.append(span := trace[span.parent])
    return above


def _agreed_tags(spans: Collection[_Span]) -> Values:
    """The tags that hold for a whole trace, whichever span has them. A node does only if one thing was asked."""
    tags = {key: value for span in spans for key, value in span.tags.items()}
    agreed = {key: value for key, value in tags.items() if all(span.tags.get(key, value) == value for span in spans)}
    questions = {span.told["user"] for span in spans if span.told and "user" in span.told}
    return agreed if len(questions) < 2 else {key: agreed[key] for key in agreed.keys() & _OF_THE_WHOLE}


def _turns(spans: list[_Span]) -> list[tuple[int, Values]]:
    turns: list[tuple[int, Values]] = []
    values: Values = {}
    latest = None
    for span in spans:
        if span.call:
            _add_call(values.setdefault("tool_calls", []), span.call)
            values |= span.tags
        elif told := span.told:
            asking = (span.trace, span.history, span.tags)  # a router or a second try asks about the same question
            if "user" in told and (told["user"] != values.get("user") or ("answer" in values and asking != latest)):
                turns.append((span.place.line, values := {}))
            calls = values.setdefault("tool_calls", [])
            for call in told.get("tool_calls", ()):
                _add_call(calls, call)
            values.pop("answer", None)
            values |= told | {"tool_calls": calls, "error": span.error} | span.tags
            latest = asking
    return with_calls_if_kept(turns)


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
