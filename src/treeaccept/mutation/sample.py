"""The passing conversations that faults are planted in. The choice is bounded, and the same for the same logs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.detours import trial_of
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.mutation.trial import Outcome, Trial
from treeaccept.text import among
from treeaccept.tree.scenario import Scenario

LONGEST = 60  # turns of one conversation
ALL_JUDGED = 3_000  # turns; after them, only conversations with a tag or a tool that has been rare
RARE = 30  # conversations
ALL_READ = 50_000  # turns; after them, reading goes on only while a node or an edge has no conversation
KEPT = 30  # conversations for each node and edge in each family

Target = tuple[str, str]  # a scenario, and one of its nodes or edges


@dataclass(eq=False)
class Recording:
    """A conversation in which nothing fails."""

    conversation: Conversation
    outcome: Outcome
    all_turns: list[Turn]  # also those past LONGEST

    def with_turns(self, turns: list[Turn]) -> Conversation:
        return structs.replace(self.conversation, turns=turns)


@dataclass(eq=False)
class Site:
    """One step of such a conversation, as a sample of a node or of an edge."""

    recording: Recording
    step: Step
    target: str

    @property
    def observations(self) -> Sequence[Observation]:
        """Its turn; or its question and its confirmation."""
        return self.step.observation.parts or (self.step.observation,)

    @property
    def earlier(self) -> list[Observation]:
        return self.step.dialogue.observations[: self.observations[0].position]

    @property
    def so_far(self) -> list[Observation]:
        return self.step.dialogue.observations[: self.step.observation.position + 1]

    @property
    def later(self) -> list[TurnView]:
        return [view for view in self.recording.outcome.views if view.index > self.step.index]

    @property
    def own_calls(self) -> list[Call]:
        """Those of the node's tools; all, if it names none."""
        calls, tools = self.step.observation.calls or (), self.step.transition.tools
        return [call for call in calls if not tools or among((call.name,), tools)]

    @property
    def is_told_by_tool(self) -> bool:
        """Whether no tag and no wording says which node was asked for."""
        return self.step.observation.turn.node is None and not self.step.transition.scenario.wordings

    @property
    def has_own_answer(self) -> bool:
        work = self.step.work
        return bool(self.step.observation.answer) and not (work and work.is_on_the_way)

    def turns_with(self, *own: Turn) -> list[Turn]:
        """The conversation up to this step, with these turns in the place of its last ones."""
        return [observation.turn for observation in self.so_far[: -len(own)]] + list(own)


@dataclass
class Sample:
    sites: dict[Target, dict[str, list[Site]]] = field(default_factory=lambda: defaultdict(dict))  # and by family
    recordings: list[Recording] = field(default_factory=list)
    turns_read: int = 0
    failing: int = 0  # of the conversations that were judged

    def sites_of(self, target: Target) -> list[Site]:
        """The families take turns."""
        return list(filter(None, chain.from_iterable(zip_longest(*self.sites[target].values()))))

    def offer(self, recording: Recording, scenarios: Sequence[Scenario]) -> None:
        is_kept = False
        for scenario, site in _sites_in(recording, scenarios):
            kept = self.sites[scenario.id, site.target].setdefault(site.step.family, [])
            if len(kept) < KEPT and not (kept and kept[-1].recording is recording):
                kept.append(site)
                is_kept = True
        if is_kept:
            self.recordings.append(recording)


def sample_of(conversations: Iterable[Conversation], scenarios: Sequence[Scenario], trial: Trial) -> Sample:
    sample, seen = Sample(), Counter[Hashable]()
    unreached = [(scenario.id, target) for scenario in scenarios for target in scenario.targets]
    for whole in conversations:
        conversation = structs.replace(whole, turns=whole.turns[:LONGEST])
        marks = _marks_of(conversation)
        if sample.turns_read < ALL_JUDGED or any(seen[mark] < RARE for mark in marks):
            seen.update(marks)
            outcome = trial.outcome(conversation)
            if outcome.failure or trial.case_failure(whole):
                sample.failing += 1
            else:
                sample.offer(Recording(conversation, outcome, whole.turns), scenarios)
                unreached = [target for target in unreached if not sample.sites[target]]
        sample.turns_read += len(conversation.turns)
        if sample.turns_read >= ALL_READ and not unreached:
            break
    return sample


def _marks_of(conversation: Conversation) -> set[Hashable]:
    """What tells, without judging it, that a conversation may reach another row than those before it."""
    marks: set[Hashable] = {conversation.path}
    before = None
    for turn in conversation.turns:
        marks.add((turn.scenario, before, turn.node, turn.family, turn.intent))
        if turn.tool_calls:
            marks.update(call.name for call in turn.tool_calls)
        before = turn.node
    return marks


def _sites_in(recording: Recording, scenarios: Sequence[Scenario]) -> Iterator[tuple[Scenario, Site]]:
    """A step whose tool failed, however rightly, shows nothing that could go wrong."""
    for step in recording.outcome.views:
        if isinstance(step, Step) and not (step.work and step.work.is_excused) and not trial_of(step):
            scenario, transition = step.transition.scenario, step.transition.id
            if any(scenario is chosen for chosen in scenarios):
                targets = filter(None, (transition.edge, transition.node))
                yield from ((scenario, Site(recording, step, target)) for target in targets)
