"""What `mutate` prints: the share that was caught, then each survivor with its mend."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from click import style

from treeaccept.mutation.result import MutantLine, Mutation
from treeaccept.text.printable import counted, one_line


def summary(mutation: Mutation) -> str:
    total, survivors = len(mutation.mutants), mutation.survivors
    caught, critical = total - len(survivors), sum(mutant.critical for mutant in survivors)
    colour = "red" if critical else "yellow" if survivors or mutation.untested else "green"
    headline = style(f"{100 * caught // total}% CAUGHT", fg=colour, bold=True)
    counts = f"{caught:,} of {counted(total, 'fault')} planted in {counted(mutation.conversations, 'conversation')}"
    remarks = {
        f"{critical:,} survived on critical nodes and edges": critical,
        f"{len(survivors) - critical:,} survived on supporting nodes and edges": len(survivors) - critical,
        f"{mutation.untested:,} of the critical nodes and edges went untested": mutation.untested,
    }
    blocks = ["; ".join([f"{headline}  {counts}", *(remark for remark, count in remarks.items() if count)])]
    copies = Counter(map(_fault_id, mutation.mutants))
    for (scenario, file), own in groupby(survivors, lambda mutant: (mutant.scenario, mutant.file)):
        lines = _survivors(sorted(own, key=lambda mutant: not mutant.critical), copies)
        blocks.append("\n".join([style(one_line(f"{scenario}  {file}"), bold=True), *lines]))
    if any(mutant.mend and "->" in mutant.target for mutant in survivors):
        blocks.append("An edge's line goes under its `invariants`. If the key is there already, add to its list.")
    if mutation.notes:
        blocks.append("\n".join(f"note: {note}" for note in mutation.notes))
    return "\n\n".join(blocks)


def _fault_id(mutant: MutantLine) -> tuple[str | None, ...]:
    return mutant.scenario, mutant.target, mutant.kind, mutant.slot


def _survivors(survivors: list[MutantLine], copies: Counter[tuple[str | None, ...]]) -> Iterator[str]:
    """The copies of a fault that have one mend, or none, share a line."""
    alike: dict[object, list[MutantLine]] = {}
    for mutant in survivors:
        alike.setdefault((_fault_id(mutant), mutant.mend), []).append(mutant)
    for mutants in alike.values():
        first, planted = mutants[0], copies[_fault_id(mutants[0])]
        until = f" until {first.noticed_at}" if all(mutant.noticed_at for mutant in mutants) else ""
        share = f" in {len(mutants)} of {planted} copies" if len(mutants) < planted else ""
        share += "" if first.mend else f", as at {first.where}"
        target = first.target if first.critical else f"{first.target} (supporting)"
        remedy = f"add {first.mend}" if first.mend else first.advice
        yield "  " + one_line(f"{target}: {first.fault} goes unnoticed{until}{share}; {remedy}")
