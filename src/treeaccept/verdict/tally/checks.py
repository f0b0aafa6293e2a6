"""The part of a tally that counts how many turns each check judged, and why it did not judge the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import RECORDED, Check
from treeaccept.checks.findings import StoodAside
from treeaccept.checks.runner import CheckResults
from treeaccept.verdict.counts import Counts

NO_TREE = ""  # an audit's counts stand under this name of a scenario


class Records(NamedTuple):
    """Whether a turn records each thing that a check may need. `None` where there was nothing to record."""

    answer: bool | None
    tool_calls: bool
    arguments: bool | None
    results: bool | None
    evidence: bool


class TurnKind(NamedTuple):
    """All that decides which checks judged a turn. A log has few kinds, so turns are counted by them."""

    node: str | None
    asked: tuple[str, ...]
    records: Records
    said: tuple[tuple[str, str | StoodAside], ...]  # by each check that said anything


@dataclass
class CheckReach:
    """The turns that one check was asked about."""

    turns: int = 0
    unrecorded: Counter[str] = field(default_factory=Counter)  # by what they lack
    stood_aside: Counter[str] = field(default_factory=Counter)  # by why
    unjudged: int = 0
    nodes: dict[str, set[str]] = field(default_factory=dict)  # on which it stood aside, by why

    @property
    def judged(self) -> int:
        return self.turns - self.unrecorded.total() - self.stood_aside.total() - self.unjudged

    def count(self, check: Check, kind: TurnKind, turns: int) -> None:
        said = dict(kind.said).get(check.name)
        recorded = {need: getattr(kind.records, need) for need in check.needs}
        if said is None and None in recorded.values():
            return  # such as a turn with no call, for a check of arguments
        self.turns += turns
        if isinstance(said, StoodAside) and kind.node:
            self.nodes.setdefault(said.why, set()).add(kind.node)
        if said in ("failed", "doubt"):
            return
        if lacking := [need for need in check.needs if recorded[need] is False]:
            has_no_calls = lacking[0] != "answer" and not kind.records.tool_calls
            self.unrecorded[RECORDED["tool_calls" if has_no_calls else lacking[0]]] += turns
        elif isinstance(said, StoodAside):
            self.stood_aside[said.why] += turns
        elif said:
            self.unjudged += turns


@dataclass
class Reach(Counts):
    by_scenario: defaultdict[str, Counter[TurnKind]] = field(default_factory=lambda: defaultdict(Counter))
    known: dict[str, set[str]] = field(default_factory=dict)  # what was set aside, in words, by the finding's id

    def count(self, results: CheckResults, scenario_of: Mapping[TurnView, str]) -> None:
        """`scenario_of` is for the turns that are no steps."""
        known: dict[TurnView, Records] = {}
        for names, views in results.asked:
            for view in views:
                scenario, _, node = view.transition.id if isinstance(view, Step) else (scenario_of[view], None, None)
                records = known.get(view) or known.setdefault(view, _records_of(view))
                said = tuple(results.said[view].items()) if view in results.said else ()
                self.by_scenario[scenario][TurnKind(node, names, records, said)] += 1

    def of(self, scenario: str, checks: Iterable[Check]) -> dict[str, CheckReach]:
        """By the name of each check that was asked about any turn, in the order of `checks`."""
        by_name, found = {check.name: check for check in checks}, defaultdict[str, CheckReach](CheckReach)
        for kind, turns in self.by_scenario[scenario].items():
            for name in kind.asked:
                found[name].count(by_name[name], kind, turns)
        return {name: found[name] for name in by_name if name in found}


def _records_of(view: TurnView) -> Records:
    observation, keeps_calls = view.observation, view.dialogue.records_calls()
    answer: bool | None = observation.answer is not None
    if not answer and 0 < observation.position == len(view.dialogue.observations) - 1:
        answer = None  # a user may have the last word
    if not observation.calls:
        nothing = None if keeps_calls else False
        return Records(answer, keeps_calls, nothing, nothing, keeps_calls or view.evidence is not None)
    arguments = any(call.arguments is not None for call in observation.calls)
    results = any(call.status != "unknown" for call in observation.calls)
    return Records(answer, True, arguments, results, results or view.evidence is not None)
