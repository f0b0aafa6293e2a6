"""`treeaccept draft`"""

from pathlib import Path

import click

from treeaccept.authoring.drafting import draft_trees
from treeaccept.cli import options
from treeaccept.cli.telling import tell_written
from treeaccept.project import load_project


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@click.option(
    "--id", "name", default="draft", show_default=True, metavar="ID", help="For turns with no `scenario` tag."
)
@options.trees
@options.families
@options.plugins
@options.log_format
def draft(
    results: tuple[Path, ...],
    name: str,
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    format: str | None,
) -> None:
    """Write a first tree from logs, with its wordings unless users speak freely. Never overwrites.

    RESULTS are files or folders; by default, reports/turns. Each guess is marked REVIEW.
    Its guesses about tools are added to treeaccept.yaml.
    """
    project = load_project(trees=trees, families=families, plugins=plugins, needs_trees=False)
    tell_written(
        draft_trees(project, results, name, format), "Next: check each line marked REVIEW, then `treeaccept lint`."
    )
