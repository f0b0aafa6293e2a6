"""JSON to records that know their lines."""

import ast
import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

import msgspec

from treeaccept.errors import TOO_DEEP, InputError, refuse
from treeaccept.text.pattern import lazy

_LONE_SURROGATE = lazy("[\ud800-\udfff]")
Shape = TypeVar("Shape")


class Record(msgspec.Struct, frozen=True, gc=False):
    value: Any
    path: str
    line: int
    source: bytes = b""  # its JSON, if that spans lines

    def fault(self, message: str) -> InputError:
        return refuse(self.path, self.line, message)

    def shaped(self, shape: type[Shape], mend: str) -> Shape:
        try:
            return msgspec.convert(self.value, shape)
        except msgspec.ValidationError as error:
            fault = str(error).replace(" - at `$.", " in `").replace("Object missing required field", "a record has no")
            raise self.fault(f"{fault[0].lower()}{fault[1:]}; {mend}") from None

    def holding(self, value: Any) -> "Record":
        """Another value, at the same place."""
        return Record(value, self.path, self.line)

    def items(self, *keys: str) -> list["Record"]:
        """The items of the list under these keys; none if it is absent."""
        values = self.value
        for key in keys:
            values = values.get(key) if isinstance(values, dict) else values
        if values is not None and not isinstance(values, list):
            raise self.fault(f"`{'.'.join(keys)}` is not a list; export the file again")
        try:
            places = list(self._places(keys)) if values and self.source else []
        except (ValueError, KeyError):  # JSON that only the lenient parser takes: every item gets the first line
            places = []
        if not places:
            return [Record(value, self.path, self.line) for value in values or ()]
        return [Record(value, self.path, *place) for value, place in zip(values or (), places, strict=True)]

    def _places(self, keys: tuple[str, ...]) -> Iterator[tuple[int, bytes]]:
        inner = self.source
        for key in keys:
            inner = bytes(msgspec.json.decode(inner, type=dict[str, msgspec.Raw])[key])
        for line, start, end in item_places(inner, self.line + self.source.count(b"\n", 0, self.source.find(inner))):
            yield line, inner[start:end] if inner.find(b"\n", start, end) >= 0 else b""


def item_places(array: bytes, line: int, first: int = 0, last: int | None = None) -> Iterator[tuple[int, int, int]]:
    """The line, the start and the end of each item of the JSON array `array[first:last]`, which starts on this line."""
    counted, end = first, array.find(b"[", first) + 1
    for item in msgspec.json.decode(memoryview(array)[first:last], type=list[msgspec.Raw]):
        start = array.find(bytes(memoryview(item)[:1]), end)  # only a comma and spaces come between
        line, counted, end = line + array.count(b"\n", counted, start), start, start + len(item)
        yield line, start, end


def line_records(file: BinaryIO, path: str) -> Iterator[Record]:
    for number, data in enumerate(file, 1):
        if data.strip():
            yield Record(parse_json(data, path, number), path, number)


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
        raise not_utf8(error, path, line) from None
    except json.JSONDecodeError as error:
        raise _not_json(error, path, line) from None
    except RecursionError:
        raise refuse(path, line, TOO_DEEP) from None
    except ValueError:
        raise refuse(path, line, "holds a number with thousands of digits; record it as text") from None


def not_utf8(error: UnicodeDecodeError, path: str, line: int) -> InputError:
    return refuse(path, line + error.object.count(b"\n", 0, error.start), "is not UTF-8; save it as UTF-8")


def _not_json(error: json.JSONDecodeError, path: str, line: int) -> InputError:
    text = error.doc.rstrip()
    line += text.count("\n", 0, error.pos)
    if "\0" in text[:4]:
        return refuse(path, line, "is not UTF-8; save it as UTF-8")
    if error.pos >= len(text) or error.msg.startswith("Unterminated"):
        return refuse(path, line, "the JSON is cut off; record it again, or remove the unfinished record")
    return refuse(path, line, f"is not valid JSON ({error.msg}, column {error.colno}); mend it or record it again")


def embedded(value: Any) -> Any:
    """What JSON in a string spells; any other value as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(InputError):
            return parse_json(value.encode(), "", 1)
    return value


def printed(value: Any) -> Any:
    """As `embedded`, but also for a dict or a list as Python prints it. Only literals are read, and nothing is run."""
    value = embedded(value)
    if isinstance(value, str) and value.startswith(("{", "[")) and len(value) < 100_000:
        try:
            with warnings.catch_warnings(action="ignore"):  # of odd escapes, which are the log's business
                return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(value)))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            pass
    return value


def first_of(values: Any, *keys: str) -> Any:
    """The value under the first of these keys that has one."""
    if isinstance(values, dict):
        for key in keys:
            if (value := values.get(key)) is not None:
                return value
    return None
