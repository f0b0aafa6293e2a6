"""The commands that keep the trees strict and the verdicts from getting worse."""

from pathlib import Path
from typing import Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.files import json_bytes


@click.command()
@click.argument("results", nargs=-1)
@options.project
@options.log_format
@options.scenario
@click.option("--report", type=options.PATH, metavar="FILE", help="Also write a .jsonl with a line for each mutant.")
def mutate(
    results: tuple[str, ...],
    format: str | None,
    scenario: tuple[str, ...],
    report: Path | None,
    **where: Unpack[ProjectOptions],
) -> None:
    """Find the faults that the trees would miss, and the lines that would catch them.

    It plants one fault at a time in copies of the passing conversations, in memory, and judges them again. It exits 1
    if one survives on a critical node or edge, or if one went untested. RESULTS are as for `run`; by default,
    reports/turns.
    """
    from treeaccept.mutation.result import check_report, summary
    from treeaccept.project import load_project

    if report:
        check_report(report)  # before the work
    project = load_project(**where)
    mutation = project.mutate(*results, scenarios=scenario, format=format)
    if report:
        mutation.write(report)
    click.echo(summary(mutation))
    raise SystemExit(0 if mutation.passed else 1)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, metavar="TEXT", help="Why it may stay.")
@click.option("--until", metavar="DATE", help="Its last day, as 2030-06-30. After that it counts again.")
def known(id: str, reason: str, until: str | None) -> None:
    """Note one finding or doubt as known, so that it blocks nothing in `run` and `audit`.

    ID is as `audit`, `show`, `tasks` and the findings file give it. The entry goes into known_findings.yaml.
    """
    from treeaccept.verdict.known import KNOWN_FILE, note_known

    entry = note_known(Path(), id, reason, until)
    click.echo(f"{entry.id} is known{f' until {entry.until}' if entry.until else ''}. Commit {KNOWN_FILE}.")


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
    from treeaccept.diff.render import diff_markdown, diff_text
    from treeaccept.diff.sources import diff_matrices

    found = diff_matrices(base, head, out=out, plugins=plugins)
    render = diff_markdown if format == "md" else diff_text
    click.echo(json_bytes(found) if format == "json" else render(found, allow_weakening), nl=False)
    raise SystemExit(0 if found.passes(allow_weakening) else 1)
