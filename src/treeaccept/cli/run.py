"""`treeaccept run`"""

from pathlib import Path

import click

from treeaccept import api
from treeaccept.cli.progress import progress_bar
from treeaccept.report.files import MATRIX_MD
from treeaccept.report.terminal import summary

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("results", nargs=-1, type=PATH)
@click.option("--trees", type=PATH, metavar="DIR", help="The scenario trees.  [default: trees]")
@click.option("--families", type=PATH, metavar="DIR", help="The wordings.  [default: paraphrase_families]")
@click.option("--out", type=PATH, metavar="DIR", help="Where the matrix and routing.json go.  [default: reports]")
@click.option("--scenario", multiple=True, metavar="ID", help="Judge only this scenario. Writes only with --out.")
@click.option("--task", metavar="ID", help="Exit 0 if this task is fixed, whatever else fails. Writes only with --out.")
@click.option("--family", multiple=True, metavar="NAME", help="With --task: a family that must show the fix.")
@click.option("-v", "--verbose", is_flag=True, help="Show every row and every task.")
def run(
    results: tuple[Path, ...],
    trees: Path | None,
    families: Path | None,
    out: Path | None,
    scenario: tuple[str, ...],
    task: str | None,
    family: tuple[str, ...],
    verbose: bool,
) -> None:
    """Judge turn results against the trees, and write the matrix.

    RESULTS are files or folders; by default, reports/turns.
    """
    if family and not task:
        raise click.UsageError("--family goes with --task; to name the folder of wordings, use --families.")
    project = api.load_project(trees=trees, families=families)
    if task:
        scenario = tuple(name for name in project.scenarios if task.startswith(f"{name}/"))
    with progress_bar("Judging") as progress:
        result = project.judge(*results, scenarios=scenario, progress=progress)
    passed = result.is_fixed(task, family) if task else result.accepted
    folder = out or (None if scenario else Path("reports"))
    if folder:
        result.write(folder)
    click.echo(summary(result, verbose))
    if folder:
        click.echo(f"\nMatrix: {(folder / MATRIX_MD).as_posix()}")
    if task:
        click.echo(f"\nTask {task} is {'fixed' if passed else 'not fixed'}.")
    raise SystemExit(0 if passed else 1)
