"""Conversations to the counts of an audit: observe, check, count. Each conversation is checked alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from treeaccept.auditing.tool_errors import ToolErrors
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import TurnView
from treeaccept.checks.base import Check, Recorded
from treeaccept.checks.dropped_argument import DroppedArgument, Habits
from treeaccept.checks.runner import CheckResults
from treeaccept.dialogue.observation import Dialogue, Observation, observe
from treeaccept.logs.batches import batches_of
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import blame_on
from treeaccept.verdict.examples import Examples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import add_all
from treeaccept.verdict.transcript import Transcript

KEPT_EXAMPLES = 10  # of each kind; the HTML report lists them


@dataclass(slots=True)
class CheckCounts:
    """What one check found."""

    causes: int = 0
    conversations: int = 0
    unjudged: int = 0
    examples: Examples = field(default_factory=lambda: Examples(KEPT_EXAMPLES))

    def add(self, other: "CheckCounts") -> None:
        self.causes += other.causes
        self.conversations += other.conversations
        self.unjudged += other.unjudged
        self.examples += other.examples


@dataclass
class Counts:
    """They add up in any order."""

    log: FindingLog | None = None
    conversations: int = 0
    flagged_conversations: int = 0
    turns: int = 0
    calls: int = 0
    calls_without_result: int = 0
    recorded: Counter[frozenset[Recorded]] = field(default_factory=Counter)  # turns, by what they record
    by_check: dict[str, CheckCounts] = field(default_factory=dict)
    tool_errors: dict[str, ToolErrors] = field(default_factory=dict)
    stood_aside: set[tuple[str, str]] = field(default_factory=set)  # the name of each check that did, and why
    habits: Habits = field(default_factory=Habits)

    def add(self, other: "Counts") -> None:
        self.conversations += other.conversations
        self.flagged_conversations += other.flagged_conversations
        self.turns += other.turns
        self.calls += other.calls
        self.calls_without_result += other.calls_without_result
        self.recorded += other.recorded
        self.stood_aside |= other.stood_aside
        self.habits.add(other.habits)
        add_all(self.by_check, other.by_check)
        add_all(self.tool_errors, other.tool_errors)
        if self.log and other.log:
            self.log.add(other.log)

    def count_findings(self, results: CheckResults, transcript: Transcript) -> bool:
        """Those of one conversation. Returns whether it has a cause."""
        failing = set()
        for blamed in (blame_on(None, results.found[view]) for view in transcript.views if view in results.found):
            for check, finding, view, outcome, _ in blamed:
                counts = self.by_check.setdefault(check.name, CheckCounts())
                counts.unjudged += outcome == "unjudged"
                if outcome == "cause":
                    counts.causes += 1
                    counts.examples.offer(view, transcript, finding)
                    failing.add(check.name)
            if self.log:
                self.log.note(None, blamed)
        for name in failing:
            self.by_check[name].conversations += 1
        return bool(failing)

    def count_turns(self, dialogue: Dialogue, transcript: Transcript) -> None:
        self.conversations += 1
        self.turns += len(dialogue.observations)
        self.habits.count(dialogue.observations)
        records_calls = dialogue.records_calls()
        for view in transcript.views:
            self.recorded[_recorded_in(view.observation, records_calls)] += 1
            for call in view.observation.calls or ():
                self.calls += 1
                self.calls_without_result += call.status == "unknown"
                if call.status == "failed":
                    self.tool_errors.setdefault(call.name, ToolErrors()).count(call, view, transcript)


def _recorded_in(observation: Observation, records_calls: bool) -> frozenset[Recorded]:
    found: list[Recorded] = ["tool_calls"] if records_calls else []
    if observation.answer is not None:
        found.append("answer")
    if observation.turn.evidence is not None:
        found.append("evidence")
    for call in observation.calls or ():
        if call.arguments is not None:
            found.append("arguments")
        if call.status != "unknown":
            found += ("results", "evidence")
    return frozenset(found)


@dataclass
class Auditor:
    """`rules` has no trees, only the names of slots."""

    rules: Rules
    checks: Sequence[Check]
    log: FindingLog | None  # an empty one, where every finding is wanted

    def count(self, conversations: Iterable[Conversation]) -> Counts:
        counts = Counts(deepcopy(self.log))
        for batch in batches_of(conversations):
            dialogues = [observe(conversation) for conversation in batch]
            transcripts = [Transcript(self._views_of(dialogue)) for dialogue in dialogues]
            views = [view for transcript in transcripts for view in transcript.views]
            results = CheckResults.of_turns(self.checks, views)
            counts.stood_aside.update(results.stood_aside)
            for dialogue, transcript in zip(dialogues, transcripts, strict=True):
                counts.count_turns(dialogue, transcript)
                counts.flagged_conversations += counts.count_findings(results, transcript)
                transcript.pack_if_kept()
        return _flushed(counts)

    def count_dropped(self, check: DroppedArgument, conversations: Iterable[Conversation]) -> Counts:
        """A second reading, for the one check that must know the whole log first."""
        counts = Counts(deepcopy(self.log))
        for dialogue in map(observe, conversations):
            if check.is_called_for(dialogue.observations):
                transcript = Transcript(self._views_of(dialogue))
                if counts.count_findings(CheckResults.of_turns([check], transcript.views), transcript):
                    first_reading = CheckResults.of_turns(self.checks, transcript.views)
                    was_flagged = Counts().count_findings(first_reading, transcript)
                    counts.flagged_conversations += not was_flagged
        return _flushed(counts)

    def _views_of(self, dialogue: Dialogue) -> list[TurnView]:
        memory = Memory(self.rules, dialogue, (), {})
        return [memory.add_context(observation) for observation in dialogue.observations]


def _flushed(counts: Counts) -> Counts:
    if counts.log:
        counts.log.flush()
    return counts
