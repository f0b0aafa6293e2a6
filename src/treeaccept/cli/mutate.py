"""`treeaccept mutate`"""

from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.mutation.result import check_report
from treeaccept.mutation.terminal import summary
from treeaccept.project import load_project


@click.command()
@click.argument("results", nargs=-1)
@options.trees
@options.families
@options.plugins
@options.log_format
@options.scenario
@click.option("--report", type=options.PATH, metavar="FILE", help="Also write a .jsonl with a line for each mutant.")
def mutate(
    results: tuple[str, ...],
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    format: str | None,
    scenario: tuple[str, ...],
    report: Path | None,
) -> None:
    """Find the faults that the trees would miss, and the lines that would catch them.

    It plants one fault at a time in copies of the passing conversations, in memory, and judges them again. It exits 1
    if one survives on a critical node or edge. RESULTS are as for `run`; by default, reports/turns.
    """
    if report:
        check_report(report)  # before the work
    project = load_project(trees=trees, families=families, plugins=plugins)
    mutation = project.mutate(*results, scenarios=scenario, format=format)
    if report:
        mutation.write(report)
    click.echo(summary(mutation))
    raise SystemExit(0 if mutation.passed else 1)
