"""One side of a diff: what both forms of a matrix hold, so that either gives the same answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

from treeaccept.model.matrix import Matrix, Verdict
from treeaccept.report.words import outcome_lines

Expects = dict[str, list[str]]


class SideRow(NamedTuple):
    id: str
    family: str
    role: str
    status: str
    defect_class: str | None
    caused_by: str | None
    outcome: list[str]
    expects: Expects


@dataclass
class SideScenario:
    verdict: Verdict
    score: int
    gating: bool = True
    primary_path: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    waivers: list[str] = field(default_factory=list)
    rows: list[SideRow] = field(default_factory=list)


class Side(NamedTuple):
    verdict: Verdict | None  # None where there is no matrix yet
    scenarios: dict[str, SideScenario]


def side_of(matrix: Matrix) -> Side:
    scenarios = {}
    for found in matrix.scenarios:
        rows = [
            SideRow(r.id, r.family, r.role, r.status, r.defect_class, r.caused_by, outcome_lines(r), r.expects)
            for r in found.rows
        ]
        settings = [*found.anchors, *found.aliases]
        scenarios[found.id] = SideScenario(
            found.verdict, found.score, found.gating, found.primary_path, settings, found.waivers, rows
        )
    return Side(matrix.verdict, scenarios)
