"""Which of a tree's sets of anchors a turn is judged with: the one whose values its user named."""

from collections.abc import Sequence

from treeaccept.binding.rules import TreeNode
from treeaccept.binding.texts import name_of
from treeaccept.dialogue.labels import Labels
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.logs.turn import Slots, Turn
from treeaccept.text import mentions, same


def anchors_at(node: TreeNode, dialogue: Dialogue, observation: Observation) -> Slots:
    tree = node.scenario.tree
    if len(tree.anchor_sets) == 1:
        return tree.anchors
    by_scenario = dialogue.once(_none_chosen)
    if tree.id not in by_scenario:
        by_scenario[tree.id] = _chosen(tree.anchor_sets, node.labels, dialogue.observations)
    return by_scenario[tree.id][observation.position]


def _none_chosen(_: Sequence[Observation]) -> dict[str, list[Slots]]:
    return {}


def _chosen(sets: Sequence[Slots], labels: Labels, observations: Sequence[Observation]) -> list[Slots]:
    """For each turn. Turns share a set until the user names a value that it does not have.

    So a later turn can settle an earlier one, where two sets have the same month and differ only in the order.
    """
    chosen: list[Slots] = []
    candidates = list(sets)
    for position, observation in enumerate(observations):
        named = _best_named(sets, labels, observation.turn)
        if agreeing := [anchors for anchors in candidates if anchors in named]:
            candidates = agreeing
        else:
            chosen += [candidates[0]] * (position - len(chosen))
            candidates = named
    return chosen + [candidates[0]] * (len(observations) - len(chosen))


def _best_named(sets: Sequence[Slots], labels: Labels, turn: Turn) -> list[Slots]:
    """All of them if the turn names none. Longer values weigh more: "Oak desk XL" also mentions "Oak desk"."""
    given = None if turn.given is None else labels.renamed(turn.given)

    def weight(anchors: Slots) -> int:
        return sum(
            len(str(name_of(value)))
            for slot, value in anchors.items()
            if (mentions(turn.user or "", value) if given is None else same(value, given.get(slot)))
        )

    weights = [weight(anchors) for anchors in sets]
    return [anchors for anchors, found in zip(sets, weights, strict=True) if found == max(weights)]
