"""Judging with known findings set aside, and saying what became of each entry."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from treeaccept.checks.runner import setting_aside
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.finding_log import known_line
from treeaccept.verdict.known_file import KNOWN_FILE, Entry
from treeaccept.verdict.masked import shown_text
from treeaccept.verdict.tally import Tally

_LISTED = re.compile(r"(\w+)(?: until ([\d-]+))?: ")
FOREVER = "9999-12-31"


class Known(Struct, frozen=True):
    """An entry of the file, and what it matched."""

    id: str
    reason: str
    until: str | None
    status: Literal["known", "expired", "unmatched"]
    finding: str | None = None  # its check, place and message

    @property
    def line(self) -> str:
        if self.status == "expired":
            return f"the known finding {self.id} expired on {self.until}, and counts again; renew or remove it"
        if self.status == "unmatched":
            return f"the known finding {self.id} matches nothing here; if it is fixed, remove it from {KNOWN_FILE}"
        return f"known finding {self.listing} ({self.finding})"

    @property
    def listing(self) -> str:
        """As the matrix keeps it."""
        return f"{self.id}{f' until {self.until}' if self.until else ''}: {self.reason}"


def last_days(lines: Iterable[str]) -> dict[str, str]:
    """By id, from the listings in a matrix."""
    return {listed[1]: listed[2] or FOREVER for listed in map(_LISTED.match, lines) if listed}


def ids_in_force(entries: Iterable[Entry]) -> frozenset[str]:
    return frozenset(entry.id for entry in entries if not entry.has_expired)


def tally_but_known(
    ids: frozenset[str], judge: Callable[[Iterable[Conversation]], Tally], conversations: Iterable[Conversation]
) -> Tally:
    with setting_aside(ids) as found:
        tally = judge(conversations)
    for one in found:
        line = known_line(one)
        tally.reach.known.setdefault(line.id, set()).add(f"{line.check} at {line.where}: {line.message}")
    if tally.log:
        tally.log.note_known(found)
    return tally


def known_of(entries: Sequence[Entry], matched: Mapping[str, set[str]]) -> list[Known]:
    return [
        Known(
            entry.id,
            shown_text(entry.reason),
            entry.until,
            "expired" if entry.has_expired else "known" if entry.id in matched else "unmatched",
            min(matched.get(entry.id, ()), default=None),
        )
        for entry in sorted(entries, key=lambda entry: entry.id)
    ]
