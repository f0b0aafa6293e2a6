"""What reads one format of logs. A user's own reader is the same kind of object."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from treeaccept.logs.log import Log
from treeaccept.logs.records import Record
from treeaccept.logs.turn import Conversation


class Reader(ABC):
    name: str  # for --format, and in messages
    suffixes: tuple[str, ...] = ()  # of the files that are its own, whatever they hold

    def recognises(self, first: Record, log: Log) -> bool:
        """Whether a file of JSON that begins with this record is in the format."""
        return False

    @abstractmethod
    def read(self, log: Log) -> Iterable[Conversation]:
        """Raises `record.fault("what is wrong; how to mend it")` for what it cannot place."""
