"""Sending requests to a server that speaks OpenAI's Chat Completions."""

from collections.abc import Callable, Iterable
from typing import Any

from treeaccept.live.calling import CallFailed, Complete, run_until_stopped, side_by_side
from treeaccept.live.openai import completing
from treeaccept.live.review.replies import Reply
from treeaccept.live.review.requests import RESPONSE_FORMAT, Request

_MAY_LACK_SCHEMAS = ("HTTP 400", "HTTP 422", "HTTP 500", "HTTP 501")  # how servers refuse a `response_format`


class Server:
    def __init__(self, url: str, model: str, timeout: float, concurrency: int) -> None:
        self._url, self._model, self._timeout, self._concurrency = url, model, timeout, concurrency
        self._takes_schemas: bool | None = None  # until a reply tells

    def ask(
        self, requests: Iterable[Request], take: Callable[[Reply], None], progress: Callable[[int], None] | None
    ) -> None:
        """Gives each reply to `take` as it arrives."""

        async def ask_all() -> None:
            async with completing(self._url, self._model, self._timeout) as complete:

                async def ask_one(request: Request) -> None:
                    try:
                        take(Reply(request.id, (await self._response(complete, request))["answer"]))
                    except CallFailed as error:
                        take(Reply(request.id, error=str(error)))
                    if progress:
                        progress(1)

                await side_by_side(requests, ask_one, self._concurrency)

        run_until_stopped(ask_all())

    async def _response(self, complete: Complete, request: Request) -> dict[str, Any]:
        """With structured output, unless the server turns that down. A review has no effects, so it may go twice."""
        if self._takes_schemas is not False:
            try:
                response = await complete(request.messages(), response_format=RESPONSE_FORMAT)
            except CallFailed as error:
                if self._takes_schemas or not str(error).startswith(_MAY_LACK_SCHEMAS):
                    raise
            else:
                self._takes_schemas = True
                return response
        response = await complete(request.messages())
        self._takes_schemas = self._takes_schemas or False
        return response
