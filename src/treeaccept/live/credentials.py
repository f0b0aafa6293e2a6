"""The headers and secrets that we send, and how they are kept out of what comes back."""

import base64
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from yarl import URL

from treeaccept.errors import refuse

SHORTEST_SECRET = 6  # characters; a shorter one would be found in ordinary words
VARIABLE = re.compile(r"\$\{(\w+)\}")
_HEADER = re.compile(r"\s*([\w!#%&'*+.^`|~-]+)\s*:\s*(.*?)\s*", re.ASCII | re.DOTALL)
_SECRET_HEADER = re.compile(r"auth|key|token|secret|passw|signature|credential|cookie|session", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(  # the whole name: `keyword`, `author` and `country_code` hold no secret
    r"(?:.*(?:api|app|access|auth|client|secret|private|subscription|functions)[_-]?)?(?:key|code)"
    r"|.*(?:token|secret|password|passwd|signature|credential)|auth|authorization|pass|pwd|sig",
    re.IGNORECASE,
)


class Secrets:
    """Finds each as a server may quote it: plain, or escaped for JSON or a URL."""

    def __init__(self, secrets: Iterable[str]) -> None:
        longest_first = sorted({s for s in secrets if len(s) >= SHORTEST_SECRET}, key=len, reverse=True)
        echoes = ["".join(map(_spellings, secret)) for secret in longest_first]
        self._echo = re.compile("|".join(echoes)) if echoes else None

    def hidden(self, value: Any) -> Any:
        """The JSON value with `[secret]` in place of each."""
        if self._echo is None:
            return value
        if isinstance(value, str):
            return self._echo.sub("[secret]", value)
        if isinstance(value, dict):
            return {self.hidden(key): self.hidden(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hidden(item) for item in value]
        return "[secret]" if isinstance(value, int) and self._echo.fullmatch(str(value)) else value


def _spellings(character: str) -> str:
    if character.isalnum():
        return character
    code = ord(character)
    return rf"(?:\\{{0,3}}{re.escape(character)}|(?i:\\{{1,2}}u{code:04x}|%{code:02x}))"


def from_environment(name: str, needed_by: str | None = None) -> str:
    """The variable's value. It may be empty only if nothing needs it."""
    value = os.environ.get(name, "").strip()
    if needed_by and not value:
        raise refuse(name, None, f"is not set, and {needed_by} needs it; set it in the environment")
    if not (value.isascii() and value.isprintable()):
        raise refuse(name, None, "holds a line break or a character that no key has; set it again")
    return value


def read_headers(lines: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """The headers by their names in lower case, and the secrets in them. No error quotes a value."""
    headers: dict[str, str] = {}
    secrets = []
    for line in lines:
        if not (found := _HEADER.fullmatch(line)) or not found[2].isprintable():
            raise refuse("--header", None, "is no header; write it as 'X-Api-Key: ${VARIABLE}'")
        name, written = found[1].lower(), found[2]
        if not written or re.search(r"\$[A-Z_]+$|\$\{(?!\w+\})", written):
            raise refuse(f"--header {found[1]}", None, "has no value; name a variable as ${NAME}, in single quotes")
        if name in headers:
            raise refuse(f"--header {found[1]}", None, "is given twice; put both values into one")
        secrets += [from_environment(variable, "--header") for variable in VARIABLE.findall(written)]
        headers[name] = VARIABLE.sub(lambda variable: from_environment(variable[1]), written)
        if _SECRET_HEADER.search(name):  # the shell may have filled it in
            secrets += _credentials_in(name, headers[name])
    return headers, secrets


def _credentials_in(name: str, value: str) -> list[str]:
    """Without the `Bearer` before a token, or the names of cookies."""
    if name == "cookie":
        return [cookie.partition("=")[2].strip() for cookie in value.split(";")]
    return [value.split()[-1] if name.endswith("authorization") else value]


def secrets_in(*addresses: URL | None) -> Iterator[str]:
    for address in filter(None, addresses):
        yield from (value for name, value in address.query.items() if _SECRET_PARAMETER.fullmatch(name))
        if address.user:
            yield base64.b64encode(f"{address.user}:{address.password or ''}".encode()).decode()
            yield address.password or address.user
