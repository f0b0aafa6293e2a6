"""The part of a tally that counts the samples of a row, and the findings that are charged to them."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec import field

from treeaccept.binding.step import Step
from treeaccept.binding.wordings import phrase
from treeaccept.checks.base import RowKind, Stage
from treeaccept.reading.replies import says_yes
from treeaccept.text import Doc
from treeaccept.tree.schema import FREE
from treeaccept.verdict.blame import Blame, Blamed, TurnOutcome
from treeaccept.verdict.examples import Cause, Transcript
from treeaccept.verdict.tally.counts import KEPT_OF_A_CAUSE, KEPT_OF_OTHERS, FindingCount, Occurrences


class FindingKind(NamedTuple):
    """What the findings that are counted together have in common."""

    check: str
    slot: str | None
    outcome: TurnOutcome
    blame: Blame | None
    unrecorded: str | None  # the key that is missing


class Samples(Occurrences):
    """The turns that reached one node by one transition, in one family."""

    guessed: int = 0  # answered by a fallback, or with no evidence
    failed: Counter[RowKind] = field(default_factory=Counter)
    inherited: Counter[RowKind] = field(default_factory=Counter)  # of those, the ones with no cause in their own row
    not_passed: Counter[RowKind] = field(default_factory=Counter)
    unforgiven: Counter[RowKind] = field(default_factory=Counter)  # failed a check that allows no failure
    phrasings: array[int] = field(default_factory=lambda: array("Q"))  # a fingerprint of each user text
    findings: dict[FindingKind, FindingCount] = field(default_factory=dict)

    def note_wording(self, step: Step) -> None:
        if user := step.observation.turn.user:
            self.phrasings.append(fingerprint(_with_its_request(step, user) if step.family == FREE else user))

    def charge(self, step: Step, blamed: Sequence[Blamed], transcript: Transcript, example_limit: int) -> None:
        """Counts all that is charged to one sample."""
        failures = [one.check for one in blamed if one.blame]
        for key, one in _first_of_each(blamed).items():
            room = KEPT_OF_A_CAUSE if one.outcome == "cause" else KEPT_OF_OTHERS
            counted = self.findings.setdefault(key, FindingCount(room))
            if examples := counted.count_statement(one.finding, example_limit):
                examples.offer(one.view, transcript, one.finding, one.blame)
            if one.outcome == "cause":
                transcript.causes.append(Cause(one.view.observation.position, one.finding, one.blame))
            counted.in_sound_turns += not failures
            counted.shows_value |= one.finding.actual is not None
        if failures:
            rows = {row for check in failures for row in check.rows}
            own = (one.check.rows for one in blamed if one.outcome == "cause")
            self.failed.update(rows)
            self.inherited.update(rows.difference(*own))
            self.unforgiven.update({row for check in failures if check.allows_no_failure for row in check.rows})
        self.not_passed.update({row for one in blamed if one.outcome != "untested" for row in one.check.rows})
        understood = failures and failures[0].stage > Stage.INTENT
        if step.observation.turn.heuristic or (understood and any(check.exposes_guess for check in failures)):
            self.guessed += 1


def _with_its_request(step: Step, user: str) -> str:
    """Users who ask in their own words may all confirm with the same "yes"."""
    position = step.observation.position
    earlier = step.dialogue.observations[max(0, position - 5) : position] if says_yes(step.observation.user) else ()
    texts = (observation.turn.user for observation in reversed(earlier))
    return next((f"{text} {user}" for text in texts if text and not says_yes(Doc(text))), user)


def _first_of_each(blamed: Sequence[Blamed]) -> dict[FindingKind, Blamed]:
    """A sample counts once for each finding."""
    firsts: dict[FindingKind, Blamed] = {}
    for one in blamed:
        missing = one.finding.detail if one.finding.kind == "unrecorded" else None
        firsts.setdefault(FindingKind(one.check.name, one.finding.slot, one.outcome, one.blame, missing), one)
    return firsts


def fingerprint(user: str) -> int:
    data = phrase(user).encode(errors="replace")
    return len(data) << 32 | crc32(data)
