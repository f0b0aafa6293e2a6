"""Telling the requests that carry a dialogue from a guard, a router or a writer of titles beside them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from treeaccept.logs.requests.request import Request

_NEIGHBOURS = 4  # requests on either side, in which a side call looks for the one that it serves


def without_side_calls(sessions: Sequence[list[Request]], tools_run: Iterable[str] = ()) -> list[list[Request]]:
    """Each session's requests are in order of time. What one session proves of a system prompt holds for all."""
    proof = _Proof([request for session in sessions for request in session], tools_run)
    return [_dialogue_of(session, proof) for session in sessions]


class _Proof:
    """A request is surely the dialogue's if its answer was shown or came back as history, or if its call was run."""

    def __init__(self, requests: list[Request], tools_run: Iterable[str]) -> None:
        turns = [values for request in requests for _, values in request.turns]
        calls = [call for values in turns for call in values.get("tool_calls") or ()]
        ran = {call["name"] for call in calls if call["result"] is not None}.union(tools_run)
        repeated = {(values.get("answer") or "").strip() for request in requests for values in request.history}
        self.requests = {
            request
            for request in requests
            if not request.has_reply
            or (request.answer and (request.answer in repeated or request.answer == request.shown))
            or any(call["name"] in ran for call in request.calls[len(request.calls) - request.new_calls :])
        }
        self.voices = {_voice(request) for request in self.requests}
        self.questions = {request.question for request in self.requests}

    def of(self, request: Request) -> tuple[bool, ...]:
        """The greater, the likelier the dialogue's."""
        is_prose = not _is_label(request.answer)
        return request in self.requests, _voice(request) in self.voices, is_prose, len(request.turns) > 1


def _is_label(answer: str) -> bool:
    """JSON, or a few words with no full stop: what a guard, a router or a writer of titles gives."""
    return answer.startswith(("{", "[")) or (len(answer.split()) <= 8 and not answer.endswith((".", "!", "?", "…")))


def _voice(request: Request) -> str:
    """How the system prompt begins. Dates and retrieved texts make the rest differ from one request to the next."""
    return re.sub(r"\d+", "", request.system[:100].partition("\n\n")[0])[:80]


def _dialogue_of(session: list[Request], proof: _Proof) -> list[Request]:
    places_in: dict[Any, list[int]] = defaultdict(list)
    for place, request in enumerate(session):
        if request.answer and request.trace is not None:
            places_in[request.trace].append(place)
    kept = []
    for place, request in enumerate(session):
        near = session[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
        near += [session[other] for other in places_in.get(request.trace, ())[-20:]]
        if request in proof.requests or not any(_serves(request, other, proof) for other in near if other.answer):
            kept.append(request)
    return kept


def _serves(request: Request, main: Request, proof: _Proof) -> bool:
    """Whether the request is a side call of `main`."""
    is_same_trace = request.trace is not None and request.trace == main.trace
    is_same_question = request.question == main.question
    quotable = (text for text in (main.question, main.answer) if len(text) > 10)
    quotes = not is_same_question and any(text in request.question for text in quotable)
    follows = any((values.get("answer") or "").strip() == main.answer for values in request.history[-1:])
    is_weaker, is_equal = proof.of(request) < proof.of(main), proof.of(request) == proof.of(main)
    if follows and request.system[:20] == main.system[:20]:
        return False  # the next turn
    if _voice(request) == _voice(main):
        is_discarded = is_same_question and bool(request.answer) and is_weaker
        return is_same_trace and (is_discarded or (quotes and (is_weaker or is_equal)))
    is_another_agent = bool(request.system) and _voice(request) in proof.voices
    has_taken_over = not is_same_question and request.question in proof.questions
    if is_another_agent or has_taken_over:
        return False
    if is_equal and is_same_trace and is_same_question and request.answer:
        mend = "record the answer as the output of a span around them"
        raise request.place.fault(f"two system prompts answer one question, and which was shown is not known; {mend}")
    is_related = is_same_trace or is_same_question or quotes or (follows and _is_label(request.answer))
    return (is_weaker and is_related) or (is_equal and quotes)
