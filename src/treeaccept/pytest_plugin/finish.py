"""At the end of a session: save the turns, judge all results, and write the matrix."""

from collections import Counter
from pathlib import Path
from typing import Any

import click
import pytest

from treeaccept.errors import InputError
from treeaccept.files import write_files
from treeaccept.live.recording import repeat_name, rewritten, save_played
from treeaccept.live.selection import results_folder
from treeaccept.privacy import mask, mask_credentials
from treeaccept.project import Project, load_project
from treeaccept.pytest_plugin import project_root
from treeaccept.pytest_plugin.recorder import SEPARATOR
from treeaccept.reports.terminal import summary
from treeaccept.settings import PYTEST_FILE
from treeaccept.text.printable import printable

Played = dict[str, dict[str, Any]]  # by test
_FILTERS = ("keyword", "markexpr", "lf", "deselect", "ignore", "ignore_glob", "stepwise")


def finish(config: pytest.Config, played: Played) -> tuple[str, bool]:
    """What to print, and whether the session may still pass."""
    try:
        project = load_project(project_root(config), needs_trees=False)
        _save_planned(project, {test: found for test, found in played.items() if "planned" in found})
        _save_recorded(project, config, {test: found for test, found in played.items() if "planned" not in found})
        if not project.scenarios:
            return "The turns are saved. There is no tree yet; `treeaccept draft` writes one from them.", True
        result = project.judge()
        result.write(project.out)
    except InputError as error:
        return printable(mask(str(error))), False
    return click.unstyle(summary(result)), result.accepted or not config.getoption("--treeaccept-gate")


def _save_planned(project: Project, played: Played) -> None:
    if played:
        from treeaccept.live.planner import plan_scenarios

        planned = plan_scenarios(project.scenarios.values()).conversations
        plays, turns = Counter[str](), []
        for _, found in sorted(played.items()):  # several assistants count as repeats, so that none hides another
            plays[found["planned"]] += 1
            name = repeat_name(found["planned"], plays[found["planned"]])
            turns += [turn | {"conversation": name} for turn in found["turns"]]
        save_played(results_folder(project), planned, [c for c in planned if c.id in plays], turns)


def _save_recorded(project: Project, config: pytest.Config, played: Played) -> None:
    """Old turns go if their test ran, or if it is gone from a file or folder that was run whole."""
    filtered = any(config.getoption(name, None) for name in _FILTERS)
    run_whole = [] if filtered else [(config.invocation_params.dir / arg).resolve() for arg in config.args]
    tests = set(map(mask_credentials, played))  # as the file spells them

    def is_stale(conversation: str) -> bool:
        file = Path(config.rootpath, conversation.partition("::")[0]).resolve()
        ran = conversation in tests or conversation.rpartition(SEPARATOR)[0] in tests
        return ran or ("::" in conversation and (not file.exists() or any(map(file.is_relative_to, run_whole))))

    file = results_folder(project) / PYTEST_FILE
    if played or file.exists():
        write_files({file: rewritten(file, is_stale, (turn for found in played.values() for turn in found["turns"]))})
