"""Files of results to conversations, each by the reader of its format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from os.path import isfile
from pathlib import PurePath

from treeaccept.errors import TOO_DEEP, InputError, refuse, unreadable
from treeaccept.logs.conversation_names import DRIVE_SUFFIX, PYTEST_FILE
from treeaccept.logs.formats import reader_for, reader_named
from treeaccept.logs.log import Log, Reader
from treeaccept.logs.mapping import Paths
from treeaccept.logs.rotation import Rotation
from treeaccept.logs.source import Source, opened
from treeaccept.logs.turn import Conversation


def read_sources(
    sources: Iterable[Source], read: Mapping[str, str], format: str | None, readers: Sequence[Reader] = ()
) -> Iterator[Conversation]:
    """The conversations of these files. `read` is that of treeaccept.yaml, and `readers` are the user's own."""
    paths, named = Paths(read), reader_named(format, readers) if format else None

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
    """A record of an unforeseen shape is refused with its line, so that no reader has to check every part."""
    try:
        if own:
            log.keep_whole()
        reader = reader or reader_for(log, own)
        yield from (conversation for conversation in reader.read(log) if conversation.turns)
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
