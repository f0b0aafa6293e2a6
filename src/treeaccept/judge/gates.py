"""A scenario's score, and the seven gates that it must pass."""

from collections.abc import Iterable
from fractions import Fraction

from treeaccept.judge.rows import Cell
from treeaccept.text.printable import some_of
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.matrix import Task

PASS_MARK = 80
_SHOWS_IN_ANSWER = ("usefulness", "answer_shape", "evidence", "error")


def score_of(rows: Iterable[tuple[int, int, int]]) -> int:
    """From each row's weight, passed samples and samples."""
    total, earned = 0, Fraction()
    for weight, passed, samples in rows:
        total += weight
        earned += weight if passed == samples > 0 else Fraction(weight * passed, samples or 1)
    return int(100 * earned / total) if total else 0


def gate_faults(scenario: Scenario, cells: list[Cell], score: int, tasks: list[Task]) -> dict[str, str]:
    """For each gate, why it fails; empty where it holds."""
    critical = [cell for cell in cells if cell.critical]
    nodes = [cell for cell in critical if cell.kind == "node"]
    direct = [cell for cell in nodes if scenario.tree.nodes[cell.target].direct_answer]
    urgent = list(dict.fromkeys(task.target for task in tasks if task.priority == "P0"))
    return {
        "score": f"{score} is below {PASS_MARK}" if score < PASS_MARK else "",
        "no_unresolved_p0": f"P0 on {some_of(urgent, 4)}" if urgent else "",
        "critical_edges_pass": _at("not passing", (c for c in critical if c.kind == "edge" and c.status != "pass")),
        "critical_families_pass": _at("not passing", (cell for cell in nodes if cell.status != "pass")),
        "no_heuristic_masking": _at(
            "a guess, or no evidence,", (c for c in cells if c.kind == "node" and any(s.masked for s in c.sources))
        ),
        "direct_answer_ok": _failed_or_unjudged(cells, ("direct_answer",), direct),
        "business_usefulness_ok": _failed_or_unjudged(cells, _SHOWS_IN_ANSWER, nodes),
    }


def _failed_or_unjudged(cells: list[Cell], checks: tuple[str, ...], must_be_judged: list[Cell]) -> str:
    """The first of `checks` is the one that must have been judged."""
    failing = (cell for cell in cells if any(entry.failed and entry.check in checks for entry in cell.entries))
    unjudged = (
        cell
        for cell in must_be_judged
        if sum(entry.count for entry in cell.entries if entry.check == checks[0] and not entry.failed) >= cell.samples
    )
    return "; ".join(filter(None, (_at("fails", failing), _at("not judged", unjudged))))


def _at(what: str, cells: Iterable[Cell]) -> str:
    targets = list(dict.fromkeys(cell.target for cell in cells))
    return f"{what} on {some_of(targets, 4)}" if targets else ""
