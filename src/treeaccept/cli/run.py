"""`treeaccept run`"""

import os
from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.cli.last_run import Named, remember
from treeaccept.cli.progress import progress_bar
from treeaccept.locating import name_of_results
from treeaccept.project import load_project
from treeaccept.reports import MATRIX_MD, needs_every_finding, report_writer
from treeaccept.reports.terminal import summary
from treeaccept.result import Result


@click.command()
@click.argument("results", nargs=-1)
@options.trees
@options.families
@options.plugins
@options.log_format
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="Where the matrix and routing.json go.  [default: reports]"
)
@click.option(
    "--report",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="Also write .html, .xml (JUnit), .csv, .xlsx, or .jsonl with every finding.",
)
@click.option("--scenario", multiple=True, metavar="ID", help="Judge only this scenario. Writes only with --out.")
@click.option("--task", metavar="ID", help="Exit 0 if this task is fixed, whatever else fails. Writes only with --out.")
@click.option("--family", multiple=True, metavar="NAME", help="With --task: a family that must show the fix.")
@options.jobs
@options.cluster
@click.option("-v", "--verbose", is_flag=True, help="Show every row and every task.")
def run(
    results: tuple[str, ...],
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    format: str | None,
    out: Path | None,
    report: tuple[Path, ...],
    scenario: tuple[str, ...],
    task: str | None,
    family: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    verbose: bool,
) -> None:
    """Judge turn results against the trees, and write the matrix.

    RESULTS are files, folders or fsspec URLs; by default, reports/turns and reports/runs. Exits 0 if every scenario
    is accepted, 1 if one is not, and 2 on bad input.
    """
    if family and not task:
        raise click.UsageError("--family goes with --task; to name the folder of wordings, use --families.")
    for path in report:
        report_writer(path)  # a wrong extension is told before the work
    project = load_project(trees=trees, families=families, plugins=plugins)
    if task and not project.has_journeys_or_packs:  # a pack's id may start as a tree's does
        scenario = tuple(name for name in project.scenarios if task.startswith(f"{name}/"))
    with progress_bar("Judging") as progress:
        result = project.judge(
            *results,
            scenarios=scenario,
            format=format,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
            findings=needs_every_finding(report),
        )
    passed = result.is_fixed(task, family) if task else result.accepted
    folder = out or (None if scenario or task else project.out)
    result.write(folder, report)
    _remember(results, trees, families, plugins, format)
    click.echo(summary(result, verbose))
    if folder:
        click.echo(f"\nMatrix: {(folder / MATRIX_MD).as_posix()}")
    if task:
        click.echo(f"\nTask {task} is {'fixed' if passed else 'not fixed'}.")
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(result)
    raise SystemExit(0 if passed else 1)


def _remember(
    results: tuple[str, ...], trees: Path | None, families: Path | None, plugins: tuple[str, ...], format: str | None
) -> None:
    names = tuple(name_of_results(name, Path()) if "://" in name else name for name in results)  # with no credentials
    remember(Named(names, str(trees) if trees else None, str(families) if families else None, plugins, format))


def _tell_github(result: Result) -> None:
    from treeaccept.reports import github

    for line in github.annotations(result, os.environ.get("GITHUB_WORKSPACE", ".")):
        click.echo(line)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        github.append_summary(result, Path(file))
