"""One scenario's samples to its rows: a node or an edge in a family, with what was found there."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain

from treeaccept.judge.checks import BY_NAME, RANK
from treeaccept.judge.step import Blame, Miss, RowKind, WayId
from treeaccept.judge.tally import Case, CaseId, Example, Samples, add_all
from treeaccept.tree.families import required_families
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import CANONICAL, edge_id, family_order
from treeaccept.verdict.matrix import COVERAGE_GAP, DefectClass, Outcome, Status

_NO_SAMPLE = Miss("unjudged", "never asked in this wording; record a conversation that does")
_NOT_REACHED = Miss("unjudged", "never reached in this wording")
_ONE_PHRASING = Miss("unjudged", "every text is also used in an earlier family; give this one its own wording")


@dataclass
class Entry:
    """A finding, with all that routing needs to know of it."""

    check: str
    slot: str | None
    outcome: Outcome
    count: int
    miss: Miss
    example: Example | None = None
    caused_by: str | None = None
    blame: Blame | None = None  # the task that would mend it
    unrecorded: str | None = None
    needs_task: bool = False
    shows_value: bool = False

    @property
    def defect_class(self) -> DefectClass:
        return self.blame.defect_class if self.blame else COVERAGE_GAP

    @property
    def failed(self) -> bool:
        return self.outcome != "unjudged" and self.check != "coverage"


@dataclass
class Cell:
    target: str
    family: str
    kind: RowKind
    critical: bool
    sources: list[Samples] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    samples: int = 0
    passed: int = 0
    failed: int = 0

    @property
    def status(self) -> Status:
        return "fail" if self.failed == self.samples else "pass" if self.passed == self.samples else "partial"

    @property
    def example(self) -> Example | None:
        found = [entry.example for entry in self.entries if entry.example]
        return found[0] if found else min((samples.example for samples in self.sources), default=None)


Cells = dict[str, dict[str, Cell]]  # by target, then family, in the order of the matrix


def cells_of(scenario: Scenario, samples: dict[tuple[WayId, str], Samples]) -> Cells:
    sources: dict[str, dict[str, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for ((_, source, node), family), found in samples.items():
        for target in (node, edge_id(source, node)) if source else (node,):
            sources[target][family].append(found)
    required, cells = required_families(scenario), {}
    for target in scenario.targets:
        kind: RowKind = "edge" if target in scenario.edges else "node"
        critical, families = scenario.role(target) != "supporting", required[target] | sources[target].keys()
        cells[target] = {
            family: _counted(Cell(target, family, kind, critical, sources[target][family]))
            for family in sorted(families, key=family_order)
        }
        _mark_repeated_phrasings(cells[target])
    _mark_uncovered(scenario, cells)
    for name, edges in scenario.incoming.items():
        for cell in cells[name].values():
            _leave_wording_to_edge(cell, [cells[edge.id].get(cell.family) for edge in edges])
    return cells


def _counted(cell: Cell) -> Cell:
    cases: dict[CaseId, Case] = {}
    for samples in cell.sources:
        cell.samples += samples.count
        cell.failed += samples.failed[cell.kind]
        cell.passed += samples.count - samples.not_passed[cell.kind]
        add_all(cases, {key: copy(case) for key, case in samples.cases.items() if cell.kind in BY_NAME[key.check].rows})
    for (check, slot, outcome, blame, key), case in cases.items():
        entry = Entry(check, slot, "unjudged", case.count, case.miss, case.example, blame=blame, unrecorded=key)
        if outcome == "untested":
            if case.count < cell.samples:
                continue
            cell.passed, entry.needs_task = 0, case.in_sound_turns == case.count
        elif blame:
            entry.outcome, entry.shows_value = outcome, case.shows_value
            entry.caused_by, entry.needs_task = (None, True) if outcome == "cause" else (blame.target, False)
        else:
            entry.needs_task = case.in_sound_turns > 0
        cell.entries.append(entry)
    cell.entries.sort(key=importance)
    return cell


def importance(entry: Entry) -> tuple[object, ...]:
    """Causes, then what others caused, then the unjudged; the most frequent first, then the earlier check."""
    group = 0 if entry.outcome == "cause" else 2 if entry.outcome == "unjudged" else 1
    ties = (entry.slot or "", entry.outcome, entry.blame or (), entry.unrecorded or "", entry.miss.kind)
    return (group, -entry.count, RANK[entry.check], *ties)


def _mark_repeated_phrasings(families: dict[str, Cell]) -> None:
    earlier: list[Sequence[int]] = []
    for cell in families.values():
        own = [samples.phrasings for samples in cell.sources if samples.phrasings]
        # One new text settles it, and the first nearly always is new; so sets are seldom built.
        if own and any(own[0][0] in texts for texts in earlier) and not set(chain(*own)).difference(*earlier):
            example = min(samples.example for samples in cell.sources)
            cell.entries.append(Entry("wording", None, "unjudged", cell.samples, _ONE_PHRASING, example))
            cell.entries[-1].needs_task, cell.passed = cell.failed < cell.samples, 0
        earlier += own


def _leave_wording_to_edge(cell: Cell, edges: list[Cell | None]) -> None:
    """A wording is asked on an edge, so a gap that both rows show is the edge's to mend."""
    for edge in filter(None, edges):
        if any(entry.check == "wording" for entry in edge.entries):
            for entry in cell.entries:
                if entry.check == "wording":
                    entry.needs_task, entry.blame = False, Blame(edge.target, COVERAGE_GAP)


def _mark_uncovered(scenario: Scenario, cells: Cells) -> None:
    blames: dict[tuple[str, str], Blame | None] = {}  # the error that ended each node's conversations
    for name in scenario.parents_first:
        edges = scenario.incoming[name]
        for edge in edges:
            for family, cell in cells[edge.id].items():
                if not cell.samples:
                    blame = blames.get((edge.source, family if family in cells[edge.source] else CANONICAL))
                    cell.entries.append(_uncovered(blame.target if blame else None, blame))
        for family, cell in cells[name].items():
            blames[name, family] = next((entry.blame for entry in cell.entries if entry.check == "error"), None)
            if not cell.samples:
                first = next((cells[edge.id][family] for edge in edges if family in cells[edge.id]), None)
                blames[name, family] = blame = first.entries[0].blame if first else None
                cell.entries.append(_uncovered(first.target if first else None, blame))


def _uncovered(caused_by: str | None, blame: Blame | None) -> Entry:
    entry = Entry("coverage", None, "unjudged", 0, _NO_SAMPLE, needs_task=True)
    if caused_by is None:
        return entry
    blame = blame or Blame(caused_by, COVERAGE_GAP)
    return replace(entry, outcome="consequence", miss=_NOT_REACHED, caused_by=caused_by, blame=blame, needs_task=False)
