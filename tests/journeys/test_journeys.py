"""User journeys, alone and in one project with a tree and a pack."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from support import conversation, healthy, held
from ux import (
    BIND,
    JOURNEY,
    LOCKED,
    SHOWN,
    TWICE,
    finding,
    loaded,
    priorities,
    rows_of,
    save,
    write_journey,
    write_observation,
    write_run,
)

REAL = Path(__file__).parents[3] / "shared" / "data" / "journeys"
MATRIX = "reports/scenario_acceptance_matrix"
REPORTS = [word for kind in ("html", "xml", "csv", "xlsx") for word in ("--report", f"reports/all.{kind}")]
MET = {"result": "met"}
LOST_DATE = {"state": held(date=None)}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_journey()


@pytest.mark.skipif(not REAL.is_dir(), reason="the sample files are absent")
def test_real_files_are_valid_and_a_pack_is_the_same_in_json_and_yaml(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "profiles")
    for path in (REAL, *REAL.iterdir(), *REAL.glob("*/*")):
        assert cli("lint", path).exit_code == 0, path
    monkeypatch.chdir(tmp_path)
    write_run()
    matrices = []
    for file in (REAL / "packs").iterdir():
        pack = yaml.safe_load(file.read_text())
        revision, fixture = pack["subject"]["source_revision"], pack["journeys"][0]["fixture_ref"]
        assert cli("bind", file, "--revision", revision, "--fixture", fixture).exit_code == 0
        copy = save(f"packs/{file.name}", file.read_text())
        assert cli("run").exit_code == 0
        matrices.append(loaded(f"{MATRIX}.json"))
        copy.unlink()
    assert matrices[0] == matrices[1] and len(matrices[0]["scenarios"]) == 2


@pytest.mark.parametrize("criterion", ["shown", "twice", "locked"])
@pytest.mark.parametrize("result", ["met", "not-met", "blocked", "not-observed", None])
def test_the_verdict_is_derived_whatever_the_run_calls_itself(cli, criterion, result):
    write_run(**{criterion: result and {"result": result}})
    good, bad = ("met", "not-met") if criterion == "shown" else ("not-met", "met")
    status = {good: "pass", bad: "fail"}.get(result, "partial")
    assert cli("run").exit_code == (status != "pass")
    row = rows_of("remind")[criterion]
    assert (row["status"], row["defect_class"]) == (status, "loop_coverage_gap" if status == "partial" else None)
    assert priorities() == (
        {criterion: {"shown": "P0", "twice": "P1", "locked": "P2"}[criterion]} if row["findings"] else {}
    )


@pytest.mark.parametrize(
    ("kind", "has", "lacks"),
    [
        ("videoTimestamp", {"videoTimeMs": 0}, [{"videoTimeMs": None}, {"videoTimeMs": False}, {"videoTimestamp": 5}]),
        ("agentObservation", {"observation": "Seen."}, [{"observation": " "}, {"screenshot": "a.png"}]),
        ("screenshot", {"screenshot": "absent.png"}, [None, {}, {"screenshot": ""}]),
        *[(kind, {kind: "a"}, [{kind: []}]) for kind in ("snapshot", "url", "console", "network", "uiChangeTimeline")],
    ],
)
def test_required_evidence(cli, kind, has, lacks):
    write_journey(passCriteria=[SHOWN | {"requiredEvidence": [kind]}])
    for evidence in (has, *lacks):
        write_run(shown={"evidence": evidence})
        assert cli("run").exit_code == (evidence is not has)


@pytest.mark.parametrize(("required", "code"), [(True, 1), (False, 0)])
def test_evidence_that_the_whole_run_must_have(cli, required, code):
    write_journey(evidenceRequirements=[{"kind": "console", "description": "The log.", "required": required}])
    write_run()
    assert cli("run").exit_code == code
    write_run(twice={"evidence": {"console": "console.txt"}})
    assert cli("run").exit_code == 0


@pytest.mark.parametrize("top", [{"runStatus": "error"}, {"runStatus": "cancelled"}, {"verdict": None}])
def test_an_unfinished_run_passes_nothing(cli, top):
    write_run(top=top)
    assert cli("run").exit_code == 1
    assert {row["passed"] for row in rows_of("remind").values()} == {0}


def test_repeated_runs_show_flakiness(cli):
    for name in "abc":
        write_run(name, twice=MET if name == "b" else {})
    assert "in 1 of 3 runs" in cli("run").output
    row = rows_of("remind")["twice"]
    assert (row["status"], row["passed"], row["samples"]) == ("partial", 2, 3)
    assert row["findings"][0]["where"].startswith("reports/runs/b/run.json:")


def test_a_journey_that_never_ran_is_not_accepted(cli):
    assert cli("run").exit_code == 2
    write_run()
    save("journeys/other.json", JOURNEY | {"id": "other"})
    assert cli("run").exit_code == 1
    assert {row["defect_class"] for row in rows_of("other").values()} == {"loop_coverage_gap"}


def test_quarantine_is_shown_and_does_not_gate(cli):
    write_journey(quarantined=True)
    write_run()
    cli("run")
    base = shutil.copy(f"{MATRIX}.md", "base.md")
    write_run(twice=MET)
    assert cli("run").exit_code == cli("diff", base).exit_code == 0
    assert rows_of("remind")["twice"]["status"] == "fail"


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ({"twise": MET}, "did you mean `twice`"),
        ({"locked": {"id": "twice"}}, "assessed twice"),
        ({"twice": {"result": "yes"}}, "result"),
        ({"top": {"journeyId": "remnd"}}, "did you mean `remind`"),
        ({"top": {"journeyId": None}}, "has no `journeyId`"),
        ({"top": {"schemaVersion": "0.2"}}, "schemaVersion"),
    ],
)
def test_a_bad_run_is_bad_input(cli, fault, told):
    write_run(**fault)
    done = cli("run")
    assert done.exit_code == 2 and told in done.stderr
    assert re.match(r"reports/runs/one/run.json:\d+: ", done.stderr)


@pytest.mark.parametrize("length", [10, 60, 200])
def test_a_run_that_was_cut_off_is_not_passed_over(cli, length):
    write_run("good")
    file = write_run()
    save(file, file.read_text()[:length])
    assert cli("run").exit_code == 2


@pytest.mark.parametrize("folder", ["reports/runs/one", "elsewhere"])
def test_evidence_beside_a_run_is_passed_over_and_turns_are_not(workspace, folder):
    workspace.write(workspace.TURNS, healthy())
    write_run().parent.rename(folder)
    evidence = {
        "events.jsonl": '{"type": "click"}\n',
        "a.png": "PNG",
        "net.csv": "url,status\n/,200\n",
        "x/b.json": "[1]",
    }
    for name, text in evidence.items():
        save(f"{folder}/{name}", text)
    assert workspace.run("reports/turns", folder).exit_code == 0
    file = save(f"{folder}/more.json", conversation(supplier=LOST_DATE))
    assert workspace.run("reports/turns", folder).exit_code == 1
    save(file, file.read_text()[:-9])
    assert workspace.run("reports/turns", folder).exit_code == 2


SAFE = {
    "riskLevel": "destructive",
    "preconditions": ["Only disposable invoices exist.", "Clean up afterwards."],
    "blockerCriteria": [{"id": "stop", "statement": "The invoice is production data."}],
}
LIFECYCLE = {"environment": "local", "setup": {"function": "seed"}, "cleanup": [{"function": "wipe"}]}


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({}, None),
        (SAFE, None),
        (SAFE | {"preconditions": None, "dataLifecycle": LIFECYCLE}, None),
        ({"app": {"name": "A", "baseUrl": "https://A.test:443/x", "allowedOrigins": ["https://a.test/"]}}, None),
        ({"testerProfile": "clark"}, "did you mean `clerk`"),
        ({"app": JOURNEY["app"] | {"allowedOrigins": ["http://localhost:3001"]}}, "add http://localhost:3000"),
        ({"failCriteria": [TWICE | {"id": "shown"}]}, "duplicate criterion id"),
        ({"tasks": JOURNEY["tasks"] * 2}, "duplicate task id"),
        ({"blockerCriteria": None}, "no `blockerCriteria`"),
        *[
            ({"failCriteria": [TWICE | {"statement": text}]}, "too generic")
            for text in ("Something goes wrong.", "It doesn't work!", "The journey fails.", "Что-то пошло не так")
        ],
        ({"passCriteria": [SHOWN | {"requiredEvidence": []}]}, "requires no evidence"),
        (SAFE | {"blockerCriteria": [LOCKED]}, "no blocker for unsafe work"),
        (SAFE | {"preconditions": SAFE["preconditions"][:1]}, "cleanup guidance"),
        (SAFE | {"preconditions": SAFE["preconditions"][1:]}, "disposable-data"),
    ],
)
def test_lint(cli, changes, told):
    write_journey(**changes)
    done = cli("lint")
    assert done.exit_code == bool(told)
    assert not told or re.fullmatch(rf"journeys/remind.json:\d+: .*{told}.*\n1 finding\n", done.output)


@pytest.mark.parametrize(
    "changes",
    [{"tasks": []}, {"failCriteria": None}, {"id": "a b"}, {"risk": "x"}, {"quarantined": "true"}, {"title": 5}],
)
def test_an_invalid_journey_is_refused(cli, changes):
    write_journey(**changes)
    write_run()
    assert cli("lint").exit_code == cli("run").exit_code == 2


@pytest.fixture
def record(cli, workspace):
    """Judges a tree, a journey and a pack together, each with a fault if there is a text to explain it."""

    def record(text=None):
        write_run(
            twice=MET | {"explanation": text} if text else {}, verdict={"uxFindings": [{"title": text or "Slow"}]}
        )
        failed = {"findings.0": finding("S1", summary=text), "steps.0.outcomes.0": {"status": "fail", "reason": text}}
        write_observation(failed if text else {})
        assert cli(*BIND).exit_code == 0
        return workspace.run(*REPORTS, turns=healthy(supplier=LOST_DATE if text else {}))

    return record


def diffed(cli):
    """Against the matrix in base/, which gives the same in both forms."""
    found = [
        cli("diff", f"base/{Path(MATRIX).name}.{form}", f"{MATRIX}.{form}", "--format", "json")
        for form in ("md", "json")
    ]
    assert found[0].stdout == found[1].stdout
    return found[0].exit_code, json.loads(found[0].stdout)


def test_one_matrix_one_routing_and_one_diff(cli, workspace, record):
    assert record().exit_code == 0
    shutil.copytree("reports", "base")
    assert record("It broke.").exit_code == 1
    names = ["inventory", "remind", "notes/keep"]
    assert [scenario["id"] for scenario in workspace.matrix()["scenarios"]] == names
    assert list(priorities()) == ["stock->supplier", "finding:f1", "twice", "save"]
    code, found = diffed(cli)
    assert (code, [cause["scenario"] for cause in found["regressions"]]) == (1, names)

    assert [suite.get("name") for suite in ElementTree.parse("reports/all.xml").iter("testsuite")] == names
    assert {row[0] for row in csv.reader(Path("reports/all.csv").read_text("utf-8-sig").splitlines())} >= set(names)
    assert {row[0] for sheet in openpyxl.load_workbook("reports/all.xlsx") for row in sheet.values} >= set(names)
    assert all(name in Path("reports/all.html").read_text("utf-8") for name in ("remind", "finding:f1"))


def test_a_brief_does_not_ask_for_what_a_fail_criterion_says(cli, record):
    record("It broke.")
    statement = JOURNEY["failCriteria"][0]["statement"]
    write_run(**{JOURNEY["failCriteria"][0]["id"]: {"result": "met"}})
    cli("run")
    assert f"- must not happen: {statement}" in cli("tasks").output


def test_each_brief_has_a_check_that_passes_once_it_is_fixed(cli, record):
    record("It broke.")
    checks = [shlex.split(line)[1:] for line in re.findall(r"```sh\n(.*)", cli("tasks").output)]
    assert [cli(*check).exit_code for check in checks] == [1] * 4
    record()
    assert [cli(*check).exit_code for check in checks] == [0] * 4
    shutil.rmtree("reports/runs")
    assert sum(cli(*check).exit_code == 0 for check in checks) == 1  # the tree's


@pytest.mark.parametrize(
    "changes",
    [{"blockerCriteria": None}, {"passCriteria": [SHOWN | {"requiredEvidence": []}]}, {"quarantined": True}],
)
def test_asking_less_of_a_journey_is_a_weakening(cli, record, changes):
    record()
    shutil.copytree("reports", "base")
    write_journey(**changes)
    write_run(locked=None if "blockerCriteria" in changes else {})
    assert cli("run").exit_code == 0
    code, found = diffed(cli)
    assert (code, found["outcome"], len(found["weakened"])) == (1, "weakened", 1)


def test_hostile_text_stays_harmless_and_masked(cli, record):
    secrets = ["aB3x" * 8, "ann@example.com"]
    record()
    shutil.copytree("reports", "base")
    done = record(f"=1+1 | </script><img src=x> ```\n::error::x \x1b[2J\0 [a](b) Bearer {secrets[0]} {secrets[1]}")
    written = {file.name: file.read_text("utf-8") for file in Path("reports").glob("*.*") if file.suffix != ".xlsx"}
    cells = [cell for sheet in openpyxl.load_workbook("reports/all.xlsx") for row in sheet.rows for cell in row]
    shown = [done, cli("tasks"), cli("diff", f"base/{Path(MATRIX).name}.md", "--format", "md")]
    for text in (*written.values(), *(found.output for found in shown), " ".join(str(cell.value) for cell in cells)):
        assert "[email " in text.replace("\\", "")
        assert not any(bad in text for bad in (*secrets, "\x1b", "\0", "\n::"))
    assert not any(cell.data_type == "f" for cell in cells)
    assert not any(re.search(r"(?<!\\)<img", written[name]) for name in ("all.html", f"{Path(MATRIX).name}.md"))
    assert ElementTree.fromstring(written["all.xml"]).find(".//failure") is not None
    assert diffed(cli)[0] == 1


def test_turning_a_fail_criterion_into_a_pass_criterion_is_a_weakening(cli):
    shutil.copytree(Path(__file__).parents[2] / "examples/journeys", ".", dirs_exist_ok=True)
    shutil.rmtree("reports/runs/monday")
    assert cli("run", "--out", "base").exit_code == 1
    file = Path("journeys/track-order.json")
    journey = json.loads(file.read_text())
    journey["passCriteria"] += journey["failCriteria"]
    journey["failCriteria"] = journey.pop("blockerCriteria")
    file.write_text(json.dumps(journey))
    cli("run")
    assert "wrong-order: changed from fail_criterion" in cli("diff", "base").output.partition("Weakened acceptance")[2]


def test_turns_passes_over_the_runs_of_journeys(cli, record):
    record()
    done = cli("turns")
    assert (done.exit_code, '"node": "stock"' in done.stdout) == (0, True)
