"""UX packs: their format, `bind`, and their advisory rows."""

import re
import shutil
from pathlib import Path

import pytest
from support import healthy, held
from ux import (
    BIND,
    CLICK,
    OBSERVED,
    PACK,
    PLANNED,
    REVISION,
    STEP,
    altered,
    finding,
    loaded,
    priorities,
    rows_of,
    save,
    write_observation,
)

pytestmark = pytest.mark.usefixtures("workspace")
OTHER = "c" * 40
HELP = CLICK | {"actor": "observer", "action": "reload"}
REPAIR = {"step": "save", "action": "reload"}
FAILING = {"steps.0.outcomes.0.status": "fail", "dimensions.0.outcome": "fail", "findings.0": finding("S0")}


def codes(cli, *command):
    """Of a rejection, which exports nothing and is kept beside the run."""
    done = cli(*(command or BIND), "--export", "public")
    kept = loaded(OBSERVED / "binding.json")
    assert (done.exit_code, Path("public").exists(), kept["bound"]) == (2, False, False)
    assert all(rejection["reason"] for rejection in kept["rejections"])
    told = set(re.findall(r"(?m)^\S+ (\w+): ", done.stderr))
    assert told == {rejection["code"] for rejection in kept["rejections"]}
    return told


def test_a_clean_run_binds_and_exports_no_path_or_raw_file(cli):
    write_observation({"findings.0": finding()})
    assert cli(*BIND, "--export", "public").exit_code == 0
    assert loaded(OBSERVED / "binding.json")["bound"]
    [file] = Path("public").iterdir()
    text = file.read_text()
    assert all(word in text for word in ("Stored once.", "The label is vague.", '"shot"'))
    assert not any(word in text for word in ("save.png", "bytes of", str(Path.cwd())))


@pytest.mark.parametrize(
    ("changes", "log"),
    [
        ({"observer.repairs.0": REPAIR}, [CLICK, HELP]),
        ({"observer.retries": 1}, [CLICK, CLICK | {"attempt": 2}, CLICK | {"attempt": 2}]),
        ({"observer.actions": 4, "observer.seconds": 60}, [CLICK] * 4),
        ({"steps.0.artifacts": [], "steps.0.outcomes.0.status": "blocked"}, [CLICK]),
        ({"dimensions.4.artifacts": [], "dimensions.4.outcome": "blocked"}, [CLICK]),
        ({"artifacts.2.path": "shots\\save.png", "artifacts.1.path": "shots/../state.json"}, [CLICK]),
    ],
)
def test_what_is_declared_blocked_or_just_within_budget_binds(cli, changes, log):
    write_observation(changes, log)
    assert cli(*BIND).exit_code == 0


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("duplicate_id", {"pack": {"journeys.1": PLANNED | {"goal": "Another."}}}),
        ("duplicate_id", {"pack": {"journeys.0.steps.1": STEP | {"action": "Again."}}}),
        ("duplicate_id", {"changes": {"findings": [finding(), finding("S2")]}}),
        ("duplicate_id", {"changes": {"steps.1": {"id": "save"}}}),
        ("unknown_fixture", {"pack": {"journeys.0.fixture_ref": "one"}}),
        ("unresolved_requirement", {"changes": {"steps.0.artifacts": ["log", "film"]}}),
        ("unresolved_requirement", {"changes": {"dimensions.0.artifacts": ["state"]}}),
        ("unresolved_requirement", {"changes": {"dimensions.1.artifacts": ["film"]}}),
        ("unresolved_requirement", {"changes": {"dimensions.2.artifacts": ["shot"]}}),
        ("unresolved_requirement", {"changes": {"dimensions.3.artifacts": ["log", "state"]}}),
        ("missing_artifact", {"changes": {"artifacts.0.path": "gone.jsonl"}}),
        ("missing_artifact", {"changes": {"artifacts.2.path": "shots"}}),
        ("missing_artifact", {"changes": {"artifacts.2.path": "x" * 5000}}),
        ("missing_artifact", {"changes": {"findings.0": finding(artifacts=["ghost"])}}),
        ("digest_mismatch", {"changes": {"artifacts.0.sha256": "0" * 64}}),
        *[
            ("unsafe_path", {"changes": {"artifacts.1.path": path}})
            for path in ("../seen/state.json", "shots/../../x", "..\\x", "/state.json", "C:\\state.json", "C:x", "a\0")
        ],
        ("mixed_revisions", {"changes": {"artifacts.3.source_revision": OTHER}}),
        ("missing_persisted_state", {"changes": {"dimensions.0.artifacts": ["log", "shot"]}}),
        ("static_feel_claim", {"changes": {"dimensions.4.artifacts": ["shot"], "dimensions.4.outcome": "fail"}}),
        ("hidden_repair", {"log": [CLICK, HELP]}),
        ("hidden_repair", {"changes": {"observer.repairs.0": REPAIR}}),
        ("hidden_repair", {"changes": {"observer.repairs.0": REPAIR}, "log": [HELP, HELP]}),
        ("budget_exceeded", {"changes": {"observer.actions": 5}}),
        ("budget_exceeded", {"changes": {"observer.seconds": 60.5}}),
        ("budget_exceeded", {"changes": {"observer.judge_calls": 2}}),
        ("budget_exceeded", {"changes": {"observer.retries": 2}}),
        ("budget_exceeded", {"log": [CLICK] * 5}),
        ("unrecorded_retry", {"log": [CLICK, CLICK | {"attempt": 2}]}),
        ("unknown_step", {"changes": {"judge.0.step": "send"}}),
        ("unknown_step", {"changes": {"findings.0": finding(step="send")}}),
        ("sensitive_export", {"changes": {"findings.0": finding(summary="It shows ann@example.com.")}}),
        ("sensitive_export", {"changes": {"steps.0.outcomes.0.reason": "Sent Bearer " + "aB3x" * 8}}),
        ("invalid", {"changes": {"journey_id": "other"}}),
        ("invalid", {"changes": {"observer.actions": -1}}),
        ("invalid", {"changes": {"steps.0.outcomes.1": {"status": "pass"}}}),
        ("invalid", {"log": [CLICK | {"actor": "robot"}]}),
    ],
)
def test_one_fault_gives_its_code_alone(cli, code, fault):
    write_observation(**fault)
    assert codes(cli) == {code}


