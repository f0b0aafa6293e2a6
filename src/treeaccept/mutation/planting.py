"""All the mutants of one node or edge."""

from collections.abc import Callable, Iterator, Sequence

import msgspec

from treeaccept.mutation import answers, conditions, rows, slots, work
from treeaccept.mutation.mutant import Mutant
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import Known

Faults = Callable[[Site, Sequence[Site], Known], Iterator[Mutant]]  # of one site, given all those of its target

ON_EDGES: tuple[Faults, ...] = (slots.slot_faults, work.route_faults)
ON_NODES: tuple[Faults, ...] = (
    work.choice_faults,
    work.tool_faults,
    conditions.sign_in_faults,
    conditions.consent_faults,
    conditions.repeat_faults,
    work.evidence_faults,
    answers.answer_faults,
    rows.row_faults,
)
MOST_SITES = 12
COPIES = 4  # of one fault on one node or edge


def mutants_at(sites: Sequence[Site], is_edge: bool, known: Known) -> list[Mutant]:
    """The copies of a fault come together."""
    distinct: dict[bytes, Site] = {}
    for site in sites:
        distinct.setdefault(_likeness(site, is_edge), site)
    chosen = list(distinct.values())[:MOST_SITES]
    copies: dict[tuple[str, str | None], list[Mutant]] = {}
    for faults in ON_EDGES if is_edge else ON_NODES:
        for site in chosen:
            for mutant in faults(site, chosen, known):
                copies.setdefault((mutant.kind, mutant.slot), []).append(mutant)
    return [mutant for alike in copies.values() for mutant in alike[:COPIES]]


def _likeness(site: Site, is_edge: bool) -> bytes:
    """Sites that are alike in this would give the same mutants. On an edge, the way of asking counts too."""
    step, turn = site.step, site.step.observation.turn
    did = (turn.answer, turn.intent, turn.capability, turn.tool_calls, turn.fields, turn.rows, turn.evidence)
    asked = (step.family, step.given, turn.state) if is_edge else ()
    talk = [one.turn.user for one in site.so_far[-2:]] if step.transition.scenario.is_free else ()
    return msgspec.json.encode([did, asked, talk])
