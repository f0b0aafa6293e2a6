"""Which requests are one conversation. They come in order of time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from treeaccept.logs.calls import Call
from treeaccept.logs.records import Record
from treeaccept.logs.requests.request import Request
from treeaccept.logs.transcript import (
    HANDED_BACK,
    LineAndTurn,
    Values,
    conversation_of,
    is_output,
    tagged,
    with_calls_if_kept,
)
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import ASKED_AT

_CANDIDATES = 200  # open conversations that end alike, among which a request's own is looked for


class Thread:
    """A conversation, as its requests come in."""

    def __init__(self, place: Record) -> None:
        self.place = place
        self.turns: list[LineAndTurn] = []
        self.latest: Request | None = None
        self.repeats_history = False

    @property
    def last(self) -> Values:
        return self.turns[-1][1]

    def place_in(self, request: Request, by_answers: bool) -> int | None:
        """Which of the request's turns is our last one. As histories get trimmed, only what both have counts."""
        for place in reversed(range(len(request.turns) if self.turns else 0)):
            pairs = zip(reversed(self.turns), reversed(request.turns[: place + 1]), strict=False)
            if place == len(request.turns) - 1:
                next(pairs)
                if not self._goes_on(request):
                    continue
            if all(_is_same_turn(ours, theirs, by_answers) for (_, ours), (_, theirs) in pairs):
                return place
        return None

    def _goes_on(self, request: Request) -> bool:
        """Whether the request works on our last turn, rather than asking the same thing again."""
        latest = self.latest
        if "user" not in request.turn:
            return True
        if latest is None or request.turn["user"] != self.last.get("user"):
            return False
        is_second_try = request.trace is not None and (request.trace, request.tags) == (latest.trace, latest.tags)
        has_steps = request.has_reply and len(request.calls) > request.new_calls
        return "answer" not in self.last or is_second_try or (has_steps and self.shares_a_call(request, latest=True))

    def shares_a_call(self, request: Request, latest: bool = False) -> bool:
        ours = {call["id"] for call in self.last.get("tool_calls") or ()} - {None}
        theirs = request.turns[-1:] if latest else request.turns[-2:]
        return any(call["id"] in ours for _, values in theirs for call in values.get("tool_calls") or ())

    def add(self, request: Request, place: int | None) -> None:
        """`place` is what `place_in` found."""
        turns, is_current = request.turns, place == len(request.turns) - 1
        if place is not None:
            _merge(self.last, turns[place][1], request if is_current else None)
            new = turns[place + 1 :]
        else:
            repeated = {values.get("user") for values in request.history}
            is_asked_again = bool(repeated) and any(values.get("user") in repeated for _, values in self.turns)
            new = turns[-1:] if is_asked_again else turns
        self.turns += [(line, _copy(values)) for line, values in new]
        added = self.turns[-(len(new) or 1) :]
        if request.system and (len(new) < len(turns)) and request.has_reply:
            added[0][1].setdefault("system", request.system)
        tagged(added, request.tags)
        if request.shown is not None and request.answer and request.shown not in self.last.get("answer", ""):
            self.last["answer"] = request.shown
        for call in request.tools_run:
            _add_run(self.last.setdefault("tool_calls", []), call)
        self.latest, self.repeats_history = request, self.repeats_history or len(turns) > 1


def _copy(values: Values) -> Values:
    calls = values.get("tool_calls")
    return values | {"tool_calls": [dict(call) for call in calls]} if calls is not None else dict(values)


def _is_same_turn(ours: Values, theirs: Values, by_answers: bool) -> bool:
    """A history may have a question without the context that was sent with it, or an answer as it was tidied."""
    our_answer, their_answer = (values.get("answer") or "" for values in (ours, theirs))
    if "user" in ours and "user" in theirs and ours["user"] != theirs["user"]:
        return bool(our_answer) and our_answer == their_answer
    return not by_answers or our_answer.strip() in their_answer or their_answer.strip() in our_answer


def _merge(known: Values, told: Values, request: Request | None) -> None:
    """A request that works on the turn has the last word on it. A history only fills in what is missing."""
    calls = known.get("tool_calls", [])
    _add_calls(calls, told.get("tool_calls") or [], request.new_calls if request else 0)
    if request:
        handed_back = known.get(HANDED_BACK, "")
        for key in ("answer", "error", "finish_reason"):
            known.pop(key, None)
        both: Values = {
            key: _both(known[key], told[key]) for key in ("asides", "tools") if key in known and key in told
        }
        if known.get("tokens"):
            both["tokens"] = max(known["tokens"] + request.new_tokens, told.get("tokens", 0))
        if ASKED_AT in known:
            both[ASKED_AT] = known[ASKED_AT]
        known |= told | both
        if handed_back not in (told.get("answer") or ""):
            known["answer"] = "\n\n".join(filter(None, (handed_back, told.get("answer"))))
    else:
        known |= {key: value for key, value in told.items() if key not in known and key != "system"}
        if told.get("user") and told["user"] in known["user"]:
            known["user"] = told["user"]
    if "tool_calls" in known:
        known["tool_calls"] = calls


def _both(known: Any, told: Any) -> Any:
    """Each request may repeat what an earlier one had, or have lost it."""
    return known if known == told else known + type(known)(item for item in told if item not in known)


def _add_calls(known: list[Call], told: list[Call], new_calls: int) -> None:
    """A call shows in a reply and then in each later request; each may add something. The last `new_calls` are new."""
    unmatched = dict(enumerate(known))
    places_by_id = defaultdict(list)
    for place, call in unmatched.items():
        if call["id"] is not None:
            places_by_id[call["id"]].append(place)
    for position, call in enumerate(told):
        same_id = (place for place in places_by_id.get(call["id"], ()) if place in unmatched)
        places = same_id if position >= len(told) - new_calls else chain(same_id, unmatched)
        found = next((place for place in places if _is_alike(unmatched[place], call)), None)
        if found is None:
            known.append(dict(call))
            continue
        match = unmatched.pop(found)
        _complete(match, call)
        if call["result"] is not None:  # as the model saw it, which is plainer than a span's
            match["result"] = call["result"]


def _add_run(known: list[Call], run: Call) -> None:
    """A tool's span may have an id of its own, and the arguments as the function took them."""
    unclaimed = [call for call in known if not call.get("has_span")]
    named = [call for call in unclaimed if call["name"] == run["name"]]
    same = [call for call in (*unclaimed, *known) if call["id"] == run["id"] and run["id"] is not None]
    if matches := same or [call for call in named if _is_alike(call, run)] or named:
        _complete(matches[0], run | {"has_span": True})
    elif not is_output(run):
        known.append(run | {"has_span": True})


def _is_alike(one: Call, other: Call) -> bool:
    return all(None in (one[key], other[key]) or one[key] == other[key] for key in ("name", "arguments"))


def _complete(known: Call, call: Call) -> None:
    known |= {key: value for key, value in call.items() if known.get(key) is None}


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
