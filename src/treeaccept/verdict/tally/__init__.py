"""What is kept of judged conversations: counts, and a few examples. Tallies add up to the same total in any order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from treeaccept.binding.step import Step, TransitionId, TurnView
from treeaccept.checks.runner import CheckResults
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue
from treeaccept.logs.conversation_names import DRIVE_SUFFIX, SAMPLE, played_name
from treeaccept.verdict.blame import Blamed, TurnOutcome
from treeaccept.verdict.cases import CasePlay
from treeaccept.verdict.examples import Examples, MoreExamples, Transcript
from treeaccept.verdict.finding_log import FindingLog, known_line
from treeaccept.verdict.masked import without_named_secrets
from treeaccept.verdict.tally.checks import TurnKind, turn_kinds
from treeaccept.verdict.tally.conversations import ConversationCounts
from treeaccept.verdict.tally.counts import KEPT_OF_OTHERS, Counts, FindingCount, Occurrences, add_all
from treeaccept.verdict.tally.samples import Samples
from treeaccept.verdict.tally.timings import Usage, count_usage
from treeaccept.verdict.tally.tools import ToolUse

NO_TREE = ""  # an audit's counts stand under this name of a scenario
CONTEXT_TEXTS = 20_000
AUDIT_EXAMPLES = 10  # of each check and outcome; the HTML report lists them
SamplesId = tuple[TransitionId, str]  # and the family


class DoubtKind(NamedTuple):
    target: str
    family: str
    check: str
    slot: str | None


class Flags(Occurrences):
    """The findings of one check that have one outcome. Only an audit keeps examples here; a run's are in its rows."""

    conversations: int = 0


class JudgedDialogue(Struct, gc=False):
    """One conversation as it was bound, with its findings."""

    dialogue: Dialogue
    views: list[TurnView] = []
    turns: list[tuple[TurnView, str]] = []  # each that was judged, once, with the scenario that answers for it
    steps: list[Step] = []
    context: list[tuple[TurnView, Step | None]] = []  # the turns that are no node, each with the step before it
    undeclared: list[tuple[str, Step]] = []  # the steps that took no edge, each after the node that it came from
    charged: dict[Step, list[Blamed]] = {}  # the findings of each step that has any
    uncharged: list[Blamed] = []  # those of an audit, which has no steps
    play: CasePlay | None = None  # of its case


class ScenarioTally(Counts):
    """All that is counted of one scenario, or of an audited log."""

    conversations: ConversationCounts = field(default_factory=ConversationCounts)
    samples: dict[SamplesId, Samples] = field(default_factory=dict)
    cases: dict[str, Samples] = field(default_factory=dict)  # the plays of each
    undeclared: dict[SamplesId, Occurrences] = field(default_factory=dict)
    turn_kinds: dict[TurnKind, int] = field(default_factory=dict)
    slots_held: set[str] = field(default_factory=set)  # of its optional ones
    flags: dict[tuple[str, TurnOutcome], Flags] = field(default_factory=dict)  # by check and outcome
    doubts: dict[DoubtKind, FindingCount] = field(default_factory=dict)
    tools: dict[str, ToolUse] = field(default_factory=dict)
    usage: dict[str, Usage] = field(default_factory=dict)  # by node
    was_played: bool = False  # by us; only then can its results be held to one whole, present play
    is_unfinished: bool = False  # a play was cut short
    has_starter_results: bool = False  # the sample ones that `init` writes

    def note_how_played(self, opening: Step) -> None:
        if not opening.dialogue.path.endswith(DRIVE_SUFFIX):
            return
        if name := played_name(opening.observation.turn.conversation):
            self.was_played = True
            self.is_unfinished |= name.is_unfinished
            self.has_starter_results |= name.mark == SAMPLE and not name.is_unfinished

    def count_of(self, check: str, *outcomes: TurnOutcome) -> int:
        """How many findings of the check have one of these outcomes."""
        return sum(self.flags[check, outcome].count for outcome in outcomes if (check, outcome) in self.flags)


