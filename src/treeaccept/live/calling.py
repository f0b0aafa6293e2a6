"""Calling an assistant or a model: what every call has in common, and a call of a Python function."""

import asyncio
import inspect
import os
import pkgutil
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import Any, Protocol, TypeVar

from treeaccept.errors import refuse

Request = dict[str, Any]
Ask = Callable[[Request], Awaitable[Any]]
Work = TypeVar("Work")

Assistant = Callable[[Request], Any]


class Complete(Protocol):
    """A chat model."""

    async def __call__(self, messages: Sequence[Mapping[str, Any]], **settings: Any) -> dict[str, Any]:
        """The whole response, with `answer`, `tool_calls`, `error`, `tokens` and `seconds` added.

        `settings`, such as `temperature`, go into the request.
        """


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


def imported(name: str, form: str) -> Any:
    """The module or the object of this name, looked for in the current folder first."""
    sys.path.insert(0, os.getcwd())
    try:
        return pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise refuse(name, None, f"cannot be imported ({error!r}); name it as {form}") from None


def import_function(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = imported(name, "module:function")
    if not callable(function):
        raise refuse(name, None, "is not a function; name it as module:function")
    return function


async def call(function: Callable[[], Any], timeout: float) -> Any:
    """What it returns. An async function is awaited, and a plain one runs in a thread. Raises `CallFailed`."""
    try:
        async with asyncio.timeout(timeout) as clock:
            value = function() if inspect.iscoroutinefunction(function) else await _in_thread(function)
            return await value if inspect.isawaitable(value) else value
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) and task.cancelling():  # Ctrl-C, and none of the function's doing
            raise
        raise CallFailed(
            f"timed out after {timeout:g} s" if clock.expired() else f"{type(error).__name__}: {error}"
        ) from None


def _in_thread(function: Callable[[], Any]) -> "asyncio.Future[Any]":
    """A daemon thread, unlike a pool's, lets the process end though a call hangs."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except (SystemExit, StopIteration) as error:  # these would take the event loop with them
            outcome.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)
