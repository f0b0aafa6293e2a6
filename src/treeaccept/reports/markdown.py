"""`scenario_acceptance_matrix.md`: made to be committed, and complete enough to be diffed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from treeaccept.checks.registry import Checks
from treeaccept.reports import words
from treeaccept.reports.committed import ARROW, committed_findings, counted_finding
from treeaccept.reports.markup import escape, escape_item
from treeaccept.reports.tables import BETWEEN_CELLS, markdown_table
from treeaccept.text.printable import clip, counted, some_of
from treeaccept.tree.keys import Column, Key
from treeaccept.tree.schema import edge_id, node_of
from treeaccept.verdict.judgement import Judgement, doubts_in
from treeaccept.verdict.matrix import CheckCount, Doubt, Row, ScenarioResult, Status, Task

SIGNATURE = "<!-- written by treeaccept"
COLUMNS = (
    *("scenario id", "node or edge id", "user path role", "wording family"),
    *map(str, Column),
    *("actual outcome", "status", "defect class"),
)
NAMED = re.compile(r"^(\w+): ")
NOT_GATING = "Does not gate"
BY_CHECK, NEEDS = "*by check:* ", "*needs:* "
# Facts above a scenario's table, by name, each with its field. The diff reads them back.
OF_THE_TREE = {"Anchors": "anchors", "Aliases": "aliases", "Own checks": "own_checks"}
OF_THE_TOOLS = {"May write": "may_write", "Tools of no node": "tools_of_no_node"}
ONE_A_LINE = {"Premise": "premises", "Waiver": "waivers", "Known finding": "known", "Stood aside": "stood_aside"}
LONG_LIST = 8
SHOWN_TASKS = 20

Lists = dict[tuple[str, ...], int]
MAX_EDGES = 100  # well inside Mermaid's limits of 500 edges and 50,000 characters
_COLOURS = {"partial": "#bf8700", "fail": "#cf222e"}


def matrix_markdown(judgement: Judgement) -> str:
    sections = (block for scenario in judgement.matrix.scenarios for block in scenario_blocks(judgement, scenario))
    return "\n\n".join((*verdict_blocks(judgement), *sections)) + "\n"


def verdict_blocks(judgement: Judgement) -> list[str]:
    matrix = judgement.matrix
    blocks = [
        f"# Scenario acceptance: {words.with_doubts(words.spoken(matrix.verdict), matrix.doubts)}",
        f"{SIGNATURE}; format {matrix.format}; verdict {matrix.verdict}; {len(matrix.scenarios)} scenarios -->",
    ]
    if len(matrix.scenarios) > 1:
        blocks.append(_overview(judgement))
    if matrix.context_turns:
        blocks.append(f"Not judged: {counted(matrix.context_turns, 'context turn')}, with no tag and no known wording.")
    return blocks


def _overview(judgement: Judgement) -> str:
    rows = []
    for scenario in judgement.matrix.scenarios:
        verdict = words.spoken(scenario.verdict) + ("" if scenario.gating else " (does not gate)")
        tasks = judgement.tasks_by_scenario[scenario.id]
        rows.append([escape(scenario.id), verdict, str(scenario.score), str(len(tasks))])
    return markdown_table(("scenario", "verdict", "score", "tasks"), rows)


def scenario_blocks(judgement: Judgement, scenario: ScenarioResult) -> list[str]:
    tasks = judgement.tasks_by_scenario[scenario.id]
    blocks = [f"## {escape(scenario.id)}: {words.spoken(scenario.verdict)}, score {scenario.score}", _facts(scenario)]
    if scenario.failed_gates:
        gates = (f"- `{gate}`: {escape(reason)}" for gate, reason in scenario.failed_gates.items())
        blocks += ["### Gates that fail", "\n".join(gates)]
    if tasks:
        blocks += ["### What to fix first", _task_list(tasks)]
    if doubts := doubts_in(scenario):
        blocks += ["### Doubts", _doubt_list(doubts)]
    lists: Lists = {}
    blocks += ["### Matrix", _diagram(scenario)] if scenario.kind == "tree" else ["### Matrix"]
    blocks.append(markdown_table(COLUMNS, list(_rows(scenario, lists, judgement.checks))))
    if lists:
        blocks.append("\n".join(f"- List {number}: {_joined(list(items))}" for items, number in lists.items()))
    if wordings := "\n".join(_wordings(scenario)):
        blocks += ["### Wordings", wordings]
    return blocks


def _facts(scenario: ScenarioResult) -> str:
    facts = [("Title", escape(scenario.title))] if scenario.title else []
    if scenario.primary_path:
        facts.append(("Primary path", ARROW.join(map(escape, scenario.primary_path))))
    facts += _listed_facts(scenario, OF_THE_TREE)
    facts += [("Set of anchors", escape(anchors)) for anchors in scenario.anchor_sets]
    if scenario.conversations and (passed := words.steadiness(scenario)):
        others = scenario.conversations.unmatched
        facts.append(("Conversations", passed + (f"; {others:,} more reached no tree" if others else "")))
    facts += [("Cases", escape(cases))] if (cases := words.cases_line(scenario)) else []
    facts += [("Language", escape(scenario.language))] if scenario.language else []
    if scenario.tools:
        facts.append(("Tools", _joined([f"{name} does {does}" for name, does in scenario.tools.items()])))
    facts += _listed_facts(scenario, OF_THE_TOOLS)
    facts += [("Turns judged", "; ".join(map(_check_count, scenario.checks)))] if scenario.checks else []
    facts += [("Rule judged", _check_count(count)) for count in scenario.rules]
    facts += [(name, escape(line)) for name, field in ONE_A_LINE.items() for line in getattr(scenario, field)]
    facts += [("Warning", escape(warning)) for warning in scenario.warnings]
    if not scenario.gating:
        facts.insert(0, (NOT_GATING, "a pack is advisory" if scenario.kind == "pack" else "quarantined"))
    return "\n".join(f"- {name}: {text}" for name, text in facts)


def _listed_facts(scenario: ScenarioResult, fields: dict[str, str]) -> list[tuple[str, str]]:
    return [(name, _joined(texts)) for name, field in fields.items() if (texts := getattr(scenario, field))]


def _check_count(count: CheckCount) -> str:
    failed = f", {count.failed:,} failed" if count.failed else ""
    return words.with_doubts(escape(words.judged_turns(count)) + failed, count.doubts)


def _doubt_list(doubts: list[Doubt]) -> str:
    lines = [f"- ? {escape(words.placed_doubt(doubt))}" for doubt in doubts[:SHOWN_TASKS]]
    more = sum(doubt.count for doubt in doubts[SHOWN_TASKS:])
    return "\n".join([*lines, f"- and {counted(more, 'more doubt')} in routing.json"] if more else lines)


def _task_list(tasks: list[Task]) -> str:
    tasks, unasked = words.fold_unasked(tasks)
    lines = []
    for task in tasks[:SHOWN_TASKS]:
        several = len(task.details) > 1
        heading = task.target if several else task.summary
        facts = (task.defect_class and f"`{task.defect_class}`", f"for the {task.owner}", words.hurts(task))
        lines.append(f"- **{task.priority}** {escape(heading)} — {', '.join(filter(None, facts))}")
        if several:
            lines.append("  - " + some_of([escape_item(detail) for detail in task.details], 5, "\n  - "))
    if tasks[SHOWN_TASKS:]:
        lines.append(f"- and {counted(len(tasks) - SHOWN_TASKS, 'more task')} in routing.json")
    return "\n".join([*lines, f"- {escape(unasked)}"] if unasked else lines)


def _rows(scenario: ScenarioResult, lists: Lists, checks: Checks) -> Iterator[list[str]]:
    for _, group in groupby(scenario.rows, attrgetter("id")):
        rows = list(group)
        columns = words.by_column(rows[0].expects, checks)  # the same in each family
        cells = ("<br>".join(_expectation(key, values, lists) for key, values in column) for column in columns)
        expectations = BETWEEN_CELLS.join(cells)
        for row in rows:
            place = (escape(scenario.id), escape(row.id), row.role, escape(row.family))
            yield [*place, expectations, "<br>".join(_outcome(row, lists)), row.status, row.defect_class or ""]


def _outcome(row: Row, lists: Lists) -> Iterator[str]:
    """The findings are plain text, and all else is in italics. A single sample's count is told by the status."""
    needs = {"pass_rate": row.pass_rate, "min_samples": row.min_samples}
    if row.samples > 1 or (row.samples and (any(needs.values()) or row.conversations)):
        spread = f", in {counted(row.conversations, 'conversation')}" if row.conversations else ""
        yield f"*{words.counts_line(row)}{spread}*"
    if row.findings:
        yield from _findings(row, lists)
    else:
        yield "as expected"
    if any(needs.values()):
        yield NEEDS + ", ".join(f"{key} {value}" for key, value in needs.items() if value)
    if row.caused_by:
        yield f"*caused by {escape(row.caused_by)}*"


