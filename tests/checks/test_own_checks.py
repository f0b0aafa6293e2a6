"""A user's check is one class, and needs no further code."""

import json
import os
import re
import subprocess
import sys
from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

import pytest
from processes import run_module
from support import REPORTS, conversation, healthy, tree

import treeaccept

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8")
PLUGIN = re.search(r"(?s)```python\n(.*?)```", PAGE)[1]
Done = namedtuple("Done", "returncode stdout")
WITH_KEY = tree(edges={"stock->supplier": {"same_currency": ["USD", "EUR"]}})
SWITCHED = {
    "stock": {"answer": "Oak desk and Pine shelf are in stock, priced in USD."},
    "supplier": {"answer": "Northwood supplied it, and was paid in EUR."},
}


def command(*words):
    """In a process of its own, since a plugin stays imported."""
    return Done(*run_module("treeaccept", *words))


@pytest.fixture
def project(workspace):
    workspace.write("my_checks.py", PLUGIN)
    workspace.write(workspace.TREE, WITH_KEY)
    workspace.write(workspace.TURNS, healthy(**SWITCHED))
    return workspace


def test_its_key_is_refused_without_it(project):
    done = project.run()
    assert done.exit_code == 2
    assert "unknown key `same_currency`" in done.stderr


def test_it_shows_in_the_matrix_the_tasks_and_the_schema(project):
    assert command("run", "--plugin", "my_checks").returncode == 1
    assert "same_currency: USD, EUR" in project.markdown()
    [task] = project.routing()["tasks"]
    assert task["summary"] == "stock->supplier (colloquial): the currency USD became EUR"
    assert "--plugin my_checks" in task["check_command"]
    schema = json.loads(command("schema", "tree", "--plugin", "my_checks").stdout)
    assert "same_currency" in schema["$defs"]["Invariants"]["properties"]


@pytest.mark.parametrize("base", REPORTS[:2])
@pytest.mark.parametrize("left", [None, ["USD"]])
def test_removing_it_fails_the_diff(project, cli, base, left):
    project.write(project.TURNS, healthy())
    assert command("run", "--plugin", "my_checks", "--out", "base").returncode == 0
    project.write(project.TREE, tree(edges={"stock->supplier": {"same_currency": left}}))
    assert command("run", "--plugin", "my_checks").returncode == 0
    done = cli("diff", f"base/{base}")
    assert done.exit_code == 1
    assert re.search(r"Weakened acceptance\n.*same_currency: .*EUR was removed", done.stdout)


def test_an_installed_package_brings_it_by_an_entry_point(project):
    project.write("site/their_checks.py", PLUGIN)
    project.write("site/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1\n")
    project.write(
        "site/theirs-1.dist-info/entry_points.txt", "[treeaccept.checks]\nmoney = their_checks:SameCurrency\n"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(project.root / "site"), *sys.path])}
    done = subprocess.run([sys.executable, "-m", "treeaccept", "run"], capture_output=True, text=True, env=env)
    assert "the currency USD became EUR" in done.stdout


def test_it_gives_the_same_bytes_in_several_processes(project):
    project.write(project.TURNS, [turn for n in range(40) for turn in conversation(name=f"c{n}", **SWITCHED)])
    for jobs in "13":
        command("run", "--plugin", "my_checks", "--jobs", jobs, "--out", jobs)
    assert project.reports("1") == project.reports("3")
    assert "became EUR ×40" in project.reports("3")[REPORTS[0]].decode()


def check_that(verdict, **attributes):
    own = {"name": "own", "stage": treeaccept.Stage.USEFULNESS, "defect_class": "business_utility_gap"}
    return type("Own", (treeaccept.Check,), own | attributes | {"run": lambda self, step: verdict(step)})


def test_the_api_takes_a_check_with_a_typed_key_and_masks_what_it_says(workspace):
    def too_long(step):
        words = set(step.observation.answer.split())
        if len(words) > step.asks["max_words"]:
            return treeaccept.failed(f"too long: {step.observation.answer}", actual=words)
        return None

    check = check_that(too_long, keys=(treeaccept.Key("max_words", type=int | None, default=None),))
    workspace.write(workspace.TREE, tree(aging={"max_words": 6}))
    evidence = [{"days": 29, "counted_by": "pat@example.com"}]
    long_answer = {"answer": "It has lain 29 days, says pat@example.com today.", "evidence": evidence}
    workspace.write(workspace.TURNS, healthy(aging=long_answer))
    result = treeaccept.load_project(checks=[check]).judge(jobs=2)
    assert [task.id for task in result.tasks] == ["inventory/aging/business_utility_gap"]
    assert "max_words: 6" in result.markdown()
    assert "too long: It has lain 29 days, says [email" in result.tasks[0].summary
    assert "pat@" not in repr(result.tasks)


@pytest.mark.parametrize(
    ("check", "told"),
    [
        (check_that(lambda step: 1 / 0), "<turns>:1: the check `own` broke on this turn (ZeroDivisionError"),
        (check_that(lambda step: "bad"), "`run` must return nothing"),
        (check_that(print, name="scope"), "another check is named `scope`"),
        (check_that(print, defect_class="business_gap"), "did you mean `business_utility_gap`"),
        (check_that(print, stage=3), "has no `stage`"),
        (check_that(print, keys=(treeaccept.Key("must_say"),)), "the key `must_say` is taken"),
    ],
)
def test_a_faulty_check_is_named(workspace, check, told):
    with pytest.raises(treeaccept.InputError, match=re.escape(told)):
        treeaccept.load_project(checks=[check]).judge_turns(healthy())


@pytest.mark.parametrize(("module", "told"), [("no_such_module", "cannot be imported"), ("json", "defines no")])
def test_a_module_that_brings_nothing_is_refused(workspace, module, told):
    done = workspace.run("--plugin", module, turns=healthy())
    assert (done.exit_code, told in done.stderr) == (2, True)


@pytest.mark.parametrize("file", ["treeaccept.yaml", "trees/inventory.yaml"])
def test_no_file_can_name_a_plugin(workspace, file):
    workspace.write(file, (tree() if "trees" in file else {}) | {"plugins": ["my_checks"]})
    assert "unknown key `plugins`" in workspace.run(turns=healthy()).stderr


def test_a_check_may_be_a_dataclass(workspace):
    @dataclass
    class Brief(treeaccept.TreelessCheck):
        most: int
        name, stage, defect_class = "brief", treeaccept.Stage.USEFULNESS, "business_utility_gap"

        def run(self, step):
            return treeaccept.failed("the answer is long") if len(step.observation.answer) > self.most else None

    workspace.write(workspace.TREE, tree())
    verdicts = [treeaccept.load_project(checks=[Brief(most)]).judge_turns(healthy()).accepted for most in (5, 500)]
    assert verdicts == [False, True]
