"""Every finding of every turn, in one order however many processes judged, and without holding them in memory."""

from __future__ import annotations

import gzip
import heapq
import io
import tempfile
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.defects import COVERAGE_GAP, DefectClass
from treeaccept.checks.finding_ids import finding_id
from treeaccept.checks.runner import Found
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.files import json_line
from treeaccept.privacy import KnownSecrets
from treeaccept.verdict.blame import Blamed
from treeaccept.verdict.masked import masked, message_of, shown_path
from treeaccept.verdict.matrix import Outcome

if TYPE_CHECKING:
    import pandas as pd

BATCH = 20_000  # lines that are sorted in memory
OPEN_BATCHES = 100  # that are merged at a time


class FindingLine(Struct, kw_only=True):
    """One finding of one turn. With no tree, it has no scenario, target or family."""

    conversation: str | int
    turn: int  # from 1
    where: str
    scenario: str | None
    target: str | None
    family: str | None
    check: str
    outcome: Outcome | Literal["known"]
    defect_class: DefectClass
    slot: str | None
    expected: Any
    actual: Any
    message: str
    id: str
    by: str  # "rule", or the name of a model


class FindingLog(Struct, weakref=True):
    """Lines are sorted and put away in batches, which are merged when they are read."""

    folder: Path | None  # where batches go; None on a cluster, whose workers must send theirs
    scenarios: Collection[str] = ()  # only these, if any are named
    batches: list[Path | bytes] = []
    pending: list[bytes] = []

    def note(self, step: Step | None, blamed: Sequence[Blamed]) -> None:
        """The findings that are charged to one step, or with no tree, those of one conversation."""
        if step and self.scenarios and step.transition.id.scenario not in self.scenarios:
            return
        for place, one in enumerate(blamed):
            if one.outcome != "untested":
                line = json_line(_line(step, one, one.outcome))
                self.pending.append(f"{_sort_key(one.view)} {place:06}\t{line}".encode(errors="replace"))
        if len(self.pending) >= BATCH:
            self.flush()

    def note_known(self, view: TurnView, line: FindingLine) -> None:
        if not self.scenarios or line.scenario in (*self.scenarios, None):
            self.pending.append(f"{_sort_key(view)} {line.id}\t{json_line(line)}".encode(errors="replace"))

    def flush(self) -> None:
        if self.pending:
            self._put_away(iter(sorted(self.pending)))
            self.pending = []

    def lines(self) -> Iterator[bytes]:
        """JSON lines, by file, conversation and turn."""
        while len(self.batches) > OPEN_BATCHES:
            merged, self.batches = _merged(self.batches[:OPEN_BATCHES]), self.batches[OPEN_BATCHES:]
            self._put_away(merged)
        for line in _merged(self.batches):  # as a generator it keeps the log alive, and so its files
            yield line.partition(b"\t")[2]

    def to_dataframe(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(map(msgspec.json.decode, self.lines()), columns=FindingLine.__struct_fields__)

    def _put_away(self, lines: Iterator[bytes]) -> None:
        if self.folder is None:
            self.batches.append(gzip.compress(b"".join(lines), compresslevel=1))
            return
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.writelines(lines)
        self.batches.append(Path(file.name))


def _merged(batches: Sequence[Path | bytes]) -> Iterator[bytes]:
    return heapq.merge(*map(_read, batches))


def _read(batch: Path | bytes) -> Iterator[bytes]:
    with batch.open("rb") if isinstance(batch, Path) else gzip.open(io.BytesIO(batch)) as lines:
        yield from lines


def _sort_key(view: TurnView) -> str:
    first = view.dialogue.observations[0].turn
    return f"{view.dialogue.path!r} {first.line:012} {first.conversation!r} {view.observation.position:09}"


def _secrets_of(step: Step | None, view: TurnView) -> KnownSecrets:
    """What the step's tree holds is no secret."""
    if step is None:
        return view.dialogue.once(secrets_in)
    scenario = step.transition.scenario
    return view.dialogue.once(partial(secrets_in, public=scenario.tree.anchors.values()), (secrets_in, scenario.id))


def known_line(found: Found) -> FindingLine:
    step = found.view if isinstance(found.view, Step) else None
    return _line(step, Blamed(*found, "cause", None), "known")


def _line(step: Step | None, blamed: Blamed, outcome: Outcome | Literal["known"]) -> FindingLine:
    check, finding, view, _, blame = blamed
    observation = view.observation.parts[0] if view.observation.parts else view.observation
    secrets = _secrets_of(step, view)
    secrets.learn(view.given, view.expected_state, view.actual_state)  # under the tree's names for their slots
    return FindingLine(
        conversation=masked(observation.turn.conversation, secrets=secrets),
        turn=observation.position + 1,
        where=f"{shown_path(view.dialogue.path)}:{observation.turn.line}",
        scenario=step.transition.id.scenario if step else None,
        target=check.target_in(step.transition.id) if step else None,
        family=step.family if step else None,
        check=check.name,
        outcome=outcome,
        defect_class=COVERAGE_GAP if outcome == "unjudged" else blame.defect_class if blame else check.defect_class,
        slot=masked(finding.slot),
        expected=masked(finding.expected, finding.slot, secrets=secrets),
        actual=masked(finding.actual, finding.slot, secrets=secrets),
        message=message_of(finding, secrets),
        id=finding_id(check, view, finding),
        by=masked(finding.by),
    )
