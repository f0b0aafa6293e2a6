"""What a check may say of a turn. Each function gives a list, so that several can be added up."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct, structs

RULE = "rule"


Role = Literal[
    "fault",
    "unsourced",  # a fault, and nothing like its value had appeared before
    "missing",  # a value should have stood here
    "source",  # what shows the right value
]
Part = Literal[
    "system", "sources", "user", "given", "call", "arguments", "result", "state", "rows", "evidence", "answer"
]


class Place(Struct, frozen=True, gc=False):
    """Where a conversation shows a finding to be true. The HTML report marks it."""

    role: Role
    position: int  # of the turn, from 0
    part: Part
    call: int | None = None  # its number in the conversation
    path: tuple[str | int, ...] = ()  # the keys and indexes that lead to the value
    quote: str | None = None  # the span of a text, by its words: masking would shift offsets


class Finding(Struct, frozen=True, gc=False):
    """Why a check did not pass. `note` may have places for the other values, such as `{expected}`."""

    kind: Literal[
        "failed",
        "doubt",
        "unjudged",
        "unrecorded",  # unjudged, for want of the key in `detail`
        "valueless",  # unjudged, unless the parent's failure explains it
        "untested",  # stood aside; unjudged if it does so in every sample of the row
    ]
    note: str
    slot: str | None = None
    expected: Any = None  # a tuple holds alternatives
    actual: Any = None
    detail: Any = None
    suspicion: str | None = None  # of an unsure reading: the fault that it may be, with places as in `note`
    by: str = RULE  # or the name of the model that read the turn
    id_in: Callable[[Any], str] | None = None  # of a failure or a doubt: its id, given its conversation's `Identity`
    places: tuple[Place, ...] = ()


class StoodAside(Struct, frozen=True, gc=False):
    """The check cannot judge such a turn, and that is no gap in the tests. The matrix says `why`."""

    why: str

    def __iter__(self) -> Iterator[Finding]:
        return iter(())


Findings = Iterable[Finding] | None


def failed(
    note: str, *, slot: str | None = None, expected: Any = None, actual: Any = None, detail: Any = None
) -> list[Finding]:
    """The turn is wrong."""
    return [Finding("failed", note, slot, expected, actual, detail)]


def doubt(
    note: str, *, slot: str | None = None, expected: Any = None, actual: Any = None, detail: Any = None
) -> list[Finding]:
    """A check that is on by default is unsure of the turn. That is listed and counted, and blocks nothing."""
    return [Finding("doubt", note, slot, expected, actual, detail)]


def unjudged(note: str, *, slot: str | None = None, expected: Any = None, actual: Any = None) -> list[Finding]:
    """The turn does not show whether it is right, so it does not pass. The note says what to add."""
    return [Finding("unjudged", note, slot, expected, actual)]


def unsure(
    note: str, suspicion: str, *, slot: str | None = None, expected: Any = None, actual: Any = None, detail: Any = None
) -> list[Finding]:
    """Unjudged, though all is recorded: the rules cannot read the words. A review asks whether `suspicion` is true."""
    return [Finding("unjudged", note, slot, expected, actual, detail, suspicion)]


def proved(findings: Iterable[Finding], *places: Place | None) -> list[Finding]:
    """The findings with the places of their proof. `None` is a place that was not found."""
    return [structs.replace(one, places=(*one.places, *filter(None, places))) for one in findings]


def unrecorded(key: str, *, slot: str | None = None) -> list[Finding]:
    """The check needs this key of the turn results."""
    return [Finding("unrecorded", "{detail} is not recorded; add it to the turn results", slot, detail=key)]


def unfilled(text: str, *, slot: str | None = None) -> list[Finding]:
    """A `{name}` in a text of the tree has no value."""
    return unjudged("nothing fills {expected}; add an anchor for it, or record it", slot=slot, expected=text)


def untested(note: str, *, slot: str | None = None) -> list[Finding]:
    """This sample does not put the check to the test. That is a gap only if no sample of the row does."""
    return [Finding("untested", note, slot)]


def valueless(note: str, *, slot: str | None = None) -> list[Finding]:
    """There is nothing to carry over the edge."""
    return [Finding("valueless", note, slot)]
