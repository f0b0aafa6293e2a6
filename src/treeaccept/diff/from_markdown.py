"""The committed Markdown, read back into a matrix."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from treeaccept.checks.coverage import COVERAGE
from treeaccept.checks.registry import Checks
from treeaccept.diff.format_1 import read_outcome
from treeaccept.errors import refuse
from treeaccept.reports import markdown
from treeaccept.reports.committed import ARROW
from treeaccept.reports.markdown import BY_CHECK, COLUMNS, NAMED, NEEDS, NOT_GATING, SIGNATURE
from treeaccept.reports.markup import unescape
from treeaccept.reports.words import MARKS
from treeaccept.tree.cases import CASE
from treeaccept.tree.keys import Column
from treeaccept.tree.schema import FREE, node_of
from treeaccept.verdict.matrix import (
    MATRIX_FORMAT,
    CheckCount,
    Conversations,
    FindingSummary,
    Matrix,
    Outcome,
    Row,
    ScenarioResult,
    Status,
    Verdict,
)

_NUMBER = r"\d[\d,]{0,15}"
_HEAD = re.compile(
    re.escape(SIGNATURE)
    + r"; format (\d{1,9}); verdict (accepted|not_accepted|nothing_gates); (\d{1,9}) scenarios? -->"
)
_HEADING = re.compile(r"## (.+): (accepted|not accepted), score (\d{1,3})")
_FACT = re.compile(r"- ([A-Z][a-z\d ]+): (.*)")
_WORDINGS = re.compile(r"- \*\*(.*)\*\* \*\((.*)\)\*:(.*)")
_CONVERSATIONS = re.compile(
    rf"(?P<passed>{_NUMBER}) of (?P<total>{_NUMBER}) conversations? passed \(\d+%\)"
    rf"(?:; (?P<always_passing>{_NUMBER}) of (?P<distinct>{_NUMBER}) in every one of (?P<repeats>{_NUMBER}) [^;]*)?"
    rf"(?:; (?P<unmatched>{_NUMBER}) more reached no tree)?"
)
_COUNTS = re.compile(
    rf"(?P<passed>{_NUMBER}) of (?P<samples>{_NUMBER}) passed(?: \(.*\))?(?:, (?P<failed>{_NUMBER}) failed)?"
    rf"(?:, (?P<unforgiven>{_NUMBER}) of them forgiven by no rate)?(?:, (?P<unjudged>{_NUMBER}) not judged)?"
    rf"(?:, in (?P<conversations>{_NUMBER}) conversations?)?"
)
_COUNTED_FINDING = re.compile(rf"(?:(consequence|inherited|unjudged) )?(.*?)(?:: (.*))? ×({_NUMBER})")
_CHECK_COUNT = re.compile(
    rf"(?P<judged>{_NUMBER}) of (?P<turns>{_NUMBER})"
    rf"(?:, (?P<failed>{_NUMBER}) failed)?(?:, (?P<doubts>{_NUMBER}) doubts?)?"
)
_RULE_COUNT = re.compile(rf"^(.*) ({_NUMBER} of {_NUMBER}(?:, {_NUMBER} failed)?)$")
_LIST = re.compile(r"\*list (\d+)\*")
_CAUSED_BY = re.compile(r"\*caused by (.*)\*")
_MEND = "write it again with `treeaccept run`"

Lines = list[tuple[int, str]]  # each after its number


def matrix_from_markdown(text: str, path: str, checks: Checks) -> Matrix:
    head = _HEAD.search(text[:1000])
    if head is None:
        raise refuse(path, 1, f"is not a matrix that treeaccept wrote; name one, or {_MEND}")
    if not 1 <= (version := int(head[1])) <= MATRIX_FORMAT:
        raise refuse(path, 3, f"has format {version}, and this release reads up to {MATRIX_FORMAT}; upgrade treeaccept")
    sections: list[Lines] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("<<<<<<<", ">>>>>>>")):
            raise refuse(path, number, f"has a merge conflict; {_MEND}")
        if line.startswith("## "):
            sections.append([])
        sections[-1].append((number, line.rstrip()))
    scenarios = [_Section(lines, path, version, checks).scenario() for lines in sections[1:]]
    if len({scenario.id for scenario in scenarios}) != int(head[3]):
        raise refuse(path, number, f"is cut off or was edited: it lacks a scenario; {_MEND}")
    return Matrix(format=version, verdict=cast(Verdict, head[2]), scenarios=scenarios)


class _Section:
    """The lines of one scenario."""

    def __init__(self, lines: Lines, path: str, version: int, checks: Checks) -> None:
        self.lines, self.path, self.version, self.checks = lines, path, version, checks
        self.lists: dict[str, list[str]] = {}
        self.wordings: dict[tuple[str, str], list[str]] = {}
        self._expects = lru_cache(maxsize=64)(self._read_expects)  # the rows of one node or edge share these cells

    def scenario(self) -> ScenarioResult:
        start, first_line = self.lines[0]
        heading = _HEADING.fullmatch(first_line)
        if heading is None:
            raise refuse(self.path, start, f"this heading was edited; {_MEND}")
        verdict = cast(Verdict, heading[2].replace(" ", "_"))
        found = ScenarioResult(id=unescape(heading[1]), verdict=verdict, score=int(heading[3]), gates={}, rows=[])
        self._each([one for one in self.lines if one[1].startswith("- ")], lambda line: self._note(line, found))
        table = [one for one in self.lines if one[1].startswith("|")]
        self._each(table[2:], lambda line: found.rows.append(self._row(line)))
        if not found.rows:
            raise refuse(self.path, start, f"this scenario has no rows; {_MEND}")
        return found

    def _each(self, lines: Lines, read: Callable[[str], None]) -> None:
        for number, line in lines:
            try:
                read(line)
            except (KeyError, ValueError):
                raise refuse(self.path, number, f"this line is cut off or was edited; {_MEND}") from None

    def _note(self, line: str, scenario: ScenarioResult) -> None:
        if line.startswith(f"- {NOT_GATING}"):
            scenario.gating = False
        elif worded := _WORDINGS.fullmatch(line):
            self.wordings[unescape(worded[1]), unescape(worded[2])] = _values(worded[3].strip())
        elif fact := _FACT.fullmatch(line):
            self._note_fact(fact[1], fact[2], scenario)

    def _note_fact(self, name: str, text: str, scenario: ScenarioResult) -> None:
        match name:
            case "Title":
                scenario.title = unescape(text)
            case "Primary path":
                scenario.primary_path = unescape(text).split(ARROW)
            case "Set of anchors":
                scenario.anchor_sets.append(unescape(text))
            case "Language":
                scenario.language = unescape(text)
            case "Tools":
                scenario.tools = dict(told.rsplit(" does ", 1) for told in _values(text))
            case "Turns judged":
                counts = (one.split(" ", 1) for one in unescape(text).split("; "))
                scenario.checks = [CheckCount(check, **_numbers(_CHECK_COUNT, numbers)) for check, numbers in counts]
            case "Rule judged":
                rule, numbers = _RULE_COUNT.split(unescape(text))[1:3]
                scenario.rules.append(CheckCount(rule, **_numbers(_CHECK_COUNT, numbers)))
            case "Warning":
                scenario.warnings.append(unescape(text))
            case "Conversations":
                scenario.conversations = Conversations(**_numbers(_CONVERSATIONS, text))
            case _ if field := markdown.OF_THE_TREE.get(name) or markdown.OF_THE_TOOLS.get(name):
                setattr(scenario, field, _values(text))
            case _ if field := markdown.ONE_A_LINE.get(name):
                getattr(scenario, field).append(unescape(text))
            case _ if name.startswith("List "):
                self.lists[name.removeprefix("List ")] = _values(text)

    def _row(self, line: str) -> Row:
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) != len(COLUMNS) or cells[-2] not in MARKS:
            raise ValueError(line)
        _, target, role, family, *expectations, outcome, status, defect_class = cells
        target, family, lines = unescape(target), unescape(family), outcome.split("<br>")
        origin = _CAUSED_BY.fullmatch(lines[-1])
        of_node = self.wordings.get((node_of(target), family), [])
        row = Row(
            id=target,
            kind="edge" if "->" in target else CASE if role == CASE else "node",
            role=role,
            family=family,
            status=cast(Status, status),
            defect_class=cast(Any, defect_class or None),
            caused_by=unescape(origin[1]) if origin else None,
            samples=1,
            passed=int(status == "pass"),
            wordings=self.wordings.get((target, family), of_node),
            expects=self._expects(tuple(expectations)),
            findings=[],
        )
        lines = lines[:-1] if origin else lines
        if self.version == 1:
            read_outcome(list(map(unescape, lines)), row)
        else:
            self._read_outcome(lines, row)
        return row

    def _read_outcome(self, lines: list[str], row: Row) -> None:
        """The cell has the counts, the findings in words, the same by check, and what the row needs."""
        if lines[-1].startswith(NEEDS):
            needs = dict(need.split(" ") for need in _values(lines.pop().removeprefix(NEEDS)))
            row.pass_rate = float(needs["pass_rate"]) if "pass_rate" in needs else None
            row.min_samples = int(needs["min_samples"]) if "min_samples" in needs else None
        if lines and lines[-1].startswith(BY_CHECK):
            row.findings = list(map(_finding, self._listed(lines.pop().removeprefix(BY_CHECK))))
        elif row.status == "fail":
            row.samples, row.conversations = 0, 0 if row.family == FREE else None
            row.findings = [FindingSummary(COVERAGE.name, None, "unjudged", None, 0, "")]
        if lines and lines[0].startswith("*") and row.samples:
            for name, count in _numbers(_COUNTS, lines.pop(0).strip("*")).items():
                setattr(row, name, count)
        elif row.samples:
            row.failed, row.unjudged = int(row.status == "fail"), int(row.status == "partial")
        if row.passed + row.failed + row.unjudged != row.samples:
            raise ValueError(lines)
        told = [line for line in lines if not line.startswith("*")]
        for finding, line in zip(row.findings, told, strict=False):
            finding.message = unescape(line)

    def _read_expects(self, cells: tuple[str, ...]) -> dict[str, list[str]]:
        expects = {}
        for cell, column in zip(cells, Column, strict=True):
            for item in filter(None, cell.split("<br>")):
                if named := NAMED.match(item):
                    expects[named[1]] = self._listed(item[named.end() :])
                elif key := self.checks.heading(column):
                    expects[key.name] = [unescape(item)] if key.is_prose else self._listed(item)
                else:
                    raise ValueError(item)
        return expects

    def _listed(self, text: str) -> list[str]:
        listed = _LIST.fullmatch(text)
        return self.lists[listed[1]] if listed else _values(text)


def _values(text: str) -> list[str]:
    return [unescape(value) for value in re.split(r"(?<!\\), ", text) if value]


def _numbers(pattern: re.Pattern[str], text: str) -> dict[str, int]:
    found = pattern.fullmatch(text)
    if found is None:
        raise ValueError(text)
    return {name: int(digits.replace(",", "")) for name, digits in found.groupdict().items() if digits}


def _finding(text: str) -> FindingSummary:
    found = _COUNTED_FINDING.fullmatch(text)
    if found is None:
        raise ValueError(text)
    return FindingSummary(found[2], found[3], cast(Outcome, found[1] or "cause"), None, int(found[4]), "")
