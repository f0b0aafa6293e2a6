"""What every call of an assistant or a model has in common."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

Request = dict[str, Any]
Ask = Callable[[Request], Awaitable[Any]]
Work = TypeVar("Work")


class CallFailed(Exception):
    """The call arrived and went wrong. It may have had effects, so it is never sent again."""


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """SIGTERM acts as Ctrl-C, so a cancelled CI job keeps its work too, even one that was started deaf to Ctrl-C."""

    async def stoppable() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
        # Cancelled by the loop: an exception from the handler would land in whatever code happens to run.
        before = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        try:
            await task
        finally:
            signal.signal(signal.SIGTERM, before)

    try:
        asyncio.run(stoppable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def side_by_side(work: Iterable[Work], do: Callable[[Work], Awaitable[None]], concurrency: int) -> None:
    """After an error no more work is started, but what is under way may finish."""
    remaining, errors = iter(work), list[Exception]()

    async def worker() -> None:
        for item in remaining:
            try:
                await do(item)
            except Exception as error:
                errors.append(error)
            if errors:
                return

    await asyncio.gather(*(worker() for _ in range(concurrency)))
    if errors:
        raise errors[0]
