"""The command line: arguments in, one call, exit status out."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from treeaccept.garbage_collection import collect_seldom

# In the order of use. The summaries stand here, so that `--help` imports no command.
COMMANDS_BY_JOB = {
    "Start from a log": {
        "audit": "Find faults in an agent's log, with no tree and no model.",
        "turns": "Print the turns of a log as they were understood.",
        "draft": "Write a first tree from logs.",
    },
    "Write trees": {
        "init": "Write a small starter project.",
        "new": "Write one new tree, profile or journey.",
        "lint": "Check the files that you write.",
        "schema": "Print the JSON Schema of a kind of file.",
        "skill": "Install the skill for coding agents.",
    },
    "Record": {
        "plan": "List the conversations that cover the trees.",
        "drive": "Play them against a live assistant, and record the turns.",
        "review": "Let a model read what the rules cannot, and check what it says.",
        "bind": "Tie a UX pack to a revision and a run's evidence.",
    },
    "Judge and fix": {
        "run": "Judge the recorded turns, and write the matrix.",
        "show": "Print the conversations that fail a task, a node or an edge.",
        "tasks": "Print a brief for each fault to fix.",
    },
    "Keep it good": {
        "mutate": "Find the faults that the trees would miss.",
        "known": "Note one finding as known, so that it blocks nothing.",
        "diff": "Compare with an earlier matrix, and fail if anything got worse.",
    },
}
MODULES = {
    "start": ("audit", "turns", "draft"),
    "write": ("init", "new", "lint", "schema", "skill", "bind"),
    "drive": ("plan", "drive"),
    "review": ("review",),
    "judge": ("run", "show", "tasks"),
    "keep": ("mutate", "known", "diff"),
}
COMMANDS = [name for commands in COMMANDS_BY_JOB.values() for name in commands]
SHOWN_PROBLEMS = 50


class _Commands(click.Group):
    """Imports only the module of the command that runs, and turns every failure to judge into exit status 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((module for module, names in MODULES.items() if cmd_name in names), None)
        return getattr(import_module(f"treeaccept.cli.{module}"), cmd_name) if module else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, commands in COMMANDS_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        collect_seldom()
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except Exception as error:
            if os.environ.get("TREEACCEPT_DEBUG"):
                raise
            _complain(error)
            ctx.exit(2)


def _complain(error: Exception) -> None:
    from treeaccept.cli.telling import safe_line
    from treeaccept.errors import InputError
    from treeaccept.text.printable import some_of

    lines = [f"treeaccept: internal error: {error!r}; set TREEACCEPT_DEBUG=1 for a traceback, and report it"]
    if isinstance(error, InputError):
        lines = [str(problem) for problem in error.problems]
    click.echo(some_of([safe_line(line) for line in lines], SHOWN_PROBLEMS, "\n"), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="treeaccept")
def main() -> None:
    """Acceptance for assistants that get follow-up questions.

    With a log at hand, start with `treeaccept audit LOG`; with none, with `treeaccept init`.

    Exit status: 0 if all is well, 1 if something was judged and found wanting, 2 if it could not be judged.
    """
