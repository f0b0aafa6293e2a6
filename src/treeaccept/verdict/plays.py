"""A verdict rests on one whole, present play. Only results that we played ourselves can be held to that."""

from dataclasses import dataclass, field

from treeaccept.binding.step import Step
from treeaccept.logs.played import DRIVE_SUFFIX, SAMPLE, played_name


@dataclass
class Plays:
    """Part of a tally: the scenarios that have such results, and of what kind."""

    played: set[str] = field(default_factory=set)
    unfinished: set[str] = field(default_factory=set)
    samples: set[str] = field(default_factory=set)

    def add(self, other: "Plays") -> None:
        self.played |= other.played
        self.unfinished |= other.unfinished
        self.samples |= other.samples

    def count_opening(self, step: Step) -> None:
        if not step.dialogue.path.endswith(DRIVE_SUFFIX):
            return
        scenario, name = step.transition.id.scenario, played_name(step.observation.turn.conversation)
        if name:
            self.played.add(scenario)
            if name.is_unfinished:
                self.unfinished.add(scenario)
            elif name.mark == SAMPLE:
                self.samples.add(scenario)
