"""`treeaccept tasks`"""

from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.files import json_bytes
from treeaccept.reports.brief import brief, doubts_note
from treeaccept.reports.stored import stored_routing
from treeaccept.settings import load_config


@click.command()
@click.option("--next", "only_next", is_flag=True, help="Only the most urgent task.")
@options.output_format("md", "json")
@options.reports
def tasks(only_next: bool, format: str, out: Path | None) -> None:
    """Print a self-contained brief for each task of the last run."""
    routing = stored_routing(out or Path(load_config(Path()).out))
    if format == "json":
        click.echo(json_bytes(next(iter(routing.tasks), None) if only_next else routing), nl=False)
    else:
        click.echo("\n\n".join(map(brief, routing.tasks[: 1 if only_next else None])) or "No tasks.")
        if routing.doubts and not (only_next and routing.tasks):
            click.echo(f"\n{doubts_note(routing.doubts)}")