def test_another_revision(cli):
    write_observation()
    assert codes(cli, *(OTHER if word == REVISION else word for word in BIND)) == {"revision_mismatch"}
    moved = {f"artifacts.{place}.source_revision": OTHER for place in range(4)}
    write_observation(moved | {"subject.source_revision": OTHER})
    assert codes(cli) == {"revision_mismatch"}


def test_two_artifacts_with_one_id(cli):
    seen = loaded(file := write_observation())
    save(file, altered(seen, {"artifacts.4": seen["artifacts"][3]}))
    assert codes(cli) == {"duplicate_id"}


@pytest.mark.parametrize("name", ["state.json", "shots", "actions.jsonl", "observation.json"])
def test_a_link_may_lead_anywhere_in_the_folder_but_not_out_of_it(cli, name):
    write_observation()
    link = OBSERVED / name
    link.symlink_to(link.rename(OBSERVED / "moved").name)
    assert cli(*BIND).exit_code == 0
    link.unlink()
    link.symlink_to((OBSERVED / "moved").rename(f"{OBSERVED}-too").resolve())
    assert codes(cli) == {"symlink_escape"}


def test_personal_data_is_refused_only_on_export_and_is_not_repeated(cli):
    write_observation({"findings.0": finding(summary="It shows ann@example.com.")})
    assert "ann@" not in cli(*BIND, "--export", "public").output + (OBSERVED / "binding.json").read_text()
    assert cli(*BIND).exit_code == 0


def test_a_pack_binds_without_a_run(cli):
    save("packs/notes.json", altered(PACK, {"journeys.1": PLANNED | {"id": "more", "fixture_ref": "two notes"}}))
    done = cli(*BIND[:6])
    assert (done.exit_code, "unknown_fixture" in done.stderr) == (2, True)
    assert loaded("reports/binding.json")["rejections"][0]["code"] == "unknown_fixture"
    assert cli(*BIND[:6], "two notes").exit_code == cli(*BIND[:6], "--fixture", "two notes").exit_code == 0
    assert loaded("reports/binding.json")["bound"]


def test_an_export_never_replaces_a_users_file(cli):
    write_observation()
    save("public/export.json", {"mine": 1})
    assert cli(*BIND, "--export", "public").exit_code == 2
    assert loaded("public/export.json") == {"mine": 1}


def many(item, count):
    return [item | {"id": f"n{number}"} for number in range(count)]


@pytest.mark.parametrize("suffix", ["json", "yaml"])
@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("schema", [], ["ux-scenario-pack/1", None]),
        ("pack_id", ["0", "a" * 80], ["A", "-a", "a_b", "a" * 81, "a\n", ""]),
        ("status", [], ["Draft", "final"]),
        ("authority", [], ["gating"]),
        ("gate_eligible", [], [True, 0, "false", None]),
        ("local_only", [], [False, 1, "true"]),
        ("extra", [], [1]),
        ("subject.repository", ["A.b/c_d"], ["notes", "a/b/c"]),
        ("subject.source_revision", ["1" * 40], [REVISION.upper(), REVISION[1:], "main"]),
        ("journeys", [many(PLANNED, 20)], [[], many(PLANNED, 21), PLANNED]),
        ("journeys.0.steps", [many(STEP, 30)], [[], many(STEP, 31)]),
        ("journeys.0.goal", [], ["", " ", ["a"]]),
        ("journeys.0.preconditions", [], [[], ["a", "a"], "a", [None]]),
        ("journeys.0.rubric_dimensions", [["feel"]], [["speed"], ["Feel"], ["feel", "feel"]]),
        ("journeys.0.steps.0.evidence_required", [], [[], ["audio"]]),
        ("journeys.0.steps.0.command", [], ["ls"]),
        ("journeys.0.budget.max_actions", [1, 100], [0, 101, 1.5, "5", True]),
        ("journeys.0.budget.max_seconds", [1, 1800], [0, 1801]),
        ("journeys.0.budget.max_judge_calls", [0, 5], [-1, 6, False]),
        ("journeys.0.budget.max_retries", [0, 2], [-1, 3, None]),
    ],
)
def test_types_and_limits(cli, workspace, suffix, key, good, bad):
    for value in (*good, *bad):
        (save if suffix == "json" else workspace.write)(f"packs/p.{suffix}", altered(PACK, {key: value}))
        done = cli("lint", f"packs/p.{suffix}")
        assert done.exit_code == (0 if value in good and type(value) is type(good[0]) else 2), value
        assert done.exit_code == 0 or re.match(rf"packs/p.{suffix}:\d+: ", done.stderr)


