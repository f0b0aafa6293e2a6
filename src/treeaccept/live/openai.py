"""Any endpoint that speaks OpenAI's Chat Completions."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from treeaccept.live.calling import Ask, CallFailed, Request
from treeaccept.live.http import posting
from treeaccept.logs.calls import text_of
from treeaccept.logs.records import first_of

Messages = list[dict[str, str]]
Complete = Callable[[Messages], Awaitable[dict[str, Any]]]


@asynccontextmanager
async def completing(url: str, model: str, timeout: float) -> AsyncIterator[Complete]:
    """Gives a function from messages to the whole response, with the first choice's text added as `answer`."""
    base, mark, query = url.partition("?")
    endpoint = base.rstrip("/").removesuffix("/chat/completions") + "/chat/completions" + mark + query
    async with posting(endpoint, "OPENAI_API_KEY", timeout) as post:

        async def complete(messages: Messages) -> dict[str, Any]:
            response = await post({"model": model, "messages": messages})
            choices = first_of(response, "choices")
            message = first_of(choices[0], "message") if isinstance(choices, list) and choices else None
            if not isinstance(message, dict):
                said = first_of(response, "error")  # some gateways send their errors with the status 200
                raise CallFailed("the reply has no `choices[0].message`" + (f": {said}" if said else ""))
            stop = choices[0].get("finish_reason")
            error = message.get("refusal") or (
                f"the model stopped: {stop}" if stop in ("length", "content_filter") else None
            )
            calls = message.get("tool_calls") or message.get("function_call") or None
            text = message.get("refusal") or text_of(message.get("content"))
            answer = None if calls else text  # text that comes with a call is no answer
            return {**response, "answer": answer, "tool_calls": calls, "error": error, "finish_reason": stop}

        yield complete


@asynccontextmanager
async def chatting(url: str, model: str, system: str | None, timeout: float) -> AsyncIterator[Ask]:
    async with completing(url, model, timeout) as complete:

        async def ask(request: Request) -> Any:
            messages = [{"role": "system", "content": system}] if system else []
            messages += [
                {"role": role, "content": turn.get(key) or ""}
                for turn in request["history"]
                for role, key in (("user", "user"), ("assistant", "answer"))
            ]
            reply = await complete([*messages, {"role": "user", "content": request["user"]}])
            return reply | {"system": None if request["history"] else system}  # later turns keep it

        yield ask
