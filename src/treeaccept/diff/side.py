"""One side of a diff: what both forms of a matrix hold, so that either gives the same answer."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from treeaccept.checks.defects import COVERAGE_GAP
from treeaccept.reports.words import outcome_lines
from treeaccept.text.printable import one_line
from treeaccept.verdict.matrix import Matrix, Row, ScenarioResult, Verdict

Expects = dict[str, list[str]]
ARROW = " → "
_PASSED = re.compile(r"(\d[\d,]{0,20}) of ([1-9][\d,]{0,20}) passed")
_MORE = re.compile(r"and (\d[\d,]{0,20}) more")


class SideRow(NamedTuple):
    id: str
    family: str
    role: str
    status: str
    defect_class: str | None
    caused_by: str | None
    outcome: list[str]
    expects: Expects

    @property
    def is_faulty(self) -> bool:
        return self.status != "pass" and self.defect_class != COVERAGE_GAP

    @property
    def is_unasked(self) -> bool:
        return self.status == "fail" and self.defect_class == COVERAGE_GAP

    @property
    def share(self) -> Fraction:
        """Of the samples that passed."""
        counts = _PASSED.fullmatch(self.outcome[0]) if self.status == "partial" and self.outcome else None
        return Fraction(*map(_number, counts.groups())) if counts else Fraction(self.status == "pass")

    @property
    def faults(self) -> int:
        own = (line for line in self.outcome if not (_PASSED.fullmatch(line) or line.startswith("also suffers from")))
        return sum(_number(more[1]) if (more := _MORE.fullmatch(line)) else 1 for line in own)

    @property
    def unjudged(self) -> list[str]:
        """What could not be judged, without the counts."""
        return [line.rpartition(" ×")[0] or line for line in self.outcome if line.startswith("not judged: ")]


def _number(text: str) -> int:
    return int(text.replace(",", ""))


@dataclass
class SideScenario:
    verdict: Verdict
    score: int
    gating: bool = True
    primary_path: str = ""  # its nodes, joined by ARROW
    settings: list[str] = field(default_factory=list)
    waivers: list[str] = field(default_factory=list)
    rows: list[SideRow] = field(default_factory=list)
    anchor_sets: list[str] = field(default_factory=list)  # where there are several


class Side(NamedTuple):
    verdict: Verdict | None  # None where there is no matrix yet
    scenarios: dict[str, SideScenario]


_spelled = lru_cache(maxsize=4096)(one_line)  # as the Markdown matrix has it


def side_of(matrix: Matrix) -> Side:
    return Side(matrix.verdict, {_spelled(scenario.id): _scenario(scenario) for scenario in matrix.scenarios})


def _scenario(found: ScenarioResult) -> SideScenario:
    path, settings = ARROW.join(map(_spelled, found.primary_path)), [*found.anchors, *found.aliases]
    rows = list(map(_row, found.rows))
    return SideScenario(
        found.verdict, found.score, found.gating, path, settings, found.waivers, rows, found.anchor_sets
    )


def _row(row: Row) -> SideRow:
    origin, outcome = row.caused_by and _spelled(row.caused_by), list(map(_spelled, outcome_lines(row)))
    place = _spelled(row.id), _spelled(row.family), row.role
    return SideRow(*place, row.status, row.defect_class, origin, outcome, row.expects)
