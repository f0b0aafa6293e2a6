"""`treeaccept.yaml`"""

import re
from pathlib import Path
from typing import Any, Literal

from msgspec import field

from treeaccept.errors import InputError, refuse, suggest
from treeaccept.expressions.syntax import fault_in
from treeaccept.languages import packs
from treeaccept.logs.mapping import READ_KEYS
from treeaccept.text import spelling
from treeaccept.tree.authored import FORMAT, Authored, Text, Texts
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, read_document

NAMES = ("treeaccept.yaml", "treeaccept.yml")
RUNS = "runs"  # the folder under `out` for the runs of journeys and packs
RUN, OBSERVATION = "run.json", "observation.json"

Does = Literal["read", "write"]


class Slot(Authored):
    """The other names under which logs and answers keep a slot, and what a tool takes it to be if left out."""

    aliases: Texts = ()
    default: Any = None


class ToolSettings(Authored):
    """What a tool does. One that can change anything, even with some arguments only, writes."""

    does: Does | None = None
    done_when: Text | None = None  # an expression over `args` and `result`


class Config(Authored):
    """Default paths, and how to read the project's own logs."""

    format: int = FORMAT
    trees: Text | None = None
    families: Text | None = None
    journeys: Text = "journeys"
    profiles: Text = "profiles"
    packs: Text = "packs"
    results: Texts = ("reports/turns",)
    out: Text = "reports"
    read: dict[Text, Text] = field(default_factory=dict)
    slots: dict[Text, Slot] = field(default_factory=dict)
    tools: dict[Text, ToolSettings] = field(default_factory=dict)
    language: Text | None = None

    @property
    def aliases(self) -> dict[str, tuple[str, ...]]:
        return {name: slot.aliases for name, slot in self.slots.items()}

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: slot.default for name, slot in self.slots.items() if slot.default is not None}


def config_file(root: Path) -> Path:
    """The project's settings file, or where it would be."""
    return next((root / name for name in NAMES if (root / name).exists()), root / NAMES[0])


def load_config(root: Path) -> Config:
    file = config_file(root)
    if not file.exists():
        return Config()
    document = read_document(file, file.name, may_be_empty=True)
    _check_tools(document)
    config = convert(document, Config)
    _check_done_when(document, config)
    _check_read(document, config)
    _check_aliases(document, config)
    config.language = _language_code(document, config)
    if document.problems:
        raise InputError(*document.problems)
    return config


def _check_tools(document: Document) -> None:
    """Refuses the short forms that people try first, with the right one."""
    tools = document.get("tools")
    if tools is None or tools.is_null:
        return
    if not isinstance(tools.value, dict):
        raise refuse(document.path, tools.line, "`tools` must be a map; write each as `select_seat: {does: write}`")
    for name, item in tools.value.items():
        if not isinstance(item.value, dict):
            does = item.value if item.value in ("read", "write") else "write"
            raise refuse(document.path, item.line, f"`{name}` must be a map; write `{name}: {{does: {does}}}`")


def _check_done_when(document: Document, config: Config) -> None:
    for name, tool in config.tools.items():
        if tool and tool.done_when and (fault := fault_in(tool.done_when, ("args", "result"))):
            document.fault(document.line("tools", name, "done_when"), f"`done_when` of `{name}`: {fault}")


def _language_code(document: Document, config: Config) -> str | None:
    """The language without its region: `pt` for `pt-BR`."""
    code = config.language and re.split("[-_]", config.language.lower())[0]
    if config.language and code not in packs():
        mend = f"use one of {', '.join(sorted(packs()))}, or remove it: each text is then read in the language it shows"
        document.fault(document.line("language"), f"`language` cannot be `{config.language}`; {mend}")
    return code


def _check_read(document: Document, config: Config) -> None:
    for key, expression in config.read.items():
        import jmespath

        line = document.line("read", key)
        if key not in READ_KEYS:
            document.fault(line, f"unknown key `{key}`; {suggest(key, READ_KEYS)}")
        try:
            jmespath.compile(expression or "@")
        except (jmespath.exceptions.JMESPathError, RecursionError):
            mend = "put double quotes around a name with spaces, dashes or non-Latin letters, as in `'\"Bot reply\"'`"
            document.fault(line, f"`{expression}` is not a JMESPath; {mend}")


def _check_aliases(document: Document, config: Config) -> None:
    owners = {spelling(name): name for name in config.slots}
    for name, slot in config.slots.items():
        for alias in slot.aliases if slot else ():
            if (owner := owners.setdefault(spelling(alias), name)) != name:
                document.fault(document.line("slots", name), f"`{alias}` already names `{owner}`; keep it in one place")
