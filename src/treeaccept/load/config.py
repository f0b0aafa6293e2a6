"""The optional `treeaccept.yaml`."""

from pathlib import Path

from treeaccept.load.convert import convert
from treeaccept.load.document import Document, read_document
from treeaccept.model.config import Config
from treeaccept.model.errors import InputError, suggest
from treeaccept.model.turn import KEYS
from treeaccept.text import spelling

NAMES = ("treeaccept.yaml", "treeaccept.yml")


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
        if key not in (*KEYS, "messages"):
            document.fault(line, f"unknown key `{key}`; {suggest(key, (*KEYS, 'messages'))}")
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
