"""Files of results to conversations, each by the reader of its format."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from importlib import import_module
from itertools import chain
from os.path import isfile
from pathlib import PurePath

from treeaccept.errors import TOO_DEEP, InputError, refuse, suggest, unreadable
from treeaccept.logs.mapping import Paths
from treeaccept.logs.played import DRIVE_SUFFIX, PYTEST_FILE
from treeaccept.logs.reader import Log, Reader
from treeaccept.logs.records import first_of
from treeaccept.logs.rotation import Rotation
from treeaccept.logs.source import Source, opened
from treeaccept.logs.turn import Conversation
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
    "agui": "AgUi",
    "saved": "Saved",
    "chat": "Chat",
    "native": "Native",
    "csv": "Csv",
    "excel": "Excel",
}
_TAKE_SLICES = ("promptfoo", "deepeval", "inspect", "tau2", "otel", "langfuse")  # of a large document
_OF_TRACES = ("otel", "langsmith", "langfuse", "mlflow")
_OF_JSON = (".json", ".jsonl", ".ndjson")  # suffixes that none of ours claims


def read_sources(
    sources: Iterable[Source], read: Mapping[str, str], format: str | None, readers: Sequence[Reader] = ()
) -> Iterator[Conversation]:
    """`readers` are the user's own."""
    paths, named = Paths(read), _reader_named(format, readers) if format else None

    def conversations_in(source: Source) -> Iterator[Conversation]:
        if _is_our_own(source):
            return _read(source, Paths({}), None, ())
        return _read(source, paths, named, readers)

    rotation = Rotation(conversations_in)
    for source in sources:
        conversations, calls = conversations_in(source), _CallsInLog(source, conversations_in)
        conversation = None
        for conversation in rotation.checked(source, conversations) if source.beside else conversations:
            yield calls.noted(conversation)
        if conversation is None and source.is_asked_for and source.shards == 1:
            raise refuse(source.label, 1, "has no turn results; run the dialogue tests again, or leave it out")


class _CallsInLog:
    """Whether a file has any tool call. It is read ahead only if that is asked before one has come."""

    def __init__(self, source: Source, read: Callable[[Source], Iterator[Conversation]]) -> None:
        self.source, self.read = source, read
        self.has_any: bool | None = None

    def noted(self, conversation: Conversation) -> Conversation:
        if self.has_any is None and conversation.has_calls:
            self.has_any = True
        if conversation.log_has_calls is bool:  # its reader does not know
            conversation.log_has_calls = self
        return conversation

    def __call__(self) -> bool:
        if self.has_any is None and (self.source.is_remote or isfile(self.source.location)):  # no pipe is read twice
            self.has_any = any(one.has_calls for one in self.read(self.source._replace(shard=0, shards=1)))
        return bool(self.has_any)


def _is_our_own(source: Source) -> bool:
    """We wrote it as native turns, so `read:` is not applied again."""
    return source.location.endswith(DRIVE_SUFFIX) or PurePath(source.location).name == PYTEST_FILE


def _read(source: Source, paths: Paths, reader: Reader | None, own: Sequence[Reader]) -> Iterator[Conversation]:
    try:
        with ExitStack() as stack:
            yield from _read_log(Log(opened(source, stack), source, paths), reader, own)
    except OSError as error:
        raise unreadable(source.label, error) from None


def _read_log(log: Log, reader: Reader | None, own: Sequence[Reader]) -> Iterator[Conversation]:
    try:
        if own:
            log.keep_whole()
        reader = reader or _reader_for(log, own)
        if reader.name not in _TAKE_SLICES and "conversations" not in log.paths:
            log.keep_whole()
        conversations = reader.read(log)
        for conversation in _knowing_of_calls(conversations) if reader.name in _OF_TRACES else conversations:
            if conversation.turns:
                yield conversation
    except (InputError, OSError):
        raise
    except RecursionError:
        raise log.latest.fault(TOO_DEEP) from None
    except Exception as error:
        if reader in own or (reader is None and own):
            raise log.latest.fault(f"a reader of your own failed on this record ({error!r}); mend either") from None
        if not isinstance(error, AttributeError | LookupError | TypeError | ValueError):
            raise
        what = f"has no {error}" if isinstance(error, KeyError) else "has a part of the wrong type"
        mend = "export it again, or name another --format"
        raise log.latest.fault(f"this {reader.name if reader else 'JSON'} record {what}; {mend}") from None


def _knowing_of_calls(conversations: Iterable[Conversation]) -> Iterator[Conversation]:
    """A file of traces is held whole, so to read it ahead for a call would double the memory."""
    waiting = deque(conversations)
    has_calls = partial(bool, any(conversation.has_calls for conversation in waiting))
    while waiting:
        waiting[0].log_has_calls = has_calls
        yield waiting.popleft()


@cache
def _ours(format: str) -> Reader:
    """Imported when it is first tried, so that native results pay for no other."""
    reader: Reader = getattr(import_module(f"treeaccept.logs.formats.{format}"), FORMATS[format])()
    return reader


def _reader_named(format: str, own: Sequence[Reader]) -> Reader:
    readers = {reader.name.lower(): reader for reader in own}
    if format.lower() not in (*readers, *FORMATS):
        raise refuse("--format", None, f"there is no format `{format}`; {suggest(format, [*FORMATS, *readers])}")
    return readers.get(format.lower()) or _ours(format.lower())


def _reader_for(log: Log, own: Sequence[Reader]) -> Reader:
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
