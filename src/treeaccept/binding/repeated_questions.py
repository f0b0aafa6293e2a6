"""The questions that ask a node again with another value, as in "And for Vector?"."""

from typing import NamedTuple

from treeaccept.binding.placeholders import filled
from treeaccept.binding.step import Transition
from treeaccept.binding.wordings import phrase
from treeaccept.logs.turn import Slots
from treeaccept.text import mentions
from treeaccept.tree.scenario import Scenario, required_families
from treeaccept.tree.schema import PLACEHOLDER, Edge, Wording


class AskedAgain(NamedTuple):
    edge: Edge
    wording: Wording
    after: Slots  # the set of anchors that the conversation began with
    text: str
    given: Slots


def asked_again(scenario: Scenario) -> list[AskedAgain]:
    """Each wording of such an edge, after each set that allows it. With no wording, the node's own first that does."""
    required = required_families(scenario) if scenario.again else {}
    found: list[AskedAgain] = []
    for node, edge in scenario.again.items():
        fitting = [wording for wording in scenario.wordings if wording.family in required[edge.id]]
        if own := [wording for wording in fitting if wording.target == edge.id]:
            for wording in own:
                found += _after_each_set(scenario, edge, wording) or _as_written(scenario, edge, wording)
        else:
            borrowed = (_after_each_set(scenario, edge, wording) for wording in fitting if wording.target == node)
            found += next(filter(None, borrowed), [])
    return found


def _after_each_set(scenario: Scenario, edge: Edge, wording: Wording) -> list[AskedAgain]:
    """Two sets that agree on what the edge carries make a question with a known answer, so such pairs come first."""
    sets, carried = scenario.tree.anchor_sets, edge.invariants.carried
    agreeing: dict[int, AskedAgain] = {}
    any_pair: dict[int, AskedAgain] = {}
    for number, first in enumerate(sets):
        for other in sets[number + 1 :] + sets[:number]:
            kept = {slot: first[slot] for slot in carried if slot in first}
            given = _given_by(wording, other | kept)
            if any(first.get(slot) != value for slot, value in given.items()):
                asked = AskedAgain(edge, wording, first, filled(wording.text, given), given)
                any_pair.setdefault(number, asked)
                if kept.items() <= other.items():
                    agreeing.setdefault(number, asked)
    return list((agreeing or any_pair).values())


def _as_written(scenario: Scenario, edge: Edge, wording: Wording) -> list[AskedAgain]:
    """A wording with no placeholder, which names a value that no set has."""
    if PLACEHOLDER.search(wording.text):
        return []
    return [AskedAgain(edge, wording, anchors, wording.text, {}) for anchors in scenario.tree.anchor_sets]


def spells_out_a_value(transition: Transition, user: str | None) -> bool:
    """Whether the user's text is a wording of this edge as it is written, with no placeholder."""
    if not user:
        return False
    edge, said = transition.id.edge, phrase(user)
    return any(wording.target == edge and phrase(wording.text) == said for wording in transition.scenario.wordings)


def _given_by(wording: Wording, values: Slots) -> Slots:
    """What its placeholders take, or what it spells out. Nothing if a placeholder has no value."""
    slots = PLACEHOLDER.findall(wording.text) or [slot for slot in values if mentions(wording.text, values[slot])]
    return {slot: values[slot] for slot in slots} if values.keys() >= set(slots) else {}
