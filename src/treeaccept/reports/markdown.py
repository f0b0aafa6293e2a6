"""`scenario_acceptance_matrix.md`: made to be committed, and complete enough to be diffed."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from treeaccept.checks.registry import Checks
from treeaccept.reports.markup import escape, escape_item, table
from treeaccept.reports.mermaid import diagram
from treeaccept.reports.words import by_column, fold_unasked, outcome_lines, spoken
from treeaccept.text.printable import counted, some_of
from treeaccept.tree.keys import Column, Key
from treeaccept.verdict.judgement import Judgement
from treeaccept.verdict.matrix import Row, ScenarioResult, Task

SIGNATURE = "<!-- written by treeaccept"
COLUMNS = (
    *("scenario id", "node or edge id", "user path role", "wording family"),
    *map(str, Column),
    *("actual outcome", "status", "defect class"),
)
NAMED = re.compile(r"^(\w+): ")
NOT_GATING = "- Does not gate"
LONG_LIST = 8
SHOWN_TASKS = 20

Lists = dict[tuple[str, ...], int]


def matrix_markdown(judgement: Judgement) -> str:
    sections = (block for scenario in judgement.matrix.scenarios for block in scenario_blocks(judgement, scenario))
    return "\n\n".join((*verdict_blocks(judgement), *sections)) + "\n"


def verdict_blocks(judgement: Judgement) -> list[str]:
    matrix = judgement.matrix
    blocks = [
        f"# Scenario acceptance: {spoken(matrix.verdict)}",
        f"{SIGNATURE}; format {matrix.format}; verdict {matrix.verdict}; {len(matrix.scenarios)} scenarios -->",
    ]
    if len(matrix.scenarios) > 1:
        blocks.append(_overview(judgement))
    if matrix.context_turns:
        blocks.append(f"Not judged: {counted(matrix.context_turns, 'context turn')}, with no tag and no known wording.")
    return blocks


def _overview(judgement: Judgement) -> str:
    tasks = judgement.tasks_by_scenario
    rows = (
        [
            escape(s.id),
            spoken(s.verdict) + ("" if s.gating else " (does not gate)"),
            str(s.score),
            str(len(tasks[s.id])),
        ]
        for s in judgement.matrix.scenarios
    )
    return table(("scenario", "verdict", "score", "tasks"), rows)


def scenario_blocks(judgement: Judgement, scenario: ScenarioResult) -> list[str]:
    tasks = judgement.tasks_by_scenario[scenario.id]
    blocks = [f"## {escape(scenario.id)}: {spoken(scenario.verdict)}, score {scenario.score}", _facts(scenario)]
    if scenario.failed_gates:
        gates = (f"- `{gate}`: {escape(reason)}" for gate, reason in scenario.failed_gates.items())
        blocks += ["### Gates that fail", "\n".join(gates)]
    if tasks:
        blocks += ["### What to fix first", _task_list(tasks)]
    lists: Lists = {}
    blocks += [
        "### Matrix",
        *([diagram(scenario)] if scenario.kind == "tree" else []),
        table(COLUMNS, _rows(scenario, lists, judgement.checks)),
    ]
    if lists:
        blocks.append("\n".join(f"- List {number}: {_joined(list(items))}" for items, number in lists.items()))
    return blocks


def _facts(scenario: ScenarioResult) -> str:
    facts = [("Title", escape(scenario.title))] if scenario.title else []
    if scenario.primary_path:
        facts.append(("Primary path", " → ".join(map(escape, scenario.primary_path))))
    facts += [
        (name, _joined(texts))
        for name, texts in (("Anchors", scenario.anchors), ("Aliases", scenario.aliases))
        if texts
    ]
    facts += [("Set of anchors", escape(anchors)) for anchors in scenario.anchor_sets]
    facts += [("Waiver", escape(waiver)) for waiver in scenario.waivers]
    facts += [("Warning", escape(warning)) for warning in scenario.warnings]
    aside = (
        []
        if scenario.gating
        else [f"{NOT_GATING}: {'a pack is advisory' if scenario.kind == 'pack' else 'quarantined'}"]
    )
    return "\n".join(aside + [f"- {name}: {text}" for name, text in facts])


def _task_list(tasks: list[Task]) -> str:
    tasks, unasked = fold_unasked(tasks)
    lines = []
    for task in tasks[:SHOWN_TASKS]:
        several = len(task.details) > 1
        heading = task.target if several else task.summary
        kind = f"`{task.defect_class}`, " if task.defect_class else ""
        lines.append(f"- **{task.priority}** {escape(heading)} — {kind}for the {task.owner}")
        if several:
            lines.append("  - " + some_of([escape_item(detail) for detail in task.details], 5, "\n  - "))
    if tasks[SHOWN_TASKS:]:
        lines.append(f"- and {counted(len(tasks) - SHOWN_TASKS, 'more task')} in routing.json")
    return "\n".join([*lines, f"- {escape(unasked)}"] if unasked else lines)


def _rows(scenario: ScenarioResult, lists: Lists, checks: Checks) -> Iterator[list[str]]:
    for _, group in groupby(scenario.rows, attrgetter("id")):
        rows = list(group)
        columns = by_column(rows[0].expects, checks)  # the same in each family
        expectations = ["<br>".join(_expectation(key, values, lists) for key, values in column) for column in columns]
        yield from (_cells(scenario, row, expectations) for row in rows)


def _cells(scenario: ScenarioResult, row: Row, expectations: list[str]) -> list[str]:
    outcome = "<br>".join(map(escape, outcome_lines(row)))
    if row.caused_by:
        outcome += f"<br>*caused by {escape(row.caused_by)}*"
    place = (escape(scenario.id), escape(row.id), row.role, escape(row.family))
    return [*place, *expectations, outcome, row.status, row.defect_class or ""]


def _expectation(key: Key, values: list[str], lists: Lists) -> str:
    if len(values) > LONG_LIST:  # said once, below the table
        text = f"*list {lists.setdefault(tuple(values), len(lists) + 1)}*"
    else:
        text = escape(values[0]) if key.is_prose else _joined(values)
    return NAMED.sub(r"\1\\: ", text) if key.heads_column else f"{key.name}: {text}"


def _joined(values: list[str]) -> str:
    return ", ".join(escape(value).replace(",", "\\,") for value in values)
