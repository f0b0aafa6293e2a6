"""The formats, and which of them a file is in."""

from collections.abc import Sequence

from treeaccept.errors import refuse, suggest
from treeaccept.logs.formats.adk import Adk
from treeaccept.logs.formats.chat import Chat
from treeaccept.logs.formats.csv import Csv
from treeaccept.logs.formats.deepeval import DeepEval
from treeaccept.logs.formats.excel import Excel
from treeaccept.logs.formats.inspect import Inspect
from treeaccept.logs.formats.langfuse import Langfuse
from treeaccept.logs.formats.langgraph import LangGraph
from treeaccept.logs.formats.langsmith import LangSmith
from treeaccept.logs.formats.mlflow import MLflow
from treeaccept.logs.formats.native import Native
from treeaccept.logs.formats.otel import OpenTelemetry
from treeaccept.logs.formats.promptfoo import Promptfoo
from treeaccept.logs.formats.rasa import Rasa
from treeaccept.logs.formats.tau2 import Tau2
from treeaccept.logs.log import Log
from treeaccept.logs.reader import Reader
from treeaccept.logs.records import first_of
from treeaccept.text.printable import some_of

_NATIVE = Native()
READERS: tuple[Reader, ...] = (  # in the order of trying: the most particular first
    *(Promptfoo(), DeepEval(), Inspect(), Tau2()),
    *(OpenTelemetry(), LangSmith(), Langfuse(), MLflow()),
    *(Rasa(), Adk(), LangGraph(), Chat(), _NATIVE),
    *(Csv(), Excel()),
)


def reader_named(format: str, own: Sequence[Reader]) -> Reader:
    readers = {reader.name.lower(): reader for reader in (*READERS, *own)}
    if format.lower() not in readers:
        raise refuse("--format", None, f"there is no format `{format}`; {suggest(format, readers)}")
    return readers[format.lower()]


def reader_for(log: Log, own: Sequence[Reader]) -> Reader:
    """`own` are the user's, which come before ours."""
    for reader in (*own, *READERS):
        if log.source.suffix in reader.suffixes:
            return reader
    if log.first is None:
        return _NATIVE
    value = log.first.value
    telling = ("answer",) if first_of(value, "messages") else ("user", "answer", "node")
    is_native = isinstance(first_of(value, "conversation"), str | int) and first_of(value, *telling) is not None
    for reader in (*own, *(() if is_native else READERS)):
        if reader.recognises(log.first, log):
            return reader
    if is_native:
        return _NATIVE
    seen = f"the keys {some_of(list(value), 10)}" if isinstance(value, dict) and value else f"a {type(value).__name__}"
    mend = "add `conversation`, or say where it is under `read:` in treeaccept.yaml, or name a --format"
    raise log.first.fault(f"no reader knows this record (saw {seen}); {mend}")
