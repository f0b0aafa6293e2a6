"""What came of each mutant."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from treeaccept.errors import refuse
from treeaccept.files import json_line, refuse_foreign, write_files
from treeaccept.mutation.mutant import Kind
from treeaccept.paths import AnyPath


class MutantLine(Struct, frozen=True):
    """One fault that was planted in one conversation."""

    scenario: str
    target: str  # a node or an edge
    kind: Kind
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
    untested: int = 0  # the critical nodes and edges that no passing conversation reaches

    @property
    def survivors(self) -> list[MutantLine]:
        return [mutant for mutant in self.mutants if not mutant.caught]

    @property
    def share_caught(self) -> float:
        return sum(mutant.caught for mutant in self.mutants) / len(self.mutants)

    @property
    def passed(self) -> bool:
        """No mutant survived on a critical node or edge."""
        return not any(mutant.critical for mutant in self.survivors)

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
