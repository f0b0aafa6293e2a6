"""At the end of a session: save the turns, judge all results, and write the matrix."""

import click
import pytest

from treeaccept.errors import InputError
from treeaccept.privacy import mask
from treeaccept.pytest_plugin import GATE, Gatherer, project_of
from treeaccept.pytest_plugin.saving import save_planned, save_recorded
from treeaccept.reports.terminal import summary
from treeaccept.text.printable import counted, printable


def finish(session: pytest.Session, gathered: Gatherer) -> tuple[str, bool]:
    """What to print, and whether the session may still pass."""
    try:
        report, fault = _save_and_judge(session, gathered)
    except InputError as error:
        return printable(mask(str(error))), False
    if fault and session.config.getoption(GATE):
        return f"{report}\n\n{GATE} fails: {printable(mask(fault))}".strip(), False
    return report, True


def _save_and_judge(session: pytest.Session, gathered: Gatherer) -> tuple[str, str | None]:
    """The report, and why the gate would fail."""
    ran = {test: found for test, found in gathered.played.items() if test in gathered.called}
    planned = {test: found for test, found in gathered.played.items() if "planned" in found}
    fault = _unplayed(gathered, [test for test in planned if test not in ran])
    if not any(found["turns"] for found in ran.values()):
        return "", fault or "no test recorded a turn; use `record_turn`, or give a tree an `assistant` fixture"

    project = project_of(session.config)
    save_recorded(project, session, gathered, {test: ran[test]["turns"] for test in ran if test not in planned})
    left_out = save_planned(project, [ran[test] for test in sorted(planned) if test in ran])
    if not project.scenarios:
        return "The turns are saved. `treeaccept draft` writes a tree from them.", "there is no tree to judge them by"
    result = project.judge()
    result.write(project.out)
    if left_out and not fault:
        fault = f"this session left out {counted(left_out, 'planned conversation')}; run them all"
    return click.unstyle(summary(result)), fault or (
        None if result.matrix.verdict == "accepted" else "the verdict is not accepted"
    )


def _unplayed(gathered: Gatherer, tests: list[str]) -> str | None:
    if not tests:
        return None
    skip = gathered.skipped.get(tests[0])
    reason = f"skipped: {skip}" if skip else "the `assistant` fixture failed"
    return f"{counted(len(tests), 'planned conversation')} could not be played ({reason})"
