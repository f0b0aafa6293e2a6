"""What one node's tools did in a turn. Each call counts, and a call of another tool never stands in."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from treeaccept.dialogue.calls import Call, arguments_of
from treeaccept.dialogue.multiple_values import MOST_COMPARED, one_or_several
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import Labels, without_blanks
from treeaccept.evidence.index import When, key_of
from treeaccept.logs.turn import Slots
from treeaccept.settings import Does
from treeaccept.text import among, same
from treeaccept.text.cached import cached_property
from treeaccept.text.json_values import labelled_values

LOOK_BACK = 20  # calls of a turn in which the source of an argument is looked for


class Act(Struct, frozen=True, gc=False):
    """One call of a node's tool; where the log has no such call, the turn as a whole."""

    when: When
    slots: Slots | None  # under the tree's names
    result: Any
    succeeded: bool
    call: Call | None = None

    @property
    def is_preview(self) -> bool:
        """Whether its tool's `done_when` does not hold."""
        return self.call is not None and not self.call.tool.is_done

    @property
    def does(self) -> Does | None:
        return self.call.tool.does if self.call else None


def acts_of(observation: Observation, tools: Sequence[str], labels: Labels, defaults: Mapping[str, Any]) -> list[Act]:
    """One for each call of these tools."""
    calls, acts = observation.calls or (), []
    links = list(map(_Link, calls))
    for place, call in enumerate(calls):
        if among((call.name,), tools):
            if (slots := call.slots) is not None:
                taken_up = _taken_up(links[place], links[max(0, place - LOOK_BACK) : place], labels)
                slots = dict(defaults) | taken_up | without_blanks(labels.renamed(slots))
            acts.append(Act((observation.position, call.number), slots, call.result, not call.did_no_work, call))
    return acts


class _Link:
    """A call, with the values by which it may hang together with others."""

    def __init__(self, call: Call) -> None:
        self.call = call

    @cached_property
    def sent(self) -> set[str]:
        return _keys_in(self.call.slots)

    @cached_property
    def returned(self) -> set[str]:
        """Without what only echoes an argument."""
        return _keys_in(self.call.result) - self.sent if self.call.status == "succeeded" else set()


def _taken_up(link: _Link, earlier: Sequence[_Link], labels: Labels) -> Slots:
    """The arguments of the look-ups that this call builds on: `resolve(depot)` gave the `ref` that it was sent."""
    taken: Slots = {}
    chain = [link]
    for other in reversed(earlier):
        if other.call.name != link.call.name and any(one.sent & other.returned for one in chain):
            taken = without_blanks(labels.renamed(other.call.slots or {})) | taken
            chain.append(other)
    return taken


def _keys_in(record: Any) -> set[str]:
    """The values that could name something. A text is taken word by word too, as in "Found R-5512"."""
    values = [value for _, value in labelled_values(record) if type(value) in (str, int)]
    words = [word.strip(".,;:()'\"") for word in record.split()] if isinstance(record, str) else []
    return {key_of(value) for value in (*values, *(word for word in words if not word.isalpha()))} - {""}


def without_retried(acts: Sequence[Act], objects: Collection[str]) -> list[Act]:
    """Without the failed calls that were tried again. A look-up is made up for by any; a write, only on its object."""
    kept = [act for act in acts if act.succeeded]
    if len(kept) == len(acts):
        return kept
    tried = {_objects_of(act, objects) for act in kept}
    for act in (act for act in reversed(acts) if not act.succeeded):
        own = _objects_of(act, objects)
        if own not in tried and not any(_is_same_attempt(act, other, objects) for other in kept[-MOST_COMPARED:]):
            kept.append(act)
            tried.add(own)
    return sorted(kept, key=lambda act: act.when)


def _objects_of(act: Act, objects: Collection[str]) -> tuple[str, ...]:
    return tuple(repr((act.slots or {}).get(slot)) for slot in objects)


def _is_same_attempt(one: Act, other: Act, objects: Collection[str]) -> bool:
    first, second = one.slots or {}, other.slots or {}
    on_same_object = all(same(first[slot], second[slot]) for slot in objects if slot in first and slot in second)
    return on_same_object or one.does == "read"


def state_of(acts: Sequence[Act]) -> Slots | None:
    """What the calls hold together. A slot in which they differ holds several values."""
    states = [act.slots for act in acts if act.slots is not None]
    if len(states) < 2:
        return states[0] if states else None
    slots = dict.fromkeys(sorted(slot for state in states for slot in state))
    return {slot: one_or_several(state.get(slot) for state in states) for slot in slots}


def state_of_any(calls: Sequence[Call], labels: Labels, defaults: Mapping[str, Any]) -> Slots | None:
    """Where no call is known to be the node's own, all of them speak."""
    arguments = arguments_of(calls)
    return None if arguments is None else dict(defaults) | without_blanks(labels.renamed(arguments))


class Done:
    """What succeeded in one conversation, by scenario and node. Each question names the time at which it is asked."""

    def __init__(self) -> None:
        self._acts: dict[tuple[str, str], list[Act]] = {}
        self._firsts: dict[tuple[str, str, str, str], Act] = {}  # also by slot and value

    def add(self, scenario: str, node: str, acts: Sequence[Act]) -> None:
        for act in acts:
            if act.succeeded and not act.is_preview:
                self._acts.setdefault((scenario, node), []).append(act)
                for slot, value in (act.slots or {}).items():
                    self._firsts.setdefault((scenario, node, slot, key_of(value)), act)

    def latest(self, scenario: str, node: str, before: When) -> Act | None:
        acts = self._acts.get((scenario, node), [])
        place = bisect_left(acts, before, key=lambda act: act.when)
        return acts[place - 1] if place else None

    def first_with(self, scenario: str, node: str, slot: str, value: Any, before: When) -> Act | None:
        act = self._firsts.get((scenario, node, slot, key_of(value)))
        return act if act and act.when < before else None
