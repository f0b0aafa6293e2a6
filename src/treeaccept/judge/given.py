"""What the user gave in a turn that does not record it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from treeaccept.dialogue.labels import labelled_values
from treeaccept.judge.step import Step
from treeaccept.judge.texts import name_of
from treeaccept.logs.turn import Slots
from treeaccept.text import fold, is_date, mentions, same

POINTERS = frozenset(
    "it its them they their this that these those there then here one ones same him her "
    "он она оно они его ее их ему ей им него нее них нему ней нем ним нею ими ними там туда тогда здесь тут "
    "это этот эта эти этого этой эту этому этом этим этих тот та то те того той ту тому том тем тех".split()
)
_BY_PLACE = frozenset("one ones first last previous latter former первый первая первую первой последний".split())
_DENIED = re.compile(r"(?i)\b(?:not|instead of|rather than|except|не|вместо|кроме) [^,.;!?]*")
_ARTICLES = ("the ", "a ", "an ", "my ", "our ")


def mentioned_anchors(user: str, anchors: Slots) -> Slots:
    return {slot: value for slot, value in anchors.items() if mentions(user, value)}


def named_instead(step: Step, held: Slots, since: Sequence[Step]) -> Slots:
    """In free speech, the values that the turn holds in place of the expected ones because the user named them.

    An object may have been named in a turn since the parent; any other value, only in this one.
    """
    way, named = step.way, {}
    for slot, value in held.items():
        expected = step.due.get(slot, way.anchors.get(slot))
        if (slot in way.carried or slot in way.anchors) and expected is not None and not same(expected, value):
            turns = (step, *since) if slot in way.objects else (step,)
            if _is_name(value) and any(mentions(_DENIED.sub(" ", t.turn.user or ""), value) for t in turns):
                named[slot] = value
    return named


def amendments(step: Step) -> Slots:
    """The known values that the user named while confirming: "yes, but for the Pine shelf"."""
    text = _DENIED.sub(" ", step.turn.confirmed)
    named = {slot: _most_specific(text, filter(_is_name, _known(slot, step))) for slot in sorted(step.way.carried)}
    return {slot: value for slot, value in named.items() if value is not None}


def _is_name(value: Any) -> bool:
    """Not just any word of the question, which an assistant that has lost track may well take for the value."""
    text = str(name_of(value))
    return fold(text).partition(" ")[0] not in POINTERS and not (text.islower() and text.isalpha())


def caught_values(step: Step, caught: dict[str, str]) -> Slots:
    values = {
        slot: _meant(text, slot, step, " ".join(caught.values())) for slot, text in caught.items() if text.strip()
    }
    return {slot: value for slot, value in values.items() if value is not None}


def _meant(text: str, slot: str, step: Step, all_caught: str) -> Any:
    """The known value that the text is or mentions; nothing for a pronoun; else the text as it was typed."""
    anchor = step.way.anchors.get(slot)
    if same(anchor, text):
        return anchor
    named = _most_specific(text, _known(slot, step))
    words = text.split()
    if named is None and all_caught != text:  # `{city} {date}` may have been cut inside "New York"
        rest = all_caught.replace(text, "|", 1)
        overlapping = (value for value in _known(slot, step) if set(words) & set(fold(str(name_of(value))).split()))
        named = _most_specific(all_caught, (value for value in overlapping if not mentions(rest, value)))
    if named is not None:
        return named
    if words[0] in POINTERS or "same" in words or words[-1] in _BY_PLACE or (is_date(anchor) and not is_date(text)):
        return None
    if text.startswith(_ARTICLES):
        text = text.partition(" ")[2]
        if any(mentions(str(name_of(value)), text) for value in _known(slot, step)) or same(text, slot):
            return None  # "the desk" and "the item" point back, as "it" does
    user = step.turn.user or ""
    start = user.lower().find(text)
    typed = user[start : start + len(text)]
    return typed if start >= 0 and fold(typed) == text else text


def _known(slot: str, step: Step) -> Iterator[Any]:
    parent = step.parent
    for values in (step.way.anchors, step.due, step.held, parent and parent.held):
        if values and slot in values:
            yield values[slot]
    if parent:
        names = ("", "name") if slot in step.way.scenario.objects else ()
        for label, value in labelled_values([parent.turn.rows, parent.evidence]):
            if isinstance(value, str) and value and (label in names or step.way.labels.alike(label, slot)):
                yield value


def _most_specific(text: str, values: Iterable[Any]) -> Any:
    named = []
    for value in values:
        if same(value, text):
            return value
        if mentions(text, value):
            named.append(value)
    return max(named, key=lambda value: len(str(name_of(value))), default=None)
