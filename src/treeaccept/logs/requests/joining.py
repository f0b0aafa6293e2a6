"""Which requests are one conversation. They come in order of time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from treeaccept.logs.requests.request import Request
from treeaccept.logs.requests.thread import Thread
from treeaccept.logs.transcript import conversation_of, with_calls_if_kept
from treeaccept.logs.turn import Conversation

_CANDIDATES = 200  # open conversations that end alike, among which a request's own is looked for


def joined(requests: Iterable[Request], session: Any) -> Iterator[Conversation]:
    """The requests of one session; or, if that is None, those that name no session."""
    for name, thread in _by_history(requests) if session is None else _of_session(requests, session):
        yield conversation_of(thread.place, with_calls_if_kept(thread.turns), name, {})


def _of_session(requests: Iterable[Request], session: Any) -> list[tuple[Any, Thread]]:
    threads: list[Thread] = []
    for request in requests:
        place = threads[-1].place_in(request, by_answers=not request.has_reply) if threads else None
        if not threads or (place is None and _starts_over(request, threads[-1])):
            threads.append(Thread(request.place))
        threads[-1].add(request, place)
    return [(session, thread) for thread in threads]


def _starts_over(request: Request, thread: Thread) -> bool:
    """Whether it is another run under the same id, such as a test that was repeated."""
    if request.turns[0][1].get("user") != thread.turns[0][1].get("user"):
        return False
    is_opening = len(request.turns) == 1 and (request.trace is None or thread.repeats_history)
    return is_opening or not request.has_reply


def _by_history(requests: Iterable[Request]) -> list[tuple[Any, Thread]]:
    threads: list[tuple[Any, Thread]] = []
    by_trace: dict[Any, Thread] = {}
    by_last_words: dict[Any, list[Thread]] = defaultdict(list)
    for request in requests:
        thread, place = _in_trace(request, by_trace.get(request.trace)) or _repeated(request, by_last_words)
        if thread is None:
            threads.append((request.trace, thread := Thread(request.place)))
        thread.add(request, place)
        if request.trace is not None:
            by_trace[request.trace] = thread
        for words in filter(None, (thread.last.get("user"), thread.last.get("answer"))):
            by_last_words[words].append(thread)
    return threads


def _in_trace(request: Request, thread: Thread | None) -> tuple[Thread, int | None] | None:
    """A trace is one conversation, unless its requests repeat their history and this one has another."""
    if thread is None:
        return None
    place = thread.place_in(request, by_answers=False)
    return None if place is None and thread.repeats_history else (thread, place)


def _repeated(request: Request, by_last_words: dict[Any, list[Thread]]) -> tuple[Thread | None, int | None]:
    """The conversation that the request repeats: the one with the same calls, or else the latest."""
    has_steps = len(request.calls) > request.new_calls
    words = [request.question] if has_steps else []
    words += [values.get(key) or "" for values in request.history[-1:] for key in ("answer", "user")]
    found: tuple[Thread | None, int | None] = (None, None)
    for thread in (thread for said in words for thread in reversed(by_last_words.get(said, [])[-_CANDIDATES:])):
        place = thread.place_in(request, by_answers=True)
        if place is None or (place == len(request.turns) - 1 and not has_steps):
            continue
        if thread.shares_a_call(request) or not thread.last.get("tool_calls"):
            return thread, place
        found = found if found[0] else (thread, place)
    return found
