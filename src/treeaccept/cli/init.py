"""`treeaccept init`"""

from pathlib import Path

import click

from treeaccept.api.authoring import init_project
from treeaccept.cli import options
from treeaccept.cli.telling import tell_written


@click.command()
@click.argument("folder", type=options.PATH, default=".")
def init(folder: Path) -> None:
    """Write a small starter project. Never overwrites."""
    tell_written(init_project(folder), "Next: `treeaccept run` judges the sample results.")
