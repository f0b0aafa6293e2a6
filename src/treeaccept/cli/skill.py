"""`treeaccept skill`"""

from pathlib import Path

import click

from treeaccept.authoring.creating import install_skill
from treeaccept.cli import options
from treeaccept.cli.telling import tell_written


@click.command()
@click.argument("folder", type=options.PATH, default=".claude/skills")
def skill(folder: Path) -> None:
    """Install the skill for coding agents, or bring it up to date.

    FOLDER is where your agent looks for skills; by default, .claude/skills. A copy that differs is kept beside it.
    """
    tell_written(install_skill(folder), "The skill is up to date.")
