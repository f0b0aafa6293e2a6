"""What a span's attributes and events say, in the conventions of each instrumentation."""

from contextlib import suppress
from typing import Any

import msgspec

from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.messages.bedrock import result_in
from treeaccept.logs.records import embedded, first_of
from treeaccept.logs.schemas import schemas_in
from treeaccept.logs.traces.conventions import Attributes, Event, Exchange, messages_in, tools_in
from treeaccept.logs.traces.span import Span, span_tags
from treeaccept.logs.turn import TAGS

_METADATA = (  # under which each key of the application's metadata is an attribute
    *("traceloop.association.properties", "langsmith.metadata", "ai.telemetry.metadata"),
    *("langfuse.trace.metadata", "langfuse.observation.metadata"),
)
_SESSION_KEYS = ["gen_ai.conversation.id", "session.id", "langfuse.session.id", "gcp.vertex.agent.session_id"] + [
    f"{prefix}.{name}" for prefix in _METADATA for name in ("session_id", "sessionId", "conversation_id", "thread_id")
]
_TAG_KEYS = {name: tag for tag in TAGS for name in (*(f"{at}.{tag}" for at in _METADATA), tag, f"treeaccept.{tag}")}
_KIND_KEYS = (
    *("openinference.span.kind", "langfuse.observation.type", "mlflow.spanType", "gen_ai.operation.name"),
    *("traceloop.span.kind", "langsmith.span.kind", "llm.request.type"),
)
_PAYLOADS = (  # the attributes that have a span's whole input and output
    ("langfuse.observation.input", "langfuse.observation.output"),
    ("langfuse.trace.input", "langfuse.trace.output"),
    ("mlflow.spanInputs", "mlflow.spanOutputs"),
    ("input.value", "output.value"),
    ("traceloop.entity.input", "traceloop.entity.output"),
    ("gen_ai.prompt", "gen_ai.completion"),
)
_NO_TOOLS = ("(merged tools)", "handoff to ")  # spans of ADK and the Agents SDK that repeat other calls
_TOOL_PAYLOADS = (
    ("gen_ai.tool.call.arguments", "gen_ai.tool.call.result"),
    ("gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response"),
    ("ai.toolCall.args", "ai.toolCall.result"),
    ("tool_arguments", "tool_response"),
)


def describe(span: Span, attributes: Attributes, events: list[Event], paths: Paths) -> None:
    """Fills in what the span did, what went in and what came out."""
    for name, details in events:
        if name.startswith("gen_ai.") and not name.endswith((".message", ".choice")):
            attributes = details | attributes
    span.tags = _tags(attributes) | (paths.found(span.place.holding(attributes)) if paths else {})
    span.describe(first_of(attributes, *_KIND_KEYS), *_first_pair(attributes, _PAYLOADS))
    if span.kind == "tool" or "ai.toolCall.name" in attributes:
        _describe_tool(span, attributes, events)
        return
    span.response_id = attributes.get("gen_ai.response.id")
    span.tools = tools_in(attributes)
    span.finish_reason = _finish_reason(attributes)
    output_tools = first_of(embedded(attributes.get("model_request_parameters")), "output_tools")  # pydantic-ai
    span.output_tools = [tool["name"] for tool in output_tools or ()]
    if exchange := messages_in(attributes, events):
        span.input, span.output = exchange[0], exchange[1] or span.output
        span.kind = span.kind if first_of(attributes, *_KIND_KEYS) else "model"
    if attributes.get("gen_ai.operation.name") == "execute_event_loop_cycle":  # Strands: a step, with a part of a turn
        span.input = span.output = None


def _tags(attributes: Attributes) -> Attributes:
    metadata = first_of(attributes, "metadata", "langfuse.observation.metadata", "langfuse.trace.metadata")
    own = {tag: unquoted(attributes[name]) for name, tag in _TAG_KEYS.items() if name in attributes}
    return span_tags(metadata, unquoted(first_of(attributes, *_SESSION_KEYS))) | tags_in(own)


def unquoted(attribute: Any) -> Any:
    """MLflow and Langfuse write even a text as JSON. Objects stay texts until they are needed, which saves memory."""
    if isinstance(attribute, str) and (attribute.startswith('"') or attribute == "null"):
        with suppress(ValueError):
            return msgspec.json.decode(attribute)
    return attribute


def _finish_reason(attributes: Attributes) -> str | None:
    keys = ("gen_ai.response.finish_reasons", "llm.finish_reason", "ai.response.finishReason")
    reason = embedded(first_of(attributes, *keys))
    reason = reason[0] if reason and isinstance(reason, list) else reason
    return reason if isinstance(reason, str) else None


def _first_pair(attributes: Attributes, pairs: tuple[tuple[str, str], ...]) -> Exchange:
    inputs, outputs = zip(*pairs, strict=True)
    return first_of(attributes, *inputs), first_of(attributes, *outputs)


def _describe_tool(span: Span, attributes: Attributes, events: list[Event]) -> None:
    names = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
    span.kind, span.name = "tool", first_of(attributes, *names) or span.name
    span.call_id = first_of(attributes, "gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call_id")
    span.input, span.output = _first_pair(attributes, _TOOL_PAYLOADS + _PAYLOADS)
    description = first_of(attributes, "gen_ai.tool.description", "tool.description")
    parameters = first_of(attributes, "gen_ai.tool.json_schema", "tool.parameters")
    span.tools = schemas_in({"name": span.name, "description": description, "parameters": parameters})
    for name, details in events:  # Strands
        if name == "gen_ai.tool.message":
            span.input = details.get("content")
        elif name == "gen_ai.choice":
            span.output = result_in(embedded(details.get("message")))
    if attributes.get("gen_ai.tool.status") == "error" or attributes.get("error.type"):
        span.error = span.error or "the tool failed"
    if str(span.name).startswith(_NO_TOOLS):
        span.kind, span.input, span.output = "other", None, None
