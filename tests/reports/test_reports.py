import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from support import healthy, held, tree

LOST_DATE = healthy(supplier={"state": held(date=None)})
KINDS = ["html", "xml", "csv", "xlsx"]
WORKFLOW, GITLAB = re.findall(r"(?s)```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/ci.md").read_text("utf-8"))


def rows_of(workspace):
    return workspace.matrix()["scenarios"][0]["rows"]


def test_junit_has_a_case_of_its_own_name_for_each_row(workspace):
    assert workspace.run("--report", "out/junit.xml", turns=LOST_DATE).exit_code == 1
    [suite] = ElementTree.parse("out/junit.xml").getroot()
    assert len({case.get("name") for case in suite}) == int(suite.get("tests")) == len(rows_of(workspace))
    assert int(suite.get("failures")) == sum(row["status"] != "pass" for row in rows_of(workspace))
    failure = suite.find("testcase[@name='stock->supplier [colloquial]']/failure")
    assert failure.get("type") == "edge_carryover_gap" and "date 2020-03-31 was lost" in failure.text


def test_junit_is_red_only_when_the_verdict_is(workspace):
    assert workspace.run("--report", "junit.xml", turns=healthy(aging={"intent": "other"})).exit_code == 0
    root = ElementTree.parse("junit.xml").getroot()
    assert (root.get("failures"), root.get("skipped")) == ("0", "1")


def test_csv_and_excel_hold_the_matrix_with_formulas_as_text(workspace):
    workspace.write(workspace.TREE, tree(stock={"meaning": "=1+1"}, aging={"meaning": "{=1+1}"}))
    workspace.run("--report", "m.csv", "--report", "m.XLSX", turns=LOST_DATE)
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    book = openpyxl.load_workbook("m.XLSX")
    header, *cells = book["Matrix"].values
    expected = [(row["id"], row["family"], row["status"]) for row in rows_of(workspace)]
    for records in (lines, [dict(zip(header, row, strict=True)) for row in cells]):
        assert [(r["node or edge id"], r["wording family"], r["status"]) for r in records] == expected
    assert lines[0]["expected business meaning"] == "'=1+1" and cells[0][4] == "=1+1"
    assert {cell.data_type for cell in book["Matrix"]["E"]} == {"s"}
    assert (book["Verdicts"]["B2"].value, book["Tasks"]["A2"].value) == ("not_accepted", "P0")


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_replaces_its_like_with_the_same_bytes_but_never_a_users_file(workspace, kind):
    report = Path(f"report.{kind}")
    workspace.run("--report", report, turns=LOST_DATE)
    first = report.read_bytes()
    assert workspace.run("--report", report).exit_code == 1 and report.read_bytes() == first
    report.write_text("mine")
    assert workspace.run("--report", report).exit_code == 2 and report.read_text() == "mine"


def test_an_unknown_kind_of_report_is_refused(workspace):
    done = workspace.run("--report", "report.pdf", turns=healthy())
    assert done.exit_code == 2 and ".html" in done.stderr and not workspace.reports()


def test_github_gets_annotations_and_a_summary(workspace, monkeypatch):
    assert "::" not in workspace.run(turns=LOST_DATE).output
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(workspace.root.parent))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := workspace.write("summary.md", "Earlier.\n")))
    [(file, line, message)] = re.findall(r"(?m)^::error file=(.*),line=(\d+),title=[^:]*::(.*)", workspace.run().output)
    assert "from: stock" in (workspace.root.parent / file).read_text().splitlines()[int(line) - 1]
    assert message == "stock->supplier (colloquial): date 2020-03-31 was lost"
    assert summary.read_text("utf-8") == "Earlier.\n" + workspace.markdown()

    summary.write_text("x" * (2**20 - 3000))
    workspace.run()
    assert summary.stat().st_size <= 2**20 and "left out for size" in summary.read_text("utf-8")


def test_github_gets_the_first_ten_annotations_of_a_kind_and_the_number_of_the_others(workspace, monkeypatch):
    asked = tree()
    for number, role in enumerate(["critical_child"] * 13 + ["supporting"] * 11):
        asked["nodes"][f"n{number}"] = {"role": role, "meaning": "More", "must_say": ["stock"]}
        asked["edges"].append({"from": "stock", "to": f"n{number}", "invariants": {"scope": ["date"]}})
    workspace.write(workspace.TREE, asked)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    output = workspace.run(turns=LOST_DATE).output
    assert re.findall(r"(?m)^::(\w+)", output) == ["error"] * 10 + ["warning"] * 10 + ["notice"]
    assert "was lost" in re.search(r"(?m)^::error.*", output)[0] and "4 more errors and 1 more warning." in output


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_in_the_docs_passes_actionlint():
    done = subprocess.run(["actionlint", "-"], input=WORKFLOW, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(os.name != "posix", reason="the steps are shell commands")
@pytest.mark.parametrize(("turns", "status"), [(healthy(), 0), (LOST_DATE, 1), ([], 1)])
def test_the_jobs_in_the_docs_gate(workspace, turns, status):
    workspace.run(turns=healthy())
    commit = "git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m"
    history = f"git init -q; git add -A; {commit} base; git tag base; {commit} head"
    subprocess.run(["sh", "-ec", history], check=True)
    workspace.write(workspace.TURNS, turns)
    steps = [step.get("run", "") for step in yaml.safe_load(WORKFLOW)["jobs"]["acceptance"]["steps"]]
    gitlab = yaml.safe_load(GITLAB)["acceptance"]["script"]
    merged = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "base", "CI_MERGE_REQUEST_DIFF_BASE_SHA": "older"}
    detached = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "base"}
    for commands, base in [(steps, {}), (gitlab, merged if turns is LOST_DATE else detached)]:
        script = [f'treeaccept() {{ "{sys.executable}" -m treeaccept "$@"; }}']
        script += [command for command in commands if command.startswith("treeaccept")]
        done = subprocess.run(["sh", "-ec", "\n".join(script)], env=os.environ | base, capture_output=True)
        assert done.returncode == status, done.stderr
