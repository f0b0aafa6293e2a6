"""Server-sent events, and the one turn result that they add up to."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from treeaccept.errors import InputError
from treeaccept.live.calling import CallFailed
from treeaccept.live.replies import Values, as_turn_result, error_of_stop, first_choice, read_messages
from treeaccept.logs.calls import Call, calls_in, text_of
from treeaccept.logs.mapping import Paths
from treeaccept.logs.records import Record, embedded, first_of, parse_json, printed
from treeaccept.logs.usage import tokens_in
from treeaccept.text.json_values import as_list

_LINE_END = re.compile(r"\r\n|\r|\n")  # not `splitlines`, which also cuts at characters that a text may hold
_DONE = re.compile(rb"[\r\n]data: ?\[DONE\]\s*\Z")
_TEXT_EVENTS = ("message", "token", "text", "delta", "chunk", "content", "answer")


def is_done(data: bytearray) -> bool:
    """Some servers leave the connection open after their last event."""
    return bool(_DONE.search(data[-32:]))


def events_in(data: bytes) -> list[Values]:
    """Each as an object with its name as `event`. What is no object lies under `data`."""
    named = [(name, text) for name, text in _named_texts(data) if text.strip() != "[DONE]"]
    values = [_json_or_text(text) for _, text in named]
    has_objects = any(isinstance(value, dict) for value in values)
    if has_objects and isinstance(values[-1], str) and values[-1].startswith("{"):
        raise CallFailed("the stream is cut off in its last event")
    # In a stream of bare words, `"so"` and `42` are words too.
    is_json = has_objects or all(text.startswith('"') for name, text in named if name in _TEXT_EVENTS)
    events = []
    for (name, text), value in zip(named, values, strict=True):
        event = value if isinstance(value, dict) else {"data": value}
        if name == "error":
            event = {"error": first_of(value, "message", "detail") or text or "the stream failed"} | event
        elif name in _TEXT_EVENTS and not isinstance(value, dict):
            event["answer"] = value if is_json and isinstance(value, str) else text
        events.append({"event": name} | event)
    return events


def _named_texts(data: bytes) -> Iterator[tuple[str, str]]:
    name, lines = "", list[str]()
    for line in [*_LINE_END.split(data.decode("utf-8-sig", errors="replace")), ""]:
        field, _, value = line.partition(":")
        if field == "data":
            lines.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            if lines:
                yield name or "message", "\n".join(lines)
            name, lines = "", []


def _json_or_text(text: str) -> Any:
    try:
        return parse_json(text.encode(), "", 1)
    except InputError:
        return text


def read_stream(events: list[Values], paths: Paths) -> Values:
    if not events:
        raise CallFailed("the stream has no events")
    turn = _StreamedTurn()
    with as_turn_result():
        for event in events:
            turn.add(event, paths)
        return read_messages(turn.messages, paths) | turn.values()


class _StreamedTurn:
    def __init__(self) -> None:
        self.messages: list[Any] = []
        self._texts: list[list[str]] = [[]]  # the pieces of the answer; each of OpenAI's calls starts another list
        self._calls: list[Call] = []
        self._call_by_id: dict[str, Call] = {}
        self._call_by_index: dict[str, Call] = {}
        self._lists_calls = False  # an empty list says that there was no call, and none says nothing
        self._others: Values = {}

    def add(self, event: Values, paths: Paths) -> None:
        record = Record(self._read_chunk(first_choice(event)) | event, "", 1)
        part = dict(paths.applied(record))
        self.messages += as_list(paths.get("messages", record) or [])
        self._lists_calls |= part.get("tool_calls") is not None
        if isinstance(text := part.pop("answer", None), str):
            self._texts[-1].append(text)
        for call in calls_in(part.pop("tool_calls", None) or [], record):
            self._add_call(call)
        error = part.get("error")
        part |= {"tokens": tokens_in(part), "error": (first_of(error, "message") or str(error)) if error else None}
        for key, value in part.items():
            if value is not None:
                self._others[key] = _added(self._others.get(key), value)

    def _add_call(self, call: Call) -> Call:
        """A call that comes again under its id, now with its result, is still one call."""
        if call["id"] and (known := self._call_by_id.get(str(call["id"]))):
            known.update({key: value for key, value in call.items() if value is not None})
            return known
        self._call_by_id[str(call["id"])] = call
        self._calls.append(call)
        return call

    def _read_chunk(self, choice: Any) -> Values:
        """Takes the pieces of calls from one of OpenAI's chunks, and returns the rest as keys of a turn result."""
        delta = first_of(choice, "delta")
        if first_of(delta, "role") == "tool":
            if call := self._call_by_id.get(str(delta.get("tool_call_id"))):
                call["result"] = printed(delta.get("content"))
            return {}
        for piece in as_list(first_of(delta, "tool_calls", "function_call") or []):
            self._add_piece(piece)
        stop, refusal = first_of(choice, "finish_reason"), first_of(delta, "refusal")
        return {
            "answer": refusal or text_of(first_of(delta, "content")),
            "error": "the model refused" if refusal else error_of_stop(stop),
            "finish_reason": stop,
        }

    def _add_piece(self, piece: Any) -> None:
        index, id = str(first_of(piece, "index")), first_of(piece, "id")
        function = first_of(piece, "function") or piece
        call = self._call_by_index.get(index)
        if call is None or (id and id != call["id"]):
            call = self._call_by_index[index] = self._add_call({"id": id, "name": "", "arguments": ""})
            self._texts.append([])
        if (name := first_of(function, "name")) and name != call["name"]:
            call["name"] += str(name)
        if arguments := first_of(function, "arguments"):
            is_piece = isinstance(arguments, str) and isinstance(call["arguments"], str)
            call["arguments"] = call["arguments"] + arguments if is_piece else arguments
        if (result := first_of(piece, "result", "output")) is not None:
            call["result"] = printed(result)

    def values(self) -> Values:
        *before_calls, answer = map(_joined, self._texts)
        asides = [text for text in before_calls if text.strip()]
        if not answer and asides and self._others.get("finish_reason") not in ("tool_calls", "function_call"):
            answer = asides.pop()
        calls = [call | {"arguments": embedded(call["arguments"]) or {}} for call in self._calls]
        found: Values = {key: value for key, value in (("answer", answer), ("asides", asides)) if value}
        return self._others | found | ({"tool_calls": calls} if calls or self._lists_calls else {})


def _joined(pieces: list[str]) -> str:
    """Some servers send the whole text once more at the end, and some send all the text so far each time."""
    pieces = [piece for piece in pieces if piece]
    if len(set(pieces)) > 1 or (pieces and len(pieces[-1]) > 3):  # "1" and "1" are eleven
        is_growing = len(pieces) > 2 and all(later.startswith(earlier) for earlier, later in pairwise(pieces))
        if is_growing or "".join(pieces[:-1]) == pieces[-1]:
            return pieces[-1]
    return "".join(pieces)


def _added(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, list) and isinstance(later, list):
        earlier.extend(later)
        return earlier
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | later
    return list(later) if isinstance(later, list) else later
