"""Faults that went because the tests changed, and not the assistant."""

from collections.abc import Collection, Iterator, Sequence

import networkx as nx

from treeaccept.checks.defects import COVERAGE_GAP, owner_of
from treeaccept.diff.pairs import Pair, heard_in
from treeaccept.diff.weakening import Edit, has_fault, lost_its_fault
from treeaccept.text.printable import counted, some_of
from treeaccept.tree.schema import CANONICAL, PLACEHOLDER, node_of
from treeaccept.verdict.matrix import Row


def hidden_faults(
    pairs: Sequence[Pair], better: Collection[object], other_changes: Sequence[str], has_counts: bool
) -> Iterator[Edit]:
    """Of one scenario. `better` has the rows with a pass rate whose failures fell beyond chance."""
    if not pairs:
        return
    mended = [pair for pair in pairs if lost_its_fault(pair)]
    yield from _changed_wordings(pairs, mended)
    if has_counts:
        yield from _dropped_samples(pairs)
    known_gaps = {check for row in pairs[0].base.rows for check in _gaps(row)}
    for pair in mended:
        if not pair.is_rated or pair in better:
            yield from _no_longer_judged(pair, known_gaps)
            yield from _stands_aside(pair)
        yield from _diluted(pair)
        if owner_of(pair.old.defect_class) == "coder":  # for the analyst's faults, such a change is the mend
            for change in (*_changed_values(pair), *other_changes):
                yield Edit(True, pair.old.id, f"{change}, and its failure went with it")


def _changed_wordings(pairs: Sequence[Pair], mended: Sequence[Pair]) -> Iterator[Edit]:
    told = set()
    for pair in sorted(pairs, key=lambda pair: not has_fault(pair.old)):
        old, new = pair.old, pair.new
        gone = [f'"{text}"' for text in old.wordings if text not in new.wordings]
        if not gone or (place := (node_of(old.id), old.family, *gone)) in told:
            continue
        told.add(place)
        added = [f'"{text}"' for text in new.wordings if text not in old.wordings]
        change = some_of(gone, 3) + (f" became {some_of(added, 3)}" if added else " was removed")
        if has_fault(old):
            yield Edit(True, old.id, f"failed in {old.family}, and its wording {change}")
        elif later := next((other.old.id for other in mended if _leads_to(pair, other.old)), None):
            yield Edit(True, old.id, f"its {old.family} wording {change}, and the failure of {later} went with it")
        else:
            yield Edit(False, old.id, f"its {old.family} wording {change}")


def _leads_to(pair: Pair, later: Row) -> bool:
    """Whether a conversation that reaches the later row may have used this row's wording on the way."""
    edges = (row.id.partition("->") for row in pair.base.rows)
    graph: nx.DiGraph[str] = nx.DiGraph((source, target) for source, arrow, target in edges if arrow)
    later_node = node_of(later.id)
    is_before = later_node in graph and node_of(pair.old.id) in nx.ancestors(graph, later_node)
    return is_before and pair.old.family in (later.family, CANONICAL)


def _dropped_samples(pairs: Sequence[Pair]) -> Iterator[Edit]:
    hidden = [pair for pair in pairs if pair.old.status != "pass" and pair.new.status == "pass" and pair.lost_samples]
    causes = {pair.old.id for pair in hidden}
    for pair in hidden:
        if pair.old.caused_by in (None, pair.old.id) or pair.old.caused_by not in causes:
            counts = f"{counted(pair.new.samples, 'sample')} of the {pair.old.samples:,} that it had"
            yield Edit(True, pair.old.id, f"did not pass in {pair.old.family}, and passes with fewer samples: {counts}")
    before, after = heard_in(pairs[0].base), heard_in(pairs[0].head)
    if after < before and not hidden:
        yield Edit(False, None, f"fewer conversations: {before:,} became {after:,}")


def _gaps(row: Row) -> set[str]:
    """The checks that could not judge some of its samples."""
    return {finding.check for finding in row.findings if finding.outcome == "unjudged" and finding.count}


def _no_longer_judged(pair: Pair, known_gaps: Collection[str]) -> Iterator[Edit]:
    """A fix may uncover a gap that other rows had already, but not one in the very check that failed."""
    if pair.new.defect_class != COVERAGE_GAP:
        return
    failed = {check for (check, _), table in pair.causes.items() if table.base} - _gaps(pair.old)
    for gap in pair.new.findings:
        if gap.outcome == "unjudged" and gap.count and (gap.check in failed or gap.check not in known_gaps):
            yield Edit(True, pair.old.id, f"failed in {pair.old.family}, and is now {gap.message or 'not judged'}")
            return


def _diluted(pair: Pair) -> Iterator[Edit]:
    """Easy questions lift a row to its pass rate, while the hard one fails as before."""
    old, new = pair.old, pair.new
    asks_more = set(new.wordings) - set(old.wordings) or set(pair.head.anchor_sets) - set(pair.base.anchor_sets)
    if asks_more and new.status == "pass" and new.samples > old.samples and 2 * new.failed > old.failed:
        failures = f"{counted(new.failed, 'sample')} of {new.samples:,} fail, and {old.failed:,} of {old.samples:,} did"
        yield Edit(True, old.id, f"reaches its pass rate in {old.family} through added wordings or anchors: {failures}")


def _stands_aside(pair: Pair) -> Iterator[Edit]:
    mended = tuple(f"{check} " for (check, _), table in pair.causes.items() if table.rise < 0)
    for line in pair.head.stood_aside:  # each starts with the name of its check
        if line.startswith(mended) and line not in pair.base.stood_aside:
            yield Edit(True, pair.old.id, f"failed in {pair.old.family}, and its check now stands aside: {line}")


def _changed_values(pair: Pair) -> Iterator[str]:
    """The anchors and aliases that changed, among those that the row failed on or that fill its texts."""
    texts = [*pair.old.wordings, *(text for values in pair.old.expects.values() for text in values)]
    names = {name for text in texts for name in PLACEHOLDER.findall(text)} | {slot for _, slot in pair.causes if slot}
    base, head = pair.base, pair.head
    for what, before, after in (
        ("anchor", base.anchors, head.anchors),
        ("alias or default", base.aliases, head.aliases),
    ):
        changed = set(before) ^ set(after)  # each starts with the name that it is for
        for name in sorted(names):
            if any(setting.startswith(f"{name} ") for setting in changed):
                yield f"the {what} of {name} changed"
