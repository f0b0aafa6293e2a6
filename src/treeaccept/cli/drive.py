"""The commands that plan and play conversations."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.target import Target, target_options
from treeaccept.cli.telling import progress_bar
from treeaccept.files import json_bytes
from treeaccept.live.calling import Complete, run_until_stopped
from treeaccept.live.drive import Drive
from treeaccept.live.plan import Plan
from treeaccept.live.recording import recordings_of
from treeaccept.live.selection import narrowed, rest_to_play, results_folder, whole_plan
from treeaccept.logs.mapping import Paths
from treeaccept.project import load_project
from treeaccept.text.printable import counted, one_line, some_of
from treeaccept.verdict.masked import shown_text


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

    project = load_project(**where)
    found = narrowed(project, whole_plan(project, scenario), failing, task)
    if format == "json":
        click.echo(json_bytes(found), nl=False)
        return
    turns = sum(len(planned.turns) for planned in found.conversations)
    lines = [f"{counted(len(found.conversations), 'conversation')}, {counted(turns, 'turn')}"]
    for planned in found.conversations:
        lines.append(f"\nConversation {one_line(planned.id)}")
        if planned.goal:
            lines.append("  " + one_line(f"{planned.title}, played by a model: {planned.goal}"))
        for place, turn in enumerate(planned.turns, 1):
            step = planned.title if planned.case else f"{turn.node} ({turn.family})"
            lines.append(f"  {place}. " + one_line(f"{step}: {turn.user}"))
    click.echo("\n".join(lines))
    _warn_of_unplanned(found)


def _warn_of_unplanned(plan: Plan) -> None:
    if plan.unplanned:
        warning = f"warning: no wording reaches {some_of(plan.unplanned, 4)}; see `treeaccept lint`"
        click.echo(one_line(warning), err=True)


@click.command()
@target_options
@click.option("--user-openai", metavar="URL", help="An OpenAI-compatible API, whose model plays the cases with a goal.")
@click.option("--user-model", metavar="NAME", help="That model. Its key is OPENAI_API_KEY.")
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
    target: Target,
    user_openai: str | None,
    user_model: str | None,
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

    if stop_early and not (failing or task):
        raise click.UsageError("--stop-early goes with --failing or --task.")
    if (user_openai is None) != (user_model is None):
        raise click.UsageError("--user-openai URL and --user-model NAME go together.")
    project = load_project(**where)
    whole = whole_plan(project, scenario)
    if not user_openai:
        whole = _without_goals(whole)
    chosen = narrowed(project, whole, failing, task)
    _warn_of_unplanned(chosen)
    recordings = recordings_of(out or results_folder(project), whole.conversations)
    is_replay = failing or bool(task)  # a flaky row must not pass for being tried less often
    repeats = {name: max(repeat, found.earlier_repeats) if is_replay else repeat for name, found in recordings.items()}
    session = Drive(recordings, repeats, project.rules, target.at_a_time(concurrency))
    opened = target.opened(Paths(project.config.read), timeout)

    async def play(progress: Callable[[int], None] | None) -> None:
        async with opened as ask, _user_model(user_openai, user_model, timeout) as session.user_model:
            await session.play(chosen.conversations, ask, progress)
            if is_replay and not stop_early:
                await session.play(rest_to_play(project, whole, chosen, session.results), ask, progress)

    try:
        with progress_bar("Playing", session.turns_of(whole.conversations)) as progress:
            run_until_stopped(play(progress))
        session.settle()
    finally:
        _tell_recorded(session)


def _without_goals(whole: Plan) -> Plan:

    playable = [planned for planned in whole.conversations if not planned.goal]
    mend = "--user-openai URL --user-model NAME"
    if not playable:
        raise click.UsageError(f"Each case has a goal; name the model that plays the user with {mend}.")
    if left_out := [planned.title for planned in whole.conversations if planned.goal]:
        click.echo(one_line(f"warning: {some_of(left_out, 4)} is not played; a goal needs {mend}"), err=True)
    return Plan(conversations=playable, unplanned=whole.unplanned)


def _user_model(url: str | None, model: str | None, timeout: float) -> AbstractAsyncContextManager[Complete | None]:
    if not (url and model):
        return nullcontext()
    from treeaccept.live.openai import completing

    return completing(url, model, timeout)


def _tell_recorded(session: Drive) -> None:

    files = some_of([found.file.as_posix() for found in session.recordings.values() if found.fresh], 3)
    if failures := sorted(set(session.user_failures)):
        how_many = counted(len(session.user_failures), "conversation")
        click.echo(f"The user could not finish {how_many}, which is no fault of the assistant:")
        click.echo("\n".join(f"  {shown_text(failure, limit=300)}" for failure in failures[:5]))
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
