"""An assistant or a model behind HTTP: any server that takes JSON, or one that speaks OpenAI's Chat Completions."""

import asyncio
import base64
import os
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from treeaccept.errors import InputError, refuse
from treeaccept.live.calling import Ask, CallFailed, Request
from treeaccept.logs.calls import text_of
from treeaccept.logs.records import first_of, parse_json
from treeaccept.text.printable import clip

ATTEMPTS = 8
LONGEST_WAIT = 300  # seconds
MAX_REPLY = 50_000_000  # bytes
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NO_PROXY_ACCESS = "check the proxy, and the credentials in its URL"
_SECRET_PARAMETER = re.compile(  # the whole name: `keyword`, `author` and `country_code` hold no secret
    r"(?:.*(?:api|app|access|auth|client|secret|private|subscription|functions)[_-]?)?(?:key|code)"
    r"|.*(?:token|secret|password|passwd|signature|credential)|auth|authorization|pass|pwd|sig",
    re.IGNORECASE,
)

Messages = list[dict[str, str]]
Complete = Callable[[Messages], Awaitable[dict[str, Any]]]


@asynccontextmanager
async def posting(url: str, key_variable: str, timeout: float) -> AsyncIterator[Ask]:
    """Gives a function that POSTs JSON. The key, if the variable holds one, goes as a bearer token and nowhere else."""
    try:
        address = URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError
    except ValueError:
        raise refuse("the URL", None, "is no web address; start it with http:// or https://") from None
    key = os.environ.get(key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise refuse(key_variable, None, "holds a line break or a character that no key has; set it again")
    async with aiohttp.ClientSession(
        # An idle connection is dropped before a server would, since a send on a dead one could not be repeated.
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=1),
        headers={"Authorization": f"Bearer {key}"} if key and not address.user else {},
        timeout=aiohttp.ClientTimeout(total=timeout, connect=min(10, timeout * 0.9)),
        cookie_jar=aiohttp.DummyCookieJar(),  # conversations share nothing
    ) as session:
        yield _Poster(session, address, key_variable, key).post


def _proxy_for(url: URL) -> URL | None:
    """From the environment. aiohttp's `trust_env` would also send what `.netrc` holds."""
    proxy = getproxies().get(url.scheme)
    if not proxy or url.host in _LOOPBACK or proxy_bypass(f"{url.host}:{url.port}"):
        return None
    return URL(proxy if "://" in proxy else f"http://{proxy}")


def _echoes(key: str, url: URL, proxy: URL | None) -> list[re.Pattern[bytes]]:
    """The secrets that we send, as a server may quote them: plain, or escaped for JSON or a URL."""

    def spellings(character: str) -> str:
        code = ord(character)
        return rf"(?:\\{{0,3}}{re.escape(character)}|(?i:\\{{1,2}}u{code:04x}|%{code:02x}))"

    secrets = [key, *(value for name, value in url.query.items() if _SECRET_PARAMETER.fullmatch(name))]
    for address in (url, proxy):
        if address and address.user:
            basic = base64.b64encode(f"{address.user}:{address.password or ''}".encode()).decode()
            secrets += [basic, address.password or address.user]
    return [
        re.compile("".join(c if c.isalnum() else spellings(c) for c in secret).encode())
        for secret in secrets
        if len(secret) > 5
    ]


class _Poster:
    def __init__(self, session: aiohttp.ClientSession, url: URL, key_variable: str, key: str) -> None:
        self.session, self.url, self.proxy = session, url, _proxy_for(url)
        self.key_variable, self.echoes = key_variable, _echoes(key, url, self.proxy)
        self.name = str(url.with_user(None).with_query(None))
        self.resume_at = 0.0  # one server, so one refusal holds back every conversation
        self.served = 0

    async def post(self, body: dict[str, Any]) -> Any:
        attempt, served = 0, self.served
        while True:
            while (pause := self.resume_at - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            response, data = await self._send(body)
            if mend := self._mend_for(response.status, data):
                raise self._refusal(f"answers {response.status}", data, mend)
            wait = _retry_after(response)
            was_refused = response.status == 429 or (response.status == 503 and wait is not None)
            if not was_refused:  # only a request that was turned away unread is sent again
                break
            # While other turns get through, the server is only slowing us down.
            attempt, served = attempt + 1 if served == self.served else 1, self.served
            wait = min(0.25 * 2**attempt, 30) if wait is None else wait
            if attempt == ATTEMPTS or wait > LONGEST_WAIT:
                raise self._refusal(f"keeps answering {response.status}", data, "try later, or lower --concurrency")
            self.resume_at = max(self.resume_at, time.monotonic() + wait)
        self.served += 1
        return _reply(response.status, data)

    async def _send(self, body: dict[str, Any]) -> tuple[aiohttp.ClientResponse, bytes]:
        try:
            async with self.session.post(self.url, json=body, proxy=self.proxy, allow_redirects=False) as response:
                data = bytearray()
                async for chunk in response.content.iter_any():
                    data += chunk
                    if len(data) > MAX_REPLY:
                        raise CallFailed(f"the reply is larger than {MAX_REPLY // 10**6} MB")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 1 else type(error).__name__
            raise refuse(self.name, None, f"cannot be reached ({cause}); start the server, or check the URL") from None
        except aiohttp.ClientHttpProxyError as error:
            raise self._refusal(f"its proxy answers {error.status}", error.message.encode(), _NO_PROXY_ACCESS) from None
        except TimeoutError:
            raise CallFailed(f"timed out after {self.session.timeout.total:g} s") from None
        except aiohttp.ClientError as error:
            raise CallFailed(f"the connection broke ({type(error).__name__})") from None
        reply = bytes(data)
        for echo in self.echoes:
            reply = echo.sub(b"[secret]", reply)
        return response, reply

    def _mend_for(self, status: int, data: bytes) -> str | None:
        """For a response that is no defect of the assistant, and that no wait would change."""
        if status in (401, 403):
            return f"set {self.key_variable} to a valid key"
        if status == 402 or (status == 429 and b"insufficient_quota" in data):
            return "see to the account's credit"
        if status == 407:
            return _NO_PROXY_ACCESS
        return "check the URL" if status in (404, 405) or 300 <= status < 400 else None

    def _refusal(self, what: str, data: bytes, mend: str) -> InputError:
        said = clip(" ".join(_said(data).split()), 400)
        return refuse(self.name, None, f"{what} ({said}); {mend}" if said else f"{what}; {mend}")


def _said(data: bytes) -> str:
    return data[:2000].decode(errors="replace").strip()


def _reply(status: int, data: bytes) -> Any:
    if status >= 400:
        raise CallFailed(f"HTTP {status}: {_said(data)}".removesuffix(": "))
    try:
        return parse_json(data, "", 1)
    except InputError:
        raise CallFailed(f"the reply is not JSON: {_said(data)}") from None


def _retry_after(response: aiohttp.ClientResponse) -> float | None:
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(response.headers.get("retry-after-ms", "")) / 1000)
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(value):
            return max(0, mktime_tz(date) - time.time())
    return None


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
