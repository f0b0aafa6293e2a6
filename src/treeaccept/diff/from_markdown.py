"""The committed Markdown matrix, read back."""

import re
from functools import lru_cache
from typing import cast

from treeaccept.checks.registry import Checks
from treeaccept.diff.side import Expects, Side, SideRow, SideScenario
from treeaccept.errors import refuse
from treeaccept.reports.markdown import COLUMNS, NAMED, NOT_GATING, SIGNATURE
from treeaccept.reports.markup import unescape
from treeaccept.reports.words import MARKS
from treeaccept.tree.authored import FORMAT
from treeaccept.tree.keys import Column
from treeaccept.verdict.matrix import Verdict

_HEAD = re.compile(
    re.escape(SIGNATURE) + r"; format (\d+); verdict (accepted|not_accepted|nothing_gates); (\d+) scenarios? -->"
)
_HEADING = re.compile(r"## (.+): (accepted|not accepted), score (\d{1,3})")
_FACT = re.compile(r"- (Primary path|Anchors|Set of anchors|Aliases|Waiver|List \d+): (.*)")
_LIST = re.compile(r"\*list (\d+)\*")
_CAUSED_BY = re.compile(r"\*caused by (.*)\*")
_MEND = "write it again with `treeaccept run`"


def side_from_markdown(text: str, path: str, checks: Checks) -> Side:
    head = _HEAD.search(text[:1000])
    if head is None:
        raise refuse(path, 1, f"is not a matrix that treeaccept wrote; name one, or {_MEND}")
    if head[1] != str(FORMAT):
        raise refuse(path, 3, f"has format {head[1]}, and this release reads {FORMAT}; upgrade treeaccept")
    sections: list[list[tuple[int, str]]] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("<<<<<<<", ">>>>>>>")):
            raise refuse(path, number, f"has a merge conflict; {_MEND}")
        if line.startswith("## "):
            sections.append([])
        sections[-1].append((number, line.rstrip()))
    scenarios = dict(_scenario(section, path, checks) for section in sections[1:])
    if len(scenarios) != int(head[3]):
        raise refuse(path, number, f"is cut off or was edited: it lacks a scenario; {_MEND}")
    return Side(cast(Verdict, head[2]), scenarios)


def _scenario(lines: list[tuple[int, str]], path: str, checks: Checks) -> tuple[str, SideScenario]:
    heading = _HEADING.fullmatch(lines[0][1])
    if heading is None:
        raise refuse(path, lines[0][0], f"this heading was edited; {_MEND}")
    scenario = SideScenario(cast(Verdict, heading[2].replace(" ", "_")), int(heading[3]))
    lists: dict[str, list[str]] = {}
    for _, line in lines:
        scenario.gating &= not line.startswith(NOT_GATING)
        if fact := _FACT.fullmatch(line):
            _note_fact(fact[1], fact[2], scenario, lists)

    @lru_cache(maxsize=64)  # the rows of one node or edge share these cells
    def expects(cells: tuple[str, ...]) -> Expects:
        return _expects(cells, lists, checks)

    for number, line in [(number, line) for number, line in lines if line.startswith("|")][2:]:
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        try:
            if len(cells) != len(COLUMNS) or cells[-2] not in MARKS:
                raise KeyError
            scenario.rows.append(_row(cells, expects(tuple(cells[4:-3]))))
        except KeyError:
            raise refuse(path, number, f"this row is cut off or was edited; {_MEND}") from None
    if not scenario.rows:
        raise refuse(path, lines[0][0], f"this scenario has no rows; {_MEND}")
    return unescape(heading[1]), scenario


def _note_fact(name: str, text: str, scenario: SideScenario, lists: dict[str, list[str]]) -> None:
    if name == "Primary path":
        scenario.primary_path = unescape(text)
    elif name == "Set of anchors":
        scenario.anchor_sets.append(unescape(text))
    elif name == "Waiver":
        scenario.waivers.append(unescape(text))
    elif name.startswith("List"):
        lists[name.removeprefix("List ")] = _values(text)
    else:
        scenario.settings += _values(text)


def _values(text: str) -> list[str]:
    return [unescape(value) for value in re.split(r"(?<!\\), ", text)]


def _expects(cells: tuple[str, ...], lists: dict[str, list[str]], checks: Checks) -> Expects:
    expects = {}
    for cell, column in zip(cells, Column, strict=True):
        for item in filter(None, cell.split("<br>")):
            named = NAMED.match(item)
            key, text = (checks.key(named[1]), item[named.end() :]) if named else (checks.heading(column), item)
            if key is None:
                raise KeyError(column)
            listed = _LIST.fullmatch(text)
            expects[key.name] = lists[listed[1]] if listed else [unescape(text)] if key.is_prose else _values(text)
    return expects


def _row(cells: list[str], expects: Expects) -> SideRow:
    outcome = cells[-3].split("<br>")
    origin = _CAUSED_BY.fullmatch(outcome[-1])
    lines = [unescape(line) for line in (outcome[:-1] if origin else outcome)]
    caused_by = unescape(origin[1]) if origin else None
    return SideRow(
        unescape(cells[1]), unescape(cells[3]), cells[2], cells[-2], cells[-1] or None, caused_by, lines, expects
    )
