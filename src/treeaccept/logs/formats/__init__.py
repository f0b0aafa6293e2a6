"""Which format a file is in. Each has a module here with `read(log)`, and `recognises(first, log)` if it is JSON."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from treeaccept.errors import refuse, suggest
from treeaccept.logs.log import Log, Reader
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.turn import Conversation
from treeaccept.text.printable import some_of


class _Format(Reader):
    """One of ours, whose module is imported when it is first tried."""

    def __init__(self, name: str, *suffixes: str, module: str = "", takes_slices: bool = False) -> None:
        self.name, self.suffixes, self._module_name = name, suffixes, module or name
        self._takes_slices = takes_slices  # of a large document, in place of the whole

    @property
    def _module(self) -> Any:
        return import_module(f"{__name__}.{self._module_name}")

    def recognises(self, first: Record, log: Log) -> bool:
        return hasattr(self._module, "recognises") and self._module.recognises(first, log)

    def read(self, log: Log) -> Iterable[Conversation]:
        if not self._takes_slices and "conversations" not in log.paths:
            log.keep_whole()
        conversations: Iterable[Conversation] = self._module.read(log)
        return conversations


_MOST_PARTICULAR_FIRST = (
    _Format("promptfoo", takes_slices=True),
    _Format("deepeval", takes_slices=True),
    _Format("inspect", ".eval", takes_slices=True),
    _Format("tau2", takes_slices=True),
    _Format("otel", takes_slices=True),
    _Format("langsmith"),
    _Format("langfuse", takes_slices=True),
    _Format("mlflow"),
    _Format("rasa"),
    _Format("adk"),
    _Format("langgraph"),
    _Format("agui"),
    _Format("saved", module="saved_sessions"),
    _Format("chat"),
    _Format("native"),
    _Format("csv", ".csv", ".tsv"),
    _Format("excel", ".xlsx", ".xlsm", ".xls", ".ods"),
)
FORMATS: dict[str, Reader] = {format.name: format for format in _MOST_PARTICULAR_FIRST}


def reader_named(name: str, own: Sequence[Reader]) -> Reader:
    readers = FORMATS | {reader.name.lower(): reader for reader in own}
    if name.lower() not in readers:
        raise refuse("--format", None, f"there is no format `{name}`; {suggest(name, list(readers))}")
    return readers[name.lower()]


def reader_for(log: Log, own: Sequence[Reader]) -> Reader:
    """The reader that the file's name or its first record calls for. `own` are the user's, which come before ours."""
    for reader in (*own, *FORMATS.values()):
        if log.source.suffix in reader.suffixes:
            return reader
    if log.first is None:
        return FORMATS["native"]
    value = log.first.value
    for reader in (*own, *_likeliest(value), *FORMATS.values()):
        if reader.recognises(log.first, log):
            return reader
    seen = f"the keys {some_of(list(value), 10)}" if isinstance(value, dict) and value else f"a {type(value).__name__}"
    mend = "add `conversation`, or say where it is under `read:` in treeaccept.yaml, or name a --format"
    raise log.first.fault(f"no reader knows this record (saw {seen}); {mend}")


def _likeliest(record: Any) -> list[Reader]:
    """A plain turn result or transcript is known at once, whatever other keys it has."""
    has_messages = bool(first_of(record, "messages"))
    turn_keys = ("answer",) if has_messages else ("user", "answer", "node")
    if isinstance(first_of(record, "conversation"), str | int) and first_of(record, *turn_keys) is not None:
        return [FORMATS["native"]]
    return [FORMATS["chat"]] if has_messages else []
