"""The formats, and which of them a file is in."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import chain

from treeaccept.errors import refuse, suggest
from treeaccept.logs.log import Log
from treeaccept.logs.reader import Reader
from treeaccept.logs.records import first_of
from treeaccept.text.printable import some_of

# Each format's module in `formats`, and its class there. They are tried in this order: the most particular first.
FORMATS = {
    "promptfoo": "Promptfoo",
    "deepeval": "DeepEval",
    "inspect": "Inspect",
    "tau2": "Tau2",
    "otel": "OpenTelemetry",
    "langsmith": "LangSmith",
    "langfuse": "Langfuse",
    "mlflow": "MLflow",
    "rasa": "Rasa",
    "adk": "Adk",
    "langgraph": "LangGraph",
    "chat": "Chat",
    "native": "Native",
    "csv": "Csv",
    "excel": "Excel",
}
_OF_JSON = (".json", ".jsonl", ".ndjson")  # suffixes that none of ours claims


@cache
def _ours(format: str) -> Reader:
    """Imported when it is first tried, so that native results pay for no other."""
    reader: Reader = getattr(import_module(f"treeaccept.logs.formats.{format}"), FORMATS[format])()
    return reader


def reader_named(format: str, own: Sequence[Reader]) -> Reader:
    readers = {reader.name.lower(): reader for reader in own}
    if format.lower() not in (*readers, *FORMATS):
        raise refuse("--format", None, f"there is no format `{format}`; {suggest(format, [*FORMATS, *readers])}")
    return readers.get(format.lower()) or _ours(format.lower())


def reader_for(log: Log, own: Sequence[Reader]) -> Reader:
    """`own` are the user's, which come before ours."""
    for reader in chain(own, () if log.source.suffix in _OF_JSON else map(_ours, FORMATS)):
        if log.source.suffix in reader.suffixes:
            return reader
    if log.first is None:
        return _ours("native")
    value = log.first.value
    telling = ("answer",) if first_of(value, "messages") else ("user", "answer", "node")
    is_native = isinstance(first_of(value, "conversation"), str | int) and first_of(value, *telling) is not None
    for reader in chain(own, map(_ours, ["native"] if is_native else FORMATS)):
        if reader.recognises(log.first, log):
            return reader
    seen = f"the keys {some_of(list(value), 10)}" if isinstance(value, dict) and value else f"a {type(value).__name__}"
    mend = "add `conversation`, or say where it is under `read:` in treeaccept.yaml, or name a --format"
    raise log.first.fault(f"no reader knows this record (saw {seen}); {mend}")
