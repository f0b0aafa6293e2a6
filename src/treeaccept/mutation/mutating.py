"""Conversations to a result: choose, plant, judge again, mend."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import starmap

import msgspec

from treeaccept.binding.rules import Rules
from treeaccept.checks.registry import Checks
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.errors import refuse
from treeaccept.garbage_collection import free_cycles
from treeaccept.logs.turn import Conversation
from treeaccept.mutation.faults import ON_EDGES, ON_NODES
from treeaccept.mutation.mending import Mender
from treeaccept.mutation.result import MutantLine, Mutation
from treeaccept.mutation.sample import sample_of
from treeaccept.mutation.site import FAULTS, Known, Mutant, Recording, Site
from treeaccept.mutation.trial import Copy, Trial
from treeaccept.text.printable import counted, one_line, some_of
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.masked import masked, shown_path, spelled

MOST_SITES = 12
COPIES = 4  # of one fault on one node or edge


def mutate(
    rules: Rules, checks: Checks, scenarios: Sequence[Scenario], conversations: Iterable[Conversation], source: str
) -> Mutation:
    """`source` names the results in an error."""
    trial = Trial(rules, checks)
    sample = sample_of(conversations, scenarios, trial)
    if not sample.turns_read:
        raise refuse(source, None, "has no turn results; run the dialogue tests first, or name their output")
    lines, notes = list[MutantLine](), list[str]()
    untested = 0
    for scenario in scenarios:
        own: list[MutantLine] = []
        for target in scenario.targets:
            tester = _Tester(trial, Mender(trial, sample, scenario, target))
            mutants = _mutants_at(sample.sites_of((scenario.id, target)), target in scenario.edges)
            own += filter(None, starmap(tester.test, mutants))
            free_cycles()  # of the copies that were judged
        unreached = [target for target in scenario.targets if not sample.sites[scenario.id, target]]
        tested = {scenario.node_of(line.target) for line in own}.union(unreached)
        bare = [node for node in scenario.tree.nodes if scenario.role(node) == "critical_child" and node not in tested]
        untested += sum(scenario.role(target) != "supporting" for target in (*unreached, *bare))
        notes += (f"{scenario.id}: {note}" for note in _notes_on(sample.known[scenario.id], unreached, bare))
        lines += own
    if not lines:
        what = "shows nothing that a fault could change" if sample.recordings else "has no passing conversation"
        raise refuse(source, None, f"{what}; `treeaccept run` tells what to mend or to record")
    if sample.failing:
        notes.append(f"left out: {counted(sample.failing, 'conversation')} with a failure, which `run` shows")
    return Mutation(lines, len(sample.recordings), [one_line(note) for note in notes], untested)


class _Tester:
    """Judges the mutants of one node or edge."""

    def __init__(self, trial: Trial, mender: Mender) -> None:
        self._trial, self._mender = trial, mender
        self._original = cache(trial.outcome)

    def test(self, site: Site, mutant: Mutant) -> MutantLine | None:
        """A later turn does not count: it would blame another edge, and a user may stop before it."""
        recording, trial, since = site.recording, self._trial, site.first_change(mutant.turns)
        original = self._original(site.unchanged)
        if original.failure:
            return None  # the turn is right only in the light of later ones
        faulty = recording.kept.with_turns(mutant.turns)
        whole = faulty.with_turns(mutant.turns + (mutant.later or recording.all_turns[len(site.so_far) :]))
        objection = trial.outcome(faulty, since).objection(original) or trial.case_failure(whole)
        if not objection and since:  # an earlier answer may have been right only by what this turn did
            objection = trial.outcome(faulty).objection(original)
        mend = advice = later = None
        if not objection:
            mend, advice = self._remedy(site, mutant, faulty)
            later = trial.outcome(whole, since).failure if mutant.later else None
        scenario, slot = site.step.transition.scenario, mutant.slot and _shown(site, mutant.slot)
        return MutantLine(
            scenario=scenario.id,
            target=site.target,
            kind=mutant.kind,
            slot=slot,
            caught=objection is not None,
            mend=mend,
            advice=advice,
            critical=scenario.role(site.target) != "supporting",
            fault=FAULTS[mutant.kind].format(slot=slot or "value"),
            change=mutant.change and " became ".join(_shown(site, one, mutant.slot) for one in mutant.change),
            caught_by=objection and objection.check,
            noticed_at=later and later.target,
            family=site.step.family,
            where=_where(recording, site.step.observation.turn.line),
            file=scenario.path,
            line=scenario.lines[site.target],
        )

    def _remedy(self, site: Site, mutant: Mutant, faulty: Copy) -> tuple[str | None, str | None]:
        """A line of YAML, or else advice. A line that holds a secret or personal data is not offered."""
        remedy = self._mender.remedy(site, mutant, faulty)
        if remedy is None or _shown(site, remedy.line) != remedy.line:
            where = _where(site.recording, site.step.observation.turn.line)
            return None, mutant.advice.replace("{where}", where)
        if remedy.breaks:
            where = _where(remedy.breaks, remedy.breaks.kept.conversation.turns[0].line)
            return None, f"`{remedy.line}` would catch it, but the conversation at {where} does not keep to that"
        return remedy.line, None


def _shown(site: Site, value: object, slot: str | None = None) -> str:
    return spelled(masked(value, slot, limit=200, secrets=site.step.dialogue.once(secrets_in)))


def _where(recording: Recording, line: int) -> str:
    return f"{shown_path(recording.kept.conversation.path)}:{line}"


def _notes_on(known: Known, unreached: list[str], bare: list[str]) -> Iterator[str]:
    """What could not be put to the test. `bare` are the nodes that were reached, and gave no mutant."""
    if unreached:
        yield f"no passing conversation reaches {some_of(unreached, 6)}, so no fault was planted there"
    if bare:
        yield f"the turns of {some_of(bare, 6)} show nothing that a fault could change; record their calls or evidence"
    given = defaultdict(set)
    for step in known.steps:
        for slot, value in (step.given or {}).items():
            given[slot].add(repr(value))
    if fixed := [slot for slot in known.scenario.tree.anchors if len(given[slot]) == 1]:
        yield (
            f"every conversation has the same {some_of(fixed, 6)}, so an assistant that is hard-coded to that "
            "would pass; add a second set of `anchors`"
        )


def _mutants_at(sites: Sequence[Site], is_edge: bool) -> list[tuple[Site, Mutant]]:
    """All those of one node or edge. The copies of a fault come together."""
    distinct: dict[bytes, Site] = {}
    for site in sites:
        distinct.setdefault(_likeness(site, is_edge), site)
    chosen = list(distinct.values())[:MOST_SITES]
    for site in chosen:
        site.peers = chosen
    copies = defaultdict(list)
    for planter in ON_EDGES if is_edge else ON_NODES:
        for site in chosen:
            for mutant in planter(site):
                copies[mutant.kind, mutant.slot].append((site, mutant))
    return [copy for alike in copies.values() for copy in alike[:COPIES]]


def _likeness(site: Site, is_edge: bool) -> bytes:
    """Sites that are alike in this would give the same mutants. On an edge, the way of asking counts too."""
    step, turn = site.step, site.step.observation.turn
    did = (turn.answer, turn.intent, turn.capability, turn.tool_calls, turn.fields, turn.rows, turn.evidence)
    asked = (step.family, step.given, turn.state) if is_edge else ()
    talk = [one.turn.user for one in site.so_far[-2:]] if step.transition.scenario.is_free else ()
    return msgspec.json.encode([did, asked, talk])
