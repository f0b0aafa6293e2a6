"""What the matrix shows of a tree's named rules: how often each was judged, and what they rest on."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from treeaccept.dialogue.tools import Conventions
from treeaccept.tree.keys import Key, digest
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.masked import shown_text
from treeaccept.verdict.matrix import CheckCount
from treeaccept.verdict.tally import ScenarioTally


def rule_counts(scenario: Scenario, tally: ScenarioTally, keys: Sequence[Key]) -> Iterator[CheckCount]:
    """One for each rule, even if its node was never reached."""
    turns = Counter[str]()
    failed, unjudged = Counter[tuple[str, str, str | None]](), Counter[tuple[str, str, str | None]]()
    for (transition, _), samples in tally.samples.items():
        turns[transition.node] += samples.count
        for found, counted in samples.findings.items():
            (failed if found.blame else unjudged)[transition.node, found.check, found.slot] += counted.count
    for key in (key.name for key in keys if key.names_rules):
        for name, node in scenario.tree.nodes.items():
            for rule in node.asks[key] or ():
                judged = turns[name] - unjudged[name, key, rule] - unjudged[name, key, None]
                yield CheckCount(shown_text(f"{name}/{rule}"), turns[name], judged, failed[name, key, rule])


def premises_of(scenario: Scenario, conventions: Conventions) -> list[str]:
    """The time, the tables and each `done_when`, so that a diff sees any change in them."""
    tree = scenario.tree
    premises = [f"now is {tree.now}"] if tree.now else []
    for name, table in sorted(tree.tables.items()):
        premises.append(f"table {name} ({digest(msgspec.json.encode(table, order='sorted').decode())})")
    for name, rule in conventions.done_when.items():
        premises.append(f"done_when of {name} ({digest(rule)}): {rule}")
    return list(map(shown_text, premises))
