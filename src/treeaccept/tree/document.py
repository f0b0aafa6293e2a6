"""A YAML or JSON file as items that remember their lines. Scalars stay the text that was typed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any

import yaml

from treeaccept.errors import Problem, refuse, unreadable

MAX_BYTES = 20_000_000
MAX_DEPTH = 100
MAX_ITEMS = 1_000_000  # with every alias written out

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ESCAPED_PAIR = re.compile(r"(?<!\\)\\ud[89ab]\w\w\\ud[c-f]\w\w", re.IGNORECASE)
# Slips that YAML takes without a word, or tells in the wrong place.
_SLIPS = (
    (
        r"(?m)^ *+(?:-|\w++:)?\xa0|[{,] ?[a-z_]++:\xa0",
        "has a no-break space where YAML needs a plain one; retype the spaces",
    ),
    (r"(?m)^[^#'\"\n]*?\w #\{\w", "`#` starts a comment, which cuts this text short; put the text in straight quotes"),
)
# For a line that cannot be parsed, by how it starts.
_MENDS = {
    "```": "remove the ``` lines that Markdown puts around code",
    "\t": "indent with spaces, not tabs",
    "//": "remove the comment, or start it with `#`",
    "": "check indents and brackets, and put straight quotes around a text with `{` or `: `",
}


@dataclass(slots=True)
class Item:
    value: "str | list[Item] | dict[str, Item]"
    line: int
    bare: bool = False  # a scalar without quotes, which may stand for a number, a boolean or null
    size: int = 1
    height: int = 0

    @property
    def is_null(self) -> bool:
        return self.bare and self.value in ("", "~", "null")

    def entries(self, key: str = "") -> Iterator[tuple[str, "Item"]]:
        """Each scalar at any depth, after its key. That is empty for the items of a list."""
        if isinstance(self.value, str):
            yield key, self
        else:
            for name, child in self.value.items() if isinstance(self.value, dict) else zip(repeat(""), self.value):
                yield from child.entries(name)

    def search(self, pattern: re.Pattern[str]) -> list[tuple[int, str]]:
        """Each match in the texts at any depth, after its line."""
        return [(item.line, found[0]) for _, item in self.entries() for found in pattern.finditer(str(item.value))]


@dataclass
class Document:
    path: str
    root: Item = field(default_factory=lambda: Item({}, 1))
    problems: list[Problem] = field(default_factory=list)
    is_json: bool = False
    text: str = ""

    def get(self, *keys: str | int) -> Item | None:
        item = self.root
        for key in keys:
            try:
                item = item.value[key]  # type: ignore[index,assignment]
            except (LookupError, TypeError):
                return None
            if not isinstance(item, Item):
                return None
        return item

    def line(self, *keys: str | int) -> int:
        """The line of the item at these keys, or of the nearest one above it."""
        item = self.get(*keys)
        return item.line if item else self.line(*keys[:-1])

    def fault(self, line: int, message: str) -> None:
        self.problems.append(Problem(self.path, line, message))


def read_document(file: Path, path: str, may_be_empty: bool = False) -> Document:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > MAX_BYTES:
        raise refuse(path, 1, f"is larger than {MAX_BYTES // 10**6} MB; split it")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise refuse(path, data.count(b"\n", 0, error.start) + 1, "is not UTF-8; save it as UTF-8") from None
    document = parse_document(text, path, is_json=file.suffix.lower() == ".json")
    if not document.root.value and not may_be_empty:
        raise refuse(path, 1, "is empty; fill it in or delete it")
    return document


def parse_document(text: str, path: str, is_json: bool) -> Document:
    document = Document(path, is_json=is_json, text=text)
    if is_json:  # YAML reads all of JSON but for tabs and escaped emoji
        text = _ESCAPED_PAIR.sub(lambda pair: str(json.loads(f'"{pair[0]}"')), text.replace("\t", " "))
    for pattern, message in () if is_json else _SLIPS:
        if slip := re.search(pattern, text):
            raise refuse(path, text.count("\n", 0, slip.start()) + 1, message)
    try:
        _Composer(document, iter(_Loader(text).get_event, None)).compose_file()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else 1
        start = text.split("\n")[line - 1].lstrip(" ")
        mend = next(mend for opening, mend in _MENDS.items() if start.startswith(opening))
        raise refuse(path, line, f"is not valid YAML or JSON ({error.problem}); {mend}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise refuse(path, line, "holds a control character; remove it, and save the file as UTF-8") from None
    return document


class _Composer:
    """Works on the parser's events, since PyYAML's own composer crashes on deep nesting."""

    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self.document, self.events = document, events
        self.anchors: dict[str, Item] = {}

    def compose_file(self) -> None:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        found = (self.compose(next(self.events), 0) for _ in starts)
        roots = [root for root in found if not root.is_null]
        if roots[1:]:
            raise refuse(self.document.path, roots[1].line, "holds a second document; give each its own file")
        if roots:
            self.document.root = roots[0]

    def compose(self, event: Any, depth: int) -> Item:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            item = Item(event.value, line, bare=not event.style)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise refuse(self.document.path, line, f"`*{event.anchor}` has no anchor above it; define or quote it")
            known = self.anchors[event.anchor]
            self.check_depth(depth + known.height, line)
            return Item(known.value, line, known.bare, known.size, known.height)
        else:
            self.check_depth(depth, line)
            item = self.compose_collection(event, line, depth)
        if event.anchor:
            self.anchors[event.anchor] = item
        return item

    def compose_collection(self, start: Any, line: int, depth: int) -> Item:
        children: list[Item] = []
        size, height = 1, 0
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            child = self.compose(event, depth + 1)
            children.append(child)
            size, height = size + child.size, max(height, child.height)
            if size > MAX_ITEMS:
                message = f"holds more than {MAX_ITEMS:,} items with its aliases written out; use fewer, or split it"
                raise refuse(self.document.path, child.line, message)
        value = children if isinstance(start, yaml.SequenceStartEvent) else self.pair_up(children)
        return Item(value, line, size=size, height=height + 1)

    def pair_up(self, children: list[Item]) -> dict[str, Item]:
        own: dict[str, Item] = {}
        merged: dict[str, Item] = {}
        for key, item in zip(children[::2], children[1::2], strict=True):
            item.line = key.line
            if not isinstance(key.value, str):
                self.document.fault(key.line, "a key must be text; put quotes around a text that starts with `{`")
            elif key.value == "<<" and key.bare:
                for base in item.value if isinstance(item.value, list) else [item]:
                    if isinstance(base.value, dict):
                        merged = base.value | merged
                    else:
                        self.document.fault(key.line, "`<<` merges maps; point it at the anchor of a map")
            elif key.value in own:
                message = f"duplicate key `{key.value}`, first on line {own[key.value].line}; remove or rename one"
                self.document.fault(key.line, message)
            else:
                own[key.value] = item
        return merged | own

    def check_depth(self, depth: int, line: int) -> None:
        if depth > MAX_DEPTH:
            raise refuse(self.document.path, line, f"is nested more than {MAX_DEPTH} deep; flatten it")
