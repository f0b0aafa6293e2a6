"""Spans, in any order, to conversations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from treeaccept.logs.calls import Call
from treeaccept.logs.log import Log
from treeaccept.logs.requests.joining import joined
from treeaccept.logs.requests.request import Request
from treeaccept.logs.requests.side_calls import without_side_calls
from treeaccept.logs.traces.span import Span
from treeaccept.logs.traces.trace import Step, steps_of
from treeaccept.logs.transcript import Values
from treeaccept.logs.turn import Conversation


def conversations_in(spans: Iterable[Span], log: Log) -> Iterator[Conversation]:
    sessions = _sessions(spans, log)
    requests = [[step for _, step in steps if isinstance(step, Request)] for steps in sessions.values()]
    ran = {step["name"] for steps in sessions.values() for _, step in steps if not isinstance(step, Request)}
    for (session, steps), kept in zip(sessions.items(), without_side_calls(requests, ran), strict=True):
        _hand_out_runs(steps, kept)
        yield from joined(kept, session)


def _sessions(spans: Iterable[Span], log: Log) -> dict[str | None, list[Step]]:
    traces: dict[Any, dict[Any, Span]] = defaultdict(dict)
    for span in spans:
        traces[span.trace][span.id] = span
    sessions: dict[str | None, list[Step]] = defaultdict(list)
    seen_turns: dict[bytes, Values] = {}  # each request repeats the history, and one copy of it will do
    recorded = {span.response_id for trace in traces.values() for span in trace.values() if span.input} - {None}
    for trace in traces.values():
        for span in trace.values():
            if not span.input and span.response_id in recorded:  # a second instrumentation saw the same call
                span.kind = "other"
        log.latest = next(iter(trace.values())).place
        for span, step in steps_of(trace, log.paths):
            session = span.tags.pop("conversation", None)
            sessions[None if session is None else str(session)].append((span, step))
            if isinstance(step, Request):
                for place, (line, values) in enumerate(step.turns[:-1]):
                    step.turns[place] = line, seen_turns.setdefault(msgspec.json.encode(values), values)
        for span in trace.values():
            span.input = span.output = None
    if traces and not sessions:
        mend = "instrument the model's client, or record the question and the answer as a span's input and output"
        raise log.latest.fault(f"no span has a question, or is a call to a model in a known convention; {mend}")
    for steps in sessions.values():
        steps.sort(key=lambda step: (step[0].start, not isinstance(step[1], Request)))
    return dict(sorted(sessions.items(), key=lambda session: session[1][0][0].start))


def _hand_out_runs(steps: list[Step], requests: list[Request]) -> None:
    """Each run of a tool goes to the request before it in its trace, or else to the trace's first."""
    kept, latest = set(requests), {request.trace: request for request in reversed(requests)}
    before: list[Request] = []
    for span, step in steps:
        if not isinstance(step, Request):
            request = latest.get(span.trace) or _asker(span, step, before)
            request.tools_run.append(step)
            request.turn.update({key: value for key, value in span.tags.items() if key not in request.turn})
        elif step in kept:
            latest[span.trace] = step
            before.append(step)


def _asker(span: Span, run: Call, before: list[Request]) -> Request:
    """With no span around the turn, a tool's run is a trace of its own."""
    askers = [(request, call) for request in before[-50:] for call in request.calls if call["name"] == run["name"]]
    same = [(request, call) for request, call in askers if call["arguments"] == run["arguments"]]
    if not askers:
        mend = "put one span around the whole turn, or remove this one"
        raise span.place.fault(f"the tool `{run['name']}` ran in span {span.id}, which belongs to no turn; {mend}")
    return (same or askers)[-1][0]
