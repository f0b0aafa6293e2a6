"""What a log shows of its nodes, and of the steps between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.dialogue.calls import arguments_of
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.slot_aliases import without_blanks
from treeaccept.logs.turn import Conversation, Slots, Turn
from treeaccept.privacy import mask_credentials
from treeaccept.text import Doc, mentions
from treeaccept.text.printable import clip

MAX_CONVERSATIONS = 5000
FREE_TALK = 10  # conversations; fewer do not show whether users speak freely
MAX_ID = 400
NO_INTENT = ("null", "none", "nan", "n/a", "nlu_fallback")  # how logs spell an intent that was not recognised


@dataclass
class Visit:
    """A turn at a node. A turn that is known only by its tools may visit several."""

    node: str
    observation: Observation
    held: Slots
    given: Slots
    ran: list[str]
    evidence: object
    is_by_tool: bool

    @property
    def turn(self) -> Turn:
        return self.observation.turn


@dataclass
class Observed:
    visits: dict[str, list[Visit]] = field(default_factory=lambda: defaultdict(list))
    steps: dict[tuple[str, str], list[tuple[Visit, Visit]]] = field(default_factory=lambda: defaultdict(list))
    openings: Counter[str] = field(default_factory=Counter)

    @cached_property
    def all_visits(self) -> list[Visit]:
        return [visit for found in self.visits.values() for visit in found]

    @cached_property
    def is_free_talk(self) -> bool:
        """Its turns are known by their tools alone, and most of its many questions are worded anew."""
        visits = self.all_visits
        if self.openings.total() < FREE_TALK or not all(one.is_by_tool and not one.turn.family for one in visits):
            return False
        return 2 * len({visit.turn.user for visit in visits}) > len({id(visit.turn) for visit in visits})


def by_scenario(conversations: Iterable[Conversation], default_id: str) -> dict[str, list[Conversation]]:
    played: dict[str, list[Conversation]] = defaultdict(list)
    for conversation in islice(conversations, MAX_CONVERSATIONS):
        name = next((str(turn.scenario) for turn in conversation.turns if turn.scenario), default_id)
        played[name].append(conversation)
    return played


def visits_in(dialogues: Iterable[Dialogue], rules: Rules) -> Observed:
    observed = Observed()
    for walk in filter(None, _without_helpers([_visits(dialogue, rules) for dialogue in dialogues])):
        observed.openings[walk[0].node] += 1
        for visit in walk:
            observed.visits[visit.node].append(visit)
        for before, after in pairwise(walk):
            if before.node != after.node:
                observed.steps[before.node, after.node].append((before, after))
    return observed


def _visits(dialogue: Dialogue, rules: Rules) -> list[Visit]:
    memory, visits, said = Memory(rules, dialogue, (), {}), list[Visit](), list[Doc]()
    is_tagged = any(observation.turn.node is not None for observation in dialogue.observations)
    has_intents = any(observation.turn.intent for observation in dialogue.observations)
    for observation in dialogue.observations:
        turn, view = observation.turn, memory.add_context(observation)
        ran, held, before = list(dict.fromkeys(observation.capabilities or ())), view.actual_state or {}, len(visits)
        said.append(observation.user)
        tag = turn.node if is_tagged else turn.intent
        name = "" if tag is None else str(tag).strip()
        if not is_tagged and name.lower() in NO_INTENT:
            name = ""
        goes_by_tool = not is_tagged and (observation.calls or not has_intents)
        for node in [name] if name else filter(str.strip, ran) if goes_by_tool else []:
            if not name and view.state_from_calls:
                own_calls = [call for call in observation.calls or () if call.name == node]
                held = without_blanks(rules.labels.renamed(arguments_of(own_calls) or {}))
            given = view.given or {}
            if turn.given is None:
                given = {slot: value for slot, value in held.items() if any(mentions(text, value) for text in said)}
            visits.append(Visit(node_id(node), observation, _named(held), _named(given), ran, view.evidence, not name))
        if len(visits) > before:
            said = []
    return visits


def node_id(name: str) -> str:
    """`->` joins the nodes of an edge's id, and YAML has no long keys."""
    return clip(re.sub("->+", "-", mask_credentials(name.strip())), MAX_ID)


def _named(slots: Slots) -> Slots:
    return {slot: value for slot, value in slots.items() if slot.strip()}


def _without_helpers(walks: list[list[Visit]]) -> list[list[Visit]]:
    """A tool that shares no slot with another, such as a calculator, is no step of the user's."""
    by_tool = [visit for walk in walks for visit in walk if visit.is_by_tool]
    users: dict[str, set[str]] = defaultdict(set)
    for visit in by_tool:
        for slot in visit.held:
            users[slot].add(visit.node)
    linked = {node for nodes in users.values() if len(nodes) > 1 for node in nodes}
    opening = {walk[0].node for walk in walks[:1] if walk}
    helpers = {visit.node for visit in by_tool} - linked - opening if linked else set()
    return [[visit for visit in walk if visit.node not in helpers] for walk in walks]
