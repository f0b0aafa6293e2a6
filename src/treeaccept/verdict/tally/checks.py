"""The part of a tally that counts how many turns each check judged, and why it did not judge the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import RECORDED, Check
from treeaccept.checks.findings import StoodAside
from treeaccept.checks.runner import CheckResults


class Records(NamedTuple):
    """Whether a turn records each thing that a check may need. `None` where there was nothing to record."""

    answer: bool | None
    tool_calls: bool | None
    arguments: bool | None
    results: bool | None
    evidence: bool | None


Said = str | StoodAside  # the kind of a check's finding, or why it stood aside
# All that decides which checks judged a turn: its node, the checks, its `Records`, and what each check said.
# A log has few kinds of turn, so turns are counted by them. The tuples are plain, as one is made for every turn.
TurnKind = tuple[str | None, tuple[str, ...], tuple[bool | None, ...], tuple[tuple[str, Said], ...]]


class CheckTurns(Struct):
    """The turns that one check was asked about."""

    turns: int = 0
    unrecorded: Counter[str] = field(default_factory=Counter)  # by what they lack
    stood_aside: Counter[str] = field(default_factory=Counter)  # by why
    unjudged: int = 0
    nodes: dict[str, set[str]] = {}  # on which it stood aside, by why

    @property
    def judged(self) -> int:
        return self.turns - self.unrecorded.total() - self.stood_aside.total() - self.unjudged

    def count(self, check: Check, node: str | None, records: Records, said: Said | None, turns: int) -> None:
        recorded = {need: getattr(records, need) for need in check.needs}
        if said is None and None in recorded.values():
            return  # such as a turn with no call, for a check of arguments
        self.turns += turns
        if isinstance(said, StoodAside) and node:
            self.nodes.setdefault(said.why, set()).add(node)
        if said in ("failed", "doubt"):
            return
        if lacking := [need for need in check.needs if recorded[need] is False]:
            has_no_calls = lacking[0] != "answer" and not records.tool_calls
            self.unrecorded[RECORDED["tool_calls" if has_no_calls else lacking[0]]] += turns
        elif isinstance(said, StoodAside):
            self.stood_aside[said.why] += turns
        elif said:
            self.unjudged += turns


def turn_kinds(results: CheckResults, scenario_of: Mapping[TurnView, str]) -> Iterator[tuple[str, TurnKind]]:
    """Each turn that checks were asked about, with its scenario. `scenario_of` is for those that are no steps."""
    for checks, views in results.asked:
        names = tuple(checks)
        for view in views:
            scenario, _, node = view.transition.id if isinstance(view, Step) else (scenario_of[view], None, None)
            said = tuple(results.said[view].items()) if view in results.said else ()
            yield scenario, (node, names, _records_of(view), said)


def turns_by_check(kinds: Mapping[TurnKind, int], checks: Iterable[Check]) -> dict[str, CheckTurns]:
    """By the name of each check that was asked about any turn, in the order of `checks`."""
    by_name, found = {check.name: check for check in checks}, defaultdict[str, CheckTurns](CheckTurns)
    for (node, names, recorded, said), turns in kinds.items():
        records, said_by = Records(*recorded), dict(said)
        for name in names:
            found[name].count(by_name[name], node, records, said_by.get(name), turns)
    return {name: found[name] for name in by_name if name in found}


def _records_of(view: TurnView) -> tuple[bool | None, ...]:
    """The fields of `Records`."""
    observation = view.observation
    answer: bool | None = observation.answer is not None
    if not answer and 0 < observation.position == len(view.dialogue.observations) - 1:
        answer = None  # a user may have the last word
    if not observation.calls:
        keeps_calls = view.dialogue.records_calls()
        nothing = None if keeps_calls else False
        return answer, keeps_calls, nothing, nothing, keeps_calls or view.evidence is not None
    arguments = any(call.arguments is not None for call in observation.calls)
    results = any(call.status != "unknown" for call in observation.calls)
    return answer, True, arguments, results, results or view.evidence is not None
