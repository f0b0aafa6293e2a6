"""The commands that record opinions and evidence. Each imports its own work, to start quickly."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.drive import drive as drive  # these two belong to this job too
from treeaccept.cli.drive import plan as plan
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.telling import progress_bar, tell_written
from treeaccept.errors import refuse
from treeaccept.settings import load_config
from treeaccept.text.printable import counted

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@options.openai(required=True)
@options.model(required=True)
@options.project
@options.log_format
@click.option("--max-calls", type=click.IntRange(0), default=200, show_default=True, metavar="N", help="At most N.")
@options.concurrency
@options.timeout
def review(
    results: tuple[Path, ...],
    openai: str,
    model: str,
    format: str | None,
    max_calls: int,
    concurrency: int,
    timeout: float,
    **where: Unpack[ProjectOptions],
) -> None:
    """Ask a model whether each answer is useful, for `run` to read.

    RESULTS are files or folders; by default, reports/turns. The opinions go to reports/reviews.jsonl.
    """
    from treeaccept.live.openai import completing
    from treeaccept.live.review import Reviewing
    from treeaccept.project import load_project
    from treeaccept.verdict.masked import shown_text

    project = load_project(**where)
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
            f"{len(reviewing.unusable):,} stay unreviewed: {shown_text(reviewing.unusable[0], limit=400)}", err=True
        )
    if (beyond := len(reviewing.pending) - max_calls) > 0:
        click.echo(f"{beyond:,} more are beyond --max-calls; run this again to go on.")
    if reviewing.unusable and not reviewing.fresh:
        raise refuse(model, None, "gave no usable reply; check --model and --openai")


@click.command()
@click.argument("pack", type=options.PATH)
@click.argument("more_fixtures", nargs=-1, metavar="")
@click.option("--revision", required=True, metavar="SHA", help="The commit under test, in full.")
@click.option("--fixture", multiple=True, metavar="REF...", help="The fixtures that are allowed.")
@click.option("--run", type=options.PATH, metavar="DIR", help="Also bind the evidence in DIR/observation.json.")
@click.option("--export", type=options.PATH, metavar="DIR", help="Write the outcomes and findings, fit to publish.")
def bind(
    pack: Path,
    more_fixtures: tuple[str, ...],
    revision: str,
    fixture: tuple[str, ...],
    run: Path | None,
    export: Path | None,
) -> None:
    """Bind a UX pack to a revision, its fixtures and a run's evidence.

    Exits 0 if bound, and 2 if rejected, with each reason's code on standard error.
    """
    from treeaccept.journeys.bind import bind_pack

    written = bind_pack(pack, revision, fixture + more_fixtures, run, export, Path(load_config(Path()).out))
    tell_written(written, "Bound. `treeaccept run` shows a bound run that is among its results." if run else "Bound.")
