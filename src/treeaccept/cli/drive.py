"""`treeaccept drive`"""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import click

from treeaccept.cli import options
from treeaccept.cli.plan import warn_of_unplanned
from treeaccept.cli.progress import progress_bar
from treeaccept.errors import refuse, unreadable
from treeaccept.live.calling import Ask, run_until_stopped
from treeaccept.live.drive import Drive
from treeaccept.live.play import recordings_of
from treeaccept.live.selection import narrowed, rest_to_play, results_folder, whole_plan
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
@click.option("--system", type=options.PATH, metavar="FILE", help="The system prompt for --openai.")
@click.option("--python", metavar="MODULE:FUNCTION", help="Call this function, plain or async, with each turn.")
@options.trees
@options.families
@options.plugins
@options.scenario
@options.failing
@options.task
@click.option(
    "--stop-early",
    is_flag=True,
    help="With --failing or --task: do not go on to the rest. A quick look, never accepted.",
)
@click.option("--out", type=options.PATH, metavar="DIR", help="Where the turn results go.  [default: reports/turns]")
@click.option("--repeat", type=click.IntRange(1), default=1, metavar="N", help="Play each conversation N times.")
@options.concurrency
@options.timeout
def drive(
    http: str | None,
    openai: str | None,
    model: str | None,
    system: Path | None,
    python: str | None,
    trees: Path | None,
    families: Path | None,
    plugins: tuple[str, ...],
    scenario: tuple[str, ...],
    failing: bool,
    task: tuple[str, ...],
    stop_early: bool,
    out: Path | None,
    repeat: int,
    concurrency: int,
    timeout: float,
) -> None:
    """Play the plan against a live assistant, and record the turns.

    Name the assistant with --http, with --python, or with --openai and --model. `treeaccept run` then judges the turns.
    """
    if [http, openai, python].count(None) != 2 or (openai is None) != (model is None):
        raise click.UsageError(
            "Name one assistant: --http URL, --openai URL --model NAME, or --python MODULE:FUNCTION."
        )
    if system and not openai:
        raise click.UsageError("--system goes with --openai; a server or a function has its own prompt.")
    if stop_early and not (failing or task):
        raise click.UsageError("--stop-early goes with --failing or --task.")
    project = load_project(trees=trees, families=families, plugins=plugins)
    whole = whole_plan(project, scenario)
    chosen = narrowed(project, whole, failing, task)
    warn_of_unplanned(chosen)
    recordings = recordings_of(out or results_folder(project), whole.conversations)
    is_replay = failing or bool(task)  # a flaky row must not pass for being tried less often
    repeats = {name: max(repeat, found.earlier_repeats) if is_replay else repeat for name, found in recordings.items()}
    session = Drive(recordings, repeats, Paths(project.config.read), concurrency)
    target = _target(http, openai, model, system, python, timeout)

    async def play(progress: Callable[[int], None] | None) -> None:
        async with target as ask:
            await session.play(chosen.conversations, ask, progress)
            if is_replay and not stop_early:
                await session.play(rest_to_play(project, whole, chosen, session.results), ask, progress)

    try:
        with progress_bar("Playing", session.turns_of(whole.conversations)) as progress:
            run_until_stopped(play(progress))
        session.settle()
    finally:
        _tell(session)


def _target(
    http: str | None, openai: str | None, model: str | None, system: Path | None, python: str | None, timeout: float
) -> AbstractAsyncContextManager[Ask]:
    if python is not None:
        from treeaccept.live.calling import calling, import_function

        return calling(import_function(python), timeout)
    from treeaccept.live.http import posting
    from treeaccept.live.openai import chatting

    if openai:
        return chatting(openai, str(model), _prompt_in(system) if system else None, timeout)
    return posting(str(http), "TREEACCEPT_HTTP_TOKEN", timeout)


def _prompt_in(file: Path) -> str:
    try:
        prompt = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise unreadable(file.as_posix(), error) from None
    except UnicodeDecodeError:
        raise refuse(file.as_posix(), None, "is not UTF-8; save it as UTF-8") from None
    if not prompt.strip():
        raise refuse(file.as_posix(), None, "is empty; write the prompt there, or leave out --system")
    return prompt


def _tell(session: Drive) -> None:
    files = some_of([found.file.as_posix() for found in session.recordings.values() if found.fresh], 3)
    if not files:
        click.echo("Nothing was recorded, and the earlier results stay.")
        return
    click.echo(f"Recorded {len(session.results):,} of {counted(session.turns_due, 'turn')} in {files}")
    if errors := [result["error"] for result in session.results if result.get("error")]:
        click.echo(f"{counted(len(errors), 'turn')} failed, the first with: {shown_text(errors[0], limit=200)}")
    elif not any("answer" in result or "tool_calls" in result for result in session.results):
        click.echo("warning: no reply has an `answer`; say where it is under `read:` in treeaccept.yaml", err=True)
    if unfinished := session.unfinished():
        names = shown_text(some_of(unfinished, 3))
        click.echo(f"The play of {names} is unfinished: `run` accepts it only after a drive of its whole plan.")
