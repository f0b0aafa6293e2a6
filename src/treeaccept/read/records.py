"""JSON to records and turns, and a conversation's turns to their order."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Any

import msgspec

from treeaccept.model.errors import TOO_DEEP, InputError, refuse
from treeaccept.model.turn import Conversation, Turn

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_decode_turn = msgspec.json.Decoder(Turn).decode
_POSITION = attrgetter("turn")


def parse_json(data: bytes, path: str, line: int) -> Any:
    """`line` is where the data starts."""
    try:
        try:
            return msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # The standard parser tells the line, and takes what Python writes: NaN, and half of a cut emoji.
            value = json.loads(data.decode("utf-8-sig"), parse_constant=lambda _: None)
            return json.loads(_LONE_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except UnicodeDecodeError as error:
        raise refuse(path, line + data.count(b"\n", 0, error.start), "is not UTF-8; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise _not_json(error, path, line) from None
    except RecursionError:
        raise refuse(path, line, TOO_DEEP) from None
    except ValueError:
        raise refuse(path, line, "holds a number with thousands of digits; record it as text") from None


def _not_json(error: json.JSONDecodeError, path: str, line: int) -> InputError:
    text = error.doc.rstrip()
    line += text.count("\n", 0, error.pos)
    if "\0" in text[:4]:
        return refuse(path, line, "is not UTF-8; save it as UTF-8")
    if error.pos >= len(text) or error.msg.startswith("Unterminated"):
        return refuse(path, line, "the JSON is cut off; record it again, or remove the unfinished record")
    return refuse(path, line, f"is not valid JSON ({error.msg}, column {error.colno}); mend it or record it again")


def to_turn(record: Any, path: str, line: int) -> Turn:
    try:
        turn = msgspec.convert(record, Turn)
    except msgspec.ValidationError as error:
        fault = str(error).replace(" - at `$.", " in `").replace("Object missing required field", "a record has no")
        raise refuse(path, line, f"{fault[0].lower()}{fault[1:]}; correct it as docs/turn-results.md shows") from None
    turn.line = line
    return turn


def in_order(turns: list[Turn], path: str) -> Conversation:
    """The turns of one conversation, which come in the order of their lines."""
    numbered = [turn for turn in turns if turn.turn is not None]
    numbered.sort(key=_POSITION)
    for first, second in pairwise(numbered):
        if first.turn == second.turn:
            fault = f"turn {second.turn} of conversation `{second.conversation}` is also on line {first.line}"
            raise refuse(path, second.line, f"{fault}; remove one, or give each conversation its own id")
        if first.line > second.line and len(numbered) < len(turns):
            line = next(turn.line for turn in turns if turn.turn is None)
            raise refuse(path, line, "has no `turn`, and the others of its conversation are out of order; add it")
    return Conversation(path, numbered if len(numbered) == len(turns) else turns)


def conversations_of(turns: Iterable[Turn], path: str) -> Iterator[Conversation]:
    grouped: dict[str, list[Turn]] = {}
    for turn in turns:
        grouped.setdefault(str(turn.conversation), []).append(turn)
    return (in_order(group, path) for group in grouped.values())


def turn_from_python(record: Any, path: str, number: int) -> Turn:
    """By way of JSON, so that dates, tuples and the like are judged as they would be from a file."""
    try:
        data = json.dumps(record, default=msgspec.to_builtins).encode()
    except RecursionError:
        raise refuse(path, number, TOO_DEEP) from None
    except (TypeError, ValueError) as error:
        raise refuse(path, number, f"cannot be written as JSON ({error}); pass plain values") from None
    return decode_turn(data, path, number)


def decode_turn(data: bytes, path: str, line: int) -> Turn:
    try:
        turn = _decode_turn(data)
    except (ValueError, RecursionError):
        return to_turn(parse_json(data, path, line), path, line)
    turn.line = line
    return turn
