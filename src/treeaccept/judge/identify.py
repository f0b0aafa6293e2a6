"""Which node and family each turn of a conversation is: by its tags, else by its wording."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, TypeVar

from treeaccept.binding.wordings import Match
from treeaccept.errors import refuse, suggest
from treeaccept.judge.confirming import capabilities_of, confirms, joined
from treeaccept.judge.reviews import attach_review
from treeaccept.judge.rules import Place, Rules
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.privacy import mask
from treeaccept.text import fold
from treeaccept.tree.schema import CANONICAL, FAMILIES, family_name

Identified = tuple[Turn, Place | None, Match | None, Sequence[Place]]  # the last: nodes whose work it did on the way
_NODE = attrgetter("node")
Choice = TypeVar("Choice")


@lru_cache(maxsize=1024)
def _family_name(tag: str) -> str:
    return tag if tag in FAMILIES else family_name(mask(tag))  # reports show it as it is


class _Unbound(Exception):
    pass


class Identifier:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._tagged = lru_cache(maxsize=None)(self._places_tagged)

    def identify(self, conversation: Conversation) -> list[Identified]:
        """Also writes the tags that it finds onto the turns. A turn with no place is context."""
        identified: list[Identified] = []
        seen: set[Place] = set()
        is_free = not any(map(_NODE, conversation.turns))
        for turn in conversation.turns:
            try:
                place, match = self._place_of(turn, seen)
            except _Unbound as error:
                raise refuse(conversation.path, turn.line, str(error)) from None
            if identified and not match and (place is None or place is identified[-1][1]):
                asked, waiting, wording, passed = identified[-1]
                if waiting and confirms(turn, asked, waiting.alone.node):
                    identified[-1] = (joined(asked, turn), waiting, wording, passed)
                    turn.scenario, turn.node, turn.family = asked.scenario, asked.node, asked.family
                    continue
            passed = ()
            if is_free and not place:
                *passed, place = self._by_capability(turn, seen) or [None]
                seen.update(passed)
            if place:
                seen.add(place)
                turn.scenario, turn.node = place.scenario.id, place.name
                turn.family = turn.family or (match.wording.family if match else CANONICAL)
            identified.append((turn, place, match, passed))
        for turn, place, *_ in identified if self.rules.reviews else ():
            if place:
                attach_review(turn, place.alone.node, self.rules.reviews)
        return identified

    def _by_capability(self, turn: Turn, seen: set[Place]) -> list[Any]:
        """The nodes whose capabilities ran. The last is the one that the user asked for: the furthest down the tree."""
        scenarios, _ = self._tagged(turn.scenario, None)
        found: list[Place] = []
        for name in capabilities_of(turn) or ():
            before = seen.union(found)
            places = [place for place in self.rules.by_capability.get(name, ()) if place.scenario.id in scenarios]
            places = _prefer(places, partial(_may_follow, seen=before))
            found += places if len(places) == 1 and places[0] not in found else ()
        return sorted(found, key=lambda place: (place.scenario.depth[place.name], place.scenario.id, place.name))

    def _place_of(self, turn: Turn, seen: set[Place]) -> tuple[Place | None, Match | None]:
        if turn.family:
            turn.family = _family_name(turn.family)
        scenarios, places = self._tagged(turn.scenario, turn.node)
        if len(places) == 1:
            place = places[0]
            if not turn.user or not place.wordings or (turn.family and turn.given is not None):
                return place, None
            return place, self._best(place.matcher.matches(turn.user), turn, seen)
        matches = self.rules.matcher.matches(turn.user) if turn.user else []
        if places or len(scenarios) < len(self.rules.places):
            matches = [match for match in matches if self._fits_tags(match, scenarios, places)]
        if match := self._best(matches, turn, seen):
            return self._place(match), match
        if not places:
            return None, None
        current = [place for place in places if any(other.scenario is place.scenario for other in seen)]
        if len(current) != 1:
            names = (place.scenario.id for place in places)
            raise _Unbound(f"several trees have the node `{turn.node}`; add `scenario`, and {suggest('', names)}")
        return current[0], None

    def _places_tagged(self, scenario: str | int | None, node: str | int | None) -> tuple[Collection[str], list[Place]]:
        trees = self.rules.places
        if scenario not in (None, ""):
            names = _named(str(scenario), trees)
            if len(names) != 1:
                raise _Unbound(f"unknown scenario `{scenario}`; {suggest(str(scenario), trees)}")
            trees = {names[0]: trees[names[0]]}
        if node in (None, ""):
            return trees, []
        places = [nodes[name] for nodes in trees.values() for name in _named(str(node), nodes)]
        if not places:
            known = (name for nodes in trees.values() for name in nodes)
            raise _Unbound(f"unknown node `{node}`; {suggest(str(node), known)}")
        return trees, places

    def _place(self, match: Match) -> Place:
        return self.rules.places[match.wording.scenario][match.wording.node]

    def _fits_tags(self, match: Match, scenarios: Collection[str], places: list[Place]) -> bool:
        return self._place(match) in places if places else match.wording.scenario in scenarios

    def _best(self, matches: list[Match], turn: Turn, seen: set[Place]) -> Match | None:
        if len(matches) < 2:
            return matches[0] if matches else None
        most_literal = matches[0].literal
        matches = [match for match in matches if match.literal == most_literal]
        matches = _prefer(matches, lambda match: self._follows(match, seen))
        matches = _prefer(matches, lambda match: match.wording.family == turn.family)
        matches = _prefer(matches, lambda match: match.wording.source is not None and self._follows(match, seen))
        readings = {(self._place(match), turn.family or match.wording.family): match.wording for match in matches}
        if len(readings) > 1:
            fits = " and ".join(
                f"{wording.target} ({wording.family}, {wording.path}:{wording.line})"
                for wording in list(readings.values())[:3]
            )
            raise _Unbound(f"the user's text is ambiguous: it fits {fits}; reword one, or tag `node` and `family`")
        return matches[0]

    def _follows(self, match: Match, seen: set[Place]) -> bool:
        place, source = self._place(match), match.wording.source
        if source:
            return self.rules.places[match.wording.scenario][source] in seen
        return _may_follow(place, seen)


def _may_follow(place: Place, seen: set[Place]) -> bool:
    return not seen.isdisjoint(place.by_parent) if seen else not place.by_parent


def _named(name: str, names: Collection[str]) -> list[str]:
    return [name] if name in names else [other for other in names if fold(other) == fold(name)]


def _prefer(choices: list[Choice], wanted: Callable[[Choice], bool]) -> list[Choice]:
    return list(filter(wanted, choices)) or choices