class Tally(Struct, weakref=True):
    """Of a whole run or audit, or of the part that one worker judged."""

    turns: int = 0
    context_turns: int = 0
    context_texts: Counter[str] = field(default_factory=Counter)
    unmatched: int = 0  # the conversations that reached no tree
    flagged: int = 0  # the conversations that have a cause
    scenarios: defaultdict[str, ScenarioTally] = field(default_factory=lambda: defaultdict(ScenarioTally))
    known: dict[str, set[str]] = field(default_factory=dict)  # what was set aside, in words, by the finding's id
    idle: set[tuple[str, str, str]] = field(default_factory=set)  # scenario, node, family: failed with no call
    log: FindingLog | None = None  # every finding, where they were asked for
    more_examples: MoreExamples = field(default_factory=MoreExamples)

    def add(self, other: Tally) -> None:
        self.turns += other.turns
        self.context_turns += other.context_turns
        self.context_texts += other.context_texts
        self.unmatched += other.unmatched
        self.flagged += other.flagged
        add_all(self.scenarios, other.scenarios)
        add_all(self.known, other.known)
        self.idle |= other.idle
        if self.log and other.log:
            self.log.batches += other.log.batches

    def count(self, batch: Sequence[JudgedDialogue], results: CheckResults) -> None:
        for judged in batch:
            self._count_conversation(judged)
        context = {view: scenario for judged in batch if judged.context for view, scenario in judged.turns}
        for scenario, kind in turn_kinds(results, context):
            kinds = self.scenarios[scenario].turn_kinds
            kinds[kind] = kinds.get(kind, 0) + 1
        for found in results.set_aside:
            line = known_line(found)
            self.known.setdefault(line.id, set()).add(f"{line.check} at {line.where}: {line.message}")
            if self.log:
                self.log.note_known(found.view, line)

    def _count_conversation(self, judged: JudgedDialogue) -> None:
        self.turns += len(judged.dialogue.observations)
        if judged.steps:
            self._of(judged.steps[0]).note_how_played(judged.steps[0])
        elif not judged.play:
            self.unmatched += 1
        steps = [*judged.steps, judged.play.end] if judged.play else judged.steps
        for scenario in {step.transition.id.scenario for step in steps}:
            self.scenarios[scenario].conversations.count(scenario, steps, judged.charged)
        self._count_turns(judged)

    def _of(self, step: Step) -> ScenarioTally:
        return self.scenarios[step.transition.id.scenario]

    def _count_turns(self, judged: JudgedDialogue) -> None:
        transcript = Transcript(judged.views)
        for step in judged.steps:
            self._count_sample(step, transcript)
        for view, scenario in judged.turns:
            for call in view.observation.calls or ():
                self._count_call(call, view, scenario, transcript)
        if judged.context and (not judged.turns or judged.turns[0][1] != NO_TREE):
            self._count_context(judged)
        for source, step in judged.undeclared:
            self._count_undeclared(source, step, transcript)
        if judged.charged or judged.uncharged:
            stand_ins = judged.play.stand_ins if judged.play else ()
            self._count_findings([*judged.charged.items(), (None, judged.uncharged)], transcript, stand_ins)
        if judged.play:
            self._count_case(judged.play, transcript)
        transcript.pack_if_kept()

    def _count_case(self, play: CasePlay, transcript: Transcript) -> None:
        samples = self._of(play.end).cases.setdefault(play.case, Samples(Examples(limit=1)))
        samples.note(play.end, transcript)
        unforgiven = samples.unforgiven["node"] + play.has_wrong_write  # what is only missing, a rate may forgive
        self._charge_sample(samples, play.end, [blamed for _, blamed in play.charged], transcript)
        samples.unforgiven["node"] = unforgiven

    def _count_call(self, call: Call, view: TurnView, scenario: str, transcript: Transcript) -> None:
        tools = self.scenarios[scenario].tools
        use = tools.get(call.name) or tools.setdefault(call.name, ToolUse())
        use.count(call)
        if call.status == "failed" and scenario == NO_TREE:  # with a tree, a check says whether that is a fault
            use.count_error(call, view, transcript)

    def _count_findings(
        self, charged: Sequence[tuple[Step | None, list[Blamed]]], transcript: Transcript, stand_ins: Collection[Step]
    ) -> None:
        """All those of one conversation, by the step that they are charged to."""
        flagged = set()
        for step, blamed in charged:
            scenario = step.transition.id.scenario if step else NO_TREE
            for one in blamed:
                counted, key = self.scenarios[scenario].flags, (one.check.name, one.outcome)
                flags = counted.get(key) or counted.setdefault(key, Flags(Examples(AUDIT_EXAMPLES)))
                flags.count += 1
                flags.conversations += (scenario, key) not in flagged
                flagged.add((scenario, key))
                if not step:
                    flags.examples.offer(one.view, transcript, one.finding)
                elif one.outcome == "doubt":
                    self._count_doubt(step, one, transcript)
            if step and step not in stand_ins and (in_sample := [one for one in blamed if one.outcome != "doubt"]):
                self._charge_sample(
                    self._of(step).samples[step.transition.id, step.family], step, in_sample, transcript
                )
            if self.log:
                self.log.note(step, blamed)
        self.flagged += any(outcome == "cause" for _, (_, outcome) in flagged)

    def _count_doubt(self, step: Step, one: Blamed, transcript: Transcript) -> None:
        """It is listed with its row, and changes none of the row's counts."""
        taken = step.transition.id
        key = DoubtKind(one.check.target_in(taken), step.family, one.check.name, one.finding.slot)
        counted = self._of(step).doubts.setdefault(key, FindingCount(KEPT_OF_OTHERS))
        if examples := counted.count_statement(one.finding, self.more_examples.limit_at(taken.node)):
            examples.offer(one.view, transcript, one.finding)

    def _count_context(self, judged: JudgedDialogue) -> None:
        """Their texts may be wordings that a tree lacks. One for free speech asks for none."""
        self.context_turns += len(judged.context)
        if judged.steps and all(step.transition.scenario.is_free for step in judged.steps):
            return
        for view, _ in judged.context:
            if user := view.observation.turn.user:
                self.context_texts[without_named_secrets(user[:500], view.dialogue)] += 1
        if len(self.context_texts) > 2 * CONTEXT_TEXTS:
            self.context_texts = Counter(dict(self.context_texts.most_common(CONTEXT_TEXTS)))

    def _count_sample(self, step: Step, transcript: Transcript) -> None:
        tally, key = self._of(step), (step.transition.id, step.family)
        samples = tally.samples.get(key) or tally.samples.setdefault(key, Samples(Examples(limit=1)))
        samples.note(step, transcript)
        samples.note_wording(step)
        count_usage(tally.usage, step.transition.id.node, step.observation)
        for slot in step.transition.scenario.optional_slots:
            if slot in (step.actual_state or ()):
                tally.slots_held.add(slot)

    def _count_undeclared(self, source: str, step: Step, transcript: Transcript) -> None:
        key = (step.transition.id._replace(source=source), step.family)
        limit = self.more_examples.limit_at(step.transition.id.node)
        self._of(step).undeclared.setdefault(key, Occurrences(Examples(limit))).note(step, transcript)

    def _charge_sample(self, samples: Samples, step: Step, blamed: Sequence[Blamed], transcript: Transcript) -> None:
        scenario, _, node = step.transition.id
        samples.charge(step, blamed, transcript, self.more_examples.limit_at(node))
        if step.observation.calls == () and not step.evidence and any(one.blame for one in blamed):
            self.idle.add((scenario, node, step.family))
