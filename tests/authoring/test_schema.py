"""`schema`, checked with the jsonschema library against the files that are shipped and written."""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft202012Validator
from support import WORDINGS, healthy, held, tree
from ux import BIND, JOURNEY, OBSERVED, PACK, PROFILE, altered, finding, write_journey, write_observation, write_run

from treeaccept.cli import main

REPOSITORY = Path(__file__).parents[2]
PATTERNS = {
    "tree": "trees/*.yaml",
    "wordings": "paraphrase_families/*.yaml",
    "turn": "reports/turns/*.jsonl",
    "profile": "profiles/*.json",
    "journey": "journeys/*.json",
    "run": "reports/runs/*/run.json",
    "pack": "packs/*",
    "observation": "reports/runs/*/observation.json",
    "binding": "reports/runs/*/binding.json",
    "matrix": "reports/scenario_acceptance_matrix.json",
    "routing": "reports/routing.json",
}


@cache
def schemas():
    return json.loads(CliRunner().invoke(main, ["schema"]).stdout)


def errors(kind, text):
    """YAML is taken as an editor takes it: typed by its parser, with dates as text."""
    value = (
        json.loads(text) if text.startswith(("{", "[")) else json.loads(json.dumps(yaml.safe_load(text), default=str))
    )
    return [error.message for error in Draft202012Validator(schemas()[kind]).iter_errors(value)]


def kinds_checked_in(*projects):
    kinds = set()
    for kind, pattern in PATTERNS.items():
        for file in (file for project in projects for file in project.glob(pattern)):
            text = file.read_text(encoding="utf-8")
            for record in text.splitlines() if kind == "turn" else [text]:
                assert errors(kind, record) == [], file
                kinds.add(kind)
    return kinds


def test_each_kind_has_a_valid_schema(cli):
    assert json.loads(cli("schema", "tree").stdout) == schemas()["tree"]
    assert cli("schema", "trea").exit_code == 2
    for schema in schemas().values():
        Draft202012Validator.check_schema(schema)


def test_shipped_files_fit():
    assert kinds_checked_in(REPOSITORY, *(REPOSITORY / "examples").iterdir()) == set(PATTERNS)


def test_written_files_fit(cli, workspace):
    workspace.load(wordings=WORDINGS)
    write_journey()
    write_run(twice={"result": "met"})
    write_observation({"findings.0": finding()})
    assert cli(*BIND, "--export", "public").exit_code == 0
    workspace.run(turns=healthy())
    shutil.copy("reports/scenario_acceptance_matrix.json", "base.json")
    workspace.run(turns=healthy(supplier={"state": held(date=None)}))
    for kind, command in {"diff": "diff base.json", "plan": "plan", "task": "tasks --next", "routing": "tasks"}.items():
        assert errors(kind, cli(*command.split(), "--format", "json").stdout) == []
    assert errors("export", Path("public/export.json").read_text()) == []
    for command in ("init starter", "init starter --journeys", "new tree a", "new profile b", "new journey c"):
        assert cli(*command.split()).exit_code == 0
    folders = ["--trees", "drafted/trees", "--families", "drafted/paraphrase_families"]
    assert cli("draft", "reports/turns", *folders).exit_code == 0
    (OBSERVED / "state.json").unlink()
    assert cli(*BIND).exit_code == 2
    assert kinds_checked_in(Path(), Path("starter"), Path("drafted")) == set(PATTERNS)


def test_what_an_editor_types_differently_still_fits():
    assert errors("wordings", "wordings: {stock: {canonical: [yes, 42, 2020-03-31], colloquial: no}}") == []
    assert errors("config", "results: logs\nread: {user: q}\nslots: {date: {aliases: [on]}}") == []


@pytest.mark.parametrize(
    ("kind", "value", "changes"),
    [
        ("tree", tree(), {"edges.0.invarients": {}}),
        ("tree", tree(), {"nodes.stock.role": "rot"}),
        ("tree", tree(), {"primary_path": None}),
        ("tree", tree(), {"primary_path": "stock"}),
        ("wordings", {"wordings": WORDINGS}, {"scenaro": "x"}),
        ("config", {"read": {}}, {"read.usr": "q"}),
        ("turn", healthy()[0], {"conversation": None}),
        ("profile", PROFILE, {"goal": []}),
        ("journey", JOURNEY, {"passCriteria.0.requiredEvidence": ["photo"]}),
        ("pack", PACK, {"gate_eligible": True}),
        ("pack", PACK, {"journeys.0.preconditions": ["a", "a"]}),
        ("pack", PACK, {"journeys.0.budget.max_retries": 3}),
    ],
)
def test_a_typo_does_not_fit(kind, value, changes):
    assert not errors(kind, json.dumps(value)) and errors(kind, json.dumps(altered(value, changes)))
