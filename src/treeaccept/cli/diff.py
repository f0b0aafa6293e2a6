"""`treeaccept diff`"""

from pathlib import Path

import click

import treeaccept
from treeaccept.cli import options
from treeaccept.diff.render import diff_markdown, diff_text
from treeaccept.files import json_bytes


@click.command()
@click.argument("base")
@click.argument("head", required=False)
@options.output_format("text", "md", "json")
@click.option("--allow-weakening", is_flag=True, help="Let a reviewed weakening through. Regressions still fail.")
@options.reports
@options.plugins
def diff(
    base: str, head: str | None, format: str, allow_weakening: bool, out: Path | None, plugins: tuple[str, ...]
) -> None:
    """Compare two matrices; exit 1 if anything got worse or weaker.

    BASE and HEAD are matrix files (.json or .md), folders of reports or git revisions. HEAD is by default the present
    reports, so call `treeaccept run` first.
    """
    found = treeaccept.diff_matrices(base, head, out=out, plugins=plugins)
    render = diff_markdown if format == "md" else diff_text
    click.echo(json_bytes(found) if format == "json" else render(found, allow_weakening), nl=False)
    raise SystemExit(0 if found.passes(allow_weakening) else 1)
