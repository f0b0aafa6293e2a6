"""Guesses about what each tool does, added to treeaccept.yaml with every byte of it kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import yaml

from treeaccept.authoring.drafting.yaml_text import flow
from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.tools import Tool
from treeaccept.errors import InputError, refuse, unreadable
from treeaccept.privacy import mask_credentials
from treeaccept.text import spelling
from treeaccept.tree.document import parse_document

_LONGEST_NAME = 200
_BOM = "\ufeff"
_SOURCES = {"schema": "by its schema", "name": "by its name"}


def guessed_tools(dialogues: Iterable[Dialogue], listed: Collection[str]) -> list[Tool]:
    """The tools that ran, by name, but for those that are `listed` in the settings or known from a tree."""
    guesses: dict[str, list[Tool]] = defaultdict(list)
    known = set(map(spelling, listed))
    for dialogue in dialogues:
        for call in (call for observation in dialogue.observations for call in observation.calls or ()):
            guesses[call.name].append(call.tool)
    tools = (_best(guesses[name]) for name in sorted(guesses) if _can_be_written(name) and spelling(name) not in known)
    return [tool for tool in tools if tool.known_by in _SOURCES]


def _can_be_written(name: str) -> bool:
    return bool(name.strip()) and len(name) <= _LONGEST_NAME and mask_credentials(name) == name


def _best(guesses: list[Tool]) -> Tool:
    """A schema knows better than a name. Where schemas disagree, nothing tells."""
    best = [tool for tool in guesses if tool.known_by == "schema"] or guesses
    return best[0] if len({tool.does for tool in best}) == 1 else Tool(best[0].name, None, "schema")


def settings_with(file: Path, tools: list[Tool]) -> bytes:
    """The bytes of the file with these tools put in."""
    try:
        written = file.read_bytes().decode() if file.exists() else ""
    except OSError as error:
        raise unreadable(file.name, error) from None
    text = written.removeprefix(_BOM)
    place, addition = _insertion(text, tools)
    changed = text[:place] + addition.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]
    if not _only_adds(text, changed, tools):
        line = text.count("\n", 0, place) or 1
        mend = "write `tools:` on a line of its own, with each tool on a line below it"
        raise refuse(file.name, line, f"the log's tools cannot be added here, so nothing was written; {mend}")
    return (written.removesuffix(text) + changed).encode()


def _tool_lines(tools: Iterable[Tool], indent: int, comma: str = "") -> str:
    lines = []
    for tool in tools:
        note = _SOURCES[tool.known_by] if tool.does else "nothing tells; put read or write"
        lines.append(f"{' ' * indent}{flow(tool.name)}: {{does: {tool.does or ''}}}{comma}  # REVIEW: {note}\n")
    return "".join(lines)


def _insertion(text: str, tools: list[Tool]) -> tuple[int, str]:
    """Where to insert, and what: under `tools:` if the file has that key, and else at its end."""
    root = yaml.compose(text, yaml.BaseLoader)
    entries = root.value if isinstance(root, yaml.MappingNode) else []
    key, listed = next(((key, value) for key, value in entries if key.value == "tools"), (None, None))
    indent = entries[0][0].start_mark.column if entries else 0
    if getattr(listed, "flow_style", False):
        return _after_brace(text, listed), "\n" + _tool_lines(tools, indent + 2, ",") + " " * (indent + 2)
    if getattr(root, "flow_style", False):
        return _after_brace(text, root), "\n  tools: {\n" + _tool_lines(tools, 4, ",") + "  },\n  "
    if key is not None and listed is not None:
        place = text.find("\n", key.end_mark.index) + 1 or len(text)
        lines = _tool_lines(tools, listed.start_mark.column if listed.value else indent + 2)
    else:
        place = root.end_mark.index if root and entries else len(text)
        lines = " " * indent + "tools:\n" + _tool_lines(tools, indent + 2)
    return place, lines if text[place - 1 : place] in ("", "\n") else "\n" + lines


def _after_brace(text: str, mapping: Any) -> int:
    return text.index("{", mapping.start_mark.index) + 1


def _only_adds(before: str, after: str, tools: list[Tool]) -> bool:
    try:
        parse_document(after, "", is_json=False)
        old, new = (yaml.load(text, yaml.BaseLoader) or {} for text in (before, after))
    except (InputError, yaml.YAMLError):
        return False
    added = {tool.name: {"does": tool.does or ""} for tool in tools}
    old_tools = old.get("tools") or {}
    return isinstance(old_tools, dict) and bool(new == old | {"tools": old_tools | added})
