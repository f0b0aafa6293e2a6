"""Counts and a few examples. Tallies add up to the same total in any order."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self, TypeVar
from zlib import crc32

from msgspec import Struct

from treeaccept.binding.step import Step, TransitionId, TurnView
from treeaccept.binding.wordings import phrase
from treeaccept.checks.base import RowKind, Stage
from treeaccept.dialogue.observation import Dialogue
from treeaccept.text.replies import says_yes
from treeaccept.tree.schema import FREE
from treeaccept.verdict.blame import Blame, Blamed, Ruling
from treeaccept.verdict.conversations import ConversationCounts
from treeaccept.verdict.examples import Examples, MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.masked import without_named_secrets
from treeaccept.verdict.occurrences import KEPT_OF_A_CAUSE, KEPT_OF_OTHERS, FindingCount, Occurrences
from treeaccept.verdict.plays import Plays
from treeaccept.verdict.transcript import Cause, Transcript

CONTEXT_TEXTS = 20_000
SamplesId = tuple[TransitionId, str]  # and the family


class FindingId(NamedTuple):
    check: str
    slot: str | None
    outcome: Ruling
    blame: Blame | None
    unrecorded: str | None  # the key that is missing


@dataclass(slots=True)
class Samples(Occurrences):
    """The turns that reached one node by one transition, in one family."""

    guessed: int = 0  # answered by a fallback, or with no evidence
    failed: Counter[RowKind] = field(default_factory=Counter)
    not_passed: Counter[RowKind] = field(default_factory=Counter)
    unforgiven: Counter[RowKind] = field(default_factory=Counter)  # failed a check that allows no failure
    phrasings: array[int] = field(default_factory=lambda: array("Q"))  # a fingerprint of each user text
    findings: dict[FindingId, FindingCount] = field(default_factory=dict)

    def add(self, other: Self) -> None:
        self.guessed += other.guessed
        self.failed += other.failed
        self.not_passed += other.not_passed
        self.unforgiven += other.unforgiven
        self.phrasings += other.phrasings
        add_all(self.findings, other.findings)
        Occurrences.add(self, other)


class JudgedDialogue(Struct, gc=False):
    """One conversation as it was bound, with its findings."""

    dialogue: Dialogue
    views: list[TurnView] = []
    steps: list[Step] = []
    context: list[tuple[TurnView, Step | None]] = []  # the turns that are no node, each with the step before it
    undeclared: list[tuple[str, Step]] = []  # the steps that took no edge, each after the node that it came from
    charged: dict[Step, list[Blamed]] = {}  # the findings of each step that has any


@dataclass
class Tally:
    turns: int = 0
    context_turns: int = 0
    context_texts: Counter[str] = field(default_factory=Counter)
    conversations: ConversationCounts = field(default_factory=ConversationCounts)
    samples: dict[SamplesId, Samples] = field(default_factory=dict)
    undeclared: dict[SamplesId, Occurrences] = field(default_factory=dict)
    slots_held: set[tuple[str, str]] = field(default_factory=set)  # by scenario; only its optional ones
    stood_aside: dict[tuple[str, str], set[TransitionId]] = field(default_factory=dict)  # by the check, and why
    plays: Plays = field(default_factory=Plays)
    idle: set[tuple[str, str, str]] = field(default_factory=set)  # scenario, node and family of a turn that only talked
    log: FindingLog | None = None  # every finding, where they were asked for
    more_examples: MoreExamples = field(default_factory=MoreExamples)

    def add(self, other: Tally) -> None:
        self.turns += other.turns
        self.context_turns += other.context_turns
        self.conversations.add(other.conversations)
        self.context_texts += other.context_texts
        self.slots_held |= other.slots_held
        for reason, transitions in other.stood_aside.items():
            self.stood_aside.setdefault(reason, set()).update(transitions)
        self.idle |= other.idle
        self.plays.add(other.plays)
        add_all(self.samples, other.samples)
        add_all(self.undeclared, other.undeclared)
        if self.log and other.log:
            self.log.add(other.log)
        self.log = self.log or other.log

    def count(self, batch: Sequence[JudgedDialogue]) -> None:
        for judged in batch:
            self.turns += len(judged.dialogue.observations)
            self.conversations.count(judged.steps, judged.charged)
            if judged.steps:
                self.plays.count_opening(judged.steps[0])
        for judged in batch:
            self._count_turns(judged)

    def _count_turns(self, judged: JudgedDialogue) -> None:
        transcript = Transcript(judged.views)
        for step in judged.steps:
            self._count_sample(step, transcript)
        for view, _ in judged.context:
            self._count_context(view)
        for source, step in judged.undeclared:
            self._count_undeclared(source, step, transcript)
        for step, findings in judged.charged.items():
            self._count_findings(step, findings, transcript)
        transcript.pack_if_kept()

    def _count_context(self, view: TurnView) -> None:
        self.context_turns += 1
        if user := view.observation.turn.user:
            self.context_texts[without_named_secrets(user[:500], view.dialogue)] += 1
        if len(self.context_texts) > 2 * CONTEXT_TEXTS:
            self.context_texts = Counter(dict(self.context_texts.most_common(CONTEXT_TEXTS)))

    def _count_sample(self, step: Step, transcript: Transcript) -> None:
        key, scenario = (step.transition.id, step.family), step.transition.scenario
        samples = self.samples.get(key) or self.samples.setdefault(key, Samples(Examples(limit=1)))
        samples.examples.offer(step, transcript)
        samples.count += 1
        if user := step.observation.turn.user:
            samples.phrasings.append(fingerprint(_with_its_request(step, user) if step.family == FREE else user))
        if scenario.optional_slots and step.actual_state:
            self.slots_held.update((scenario.id, slot) for slot in scenario.optional_slots if slot in step.actual_state)

    def _count_undeclared(self, source: str, step: Step, transcript: Transcript) -> None:
        key = (step.transition.id._replace(source=source), step.family)
        counted = self.undeclared.setdefault(key, Occurrences(self._no_examples(step)))
        counted.examples.offer(step, transcript)
        counted.count += 1

    def _count_findings(self, step: Step, blamed: Sequence[Blamed], transcript: Transcript) -> None:
        """All that is charged to one sample."""
        samples = self.samples[step.transition.id, step.family]
        failures = [one.check for one in blamed if one.blame]
        for key, one in _first_of_each(blamed).items():
            counted, finding = samples.findings.get(key), one.finding
            if counted is None:
                room = KEPT_OF_A_CAUSE if one.outcome == "cause" else KEPT_OF_OTHERS
                counted = samples.findings[key] = FindingCount(room)
            if examples := counted.count_statement(finding, self.more_examples.limit_at(step.transition.id.node)):
                examples.offer(one.view, transcript, finding, one.blame)
            if one.outcome == "cause":
                transcript.causes.append(Cause(one.view.observation.position, finding, one.blame))
            counted.in_sound_turns += not failures
            counted.shows_value |= finding.actual is not None
        if failures:
            samples.failed.update({row for check in failures for row in check.rows})
            samples.unforgiven.update({row for check in failures if check.allows_no_failure for row in check.rows})
        samples.not_passed.update(
            {row for one in blamed if one.outcome not in ("untested", "doubt") for row in one.check.rows}
        )
        understood = failures and failures[0].stage > Stage.INTENT
        if step.observation.turn.heuristic or (understood and any(check.exposes_guess for check in failures)):
            samples.guessed += 1
        if failures and step.observation.calls == () and not step.evidence:
            self.idle.add((step.transition.id.scenario, step.transition.id.node, step.family))
        if self.log:
            self.log.note(step, blamed)

    def _no_examples(self, step: Step) -> Examples:
        return Examples(self.more_examples.limit_at(step.transition.id.node))


def _with_its_request(step: Step, user: str) -> str:
    """Users who ask in their own words may all confirm with the same "yes"."""
    position = step.observation.position
    earlier = step.dialogue.observations[max(0, position - 5) : position] if says_yes(user) else ()
    texts = (observation.turn.user for observation in reversed(earlier))
    return next((f"{text} {user}" for text in texts if text and not says_yes(text)), user)


def _first_of_each(blamed: Sequence[Blamed]) -> dict[FindingId, Blamed]:
    """A sample counts once for each finding."""
    firsts: dict[FindingId, Blamed] = {}
    for one in blamed:
        missing = one.finding.detail if one.finding.kind == "unrecorded" else None
        firsts.setdefault(FindingId(one.check.name, one.finding.slot, one.outcome, one.blame, missing), one)
    return firsts


class _Addable(Protocol):
    def add(self, other: Self) -> None: ...


Key = TypeVar("Key")
Value = TypeVar("Value", bound=_Addable)


def add_all(totals: dict[Key, Value], more: dict[Key, Value]) -> None:
    for key, value in more.items():
        if totals.setdefault(key, value) is not value:
            totals[key].add(value)


def fingerprint(user: str) -> int:
    data = phrase(user).encode(errors="replace")
    return len(data) << 32 | crc32(data)
