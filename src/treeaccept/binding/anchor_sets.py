"""Which of a tree's sets of anchors a turn is judged with: the one whose values its user named."""

from collections.abc import Sequence

from treeaccept.binding.rules import TreeNode
from treeaccept.binding.texts import name_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.logs.turn import Slots, Turn
from treeaccept.text import mentions, same


def anchors_at(node: TreeNode, dialogue: Dialogue, observation: Observation) -> Slots:
    tree = node.scenario.tree
    if len(tree.anchor_sets) == 1:
        return tree.anchor_sets[0]
    by_scenario = dialogue.once(_none_chosen)
    if tree.id not in by_scenario:
        by_scenario[tree.id] = _chosen(tree.anchor_sets, node.labels, dialogue.observations)
    return by_scenario[tree.id][observation.position]


def _none_chosen(_: Sequence[Observation]) -> dict[str, list[Slots]]:
    return {}


def _chosen(sets: Sequence[Slots], labels: Labels, observations: Sequence[Observation]) -> list[Slots]:
    """For each turn. Turns share a set until the user names a value that it does not have.

    So a later turn can settle an earlier one, where two sets have the same month and differ only in the order. Where
    the user has mixed two sets, the other values of neither hold, and only those that were named are left.
    """
    chosen: list[Slots] = []
    named: Slots = {}
    for position, observation in enumerate(observations):
        latest = _named_in(observation.turn, sets, labels)
        changes_a_value = any(named.get(slot, value) != value for slot, value in latest.items())
        if changes_a_value or not _set_with(named | latest, sets):
            chosen += [_set_with(named, sets) or named] * (position - len(chosen))
        named = named | latest
    return chosen + [_set_with(named, sets) or named] * (len(observations) - len(chosen))


def _set_with(values: Slots, sets: Sequence[Slots]) -> Slots | None:
    return next((anchors for anchors in sets if values.items() <= anchors.items()), None)


def _named_in(turn: Turn, sets: Sequence[Slots], labels: Labels) -> Slots:
    given = None if turn.given is None else labels.renamed(turn.given)
    named = [
        (slot, value)
        for anchors in sets
        for slot, value in anchors.items()
        if (mentions(turn.user or "", value) if given is None else same(value, given.get(slot)))
    ]
    # The longest value of a slot wins: "Oak desk XL" also mentions "Oak desk".
    return dict(sorted(named, key=lambda pair: len(str(name_of(pair[1])))))
