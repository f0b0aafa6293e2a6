"""`treeaccept init`"""

from pathlib import Path

import click

from treeaccept.authoring.creating import init_journeys, init_project
from treeaccept.cli import options
from treeaccept.cli.telling import tell_written


@click.command()
@click.argument("folder", type=options.PATH, default=".")
@click.option("--journeys", is_flag=True, help="Write a tester profile and a user journey instead.")
def init(folder: Path, journeys: bool) -> None:
    """Write a small starter project. Never overwrites."""
    if journeys:
        tell_written(
            init_journeys(folder), "Next: edit them, put your tester's runs in reports/runs, and `treeaccept run`."
        )
    else:
        tell_written(init_project(folder), "Next: `treeaccept run` judges the sample results.")
