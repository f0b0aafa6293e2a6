"""What a dialogue test recorded. `None` always means "not recorded"."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct, field

Slots = dict[str, Any]
Status = Literal["succeeded", "failed", "rejected", "pending", "unknown"]


class ToolCall(Struct, omit_defaults=True, frozen=True, gc=False):
    """One call of a tool. `arguments` and `result` may be JSON in a string."""

    name: str
    arguments: Any = None
    result: Any = None
    error: bool | str | None = None
    status: Any = None  # a `Status`; with any other value, the result tells
    approved: bool | None = None  # what a person decided, where the call needed leave


class ToolSchema(Struct, omit_defaults=True, frozen=True, gc=False):
    """A tool as it was offered to the assistant."""

    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None  # a JSON Schema
    read_only: bool | None = None  # from MCP's hints


class Review(Struct, omit_defaults=True, frozen=True, gc=False):
    """A person's or a model's opinion of the answer."""

    useful: bool | None = None
    reason: str | None = None
    model: str | None = None  # set if the opinion is a model's


class Turn(Struct, omit_defaults=True, frozen=True, gc=False):
    """One question and its answer. Other keys are ignored."""

    conversation: str | int
    turn: int | None = None
    scenario: str | int | None = None
    node: str | int | None = None
    family: str | None = None
    user: str | None = None
    answer: str | None = None
    given: Slots | None = None
    intent: str | None = None
    capability: str | list[str] | None = None
    route_family: str | None = None
    answer_shape: str | None = None
    state: Slots | None = None
    tool_calls: list[ToolCall] | None = None
    fields: Slots | None = None
    rows: list[Any] | None = None
    evidence: list[Any] | Slots | None = None
    heuristic: bool | None = None
    error: str | None = None
    review: Review | None = None
    system: str | None = None  # the instructions that the assistant got before this turn; later turns keep them
    finish_reason: str | None = None  # why the model stopped, in its provider's word
    tools: list[ToolSchema] | None = None  # those that are on offer from this turn on, besides the earlier ones
    asides: list[str] | None = None  # what the user saw beside the calls, before the answer
    sources: list[Any] | None = None  # what else the assistant had from this turn on: state, documents, search results
    hidden: list[str] | None = None  # the sources that it had and the log lacks, each with how to record it
    timestamp: Any = None  # when it was spoken, as recorded
    case: Any = None  # the case that its conversation plays, if it is a text or a whole number
    task_id: Any = None  # the same, where there is no `case`
    cut_off: Any = None  # true if its conversation was stopped before its end
    seconds: float | None = None  # from the question to the end of the answer
    tokens: int | None = None  # that the turn cost, in and out
    line: int = field(default=0, name="$line")  # our own note, under a name that no log uses


class Gold(Struct, frozen=True, gc=False):
    """What a benchmark says should have happened."""

    calls: list[ToolCall]
    must_say: list[str]


class Conversation(Struct, gc=False):
    path: str
    turns: list[Turn]  # in the order in which they were spoken
    log_has_calls: Callable[[], bool] = bool  # whether any conversation of its file has a tool call; by default, no
    gold: Gold | None = None

    @property
    def has_calls(self) -> bool:
        return any(turn.tool_calls for turn in self.turns)


KEYS = tuple(key for key in Turn.__struct_fields__ if key != "line")
TAGS = ("scenario", "node", "family", "given", "case", "task_id", "cut_off")

# What our readers put under `hidden`.
NO_INSTRUCTIONS = "this export drops the instructions; add them as a system message, or record a trace"
ATTACHMENT = "an image or a file cannot be read; record its text under `sources`"
SEARCH = "the provider does not show the pages that it searched; record their text under `sources`"
SUB_AGENT = "a sub-agent's calls may be left out; keep its full history, or record a trace"
EARLIER = "the provider keeps earlier messages or a prompt; log each request, with its instructions"
