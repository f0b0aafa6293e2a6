"""The wordings of a first tree: what users said, with placeholders for the values that they gave."""

import re
from collections import Counter, defaultdict
from functools import cache

from treeaccept.authoring.drafting.visits import Observed, Visit
from treeaccept.binding.placeholders import name_of
from treeaccept.binding.wordings import Matcher, phrase
from treeaccept.privacy import KnownSecrets, with_placeholders
from treeaccept.reading.references import has_pointer
from treeaccept.reading.replies import says_yes
from treeaccept.text import Doc
from treeaccept.tree.schema import CANONICAL, COLLOQUIAL, PLACEHOLDER, PRONOUN, Wording, family_name, family_order

ONE_OFF_TEXTS = 50  # with more texts that were said only once, users speak freely
PER_FAMILY = 5
MAX_LENGTH = 200
Said = tuple[str, str | None]  # a text, and its family if the turn was tagged


def guess_wordings(observed: Observed, objects: dict[str, set[str]]) -> dict[str, dict[str, list[str]]]:
    """The questions, with placeholders where users gave values, by node and family.

    `objects` are the slots that each node's edges carry as objects.
    """
    uses: dict[str, Counter[Said]] = defaultdict(Counter)
    secrets = _secrets(observed)
    tells_no_secret = cache(lambda text: with_placeholders(text, secrets=secrets) == with_placeholders(text))
    for node, visits in observed.visits.items():
        for visit in visits:
            if (text := _template(visit)) and tells_no_secret(text):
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
    if len(text) > MAX_LENGTH or PLACEHOLDER.search(text) or says_yes(visit.observation.user):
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
        for node, said in {(visit.node, visit.turn.user or "") for visit in observed.all_visits}
        for matches in [matcher.matches(said)]
        for match in matches
        if match.wording.node != node and match.literal == matches[0].literal
    }
