"""What a run writes, and what it calls its outcome."""

import shlex
import shutil
from pathlib import Path

import pytest
from support import REPORTS, healthy, held

import treeaccept


@pytest.mark.parametrize(
    "own", ['{"routes": [{"intent": "verdict"}]}', '{"verdict": "human", "tasks": []}', '["verdict"]', '"verdict": 1']
)
def test_a_users_own_routing_json_is_never_replaced(workspace, own):
    file = workspace.write("reports/routing.json", own)
    done = workspace.run(turns=healthy())
    assert (done.exit_code, "routing.json" in done.stderr, file.read_text()) == (2, True, own)


def test_our_own_report_is_replaced_though_a_merge_left_marks_in_it(workspace):
    workspace.run(turns=healthy())
    file = Path("reports/routing.json")
    before = file.read_text()
    file.write_text(before.replace('  "verdict"', '<<<<<<< HEAD\n  "verdict"'))
    assert (workspace.run().exit_code, file.read_text()) == (0, before)


def test_a_run_in_which_nothing_gates_is_not_called_accepted(cli, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "examples/packs", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    done = cli("run")
    assert (done.exit_code, "accepted" in done.output.splitlines()[0].lower()) == (0, False)
    for name in REPORTS:
        assert "nothing_gates" in Path("reports", name).read_text()
    for name in REPORTS[:2]:
        assert cli("diff", shutil.copy(Path("reports", name), name)).exit_code == 0


def test_a_check_command_finds_files_that_share_no_folder_with_the_project(workspace, cli):
    results = workspace.write("logs/run.jsonl", healthy(supplier={"state": held(date=None)}))
    far_away = Path(workspace.root.anchor, "another top folder", "project")
    [task] = treeaccept.load_project(far_away, trees=workspace.root / "trees").judge(results).tasks
    assert task.where.startswith("run.jsonl:")
    command = shlex.split(task.check_command)[1:]
    assert cli(*command).exit_code == 1
    workspace.write("logs/run.jsonl", healthy())
    assert cli(*command).exit_code == 0
