"""What several commands print: messages, and a progress bar."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from treeaccept.privacy import mask
from treeaccept.text.printable import clip, one_line

PATIENCE = 0.5  # seconds


def safe_line(line: object) -> str:
    """For a message that may quote a file."""
    return clip(one_line(mask(str(line))), 1000)


def tell_written(files: Iterable[Path], what_next: str) -> None:
    click.echo("\n".join([*(f"Wrote {one_line(file.as_posix())}" for file in files), what_next]))


@contextmanager
def progress_bar(what: str, total: int | None = None, unit: str = "turns") -> Iterator[Callable[[int], None] | None]:
    """Gives a function that is told how many more turns are done. It shows only on a terminal, and after a while."""
    if not sys.stderr.isatty():
        yield None
        return
    done, due = 0, time.monotonic() + PATIENCE
    show: Callable[[int], None] | None = None
    with ExitStack() as stack:

        def advance(turns: int) -> None:
            nonlocal done, due, show
            done += turns
            if (now := time.monotonic()) > due:
                show, due = show or _start(stack, what, total, unit), now + 0.1
                show(done)

        yield advance


def _start(stack: ExitStack, what: str, total: int | None, unit: str) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (what, BarColumn(), "{task.completed:,.0f} " + unit, TimeElapsedColumn())
    bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
    task = bar.add_task(what, total=total)
    return lambda done: bar.update(task, completed=done)
