"""The calls of a conversation that may have changed something."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import msgspec

from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.text import Doc
from treeaccept.text.ids import id_form, id_key, is_id

_MOST_PARTS = 20


class Writes:
    """Made with `dialogue.once(Writes)`. A write counts as done unless the log shows that it was not."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations
        self._done = [(one.position, call) for one in observations for call in calls_of(one) if is_done(call)]
        self._first_known = next((position for position, call in self._done if call.tool.does == "write"), None)
        self._first_with_word: dict[str, int | None] = {}

    def any_known_until(self, position: int) -> bool:
        """Whether a tool that is known to write had succeeded by this turn."""
        return self._first_known is not None and self._first_known <= position

    def latest_position(self, position: int) -> int | None:
        """Of the last turn, up to this one, in which a write was done."""
        count = bisect_right(self._done, position, key=lambda write: write[0])
        return self._done[count - 1][0] if count else None

    def hold(self, word: str, position: int) -> bool:
        """Whether the name, the arguments or the result of a write up to this turn has these letters."""
        if word not in self._first_with_word:
            self._first_with_word[word] = next((at for at, text in self._texts if word in text), None)
        first = self._first_with_word[word]
        return first is not None and first <= position

    def leave_out(self, id: str, position: int) -> bool:
        """Whether the writes up to this turn were on objects of this one's kind, and none had this one."""
        sent = self._sent.get(id, ())
        kinds = {label for label, _ in sent} or {id_form(id)}
        if self.hold(id, position) or all(self._first_on_kind.get(kind, position + 1) > position for kind in kinds):
            return False
        record = " ".join(text_of(call) for _, call in sent[:1])
        return not any(part in record for part in self._objects[:_MOST_PARTS])  # such as an item of this order

    @cached_property
    def _texts(self) -> list[tuple[int, str]]:
        return [(position, text_of(call)) for position, call in self._done]

    @cached_property
    def _sent(self) -> dict[str, list[tuple[str, Call]]]:
        """The calls, of any tool, to which each id was sent, each with the name of its argument."""
        sent = defaultdict(list)
        for call in (call for one in self._observations for call in one.calls or ()):
            for label, id in _ids_in(call):
                sent[id].append((label, call))
        return sent

    @cached_property
    def _objects(self) -> list[str]:
        """What the writes were on, where that was not looked up by itself. The latest come first."""
        objects = dict.fromkeys(filter(None, (object_of(call) for _, call in reversed(self._done))))
        return [id for id in objects if all(call.tool.may_write for _, call in self._sent[id])]

    @cached_property
    def _first_on_kind(self) -> dict[str, int]:
        """The first write on each kind of object. A kind is the name of an argument, or the form of an id."""
        first: dict[str, int] = {}
        for position, call in self._done:
            for label, id in islice(_ids_in(call), 1):
                first.setdefault(label, position)
                first.setdefault(label if id.isdigit() else id_form(id), position)
        return first


def calls_of(observation: Observation) -> Sequence[Call]:
    """A capability that is recorded with no call stands for one whose outcome is unknown."""
    names = () if observation.calls else observation.capabilities or ()
    return observation.calls or [Call(name, None, None, "unknown", 0, observation.tool(name)) for name in names]


def is_done(call: Call) -> bool:
    return call.tool.may_write and call.status in ("succeeded", "unknown")


def undone_in(calls: Sequence[Call]) -> list[Call]:
    """The writes that failed, and whose tool did not succeed later: on that object, or with a mended id."""
    undone: list[Call] = []
    done_later: defaultdict[str, set[str | None]] = defaultdict(set)
    for call in reversed(calls):
        is_attempt = call.tool.may_write or not call.tool.is_done  # such as a preview
        if is_done(call):
            done_later[call.name].add(object_of(call))
        elif is_attempt and not _was_tried_again(object_of(call), done_later[call.name]):
            undone.append(call)
    return undone


def _was_tried_again(id: str | None, later: set[str | None]) -> bool:
    """An id of another length than all the later ones was mistyped."""
    return bool(later) and (id in later or all(len(other or "") != len(id or "") for other in later))


def object_of(call: Call) -> str | None:
    """The first argument that is an id."""
    return next((id for _, id in _ids_in(call)), None)


def _ids_in(call: Call) -> Iterator[tuple[str, str]]:
    return ((label, id_key(value)) for label, value in (call.slots or {}).items() if is_id(value))


def text_of(call: Call) -> str:
    return Doc(msgspec.json.encode([call.name, call.arguments, call.result]).decode()).flat
