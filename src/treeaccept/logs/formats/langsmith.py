"""LangSmith's runs: the roots alone, with their `child_runs`, or all of a project."""

from collections.abc import Iterator

from treeaccept.logs.log import Log
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.schemas import schemas_beside
from treeaccept.logs.traces.sessions import conversations_in
from treeaccept.logs.traces.span import Span, span_tags
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import nanoseconds, token_count

_INTERRUPT = "GraphInterrupt"  # LangGraph's way to wait for a person, which is no failure


def recognises(first: Record, log: Log) -> bool:
    runs = first_of(first.value, "runs")
    return first_of(runs[0] if runs and isinstance(runs, list) else first.value, "run_type") is not None


def read(log: Log) -> Iterator[Conversation]:
    runs = (run for record in log.records() for run in record.items("runs") or [record])
    return conversations_in((span for run in runs for span in _spans(run, log)), log)


def _spans(record: Record, log: Log, parent: Span | None = None) -> Iterator[Span]:
    """A run's own `session_id` is its project. The conversation is named in its metadata."""
    run = record.value
    span = Span(
        record.holding(None),
        trace=parent.trace if parent else run.get("trace_id") or run["id"],
        id=run["id"],
        parent=parent.id if parent else run.get("parent_run_id") or (run.get("parent_run_ids") or [None])[-1],
        start=nanoseconds(run["start_time"]),
        end=run.get("end_time"),
        tokens=token_count(run.get("total_tokens")),
        name=run.get("name"),
        error=None if str(run.get("error")).startswith(_INTERRUPT) else run.get("error") or None,
        tags=span_tags(first_of(embedded(run.get("extra")), "metadata") or run.get("metadata")),
    )
    span.tags |= log.paths.found(record)
    span.tools = schemas_beside(embedded(run.get("extra")))
    span.describe(run["run_type"], run.get("inputs"), run.get("outputs"))
    if span.parent is None and first_of(first_of(run.get("extra"), "metadata"), "langgraph_node"):
        return  # a step that `collect_runs` has cut loose from its graph, whose own run tells it all
    yield span
    for child in record.items("child_runs"):
        yield from _spans(child, log, span)
