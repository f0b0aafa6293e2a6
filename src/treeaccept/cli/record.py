"""The commands that record turns, opinions and evidence. Each imports its own work, to start quickly."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.telling import progress_bar, tell_written
from treeaccept.errors import refuse, unreadable
from treeaccept.files import json_bytes
from treeaccept.settings import load_config
from treeaccept.text.printable import counted, one_line, some_of

if TYPE_CHECKING:
    from treeaccept.live.calling import Ask
    from treeaccept.live.drive import Drive
    from treeaccept.live.plan import Plan


@click.command()
@options.project
@options.scenario
@options.failing
@options.task
@options.output_format("text", "json")
def plan(
    scenario: tuple[str, ...], failing: bool, task: tuple[str, ...], format: str, **where: Unpack[ProjectOptions]
) -> None:
    """List the fewest conversations that cover every row and wording."""
    from treeaccept.live.selection import narrowed, whole_plan
    from treeaccept.project import load_project

    project = load_project(**where)
    found = narrowed(project, whole_plan(project, scenario), failing, task)
    if format == "json":
        click.echo(json_bytes(found), nl=False)
        return
    turns = sum(len(planned.turns) for planned in found.conversations)
    lines = [f"{counted(len(found.conversations), 'conversation')}, {counted(turns, 'turn')}"]
    for planned in found.conversations:
        lines.append(f"\nConversation {one_line(planned.id)}")
        for place, turn in enumerate(planned.turns, 1):
            lines.append(f"  {place}. " + one_line(f"{turn.node} ({turn.family}): {turn.user}"))
    click.echo("\n".join(lines))
    _warn_of_unplanned(found)


def _warn_of_unplanned(plan: "Plan") -> None:
    if plan.unplanned:
        warning = f"warning: no wording reaches {some_of(plan.unplanned, 4)}; see `treeaccept lint`"
        click.echo(one_line(warning), err=True)


@click.command()
@click.option(
    "--http", metavar="URL", help="POST each turn here. TREEACCEPT_HTTP_TOKEN, if set, goes as a bearer token."
)
@options.openai(required=False)
@options.model(required=False)
@click.option("--system", type=options.PATH, metavar="FILE", help="The system prompt for --openai.")
@click.option("--python", metavar="MODULE:FUNCTION", help="Call this function, plain or async, with each turn.")
@options.project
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
    scenario: tuple[str, ...],
    failing: bool,
    task: tuple[str, ...],
    stop_early: bool,
    out: Path | None,
    repeat: int,
    concurrency: int,
    timeout: float,
    **where: Unpack[ProjectOptions],
) -> None:
    """Play the plan against a live assistant, and record the turns.

    Name the assistant with --http, with --python, or with --openai and --model. `treeaccept run` then judges the turns.
    """
    from treeaccept.live.calling import run_until_stopped
    from treeaccept.live.drive import Drive
    from treeaccept.live.play import recordings_of
    from treeaccept.live.selection import narrowed, rest_to_play, results_folder, whole_plan
    from treeaccept.logs.mapping import Paths
    from treeaccept.project import load_project

    if [http, openai, python].count(None) != 2 or (openai is None) != (model is None):
        raise click.UsageError(
            "Name one assistant: --http URL, --openai URL --model NAME, or --python MODULE:FUNCTION."
        )
    if system and not openai:
        raise click.UsageError("--system goes with --openai; a server or a function has its own prompt.")
    if stop_early and not (failing or task):
        raise click.UsageError("--stop-early goes with --failing or --task.")
    project = load_project(**where)
    whole = whole_plan(project, scenario)
    chosen = narrowed(project, whole, failing, task)
    _warn_of_unplanned(chosen)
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
        _tell_recorded(session)


def _target(
    http: str | None, openai: str | None, model: str | None, system: Path | None, python: str | None, timeout: float
) -> AbstractAsyncContextManager["Ask"]:
    from treeaccept.live.calling import calling, import_function

    if python is not None:
        return calling(import_function(python), timeout)
    from treeaccept.live.http import chatting, posting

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


def _tell_recorded(session: "Drive") -> None:
    from treeaccept.verdict.masked import shown_text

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


@click.command()
@click.argument("results", nargs=-1, type=options.PATH)
@options.openai(required=True)
@options.model(required=True)
@options.project
@options.log_format
@click.option("--max-calls", type=click.IntRange(0), default=200, show_default=True, metavar="N", help="At most N.")
@options.concurrency
@options.timeout
def review(
    results: tuple[Path, ...],
    openai: str,
    model: str,
    format: str | None,
    max_calls: int,
    concurrency: int,
    timeout: float,
    **where: Unpack[ProjectOptions],
) -> None:
    """Ask a model whether each answer is useful, for `run` to read.

    RESULTS are files or folders; by default, reports/turns. The opinions go to reports/reviews.jsonl.
    """
    from treeaccept.live.http import completing
    from treeaccept.live.review import Reviewing
    from treeaccept.project import load_project
    from treeaccept.verdict.masked import shown_text

    project = load_project(**where)
    reviewing = Reviewing(project.reviews_file, model)
    reviewing.find(project.rules, project.conversations(*results, format=format))
    with progress_bar("Reviewing", min(max_calls, len(reviewing.pending))) as progress:
        reviewing.run(completing(openai, model, timeout), max_calls, concurrency, progress)
    useless = sum(not found.useful for found in reviewing.fresh)
    click.echo(
        f"Reviewed {counted(len(reviewing.fresh), 'answer')}: {useless:,} not useful; {len(reviewing.cached):,} cached"
    )
    if reviewing.unusable:
        click.echo(
            f"{len(reviewing.unusable):,} stay unreviewed: {shown_text(reviewing.unusable[0], limit=400)}", err=True
        )
    if (beyond := len(reviewing.pending) - max_calls) > 0:
        click.echo(f"{beyond:,} more are beyond --max-calls; run this again to go on.")
    if reviewing.unusable and not reviewing.fresh:
        raise refuse(model, None, "gave no usable reply; check --model and --openai")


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
