"""What `run` prints: the verdict, the trees, then what to fix first. No line starts with recorded text."""

from collections import defaultdict
from collections.abc import Iterator

from click import style
from msgspec import structs

from treeaccept.reports import words
from treeaccept.reports.tables import TIMINGS_HEADING, terminal_table, timing_cells
from treeaccept.text.printable import counted, one_line, some_of
from treeaccept.tree.cases import CASE
from treeaccept.tree.schema import FREE, edge_id, family_order
from treeaccept.verdict.judgement import Judgement
from treeaccept.verdict.matrix import Doubt, Row, ScenarioResult, Status, Task

_COLOURS: dict[Status, str] = {"pass": "green", "partial": "yellow", "fail": "red"}
_SHORT_NAMES = {"ui_selected_object": "selected", "pronoun_followup": "pronoun"}
SHOWN_TREES, SHOWN_LINES, SHOWN_TASKS, SHOWN_RATES, SHOWN_DOUBTS = 4, 25, 10, 6, 5
_NOTICEABLE = 0.05  # seconds


def summary(judgement: Judgement, verbose: bool = False) -> str:
    scenarios = judgement.matrix.scenarios
    gating = [scenario for scenario in scenarios if scenario.gating]
    accepted = sum(scenario.verdict == "accepted" for scenario in gating)
    colour = {"accepted": "green", "not_accepted": "red"}.get(judgement.matrix.verdict, "yellow")
    verdict = style(words.spoken(judgement.matrix.verdict).upper(), fg=colour, bold=True)
    counts = f"{accepted:,} of {counted(len(gating), 'scenario')} accepted" if gating else "no verdict"
    counts += f", {len(scenarios) - len(gating):,} not gating" if len(gating) < len(scenarios) else ""
    counts += f", {counted(judgement.turns, 'turn')}" if judgement.turns else ""
    blocks = [f"{verdict}  {words.with_doubts(counts, judgement.matrix.doubts)}"]

    shown = sorted(scenarios, key=lambda scenario: (not scenario.gating, scenario.verdict == "accepted"))
    if not verbose:
        shown = [s for s in shown if judgement.accepted or judgement.tasks_by_scenario[s.id]][:SHOWN_TREES]
    blocks += ["\n".join(_tree(scenario, verbose)) for scenario in shown]
    if timings := list(_timings(judgement, verbose)):
        blocks.append("\n".join(timings))
    if judgement.tasks:
        blocks.append("\n".join(_tasks(judgement.tasks, len(scenarios) > 1, verbose)))
    if judgement.doubts:
        blocks.append("\n".join(_doubts(judgement.doubts, len(scenarios) > 1, verbose)))
    if known := [f"  {one.line}" for one in judgement.known if one.status == "known"]:
        blocks.append("\n".join([style("Known, and blocking nothing", bold=True), *known]))
    notes = [f"warning: {one_line(s.id)}: {one_line(warning)}" for s in scenarios for warning in s.warnings]
    notes += [f"warning: {one_line(warning)}" for warning in judgement.warnings]
    notes += [
        f"Tools that ran in {one_line(s.id)} and belong to no node: {some_of(s.tools_of_no_node, 40)}"
        for s in scenarios
        if s.tools_of_no_node
    ]
    notes = notes[: None if verbose else SHOWN_TASKS] + list(_unmatched(judgement))
    return "\n\n".join([*blocks, "\n".join(notes)] if notes else blocks)


def _tree(scenario: ScenarioResult, verbose: bool) -> Iterator[str]:
    yield f"Scenario {style(one_line(scenario.id), bold=True)}: {words.standing(scenario)}"
    yield from _grid(structs.replace(scenario, rows=[row for row in scenario.rows if row.kind != CASE]), verbose)
    if cases := words.cases_line(scenario):
        yield one_line(f"  Cases: {cases}")
    if any(max(row.passed, row.failed, row.unjudged) < row.samples for row in scenario.rows):  # a mark cannot tell it
        yield from () if verbose else _rates(scenario.rows)
        if passed := words.steadiness(scenario):
            yield f"  {passed}"
    if counts := [count for count in scenario.checks if verbose or count.judged < count.turns]:
        others = "; the other checks judged all theirs" if len(counts) < len(scenario.checks) else ""
        yield f"  Turns judged: {', '.join(map(words.judged_turns, counts))}{others}"
    if counts := [count for count in scenario.rules if verbose or count.judged < max(count.turns, 1)]:
        yield f"  Rules judged: {', '.join(map(words.judged_turns, counts))}"
    for row in scenario.rows if verbose else ():
        lines = [words.counts_line(row)] if row.samples > 1 else []
        lines += [words.finding_line(finding, row) for finding in row.findings]
        for line in lines or ["pass"]:
            yield one_line(f"{words.MARKS[row.status]} {row.id} ({row.family}): {line}")


def _grid(scenario: ScenarioResult, verbose: bool) -> list[str]:
    rows: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in scenario.rows:
        rows[row.id][row.family] = row
    branches = list(_branches(scenario, rows)) if scenario.kind == "tree" else [(one_line(id), [id]) for id in rows]
    if len(branches) > SHOWN_LINES and not verbose:  # too many to draw: name the broken ones
        broken = {row.id for row in scenario.rows if row.status != "pass"}
        branches = [(one_line(ids[0]), ids) for _, ids in branches if broken.intersection(ids)][:SHOWN_LINES]
    families = sorted({row.family for row in scenario.rows}, key=family_order)
    names = [one_line(_SHORT_NAMES.get(family, family)) for family in families]
    on_edges = {(row.id.partition("->")[2], row.family) for row in scenario.rows}
    lines = [
        [label, *(_cell(_deciding_row(rows, targets, family, on_edges)) for family in families)]
        for label, targets in branches
    ]
    return terminal_table(["", *names], lines, "center") if lines else []


