"""`treeaccept review`"""

from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.cli.progress import progress_bar
from treeaccept.errors import refuse
from treeaccept.project import load_project
from treeaccept.text.printable import counted
from treeaccept.verdict.masked import shown_text


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@options.openai(required=True)
@options.model(required=True)
@options.trees
@options.families
@options.plugins
@options.log_format
@click.option("--max-calls", type=click.IntRange(0), default=200, show_default=True, metavar="N", help="At most N.")
@options.concurrency
@options.timeout
def review(
    results: tuple[Path, ...],
    openai: str,
    model: str,
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    format: str | None,
    max_calls: int,
    concurrency: int,
    timeout: float,
) -> None:
    """Ask a model whether each answer is useful, for `run` to read.

    RESULTS are files or folders; by default, reports/turns. The opinions go to reports/reviews.jsonl.
    """
    from treeaccept.live.openai import completing
    from treeaccept.live.review import Reviewing

    project = load_project(trees=trees, families=families, plugins=plugins)
    reviewing = Reviewing(project.reviews_file, model)
    reviewing.find(project.rules, project.conversations(*results, format=format))
    with progress_bar("Reviewing", min(max_calls, len(reviewing.pending))) as progress:
        reviewing.run(completing(openai, model, timeout), max_calls, concurrency, progress)
    useless = sum(not found.useful for found in reviewing.fresh)
    click.echo(
        f"Reviewed {counted(len(reviewing.fresh), 'answer')}: {useless:,} not useful; {len(reviewing.cached):,} cached"
    )
    if reviewing.unusable:
        click.echo(
            f"{len(reviewing.unusable):,} stay unreviewed: {shown_text(reviewing.unusable[0], limit=400)}",
            err=True,
        )
    if (beyond := len(reviewing.pending) - max_calls) > 0:
        click.echo(f"{beyond:,} more are beyond --max-calls; run this again to go on.")
    if reviewing.unusable and not reviewing.fresh:
        raise refuse(model, None, "gave no usable reply; check --model and --openai")
