"""`treeaccept drive`"""

from contextlib import AbstractAsyncContextManager
from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.cli.plan import turns_in, warn_of_unplanned
from treeaccept.cli.progress import progress_bar
from treeaccept.live.calling import Ask
from treeaccept.live.drive import Drive
from treeaccept.live.selection import narrowed, results_folder, whole_plan
from treeaccept.logs.mapping import Paths
from treeaccept.project import load_project
from treeaccept.text.printable import counted, some_of
from treeaccept.verdict.masked import shown_text


@click.command()
@click.option(
    "--http", metavar="URL", help="POST each turn here. TREEACCEPT_HTTP_TOKEN, if set, goes as a bearer token."
)
@options.openai(required=False)
@options.model(required=False)
@click.option("--python", metavar="MODULE:FUNCTION", help="Call this function, plain or async, with each turn.")
@options.trees
@options.families
@options.plugins
@options.scenario
@options.failing
@options.task
@click.option("--out", type=options.PATH, metavar="DIR", help="Where the turn results go.  [default: reports/turns]")
@click.option("--repeat", type=click.IntRange(1), default=1, metavar="N", help="Play each conversation N times.")
@options.concurrency
@options.timeout
def drive(
    http: str | None,
    openai: str | None,
    model: str | None,
    python: str | None,
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    scenario: tuple[str, ...],
    failing: bool,
    task: tuple[str, ...],
    out: Path | None,
    repeat: int,
    concurrency: int,
    timeout: float,
) -> None:
    """Play the plan against a live assistant, and record the turns."""
    if [http, openai, python].count(None) != 2 or (openai is None) != (model is None):
        raise click.UsageError(
            "Name one assistant: --http URL, --openai URL --model NAME, or --python MODULE:FUNCTION."
        )
    project = load_project(trees=trees, families=families, plugins=plugins)
    whole = whole_plan(project, scenario)
    chosen = narrowed(project, whole, failing, task)
    warn_of_unplanned(chosen)
    session = Drive(
        out or results_folder(project), whole.conversations, chosen.conversations, Paths(project.config.read)
    )
    target, total = _target(http, openai, model, python, timeout), repeat * turns_in(chosen)
    try:
        with progress_bar("Playing", total) as progress:
            session.run(target, concurrency, repeat, progress)
    finally:
        _tell(session, total)


def _target(
    http: str | None, openai: str | None, model: str | None, python: str | None, timeout: float
) -> AbstractAsyncContextManager[Ask]:
    if python is not None:
        from treeaccept.live.function import calling, import_function

        return calling(import_function(python), timeout)
    from treeaccept.live.http import posting
    from treeaccept.live.openai import chatting

    return chatting(openai, str(model), timeout) if openai else posting(str(http), "TREEACCEPT_HTTP_TOKEN", timeout)


def _tell(session: Drive, total: int) -> None:
    files = some_of([file.as_posix() for file in session.files], 3)
    click.echo(f"Recorded {len(session.results):,} of {counted(total, 'turn')}" + (f" in {files}" if files else ""))
    if errors := [result["error"] for result in session.results if result.get("error")]:
        click.echo(f"{counted(len(errors), 'turn')} failed, the first with: {shown_text(errors[0], limit=200)}")
    elif session.results and not any("answer" in result or "tool_calls" in result for result in session.results):
        click.echo("warning: no reply has an `answer`; say where it is under `read:` in treeaccept.yaml", err=True)
    if session.results and session.unplayed():
        click.echo("To play the rest: treeaccept run, then this command with --failing")
