"""The commands that judge turns and tell what to fix. Each imports its own work, to start quickly."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.telling import progress_bar
from treeaccept.files import json_bytes
from treeaccept.reports import MATRIX_MD, ROUTING_JSON, needs_every_finding, report_writer
from treeaccept.settings import load_config

if TYPE_CHECKING:
    from treeaccept.result import Result


@click.command()
@click.argument("results", nargs=-1)
@options.project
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
    format: str | None,
    out: Path | None,
    report: tuple[Path, ...],
    scenario: tuple[str, ...],
    task: str | None,
    family: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    verbose: bool,
    **where: Unpack[ProjectOptions],
) -> None:
    """Judge turn results against the trees, and write the matrix.

    RESULTS are files, folders or fsspec URLs; by default, reports/turns and reports/runs. Exits 0 if every scenario
    is accepted, 1 if one is not, and 2 on bad input.
    """
    from treeaccept.cli.last_run import remember
    from treeaccept.freshness import note_run_begun
    from treeaccept.project import load_project
    from treeaccept.reports.terminal import summary

    if out or not (scenario or task):
        note_run_begun(Path(), out or Path(load_config(Path()).out))
    if family and not task:
        raise click.UsageError("--family goes with --task; to name the folder of wordings, use --families.")
    for path in report:
        report_writer(path)  # a wrong extension is told before the work
    project = load_project(**where)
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
    remember(results, format, **where)
    click.echo(summary(result, verbose))
    if folder:
        click.echo(f"\nMatrix: {(folder / MATRIX_MD).as_posix()}")
    if task:
        click.echo(f"\nTask {task} is {'fixed' if passed else 'not fixed'}.")
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(result)
    raise SystemExit(0 if passed else 1)


def _tell_github(result: "Result") -> None:
    from treeaccept.reports import github

    for line in github.annotations(result, os.environ.get("GITHUB_WORKSPACE", ".")):
        click.echo(line)
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        github.append_summary(result, Path(file))


@click.command()
@click.argument("name", metavar="TASK|TARGET")
@click.argument("results", nargs=-1)
@click.option("--family", multiple=True, metavar="NAME", help="Only this family.")
@click.option(
    "--limit", type=click.IntRange(1), default=3, show_default=True, metavar="N", help="Conversations to print."
)
@click.option("-v", "--verbose", is_flag=True, help="Show every finding, every state, and more of each result.")
@options.project
@options.log_format
@click.option("--unmasked", "is_unmasked", is_flag=True, help="Print secrets and personal data as they were recorded.")
def show(
    is_unmasked: bool,
    name: str,
    results: tuple[str, ...],
    family: tuple[str, ...],
    limit: int,
    verbose: bool,
    format: str | None,
    **where: Unpack[ProjectOptions],
) -> None:
    """Print the conversations that fail a task, a node or an edge, with their calls.

    TARGET is a node or an edge, as cancel, 'order->cancel' (in quotes) or SCENARIO/cancel. RESULTS and the trees are
    by default those of the last run in this folder.
    """
    from treeaccept.cli.last_run import recall
    from treeaccept.project import load_project
    from treeaccept.reports.conversations import failures_text
    from treeaccept.verdict.examples import MoreExamples
    from treeaccept.verdict.failures import failures_of
    from treeaccept.verdict.masked import unmasked

    last = recall(Path(load_config(Path()).out, ROUTING_JSON))
    project = load_project(
        trees=where["trees"] or last.trees,
        families=where["families"] or last.families,
        plugins=where["plugins"] or last.plugins,
    )
    nodes = frozenset(node for scenario in project.scenarios.values() for node in scenario.tree.nodes if node in name)
    with progress_bar("Judging") as progress:
        result = project.judge(
            *(results or last.results),
            format=format or (None if results else last.format),
            progress=progress,
            more_examples=MoreExamples(limit, nodes),
        )
    with unmasked(is_unmasked):
        click.echo(failures_text(failures_of(result, name, family), limit, verbose))


@click.command()
@click.option("--next", "only_next", is_flag=True, help="Only the most urgent task.")
@options.output_format("md", "json")
@options.reports
def tasks(only_next: bool, format: str, out: Path | None) -> None:
    """Print a self-contained brief for each task of the last run."""
    from treeaccept.reports.brief import brief, doubts_note
    from treeaccept.reports.stored import stored_routing

    routing = stored_routing(out or Path(load_config(Path()).out))
    if format == "json":
        click.echo(json_bytes(next(iter(routing.tasks), None) if only_next else routing), nl=False)
    else:
        click.echo("\n\n".join(map(brief, routing.tasks[: 1 if only_next else None])) or "No tasks.")
        if routing.doubts and not (only_next and routing.tasks):
            click.echo(f"\n{doubts_note(routing.doubts)}")
