"""An assistant that is a Python function, plain or async."""

import asyncio
import inspect
import os
import pkgutil
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from copy import deepcopy
from threading import Thread
from typing import Any

from treeaccept.errors import refuse
from treeaccept.live.calling import Ask, CallFailed, Request

Assistant = Callable[[Request], Any]


def import_function(name: str) -> Assistant:
    sys.path.insert(0, os.getcwd())
    try:
        function: Assistant = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise refuse(name, None, f"cannot be imported ({error!r}); name it as module:function") from None
    if not callable(function):
        raise refuse(name, None, "is not a function; name it as module:function")
    return function


@asynccontextmanager
async def calling(function: Assistant, timeout: float) -> AsyncIterator[Ask]:
    async def ask(request: Request) -> Any:
        try:
            async with asyncio.timeout(timeout) as clock:
                request = deepcopy(request)
                reply = (
                    function(request) if inspect.iscoroutinefunction(function) else await _in_thread(function, request)
                )
                return await reply if inspect.isawaitable(reply) else reply
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():  # Ctrl-C, and none of the function's doing
                raise
            raise CallFailed(
                f"timed out after {timeout:g} s" if clock.expired() else f"{type(error).__name__}: {error}"
            ) from None

    yield ask


def _in_thread(function: Assistant, request: Request) -> "asyncio.Future[Any]":
    """A daemon thread, unlike a pool's, lets the process end though a call hangs."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def call() -> None:
        try:
            outcome.set_result(function(request))
        except (SystemExit, StopIteration) as error:  # these would take the event loop with them
            outcome.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=call, daemon=True).start()
    return asyncio.wrap_future(outcome)
