"""What the user gave in a turn that does not record it, and which of a tree's sets of anchors has those values."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from treeaccept.binding.expectation import RECENT
from treeaccept.binding.objects import agreed_object, records_of
from treeaccept.binding.placeholders import name_of
from treeaccept.binding.repeated_questions import spells_out_a_value
from treeaccept.binding.rules import TreeNode
from treeaccept.binding.step import Step, Transition
from treeaccept.binding.wordings import Match
from treeaccept.dialogue.multiple_values import is_among, values_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.logs.turn import Slots, Turn
from treeaccept.reading.references import is_name, names_nothing, without_article
from treeaccept.reading.replies import without_denied
from treeaccept.text import Doc, fold, is_date, mentions, same, shown
from treeaccept.text.json_values import labelled_values


class Clues(Struct, frozen=True, gc=False):
    """What is known of a turn before its user's words are read."""

    observation: Observation
    dialogue: Dialogue
    transition: Transition
    anchors: Slots
    carried_state: Slots
    actual_state: Slots | None
    parent: Step | None


def given_in(clues: Clues, match: Match | None) -> Slots | None:
    """What was recorded, else what the user's words give; and what the user settled during a detour."""
    turn, transition = clues.observation.turn, clues.transition
    given = _given_in_words(clues, match) if turn.given is None else transition.labels.renamed(turn.given)
    if replies := [part.turn.user or "" for part in clues.observation.parts[1:] if part.turn.given is None]:
        given = (given or {}) | _amendments(clues, "\n".join(replies))
    if not given and transition.is_again and spells_out_a_value(transition, turn.user):
        given = _named_instead(clues)
    slot = transition.picked if clues.observation.parts else None
    if slot and clues.parent and slot not in clues.carried_state | (given or {}) | clues.anchors:
        given = (given or {}) | agreed_object(slot, clues.observation, records_of([clues.parent]), transition.labels)
    return given


def _given_in_words(clues: Clues, match: Match | None) -> Slots | None:
    user = clues.observation.turn.user
    if not user:
        return None
    if match and match.caught:
        return _caught_values(clues, match.caught)
    given = mentioned_anchors(user, clues.anchors)
    for slot in clues.transition.scenario.only_in_facts:
        given.pop(slot, None)
    return given if match else _named_instead(clues) | given


def mentioned_anchors(user: str, anchors: Slots) -> Slots:
    if not anchors:
        return {}
    text = shown(user)
    return {slot: value for slot, value in anchors.items() if mentions(text, value)}


def _named_instead(clues: Clues) -> Slots:
    """The values that the turn holds in place of the expected ones because the user named them."""
    named, held = {}, clues.actual_state or {}
    for slot, expected in (clues.anchors | clues.carried_state).items():
        if expected != (actual := held.get(slot)) and _is_named_instead(clues, slot, expected, actual):
            named[slot] = actual
    return named


def _is_named_instead(clues: Clues, slot: str, expected: Any, actual: Any) -> bool:
    """An object may have been named in a turn since the parent; any other value, only in this one."""
    transition, position = clues.transition, clues.observation.position
    is_judged = slot in transition.carried or slot in clues.anchors
    if not is_judged or expected is None or actual is None or same(expected, actual):
        return False
    first = clues.parent.observation.position + 1 if clues.parent and slot in transition.objects else position
    earlier = clues.dialogue.observations[max(first, position - RECENT) : position]
    texts = [without_denied(observation.user) for observation in (clues.observation, *earlier)]
    return _is_chosen(values_of(actual), values_of(expected), texts)


def _is_chosen(actual: Sequence[Any], expected: Sequence[Any], texts: list[Doc]) -> bool:
    """The user named each value that is new; and of several that were expected, none that is gone."""

    def is_named(value: Any) -> bool:
        return value is not None and is_name(value) and any(mentions(text, value) for text in texts)

    new = [value for value in actual if not is_among(value, expected)]
    gone = [value for value in expected if not is_among(value, actual)] if len(expected) > 1 else []
    return any(map(is_named, actual)) and all(map(is_named, new)) and not any(map(is_named, gone))


def _amendments(clues: Clues, replies: str) -> Slots:
    """The known values that the user named while confirming: "yes, but for the Pine shelf"."""
    text, slots = without_denied(clues.observation.doc(replies)).written, sorted(clues.transition.carried)
    named = {slot: _most_specific(text, filter(is_name, _known(slot, clues))) for slot in slots}
    return {slot: value for slot, value in named.items() if value is not None}


def _caught_values(clues: Clues, caught: dict[str, str]) -> Slots:
    all_caught = " ".join(caught.values())
    values = {slot: _meant(text, slot, clues, all_caught) for slot, text in caught.items() if text.strip()}
    return {slot: value for slot, value in values.items() if value is not None}


def _meant(text: str, slot: str, clues: Clues, all_caught: str) -> Any:
    """The known value that the text is or mentions; nothing for a pronoun; else the text as it was typed."""
    anchor = clues.anchors.get(slot)
    if same(anchor, text):
        return anchor
    named = _most_specific(text, _known(slot, clues))
    words = text.split()
    if named is None and all_caught != text:  # `{city} {date}` may have been cut inside "New York"
        rest = all_caught.replace(text, "|", 1)
        overlapping = (value for value in _known(slot, clues) if set(words) & set(fold(str(name_of(value))).split()))
        named = _most_specific(all_caught, (value for value in overlapping if not mentions(rest, value)))
    if named is not None:
        return named
    if names_nothing(text) or (is_date(anchor) and not is_date(text)):
        return None
    if (noun := without_article(text)) != text:
        text = noun
        if any(mentions(str(name_of(value)), text) for value in _known(slot, clues)) or same(text, slot):
            return None  # "the desk" and "the item" point back, as "it" does
    user = clues.observation.turn.user or ""
    start = user.lower().find(text)
    typed = user[start : start + len(text)]
    return typed if start >= 0 and fold(typed) == text else text


def _known(slot: str, clues: Clues) -> Iterator[Any]:
    parent = clues.parent
    for values in (clues.anchors, clues.carried_state, clues.actual_state, parent and parent.actual_state):
        if values and slot in values:
            yield values[slot]
    if parent:
        names = ("", "name") if slot in clues.transition.scenario.objects else ()
        for label, value in labelled_values([parent.observation.turn.rows, parent.evidence]):
            if isinstance(value, str) and value and (label in names or clues.transition.labels.alike(label, slot)):
                yield value


def _most_specific(text: str, values: Iterable[Any]) -> Any:
    named = []
    for value in values:
        if same(value, text):
            return value
        if mentions(text, value):
            named.append(value)
    return max(named, key=lambda value: len(str(name_of(value))), default=None)


def anchors_at(node: TreeNode, dialogue: Dialogue, observation: Observation) -> Slots:
    """The set that the turn is judged with: the one whose values its user named."""
    tree = node.scenario.tree
    if len(tree.anchor_sets) == 1:
        return tree.anchor_sets[0]
    by_turn = dialogue.once(partial(_sets_chosen, tree.anchor_sets, node.labels), key=("anchors", tree.id))
    return by_turn[observation.position]


def _sets_chosen(sets: Sequence[Slots], labels: Labels, observations: Sequence[Observation]) -> list[Slots]:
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
