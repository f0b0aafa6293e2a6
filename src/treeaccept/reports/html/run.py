"""The HTML report of a run. Its first screen has the verdict, the totals, the warnings and what to fix first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element

from treeaccept.reports.html import page
from treeaccept.reports.html.chats import Chats, FindingData
from treeaccept.reports.html.page import LISTED, Child, card, folded_list, is_ours, link, tag, total
from treeaccept.reports.html.scenarios import Look, ScenarioData, TaskData, scenario_data
from treeaccept.reports.tables import TIMINGS_HEADING, timing_cells
from treeaccept.reports.words import spoken
from treeaccept.text.printable import counted, one_line
from treeaccept.verdict.judgement import Judgement
from treeaccept.verdict.matrix import Task

__all__ = ["is_ours", "render"]
SHOWN_TASKS, SHOWN_SLOTS, SHOWN_ACCEPTED = 6, 10, 6
_SCRIPTS = ("cells", "grid", "tree", "filters", "row", "matrix")
_VERDICT_LOOKS = {"accepted": "passed", "not_accepted": "failed", "nothing_gates": "unasked"}
_NOTHING_GATES = "Every scenario here is advisory or quarantined. So the run exits 0, but nothing was accepted."
_LOOKS: dict[Look, str] = {"failed": "failed", "unjudged": "not judged", "unasked": "never asked", "passed": "passed"}


def render(judgement: Judgement) -> bytes:
    chats = Chats()
    scenarios = [scenario_data(judged, chats) for judged in judgement.scenarios]
    title = f"Scenario acceptance: {spoken(judgement.matrix.verdict)}"
    data = {"scenarios": scenarios, "first": judgement.tasks[0].scenario if judgement.tasks else None, **chats.tables()}
    return page.document(title, _overview(judgement, scenarios), data, _SCRIPTS)


def _overview(judgement: Judgement, scenarios: Sequence[ScenarioData]) -> Element:
    verdict, totals = judgement.matrix.verdict, _totals(judgement, scenarios)
    header = page.headline("Scenario acceptance", spoken(verdict).capitalize(), _VERDICT_LOOKS[verdict], totals)
    if verdict == "nothing_gates":
        header.append(tag("p", "explanation", _NOTHING_GATES))
    lists = [
        _tasks(judgement.tasks, scenarios),
        _lost_slots(scenarios),
        _findings_card("doubt", "Doubts, which block nothing", scenarios, lambda one: one.outcome == "doubt"),
        _findings_card("opinion", "A model's opinions", scenarios, lambda one: bool(one.by)),
    ]
    cards = tag("div", "cards", lists, page.known_card(judgement.known), _timings(judgement))
    warnings = page.warnings_box(list(_warnings(judgement)))
    return tag("div", "", header, _scenarios(scenarios), warnings, cards, id="overview")


def _totals(judgement: Judgement, scenarios: Sequence[ScenarioData]) -> Iterator[Element]:
    gating = [scenario for scenario in judgement.matrix.scenarios if scenario.gating]
    if gating:
        accepted = sum(scenario.verdict == "accepted" for scenario in gating)
        yield total(f"{accepted:,} of {len(gating):,}", "scenarios accepted")
    if judgement.turns:
        yield total(f"{judgement.turns:,}", "turns")
    if doubts := judgement.matrix.doubts:
        yield total(f"{doubts:,}", "doubt" if doubts == 1 else "doubts", "unjudged")
    looks = Counter(cell.look for scenario in scenarios for cell in scenario.cells)
    for look, label in _LOOKS.items():
        yield total(f"{looks[look]:,}", f"{'row' if looks[look] == 1 else 'rows'} {label}", look if looks[look] else "")


def _scenarios(scenarios: Sequence[ScenarioData]) -> Element:
    """Every one that fails. Many that pass are folded away."""
    failing = [_scenario(scenario) for scenario in scenarios if not scenario.accepted]
    accepted = [_scenario(scenario) for scenario in scenarios if scenario.accepted]
    if len(accepted) <= SHOWN_ACCEPTED:
        return tag("nav", "", tag("ul", "", failing, accepted), id="scenarios")
    summary = tag("summary", "", counted(len(accepted), "accepted scenario"))
    folded = tag("details", "", summary, tag("ul", "", accepted))
    return tag("nav", "", tag("ul", "", failing), folded, id="scenarios")


def _scenario(scenario: ScenarioData) -> Element:
    look, mark = ("passed", "✓ ") if scenario.accepted else ("failed", "✗ ")
    name, standing = tag("b", "", mark, one_line(scenario.id)), tag("span", "", scenario.standing)
    return tag("li", "", link(look, name, " ", standing, scenario=scenario.id))


def _warnings(judgement: Judgement) -> Iterator[Element]:
    if judgement.context_turns:
        share = tag("b", "", f"{judgement.context_turns:,} of {counted(judgement.turns, 'turn')} not judged")
        texts = [
            tag("li", "", f"{turns:,}× “{text}”", nearest and f", nearest: {nearest}")
            for text, turns, nearest in judgement.unmatched
        ]
        words = (share, " as a step of a tree: they match no node.")
        yield tag("li", "", tag("details", "", tag("summary", "", words), tag("ul", "", texts)) if texts else words)
    for warning in judgement.warnings:
        yield tag("li", "", one_line(warning))
    for scenario in judgement.matrix.scenarios:
        for warning in scenario.warnings:
            yield tag("li", "", tag("b", "", one_line(scenario.id)), ": ", one_line(warning))


def _tasks(tasks: Sequence[Task], scenarios: Sequence[ScenarioData]) -> Element | None:
    if not tasks:
        return None
    places = {task.id: task for scenario in scenarios for task in scenario.tasks}
    items = [_task(task, places[task.id], len(scenarios) > 1) for task in tasks[:LISTED]]
    return card("tasks", "Fix first", folded_list(items, SHOWN_TASKS, "task", len(tasks)))


def _task(task: Task, place: TaskData, name_scenario: bool) -> Element:
    hurts = f"hurts {counted(task.conversations, 'conversation')}" if task.conversations else None
    facts = [task.scenario if name_scenario else None, hurts, task.defect_class, f"for the {task.owner}", task.where]
    summary = one_line(task.summary)
    target = tag("b", "", task.target) if summary.startswith(task.target) else None
    words = [target, summary.removeprefix(task.target)]
    line = _task_line(task.priority, task.priority, words, one_line(" · ".join(filter(None, facts))))
    opener = link("task", line, scenario=task.scenario, row=place.row, family=place.family, finding=place.finding)
    return tag("li", "", opener)


def _task_line(badge: str, priority: str, words: Sequence[Child], facts: str | None) -> list[Child]:
    """What the lists of tasks and of doubts show of one."""
    mark = tag("span", f"priority {priority}", badge)
    return [mark, " ", tag("span", "summary", words), " ", tag("span", "facts", facts)]


def _findings_card(
    noun: str, heading: str, scenarios: Sequence[ScenarioData], is_listed: Callable[[FindingData], bool]
) -> Element | None:
    """The commonest first."""
    found = [
        (scenario.id, cell, finding)
        for scenario in scenarios
        for cell in scenario.cells
        for finding in cell.findings
        if is_listed(finding)
    ]
    items = []
    for scenario, cell, finding in sorted(found, key=lambda one: -one[-1].count)[:LISTED]:
        words: list[Child] = [tag("b", "", one_line(cell.id)), f" ({one_line(cell.family)}): {finding.message}"]
        facts = f"{finding.check} · {counted(finding.count, 'time')}"
        line = _task_line("?" if finding.outcome == "doubt" else "✗", "P2", words, facts)
        opener = link("task", line, scenario=scenario, row=cell.id, family=cell.family, finding=finding.key)
        items.append(tag("li", "", opener))
    return card(f"{noun}s", heading, folded_list(items, SHOWN_TASKS, noun, len(found))) if found else None


def _lost_slots(scenarios: Sequence[ScenarioData]) -> Element | None:
    """A loss counts once, in the turn where it happened."""
    losses: Counter[str] = Counter()
    for finding in (finding for scenario in scenarios for cell in scenario.cells for finding in cell.findings):
        if finding.slot and finding.is_remembered and finding.outcome == "cause":
            losses[finding.slot] += finding.count
    if not losses:
        return None
    ranked, items = sorted(losses.items(), key=lambda item: (-item[1], item[0])), []
    for slot, count in ranked[:LISTED]:
        bar = tag("span", "bar", tag("i", "failed", style=f"width:{100 * count / ranked[0][1]:.1f}%"))
        name, number = tag("span", "name", one_line(slot)), tag("b", "", f"{count:,}")
        items.append(tag("li", "", link("ranked", name, " ", bar, number, slot=slot)))
    note = tag("p", "quiet", "Turns in which the value went missing or wrong.")
    return card("slots", "Slots lost most", note, folded_list(items, SHOWN_SLOTS, "slot", len(ranked)))


def _timings(judgement: Judgement) -> Element | None:
    if not (table := timing_cells(judgement)):
        return None
    header = tag("tr", "", [tag("th", "", name) for name in table[0]])
    rows = [tag("tr", "", [tag("td", "", cell) for cell in row]) for row in table[1:]]
    return card("timings", TIMINGS_HEADING, tag("div", "timings", tag("table", "", header, rows)))
