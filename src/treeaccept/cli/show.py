"""`treeaccept show`"""

from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.cli.last_run import recall
from treeaccept.cli.progress import progress_bar
from treeaccept.project import load_project
from treeaccept.reports import ROUTING_JSON
from treeaccept.reports.conversations import failures_text
from treeaccept.settings import load_config
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.failures import failures_of


@click.command()
@click.argument("name", metavar="TASK|TARGET")
@click.argument("results", nargs=-1)
@click.option("--family", multiple=True, metavar="NAME", help="Only this family.")
@click.option(
    "--limit", type=click.IntRange(1), default=3, show_default=True, metavar="N", help="Conversations to print."
)
@click.option("-v", "--verbose", is_flag=True, help="Show every finding, every state, and more of each result.")
@options.trees
@options.families
@options.plugins
@options.log_format
def show(
    name: str,
    results: tuple[str, ...],
    family: tuple[str, ...],
    limit: int,
    verbose: bool,
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    format: str | None,
) -> None:
    """Print the conversations that fail a task, a node or an edge, with their calls.

    TARGET is a node or an edge, as cancel, 'order->cancel' (in quotes) or SCENARIO/cancel. RESULTS and the trees are
    by default those of the last run in this folder.
    """
    last = recall(Path(load_config(Path()).out, ROUTING_JSON))
    project = load_project(
        trees=trees or last.trees, families=families or last.families, plugins=plugins or last.plugins
    )
    nodes = frozenset(node for scenario in project.scenarios.values() for node in scenario.tree.nodes if node in name)
    with progress_bar("Judging") as progress:
        result = project.judge(
            *(results or last.results),
            format=format or (None if results else last.format),
            progress=progress,
            more_examples=MoreExamples(limit, nodes),
        )
    click.echo(failures_text(failures_of(result, name, family), limit, verbose))
