"""The JSON template of `--body`. It is filled in after it is parsed, so no text can change its shape."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jmespath

from treeaccept.errors import InputError, refuse, suggest
from treeaccept.live.calling import Request
from treeaccept.live.credentials import from_environment
from treeaccept.live.replies import messages_so_far
from treeaccept.logs.records import parse_json

_PLACEHOLDER = re.compile(r"(\$\{\w+\}|\{\w+(?:\.[^{}\s]+)?\})")
_NAMES = ("user", "conversation", "turn", "given", "history", "messages")


class Body:
    def __init__(self, text: str, file: str) -> None:
        self._text, self._file = text, file
        try:
            self._template = parse_json(text.encode(), file, 1)
        except InputError as error:
            mend = 'is not valid JSON; mend it, and put each placeholder in quotes, as in {"text": "{user}"}'
            raise refuse(file, error.problems[0].line, mend) from None
        found = {name for text in _texts_in(self._template) for name in _PLACEHOLDER.findall(text)}
        self.secrets = {name: from_environment(name[2:-1], file) for name in sorted(found) if name.startswith("$")}
        self._paths = {name: self._path(name) for name in sorted(found) if name.startswith("{reply.")}
        self._latest: dict[str, dict[str, Any]] = defaultdict(dict)  # by conversation, then by placeholder
        for name in sorted(found):
            if any(f"{{{name}}}" in text for text in _texts_in(self._template)):
                raise self._fault(f"{{{name}}}", f"has double braces; write {name}")
        for name in sorted(found.difference(self.secrets, self._paths)):
            if name[1:-1] not in _NAMES:
                raise self._fault(name, f"is unknown; {suggest(name[1:-1], [*_NAMES, 'reply.PATH'])}")
        if not found & {"{user}", "{messages}"}:
            raise refuse(file, None, 'has no place for what the user says; add one, as in {"text": "{user}"}')

    def filled(self, request: Request) -> Any:
        known = request | {"messages": messages_so_far(request)}
        values = {f"{{{name}}}": known.get(name) for name in _NAMES}
        return _filled(self._template, values | self.secrets | self._latest[request["conversation"]])

    def remember(self, conversation: str, parts: list[Any]) -> None:
        """Keeps what the template needs of a reply, or of the events of a stream."""
        for part in parts:
            for name, path in self._paths.items():
                with suppress(ValueError):  # a function in the path that this part does not fit
                    if (value := path.search(part)) is not None:
                        self._latest[conversation][name] = value

    def _path(self, name: str) -> Any:
        path = name.removeprefix("{reply.").removesuffix("}")
        if re.fullmatch(r"[\w.-]+", path):  # JMESPath takes neither `session-id` nor `items.0` as they are
            steps = (f"[{key}]" if key.isdecimal() else f'."{key}"' for key in path.split("."))
            path = "".join(steps).removeprefix(".")
        try:
            return jmespath.compile(path)
        except ValueError:
            raise self._fault(name, "has no valid path; write it as {reply.session.id}") from None

    def _fault(self, name: str, message: str) -> InputError:
        line = self._text.partition(name)[0].count("\n") + 1
        return refuse(self._file, line, f"`{name}` {message}")


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)


def _filled(template: Any, values: dict[str, Any]) -> Any:
    """A placeholder that is a whole string gives its value, of any type; within a text it gives text."""
    if isinstance(template, dict):
        return {key: _filled(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if _PLACEHOLDER.fullmatch(template):
        return values.get(template)
    return _PLACEHOLDER.sub(lambda name: _as_text(values.get(name[0])), template)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