def _rates(rows: list[Row]) -> Iterator[str]:
    """The rows that fail most often."""
    mixed = [row for row in rows if row.passed < row.samples > 1]
    mixed.sort(key=lambda row: (-row.failed / row.samples, row.passed / row.samples))
    lines = []
    for row in mixed[:SHOWN_RATES]:
        counts = (f"{count:,}" for count in (row.passed, row.failed, row.unjudged))
        rate = words.percent(row.passed / row.samples)
        lines.append([one_line(f"{row.id} ({row.family})"), *counts, rate, words.interval_of(row)])
    yield ""
    yield from terminal_table(["", "passed", "failed", "not judged", "rate", "95% interval"], lines)
    yield from words.more_line(len(mixed[SHOWN_RATES:]), "row")


def _branches(scenario: ScenarioResult, rows: dict[str, dict[str, Row]]) -> Iterator[tuple[str, list[str]]]:
    """A line for each edge, with the node that it leads to. A node's follow-ups stand under its first line."""
    children: dict[str, list[str]] = defaultdict(list)
    for target in rows:
        source, arrow, name = target.partition("->")
        if arrow:
            children[source].append(name)
    root = scenario.primary_path[0]
    stack = [(root, [root], "", "")]
    while stack:
        name, targets, prefix, indent = stack.pop()
        is_repeat = targets[0] == edge_id(name, name)
        yield prefix + ("↻ again" if is_repeat else one_line(name)), targets
        for place, child in enumerate(reversed(children.pop(name, []))):
            branch, trunk = ("├─ ", "│  ") if place else ("└─ ", "   ")
            stack.append((child, [f"{name}->{child}", child], indent + branch, indent + trunk))


def _deciding_row(
    rows: dict[str, dict[str, Row]], targets: list[str], family: str, on_edges: set[tuple[str, str]]
) -> Row | None:
    """The worse of an edge and the node that it leads to; the node alone where no edge into it has the family."""
    own, node = rows[targets[0]].get(family), rows[targets[-1]].get(family)
    own = own or (None if (targets[-1], family) in on_edges else node)
    if not (own and own.samples and node) or "->" in (node.caused_by or ""):
        return own
    fails_more_of_the_same = node.samples == own.samples and 0 < node.passed < own.passed
    is_worse = words.worst([own.status, node.status]) != own.status or own.passed == own.samples
    return node if is_worse or fails_more_of_the_same else own


def _cell(row: Row | None) -> str:
    """A mark, and the share that passed where it is neither all nor none."""
    if row is None:
        return ""
    mark, colour = (words.MARKS[row.status], _COLOURS[row.status]) if row.samples else ("?", "yellow")
    text = f"{mark} {words.percent(row.passed / row.samples)}" if 0 < row.passed < row.samples else mark
    return " " + style(text, fg=colour)  # where it cannot be centred, it leans right


def _timings(judgement: Judgement, verbose: bool) -> Iterator[str]:
    """Unless asked, none for an assistant that answers at once and spends no tokens."""
    timings = (timing for judged in judgement.scenarios for timing in judged.timings)
    if not any(verbose or one.p95_tokens or (one.median_seconds or 0) >= _NOTICEABLE for one in timings):
        return
    header, *rows = timing_cells(judgement)
    shown = rows if verbose else rows[:SHOWN_RATES]
    yield style(TIMINGS_HEADING, bold=True)
    yield from terminal_table(header, shown)
    yield from words.more_line(len(rows) - len(shown), "node")


def _tasks(tasks: list[Task], name_scenario: bool, verbose: bool) -> Iterator[str]:
    yield style("Fix first", bold=True)
    tasks, unasked = (tasks, None) if verbose else words.fold_unasked(tasks)
    shown = tasks if verbose else tasks[:SHOWN_TASKS]
    for task in shown:
        priority = style(task.priority, fg="red" if task.priority == "P0" else "yellow")
        yield f"  {priority} {one_line(task.scenario) + ': ' if name_scenario else ''}{one_line(task.summary)}"
        where = task.where or f"{task.file}:{task.line}"
        facts = (task.defect_class, f"for the {task.owner}", where, words.hurts(task))
        yield style("     " + ", ".join(filter(None, facts)), dim=True)
    yield from words.more_line(len(tasks) - len(shown), "task")
    if unasked:
        yield f"  {one_line(unasked)}"


def _doubts(doubts: list[Doubt], name_scenario: bool, verbose: bool) -> Iterator[str]:
    yield style("Doubts", bold=True) + ", which block nothing"
    shown = doubts if verbose else doubts[:SHOWN_DOUBTS]
    for doubt in shown:
        scenario = one_line(doubt.scenario) + ": " if name_scenario else ""
        yield f"  {style('?', fg='yellow')} {scenario}{words.placed_doubt(doubt)}" + style(f"  {doubt.where}", dim=True)
    yield from words.more_line(sum(doubt.count for doubt in doubts[len(shown) :]), "doubt")


def _unmatched(judgement: Judgement) -> Iterator[str]:
    if not judgement.context_turns:
        return
    rows = [row for scenario in judgement.matrix.scenarios if scenario.kind == "tree" for row in scenario.rows]
    if rows and all(row.family == FREE for row in rows):  # then talk between the steps is no mistake to look into
        yield f"{counted(judgement.context_turns, 'turn')} reached no node, and counted as context only"
        return
    yield f"{counted(judgement.context_turns, 'turn')} matched no wording, and counted as context only"
    for text, turns, nearest in judgement.unmatched:
        yield f'  {turns:,}× "{text}"' + (f", nearest: {nearest}" if nearest else "")
