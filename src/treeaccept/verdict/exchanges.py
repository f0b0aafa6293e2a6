"""The turns of an example as reports show them: masked, and cut to a size that can be read."""

from typing import Any

from msgspec import structs

from treeaccept.dialogue.calls import Call
from treeaccept.privacy import KnownSecrets
from treeaccept.verdict.examples import Example, Transcript
from treeaccept.verdict.masked import masked
from treeaccept.verdict.matrix import Exchange, ShownCall

TASK_TURNS = 30
SHOWN_CALLS = 40  # of one turn
TEXT_SIZE = 4000  # characters of what was said
VALUE_SIZE = 3000  # characters of a call's arguments, of its result, or of a recorded key
_ALSO_RECORDED = ("intent", "capability", "route_family", "answer_shape", "fields", "rows", "evidence")


def exchanges_of(example: Example | None) -> list[Exchange]:
    """The turns that led to the example's own, which comes last and is marked."""
    if example is None:
        return []
    first = max(0, example.position + 1 - TASK_TURNS)
    *before, own = (exchange_at(example.transcript, position) for position in range(first, example.position + 1))
    return [*before, structs.replace(own, marked=True)]


def exchange_at(transcript: Transcript, position: int) -> Exchange:
    turn, secrets = transcript.turns[position], transcript.secrets
    observation, calls = turn.observation, turn.observation.calls or ()
    recorded = {key: value for key in _ALSO_RECORDED if (value := getattr(observation.turn, key))}
    return Exchange(
        turn=position + 1,
        node=", ".join(turn.nodes) or None,
        user=masked(observation.turn.user, limit=TEXT_SIZE, secrets=secrets),
        calls=[_shown_call(call, secrets) for call in calls[-SHOWN_CALLS:]],
        earlier_calls=max(0, len(calls) - SHOWN_CALLS),
        answer=masked(observation.answer, limit=TEXT_SIZE, secrets=secrets),
        error=masked(observation.error, secrets=secrets),
        given=masked(turn.given or None, secrets=secrets),
        state=masked(turn.state, secrets=secrets),
        recorded={key: _excerpt(value, secrets) for key, value in recorded.items()},
    )


def _shown_call(call: Call, secrets: KnownSecrets) -> ShownCall:
    name, arguments, outcome = (
        masked(call.name, secrets=secrets),
        _excerpt(call.arguments, secrets),
        _excerpt(call.result, secrets),
    )
    if call.status == "failed":
        return ShownCall(name, arguments, error="failed" if outcome in (None, True, "") else outcome)
    return ShownCall(name, arguments, result=outcome)


def _excerpt(value: Any, secrets: KnownSecrets) -> Any:
    return _Room(VALUE_SIZE).fit(masked(value, limit=VALUE_SIZE, secrets=secrets))


class _Room:
    """Keeps the start of a JSON value, and ends what it cuts short with `…`."""

    def __init__(self, characters: int) -> None:
        self.left = characters

    def fit(self, value: Any) -> Any:
        if isinstance(value, dict):
            kept = {self.fit(key): self.fit(item) for key, item in value.items() if self.left > 0}
            return kept if len(kept) == len(value) else kept | {"…": "…"}
        if isinstance(value, list):
            items = [self.fit(item) for item in value if self.left > 0]
            return items if len(items) == len(value) else [*items, "…"]
        self.left -= len(str(value)) + 3
        return value
