"""`treeaccept.yaml`"""

from pathlib import Path
from typing import Any

from msgspec import field

from treeaccept.errors import InputError, suggest
from treeaccept.logs.mapping import READ_KEYS
from treeaccept.text import spelling
from treeaccept.tree.authored import FORMAT, Authored, Text, Texts
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, read_document

NAMES = ("treeaccept.yaml", "treeaccept.yml")
RUNS = "runs"  # the folder under `out` for the runs of journeys and packs
RUN, OBSERVATION = "run.json", "observation.json"


class Slot(Authored):
    """The other names under which logs and answers keep a slot, and what a tool takes it to be if left out."""

    aliases: Texts = ()
    default: Any = None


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

    @property
    def aliases(self) -> dict[str, tuple[str, ...]]:
        return {name: slot.aliases for name, slot in self.slots.items()}

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: slot.default for name, slot in self.slots.items() if slot.default is not None}


def load_config(root: Path) -> Config:
    name = next((name for name in NAMES if (root / name).exists()), None)
    if name is None:
        return Config()
    document = read_document(root / name, name, may_be_empty=True)
    config = convert(document, Config)
    _check_read(document, config)
    _check_aliases(document, config)
    if document.problems:
        raise InputError(*document.problems)
    return config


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