def _findings(row: Row, lists: Lists) -> Iterator[str]:
    told, rest, more = committed_findings(row)
    yield from (escape(finding.message) for finding in told)
    if more:
        yield f"*and {more:,} more*"
    origins = [finding.caused_by for finding in row.findings if finding.caused_by and finding.caused_by != row.id]
    if origins and not row.caused_by:
        yield f"*also suffers from {escape(some_of(list(dict.fromkeys(origins)), 3))}*"
    if row.samples:
        yield BY_CHECK + _listed(list(map(counted_finding, told + rest)), lists)


def _wordings(scenario: ScenarioResult) -> Iterator[str]:
    """An edge has a line only where its wordings are not those of its node."""
    of_nodes = {(row.id, row.family): row.wordings for row in scenario.rows if row.kind == "node"}
    for row in scenario.rows:
        inherited = of_nodes.get((node_of(row.id), row.family), []) if row.kind == "edge" else []
        if row.wordings != inherited:
            yield f"- **{escape(row.id)}** *({escape(row.family)})*: {_joined(row.wordings)}".rstrip()


def _expectation(key: Key, values: list[str], lists: Lists) -> str:
    if not key.heads_column:
        return f"{key.name}: {_listed(values, lists)}"
    return NAMED.sub(r"\1\\: ", escape(values[0]) if key.is_prose else _listed(values, lists))


