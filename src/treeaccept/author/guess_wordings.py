"""A log's questions as wordings, with placeholders where users gave values."""

import re
from collections import Counter, defaultdict

from treeaccept.author.observe import Observed, Visit
from treeaccept.judge.confirming import says_yes
from treeaccept.judge.given import POINTERS
from treeaccept.judge.texts import name_of
from treeaccept.judge.wordings import Matcher, phrase
from treeaccept.model.tree import CANONICAL, COLLOQUIAL, PLACEHOLDER, PRONOUN, Wording, family_name, family_order

FREE_TALK = 50  # texts that were said only once
PER_FAMILY = 5
MAX_LENGTH = 200


def guess_wordings(observed: Observed, objects: dict[str, set[str]]) -> dict[str, dict[str, list[str]]]:
    """By node and family. `objects` are the slots that each node's edges carry as objects."""
    uses: dict[str, Counter[tuple[str, str | None]]] = defaultdict(Counter)
    for node, visits in observed.visits.items():
        for visit in visits:
            if text := _template(visit):
                uses[node][text, visit.turn.family and family_name(visit.turn.family)] += 1
    times = [count for found in uses.values() for count in found.values()]
    is_free_talk = times.count(1) > FREE_TALK
    if is_free_talk:  # a script's texts are all kept, since turns are found by them; here, those that recur
        uses = {node: Counter({key: n for key, n in found.items() if n > 1}) for node, found in uses.items()}
    misleading = _misleading(observed, [(node, text) for node, found in uses.items() for text, _ in found])
    wordings = {}
    for node, found in uses.items():
        families: dict[str, list[str]] = defaultdict(list)
        seen: set[str] = set()
        for text, family in sorted(found, key=lambda key: (-found[key], key[1] is None and _points_back(key[0]))):
            if (node, text) not in misleading and phrase(text) not in seen:
                seen.add(phrase(text))
                points_back = objects[node] and _points_back(text) and not objects[node] & {*PLACEHOLDER.findall(text)}
                families[
                    family or (PRONOUN if points_back else COLLOQUIAL if CANONICAL in families else CANONICAL)
                ] += [text]
        wordings[node] = {
            family: families[family][: PER_FAMILY if is_free_talk else None]
            for family in sorted(families, key=family_order)
        }
    return wordings


def _points_back(text: str) -> bool:
    return not POINTERS.isdisjoint(re.findall(r"\w+", phrase(text)))


def _template(visit: Visit) -> str | None:
    text = " ".join((visit.turn.user or "").split())
    if len(text) > MAX_LENGTH or PLACEHOLDER.search(text) or says_yes(text):
        return None
    spelled = {str(name_of(value)).lower(): slot for slot, value in visit.given.items() if value not in (None, "")}
    spelled = {
        value: slot for value, slot in spelled.items() if value in text.lower() and PLACEHOLDER.fullmatch(f"{{{slot}}}")
    }
    if spelled:
        values = "|".join(map(re.escape, sorted(spelled, key=len, reverse=True)))
        text = re.sub(rf"(?i)(?<!\w)(?:{values})(?!\w)", lambda found: f"{{{spelled[found[0].lower()]}}}", text)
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
