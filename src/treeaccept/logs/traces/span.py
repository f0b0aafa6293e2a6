"""One step of a trace, in one shape."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from treeaccept.logs.mapping import tags_in
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.schemas import Schemas
from treeaccept.logs.transcript import Values

Kind = Literal["model", "tool", "agent", "other"]
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("llm", "generation", "chat", "chat_model", "generate_content", "text_completion"), "model"),
    **dict.fromkeys(("tool", "execute_tool"), "tool"),
    **dict.fromkeys(("agent", "invoke_agent"), "agent"),
}
_WORK = ("embedding", "embeddings", "retriever", "reranker", "guardrail", "evaluator", "parser", "prompt")


@dataclass(slots=True, eq=False)
class Span:
    place: Record
    trace: Any
    id: Any
    parent: Any
    start: int
    end: Any = None  # as recorded
    kind: Kind = "other"
    name: Any = None
    input: Any = None
    output: Any = None
    error: str | None = None
    is_paused: bool = False  # until a person has answered
    call_id: Any = None  # of a tool
    response_id: Any = None  # of a model
    finish_reason: str | None = None
    tokens: int | None = None
    output_tools: Collection[str] = ()  # by calling one of these, the model gives a structured answer
    tools: Schemas = ()  # those that a model was offered, or a tool's own
    tags: Values = field(default_factory=dict)  # and `conversation`

    def describe(self, kind: Any, input: Any, output: Any) -> None:
        """`kind` is the tracing tool's word. The input of a retriever, a guard and the like is not what a user said."""
        word = str(kind).lower()
        self.kind = _KINDS.get(word, "other")
        self.input, self.output = (None, None) if word in _WORK else (input, output)


def span_tags(metadata: Any, session: Any = None) -> Values:
    metadata = embedded(metadata)
    session = session or first_of(metadata, "conversation_id", "thread_id", "session_id")
    return tags_in(metadata) | ({"conversation": session} if session else {})


def failure_in(status: Any, events: Iterable[tuple[str, dict[str, Any]]] = ()) -> str | None:
    """What an OpenTelemetry status says went wrong."""
    if first_of(status, "code", "status_code") not in (2, "STATUS_CODE_ERROR", "ERROR"):
        return None
    raised = next((details.get("exception.message") for name, details in events if name == "exception"), None)
    return first_of(status, "message", "description", "status_message") or raised or "the span failed"
