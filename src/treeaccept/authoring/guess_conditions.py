"""The conditions on acting that a log seems to keep, and which of them it really does."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from treeaccept.authoring.tool_use import MOSTLY, ToolNode, Use
from treeaccept.checks.actions import After, Confirm, OncePer, When
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.dialogue.tools import words_of_name
from treeaccept.evidence.index import Evidence, key_of
from treeaccept.text.ids import is_id
from treeaccept.text.json_values import labelled_values

ENOUGH = 3  # turns that show a rule
_STATUS_WORDS = frozenset({"status", "state", "stage"})
_DONE_ONCE = frozenset({"cancel", "close", "delete", "return", "exchange"})


class Condition(NamedTuple):
    node: str
    key: str
    label: str  # the node of `after`, or the label of `when`
    value: Any


def conditions_to_try(node: ToolNode, root: str, labels: Labels) -> list[Condition]:
    if node.turns < ENOUGH and not node.acts:
        return []
    conditions = [Condition(node.name, After.name, root, root)] if node.name != root else []
    if node.acts:
        conditions.append(Condition(node.name, Confirm.name, "", True))
    if node.acts and node.object:
        if not _DONE_ONCE.isdisjoint(words_of_name(node.tools[0])):
            conditions.append(Condition(node.name, OncePer.name, "", node.object))
        facts = Counter(fact for use in node.uses for fact in _facts_before(use, node.object, root, labels))
        enough = max(ENOUGH, MOSTLY * len(node.uses))
        usual = {label: value for (label, value), count in facts.items() if count >= enough}
        conditions += [Condition(node.name, When.name, label, value) for label, value in usual.items()]
    return conditions


def _facts_before(use: Use, slot: str, root: str, labels: Labels) -> list[tuple[str, str]]:
    """The status that the object's latest record gave it, and its ids that the root's result gave too."""
    if slot not in use.slots:
        return []
    records = use.dialogue.once(Evidence).about(use.slots[slot], slot, labels, before=(use.position, use.call.number))
    record = next((record for record in records if isinstance(record, dict)), {})
    first = use.latest.get(root)
    from_root = {key_of(value): key for key, value in labelled_values(first and first.call.result) if is_id(value)}
    facts = []
    for label, value in record.items():
        if isinstance(value, str) and not _STATUS_WORDS.isdisjoint(words_of_name(label)[-1:]) and "{" not in value:
            facts.append((label, value))
        elif is_id(value) and key_of(value) in from_root and key_of(value) != key_of(use.slots[slot]):
            facts.append((label, f"{{{root}.{from_root[key_of(value)] or label}}}"))
    return facts


def times_held(
    conditions: Iterable[Condition], nodes: Mapping[str, ToolNode], findings: Iterable[bytes]
) -> dict[Condition, int]:
    """Those that nearly always held, with the number of turns. `findings` come from judging the log with them all."""
    broken: dict[tuple[str, str, str], set[object]] = defaultdict(set)
    for found in map(json.loads, findings):
        label = {After.name: found["expected"], When.name: found["slot"]}.get(found["check"])
        turn = found["where"], found["conversation"], found["turn"]
        broken[found["target"], found["check"], str(label or "")].add(turn)
    held = {}
    for condition in conditions:
        turns = nodes[condition.node].turns
        times = turns - len(broken[condition[:3]] | broken[condition.node, condition.key, ""])
        if times >= MOSTLY * turns:
            held[condition] = times
    return held
