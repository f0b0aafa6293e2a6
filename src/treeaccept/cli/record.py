"""The commands that record opinions and evidence. Each imports its own work, to start quickly."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from treeaccept.cli import options
from treeaccept.cli.drive import drive as drive  # these belong to this job too
from treeaccept.cli.drive import plan as plan
from treeaccept.cli.review import review as review
from treeaccept.cli.telling import tell_written
from treeaccept.settings import load_config

if TYPE_CHECKING:
    pass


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