@pytest.mark.parametrize("value", [5, True])
def test_in_json_only_a_string_is_a_text(cli, value):
    assert cli("lint", save("pack.json", altered(PACK, {"journeys.0.goal": value}))).exit_code == 2


def test_lint_finds_duplicate_ids(cli, workspace):
    save("packs/a.json", PACK)
    workspace.write("packs/b.yaml", PACK)
    assert cli("lint", "packs").exit_code == 0
    save("packs/c.json", altered(PACK, {"journeys.0.steps.1": STEP}))
    done = cli("lint", "packs")
    assert done.exit_code == 1
    assert "duplicate step id `save`" in done.output and "duplicate id `notes`" in done.output


def bound(cli, workspace, changes=()):
    write_observation(changes)
    assert cli(*BIND).exit_code == 0
    return workspace.run(turns=healthy())


def test_steps_and_dimensions_are_rows(cli, workspace):
    bound(cli, workspace, {"dimensions.4": None, "dimensions.3.outcome": "blocked", "dimensions.2.outcome": "fail"})
    statuses = [(name, row["status"]) for name, row in rows_of("notes/keep").items()]
    assert statuses[:2] == [("save", "pass"), ("rubric:effectiveness", "pass")]
    assert [status for _, status in statuses[2:]] == ["pass", "fail", "partial", "partial"]


@pytest.mark.parametrize("enough", [True, False])
def test_severity_sets_the_task_and_weak_evidence_softens_no_severe_finding(cli, workspace, enough):
    found = [finding(f"S{level}", id=f"f{level}", evidence_sufficient=enough) for level in range(5)]
    assert bound(cli, workspace, {"findings": found}).exit_code == 0
    statuses = [rows_of("notes/keep")[f"finding:f{level}"]["status"] for level in range(5)]
    assert statuses == ["fail"] * 2 + ["fail" if enough else "partial"] * 3
    assert priorities() == {"finding:f0": "P0", "finding:f1": "P0", "finding:f2": "P1", "finding:f3": "P2"}


def test_a_pack_changes_the_exit_status_of_neither_run_nor_diff(cli, workspace):
    bound(cli, workspace)
    base = shutil.copy("reports/scenario_acceptance_matrix.json", "base.json")
    assert bound(cli, workspace, FAILING).exit_code == cli("diff", base).exit_code == 0
    assert workspace.matrix()["verdict"] == "accepted"
    for folder in ("packs", OBSERVED):
        shutil.rmtree(folder)
    assert workspace.run().exit_code == cli("diff", base).exit_code == 0
    bound(cli, workspace)
    assert workspace.run(turns=healthy(supplier={"state": held(date=None)})).exit_code == 1
    assert workspace.run(turns=[]).exit_code == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: (OBSERVED / "binding.json").unlink(),
        lambda: save(OBSERVED / "binding.json", "[]"),
        lambda: save(OBSERVED / "observation.json", '{"format": 1, "pack'),
        lambda: write_observation({"observer.actions": 3}),
        lambda: write_observation(pack={"journeys.0.goal": "Another."}),
        lambda: write_observation(pack={"subject.source_revision": OTHER}),
    ],
)
def test_a_run_that_is_not_bound_as_it_stands_is_left_out(cli, workspace, spoil):
    bound(cli, workspace)
    spoil()
    done = workspace.run()
    assert (done.exit_code, "is not bound" in done.output) == (0, True)
    assert not any(row["samples"] for row in rows_of("notes/keep").values())


def test_evidence_with_no_observation_yet_is_no_turn_result(workspace):
    write_observation().unlink()
    assert workspace.run(turns=healthy()).exit_code == 0


@pytest.mark.parametrize("changes", [{"gate_eligible": True}, {"journeys.0.steps.1": STEP}])
def test_an_invalid_pack_is_left_out_with_a_warning(workspace, changes):
    save("packs/notes.json", altered(PACK, changes))
    done = workspace.run(turns=healthy())
    assert (done.exit_code, "packs/notes.json:" in done.output) == (0, True)
    assert [scenario["id"] for scenario in workspace.matrix()["scenarios"]] == ["inventory"]
