"""A progress bar that shows only on a terminal, and only once the work has taken a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 0.5  # seconds


@contextmanager
def progress_bar(what: str, total: int | None = None) -> Iterator[Callable[[int], None] | None]:
    """Gives a function that is told how many more turns are done."""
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
                show, due = show or _start(stack, what, total), now + 0.1
                show(done)

        yield advance


def _start(stack: ExitStack, what: str, total: int | None) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = (what, BarColumn(), "{task.completed:,.0f} turns", TimeElapsedColumn())
    bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
    task = bar.add_task(what, total=total)
    return lambda done: bar.update(task, completed=done)
