"""What a log shows of its nodes, of the steps between them, and of how users word them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, pairwise

from treeaccept.binding.memory import Memory
from treeaccept.binding.placeholders import name_of
from treeaccept.binding.rules import Rules
from treeaccept.binding.wordings import Matcher, phrase
from treeaccept.dialogue.calls import arguments_of
from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.slot_aliases import without_blanks
from treeaccept.logs.turn import Conversation, Slots, Turn
from treeaccept.privacy import KnownSecrets, mask_credentials, with_placeholders
from treeaccept.reading.references import has_pointer
from treeaccept.reading.replies import says_yes
from treeaccept.text import Doc, mentions
from treeaccept.text.printable import clip
from treeaccept.tree.schema import CANONICAL, COLLOQUIAL, PLACEHOLDER, PRONOUN, Wording, family_name, family_order

MAX_CONVERSATIONS = 5000
FREE_TALK = 10  # conversations; fewer do not show whether users speak freely
MAX_ID = 400
NO_INTENT = ("null", "none", "nan", "n/a", "nlu_fallback")  # how logs spell an intent that was not recognised

ONE_OFF_TEXTS = 50  # with more texts that were said only once, users speak freely
PER_FAMILY = 5
MAX_LENGTH = 200
Said = tuple[str, str | None]  # a text, and its family if the turn was tagged


@dataclass
class Visit:
    """A turn at a node. A turn that is known only by its tools may visit several."""

    node: str
    turn: Turn
    held: Slots
    given: Slots
    ran: list[str]
    evidence: object
    is_by_tool: bool


@dataclass
class Observed:
    visits: dict[str, list[Visit]] = field(default_factory=lambda: defaultdict(list))
    steps: dict[tuple[str, str], list[tuple[Visit, Visit]]] = field(default_factory=lambda: defaultdict(list))
    openings: Counter[str] = field(default_factory=Counter)

    @property
    def all_visits(self) -> list[Visit]:
        return [visit for found in self.visits.values() for visit in found]

    @property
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
    memory, visits, said = Memory(rules, dialogue, (), {}), list[Visit](), list[str]()
    is_tagged = any(observation.turn.node is not None for observation in dialogue.observations)
    has_intents = any(observation.turn.intent for observation in dialogue.observations)
    for observation in dialogue.observations:
        turn, view = observation.turn, memory.add_context(observation)
        ran, held, before = list(dict.fromkeys(observation.capabilities or ())), view.actual_state or {}, len(visits)
        said.append(turn.user or "")
        tag = turn.node if is_tagged else turn.intent
        name = "" if tag is None else str(tag).strip()
        if not is_tagged and name.lower() in NO_INTENT:
            name = ""
        goes_by_tool = not is_tagged and (observation.calls or not has_intents)
        for node in [name] if name else filter(str.strip, ran) if goes_by_tool else []:
            if not name and view.state_from_calls:
                own_calls = [call for call in observation.calls or () if call.name == node]
                held = without_blanks(rules.labels.renamed(arguments_of(own_calls) or {}))
            spoken = {slot: value for slot, value in held.items() if any(mentions(text, value) for text in said)}
            given = spoken if turn.given is None else view.given or {}
            visits.append(Visit(node_id(node), turn, _named(held), _named(given), ran, view.evidence, not name))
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


def guess_wordings(observed: Observed, objects: dict[str, set[str]]) -> dict[str, dict[str, list[str]]]:
    """The questions, with placeholders where users gave values, by node and family.

    `objects` are the slots that each node's edges carry as objects.
    """
    uses: dict[str, Counter[Said]] = defaultdict(Counter)
    secrets = _secrets(observed)
    for node, visits in observed.visits.items():
        for visit in visits:
            if (text := _template(visit)) and with_placeholders(text, secrets=secrets) == with_placeholders(text):
                uses[node][text, visit.turn.family and family_name(visit.turn.family)] += 1
    times = [count for found in uses.values() for count in found.values()]
    is_free_talk = times.count(1) > ONE_OFF_TEXTS
    if is_free_talk:  # a script's texts are all kept, since turns are found by them; here, those that recur
        uses = {node: Counter({key: n for key, n in found.items() if n > 1}) for node, found in uses.items()}
    misleading = _misleading(observed, [(node, text) for node, found in uses.items() for text, _ in found])
    wordings = {}
    for node, found in uses.items():
        kept = {key: count for key, count in found.items() if (node, key[0]) not in misleading}
        wordings[node] = _by_family(kept, objects[node], PER_FAMILY if is_free_talk else None)
    return wordings


def _by_family(uses: dict[Said, int], objects: set[str], limit: int | None) -> dict[str, list[str]]:
    """The commonest first. Without tags, that one is taken to be canonical."""
    families: dict[str, list[str]] = defaultdict(list)
    seen: set[str] = set()
    for text, family in sorted(uses, key=lambda key: (-uses[key], key[1] is None and has_pointer(Doc(key[0])))):
        if phrase(text) not in seen:
            seen.add(phrase(text))
            is_pronoun = objects and has_pointer(Doc(text)) and objects.isdisjoint(PLACEHOLDER.findall(text))
            guessed = PRONOUN if is_pronoun else COLLOQUIAL if CANONICAL in families else CANONICAL
            families[family or guessed].append(text)
    return {family: families[family][:limit] for family in sorted(families, key=family_order)}


def _secrets(observed: Observed) -> KnownSecrets:
    """The values of slots and arguments that are named as secrets. In a sentence, nothing else gives them away."""
    arguments = [call.arguments for visit in observed.all_visits for call in visit.turn.tool_calls or ()]
    return KnownSecrets(arguments, [(visit.held, visit.given) for visit in observed.all_visits])


def _template(visit: Visit) -> str | None:
    text = " ".join((visit.turn.user or "").split())
    if len(text) > MAX_LENGTH or PLACEHOLDER.search(text) or says_yes(Doc(text)):
        return None
    places = {str(name_of(value)).lower(): f"{{{slot}}}" for slot, value in visit.given.items() if value is not None}
    values = [
        value for value, place in places.items() if value and value in text.lower() and PLACEHOLDER.fullmatch(place)
    ]
    if values:
        any_value = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        text = re.sub(rf"(?i)(?<!\w)(?:{any_value})(?!\w)", lambda found: places.get(found[0].lower(), found[0]), text)
    return text if len(phrase(PLACEHOLDER.sub("", text))) > 3 else None


def _misleading(observed: Observed, texts: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those that would claim a turn of another node."""
    matcher = Matcher(Wording("", None, node, "", text, "", 0) for node, text in dict.fromkeys(texts))
    return {
        (match.wording.node, match.wording.text)
        for node, visits in observed.visits.items()
        for visit in visits
        for matches in [matcher.matches(visit.turn.user or "")]
        for match in matches
        if match.wording.node != node and match.literal == matches[0].literal
    }