def _listed(values: list[str], lists: Lists) -> str:
    """A long list is said once, below the table."""
    return f"*list {lists.setdefault(tuple(values), len(lists) + 1)}*" if len(values) > LONG_LIST else _joined(values)


def _joined(values: list[str]) -> str:
    return ", ".join(escape(value).replace(",", "\\,") for value in values)


def _diagram(scenario: ScenarioResult) -> str:
    """The tree in Mermaid, with the broken parts marked."""
    statuses: dict[str, list[Status]] = defaultdict(list)
    for row in scenario.rows:
        statuses[row.id].append(row.status)
    status = {target: words.worst(found) for target, found in statuses.items()}
    primary = {edge_id(*pair) for pair in pairwise(scenario.primary_path)}
    edges = list(dict.fromkeys(row.id for row in scenario.rows if row.kind == "edge"))
    left_out = len(edges) - MAX_EDGES
    if left_out > 0:
        edges = sorted(edges, key=lambda edge: status[edge] == status[edge.split("->", 1)[1]] == "pass")[:MAX_EDGES]
    names = {name: None for edge in edges for name in edge.split("->", 1)}
    ids = {name: f"n{place}" for place, name in enumerate(names)}

    lines = ["flowchart LR"]
    for name in names:
        mark = "" if status[name] == "pass" else f"{words.MARKS[status[name]]} "
        lines.append(f'  {ids[name]}["{mark}{_node_label(name)}"]')
        if mark:
            lines.append(f"  style {ids[name]} stroke:{_COLOURS[status[name]]},stroke-width:3px")
    for place, edge in enumerate(edges):
        source, target = edge.split("->", 1)
        mark = "" if status[edge] == "pass" else f'|"{words.MARKS[status[edge]]} {status[edge]}"|'
        lines.append(f"  {ids[source]} {'==>' if edge in primary else '-->'}{mark} {ids[target]}")
        if mark:
            lines.append(f"  linkStyle {place} stroke:{_COLOURS[status[edge]]}")
    note = f"\n\nThe picture leaves out {counted(left_out, 'edge')}." if left_out > 0 else ""
    return "```mermaid\n" + "\n".join(lines) + "\n```" + note


def _node_label(name: str) -> str:
    return re.sub(r"[^\w .-]", lambda found: f"#{ord(found[0])};", clip(name, 30))
