"""The skill for coding agents."""

import re
from pathlib import Path

import pytest
from ux import save

SKILL = (Path(__file__).parents[2] / "skills" / "treeaccept-author" / "SKILL.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_its_examples_pass_lint(cli):
    examples = re.findall(r"(?ms)^`(\S+)`\n\n```\w+\n(.*?)^```", SKILL)
    assert len(examples) == SKILL.count("```") / 2 > 0
    for path, text in examples:
        save(path, text)
    assert cli("lint").output == "No findings.\n"


def test_every_command_and_flag_that_it_names_exists(cli):
    helps = []
    for command, rest in re.findall(r"`treeaccept (new \w+|\w+)([^`]*)`", SKILL):
        done = cli(*command.split(), "--help")
        assert done.exit_code == 0 and set(re.findall(r"--[\w-]+", rest)) <= set(done.output.split()), command
        helps += done.output.split()
    assert set(re.findall(r"--\w[\w-]+", SKILL)) <= set(helps)


def test_it_is_installed_and_updated_without_losing_edits(cli):
    file = Path(".claude/skills/treeaccept-author/SKILL.md")
    assert cli("skill").exit_code == 0
    assert "Wrote" not in cli("skill").output
    for edit in ("mine", "mine too"):
        save(file, edit)
        assert cli("skill").exit_code == 0
    assert [found.read_text(encoding="utf-8") for found in sorted(file.parent.iterdir())] == [SKILL, "mine", "mine too"]
    assert cli("skill", "agents").exit_code == 0 and Path("agents/treeaccept-author/SKILL.md").is_file()
