"""What every call of an assistant or a model has in common."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

Request = dict[str, Any]
Ask = Callable[[Request], Awaitable[Any]]
Work = TypeVar("Work")


class CallFailed(Exception):
    """The call arrived and went wrong. It may have had effects, so it is never sent again."""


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
