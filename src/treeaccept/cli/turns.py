"""`treeaccept turns`"""

import sys
from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.files import json_line
from treeaccept.project import load_project


@click.command()
@click.argument("results", nargs=-1)
@options.trees
@options.families
@options.plugins
@options.log_format
def turns(
    results: tuple[str, ...], trees: Path | None, families: Path | None, plugins: tuple[str, ...], format: str | None
) -> None:
    """Print turn results as they were understood, as native JSON lines.

    Where there are trees, each turn has the node and family that it was bound to.
    """
    project = load_project(trees=trees, families=families, plugins=plugins, needs_trees=False)
    for turn in project.turns(*results, format=format):
        sys.stdout.write(json_line(turn))
