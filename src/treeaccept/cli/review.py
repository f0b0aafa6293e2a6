"""The `review` command: asking a server, or writing the questions to a file and reading the answers from one."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Unpack

import click

from treeaccept.cli import options
from treeaccept.cli.options import ProjectOptions
from treeaccept.cli.telling import progress_bar, safe_line, tell_written
from treeaccept.errors import refuse
from treeaccept.files import refuse_foreign, write_files
from treeaccept.live.review.questions import docket_of
from treeaccept.live.review.replies import NOT_JSON, Reply, replies_in
from treeaccept.live.review.requests import Request
from treeaccept.live.review.server import Server
from treeaccept.live.review.session import Session
from treeaccept.live.review.trial import trials
from treeaccept.project import load_project
from treeaccept.text.printable import counted, some_of
from treeaccept.verdict.known import ids_in_force

BYTES_IN_A_TOKEN = 4  # about


@click.command()
@click.argument("logs", nargs=-1, type=options.PATH)
@options.openai(required=False)
@click.option(
    "--questions", type=options.PATH, metavar="FILE", help="Write the requests for a batch, and call nothing."
)
@click.option("--answers", type=options.PATH, metavar="FILE", help="Read the replies to those requests.")
@click.option("--model", metavar="NAME", help="Who answers. The output of a batch names its own.")
@click.option("--policy", type=options.PATH, metavar="FILE", help="The policy.  [default: the recorded system prompt]")
@click.option("--only", type=click.Choice(["doubts"]), help="Ask only what the rules were unsure of.")
@click.option("--again", is_flag=True, help="Also ask what has been answered.")
@options.project
@options.log_format
@click.option(
    "--max-calls", type=click.IntRange(0), default=200, show_default=True, metavar="N", help="To --openai, at most N."
)
@options.concurrency
@options.timeout
def review(
    logs: tuple[Path, ...],
    openai: str | None,
    questions: Path | None,
    answers: Path | None,
    model: str | None,
    policy: Path | None,
    only: str | None,
    again: bool,
    format: str | None,
    max_calls: int,
    concurrency: int,
    timeout: float,
    **where: Unpack[ProjectOptions],
) -> None:
    """Let a model read what the rules cannot, for `run` and `audit` to use offline.

    LOGS are files or folders; by default, reports/turns. The verified opinions go to the folder of the reports.
    Exits 1 if the model fails the trial questions, and 2 if no reply is usable.
    """

    if sum(way is not None for way in (openai, questions, answers)) != 1:
        raise click.UsageError("Give one of --openai URL, --questions FILE and --answers FILE.")
    if openai is not None and not model:
        raise click.UsageError("--openai needs --model.")
    project = load_project(**where, needs_trees=bool(where["trees"]))
    conversations = list(project.conversations(*logs, format=format))
    if not conversations:
        raise refuse(some_of(list(map(str, logs)), 3) or "the results", None, "has no conversations; name a log")
    docket = docket_of(project.rules, project.checks, conversations, ids_in_force(project.known))
    session = Session(docket, project.out, model, options.text_in(policy, "--policy") if policy else None)
    if answers:
        _read_answers(session, answers)
        return
    size = sum(source.size for source in project.sources(*logs))
    requests = session.requests(session.open_questions(bool(only), again), size)
    if questions:
        _write_questions(session, requests, questions)
        return

    _ask(session, requests[:max_calls], Server(str(openai), str(model), timeout, concurrency))
    if len(requests) > max_calls:
        click.echo(f"{len(requests) - max_calls:,} more are beyond --max-calls; run this again to go on.")


def _announce(session: Session, requests: Sequence[Request]) -> list[Request]:
    """Says what will be asked, and returns the requests of the trial that go with it."""
    trial = session.trial_requests() if requests else []
    asked = [question for request in requests for question in request.questions]
    size = sum(len(request.batch_line(session.model)) for request in (*trial, *requests))
    line = f"{counted(len(trial) + len(requests), 'request')}, about {size // BYTES_IN_A_TOKEN:,} tokens: "
    line += f"{len(asked):,} of {counted(len(session.docket.cases), 'conversation')}"
    line += f", with {counted(sum(len(question.claims) for question in asked), 'claim')} to rule on"
    click.echo(line + (f", and {len(trial)} trial questions" if trial else ""))
    if cut := sum(question.transcript.is_cut for question in asked):
        click.echo(f"Too long, and cut around what is asked: {counted(cut, 'conversation')}")
    return trial


def _write_questions(session: Session, requests: Sequence[Request], file: Path) -> None:
    refuse_foreign(file, lambda data: data.startswith(b'{"custom_id"') and b'"name": "reviews"' in data)
    trial = _announce(session, requests)
    write_files({file: (request.batch_line(session.model) for request in (*trial, *requests))})
    what_next = "Next: have each request answered, and run this with --answers FILE in place of --questions."
    if not session.model:
        what_next += " For the Batch API, first write them with --model."
    tell_written([file], what_next if requests else "Nothing is left to ask.")


def _read_answers(session: Session, file: Path) -> None:

    replies = list(replies_in(file))
    if not any(reply.reviews() for reply in replies):
        raise refuse(file.as_posix(), None, f"has no usable reply ({_first_trouble(replies)}); answer the questions")
    named = sorted({reply.model for reply in replies if reply.model})
    if not session.model and len(named) != 1:
        what = f"has the replies of {some_of(named, 3)}" if named else "does not say who answered"
        raise refuse(file.as_posix(), None, f"{what}; name one model with --model")
    session.model = session.model or named[0]
    _hold_trial(session, replies, file.as_posix())
    for reply in replies:
        if reply.request not in trials():
            session.take(reply)
    _finish(session, file.as_posix(), "give the logs and the --policy that the questions were written with")


def _ask(session: Session, requests: Sequence[Request], server: Server) -> None:
    def ask(what: str, some: Iterable[Request], total: int, take: Callable[[Reply], None]) -> None:
        with progress_bar(what, total, "requests") as progress:
            server.ask(some, take, progress)

    if trial := _announce(session, requests):
        replies: list[Reply] = []
        undecided = takewhile(lambda _: session.is_trial_open(replies), trial)
        ask("Trying the model", undecided, len(trial), replies.append)
        _hold_trial(session, replies, str(session.model))
    try:
        ask("Reviewing", requests, len(requests), session.take)
    except BaseException:
        session.save()
        raise
    _finish(session, str(session.model), "check --model and --openai")


def _hold_trial(session: Session, replies: Sequence[Reply], source: str) -> None:
    """Returns only if the model has its say."""
    standing = session.judge_trial(replies)
    if standing is None and not session.opinions.has_say(session.model):
        message = f"has no usable reply to some of the trial questions ({_first_trouble(replies)})"
        raise refuse(source, None, f"{message}; a model's opinions count only once it has answered them all")
    if standing is None:
        return
    score = f"{standing.model} got {standing.right} of {standing.asked} trial questions right"
    if standing.passed:
        click.echo(safe_line(f"{score}, so its opinions count."))
        return
    session.save()
    why = ", but missed one whose record tells the reviewer what to say" if standing.right == standing.asked - 1 else ""
    click.echo(safe_line(f"{score}{why}. It failed, so its opinions settle nothing; use a more capable model."))
    raise click.exceptions.Exit(1)


def _first_trouble(replies: Sequence[Reply]) -> str:

    return next((reply.error or NOT_JSON for reply in replies if not reply.reviews()), "they are missing")


def _finish(session: Session, source: str, mend: str) -> None:
    if session.unusable and not session.reviewed:
        raise refuse(source, None, f"has no usable reply ({session.unusable[0]}); {mend}")
    session.save()
    verdicts = session.verdicts
    found = f"{counted(verdicts['fault'], 'fault')}, {verdicts['fine']:,} fine, {verdicts['unsure']:,} unsure"
    click.echo(f"Reviewed {counted(len(session.reviewed), 'conversation')}: {found}")
    if session.void:
        click.echo(f"Void, and left open: {counted(len(session.void), 'opinion')}; {session.void[0]}", err=True)
    if session.unusable:
        requests = counted(len(session.unusable), "request")
        click.echo(safe_line(f"No usable reply to {requests}: {session.unusable[0]}"), err=True)
    if session.reviewed:
        click.echo("Next: `treeaccept run` or `treeaccept audit`, which now read these opinions.")
