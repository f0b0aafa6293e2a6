"""Some checks report only their first fault. If that one is known, they see the turn again without it."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.findings import Finding
from treeaccept.logs.turn import Review


def turn_without(check: str, view: TurnView, finding: Finding) -> TurnView | None:
    """`None` where there is no way to take the fault out."""
    remove = _REMOVERS.get(check)
    return remove(view, finding) if remove else None


def is_of_the_gap(finding: Finding, shown: TurnView, recorded: TurnView) -> bool:
    """Whether it objects to the whole of an answer that words were taken out of, which nobody said."""
    return shown.observation is not recorded.observation and finding.actual == shown.observation.said.written


def _without_words(view: TurnView, finding: Finding) -> TurnView:
    seen = view.observation
    words = re.compile(rf"(?<!\w)(?<!\d[.,]){re.escape(str(finding.actual))}(?!\w|[.,]\d)")
    turn = structs.replace(seen.turn, asides=None)  # `said` has them
    text = seen.doc(words.sub("…", seen.said.written))
    return structs.replace(view, observation=structs.replace(seen, turn=turn, text=text))


def _without_argument(view: TurnView, finding: Finding) -> TurnView:
    def cleared(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleared(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(cleared, value))
        return None if str(value) == finding.actual else value

    calls = tuple(
        structs.replace(call, arguments=cleared(call.arguments)) if call.name == finding.detail else call
        for call in view.observation.calls or ()
    )
    return structs.replace(view, observation=structs.replace(view.observation, calls=calls))


def _without_demand(view: TurnView, finding: Finding) -> TurnView:
    """The answer counts as useful but for the other words that it must, or must not, say."""
    assert isinstance(view, Step)
    words = {key: [text for text in view.asks[key] if text != finding.expected] for key in ("must_say", "must_not_say")}
    return structs.replace(view, asks={**view.asks, **words}, review=Review(useful=True))


_REMOVERS: dict[str, Callable[[TurnView, Finding], TurnView]] = {
    "grounded": _without_words,
    "wrong_record": _without_words,
    "claimed_action": _without_words,
    "invented_argument": _without_argument,
    "usefulness": _without_demand,
}
