"""What came of each mutant, and how that is written and printed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from click import style
from msgspec import Struct

from treeaccept.errors import refuse
from treeaccept.files import json_line, refuse_foreign, write_files
from treeaccept.mutation.site import FAULTS
from treeaccept.paths import AnyPath
from treeaccept.text.printable import counted, one_line


class MutantLine(Struct, frozen=True):
    """One fault that was planted in one conversation."""

    scenario: str
    target: str  # a node or an edge
    kind: Literal[tuple(FAULTS)]  # type: ignore[valid-type]
    slot: str | None  # or the label of a value in the answer
    caught: bool
    mend: str | None  # for a survivor: a line of YAML for the target that was seen to catch it
    advice: str | None  # for a survivor with no such line: what would catch it
    critical: bool
    fault: str  # in words
    change: str | None  # the value, and what took its place
    caught_by: str | None  # a check
    noticed_at: str | None  # for a survivor: a later node or edge that fails if the user goes on
    family: str
    where: str  # the recorded turn
    file: str  # and the place of the target in the tree
    line: int


@dataclass
class Mutation:
    """How much the trees would miss."""

    mutants: list[MutantLine]
    conversations: int  # the passing ones that were copied
    notes: list[str]  # what could not be put to the test
    untested: int = 0  # the critical nodes and edges in which no fault could be planted

    @property
    def survivors(self) -> list[MutantLine]:
        return [mutant for mutant in self.mutants if not mutant.caught]

    @property
    def share_caught(self) -> float:
        return sum(mutant.caught for mutant in self.mutants) / len(self.mutants)

    @property
    def passed(self) -> bool:
        """Every critical node and edge was tested, and no mutant survived on one."""
        return not self.untested and not any(mutant.critical for mutant in self.survivors)

    def write(self, report: AnyPath) -> None:
        """One JSON object a line, for each mutant."""
        path = Path(report)
        check_report(path)
        write_files({path: [json_line(mutant).encode() for mutant in self.mutants]})


def check_report(path: Path) -> None:
    if path.suffix.lower() != ".jsonl":
        raise refuse(str(path), None, "is no report of mutants; end its name in .jsonl")
    refuse_foreign(path, _is_ours)


def _is_ours(data: bytes) -> bool:
    first = data.partition(b"\n")[0]
    return first.startswith(b'{"scenario": ') and b', "caught": ' in first and b', "mend": ' in first


def summary(mutation: Mutation) -> str:
    """What `mutate` prints: the share that was caught, then each survivor with its mend."""
    total, survivors = len(mutation.mutants), mutation.survivors
    caught, critical = total - len(survivors), sum(mutant.critical for mutant in survivors)
    colour = "red" if not mutation.passed else "yellow" if survivors else "green"
    headline = style("INCOMPLETE" if mutation.untested else f"{100 * caught // total}% CAUGHT", fg=colour, bold=True)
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
