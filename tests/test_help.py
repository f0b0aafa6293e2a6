"""`treeaccept --help`"""

import re
import subprocess
import sys
from pathlib import Path

import treeaccept.cli


def test_the_commands_are_grouped_by_job_in_the_order_of_use(cli):
    text = cli("--help").output
    jobs = re.findall(r"(?m)^(\w.*):\n  (\w+)", text)
    assert jobs == [
        ("Start from a log", "audit"),
        ("Write trees", "init"),
        ("Record", "plan"),
        ("Judge and fix", "run"),
        ("Keep it good", "mutate"),
    ]


def test_every_command_is_listed_once_and_has_its_own_help(cli):
    modules = Path(treeaccept.cli.__file__).parent.glob("[a-z]*.py")
    source = "\n".join(file.read_text("utf-8") for file in modules)
    commands = re.findall(r"(?s)@click\.(?:command|group).*?\ndef (\w+)", source)
    assert sorted(re.findall(r"(?m)^  (\w+)  ", cli("--help").output)) == sorted(commands)
    for command in commands:
        assert cli(command, "--help").exit_code == 0


def test_it_imports_no_command():
    script = "import sys, treeaccept.cli as cli; cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    assert "treeaccept.cli" in done.stdout and "treeaccept.cli." not in done.stdout
