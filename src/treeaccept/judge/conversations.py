"""Conversations to a tally. Each is judged alone."""

from collections.abc import Iterable

from treeaccept.errors import TOO_DEEP, refuse
from treeaccept.judge.blame import Losses
from treeaccept.judge.identify import Identifier
from treeaccept.judge.memory import Memory
from treeaccept.judge.rules import Place, Rules
from treeaccept.judge.step import Step
from treeaccept.judge.tally import Tally, count_findings
from treeaccept.logs.turn import Conversation


def tally_conversations(rules: Rules, conversations: Iterable[Conversation]) -> Tally:
    tally, identifier = Tally(), Identifier(rules)
    unseen = {name: set(found.optional_slots) for name, found in rules.scenarios.items() if found.optional_slots}
    for conversation in conversations:
        path, memory, losses = conversation.path, Memory(rules.labels), Losses()
        for turn, place, match, passed in identifier.identify(conversation):
            try:
                step = memory.add(turn, place, match, passed)
                if place:
                    _judge(step, memory.steps, losses, path, tally)
                    if unseen and step.held:
                        unseen.get(place.scenario.id, set()).difference_update(step.held)
                    if not step.parent and place.by_parent and (source := _came_from(step, place, memory)):
                        tally.count_undeclared(source, path, memory.steps)
                else:
                    tally.count_context(turn)
                if losses:
                    losses.forget_healed(step)
            except RecursionError:
                raise refuse(path, turn.line, TOO_DEEP) from None
        tally.turns += len(conversation.turns)
    for name, scenario in rules.scenarios.items():
        tally.slots_held.update((name, slot) for slot in scenario.optional_slots if slot not in unseen[name])
    return tally


def _judge(step: Step, steps: list[Step], losses: Losses, path: str, tally: Tally) -> None:
    samples = tally.count_sample(path, steps)
    misses = []
    for run, check in step.way.checks:
        if found := run(step):
            misses += [(check, miss) for miss in found]
    if misses:
        count_findings(samples, losses.rule(step, misses), path, steps)


def _came_from(step: Step, place: Place, memory: Memory) -> str | None:
    """For a turn with no parent: the latest other node of its tree, unless the turn did a parent's work itself."""
    if not memory.latest.keys().isdisjoint(place.by_parent):
        return None
    earlier = (
        other for other in memory.latest.values() if other.index < step.index and other.way.scenario is place.scenario
    )
    return max(((other.index, other.way.id.node) for other in earlier), default=(0, None))[1]
