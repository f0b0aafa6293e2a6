"""The rules of a policy, as expressions that must hold before a call."""

import ast
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache, partial
from typing import Any

from treeaccept.binding.step import Step
from treeaccept.checks import places
from treeaccept.checks.conditions import Attempt, Condition, unwrapped
from treeaccept.checks.findings import Finding, Findings, Place, failed, proved, unjudged
from treeaccept.evidence.clock import times_of
from treeaccept.expressions.evaluation import Outcome, Seen, evaluate
from treeaccept.expressions.syntax import fault_in
from treeaccept.expressions.values import Unknown
from treeaccept.privacy import mask_value
from treeaccept.tree.authored import Text
from treeaccept.tree.keys import Column, Key, digest
from treeaccept.tree.schema import Tree

NAMES = ("args", "record", "now", "today")
SHOWN_VALUES = 6
_LABELLED = re.compile(r"\b(\w{1,40}) *[:=] *([^,;|\n]{1,200}?)(?=[,;|\n]|\.\s|\.?$| \w+ *[:=])")  # Status: on hold


def _refusal(rules: dict[str, str], tree: Tree) -> str | None:
    faults = ((name, fault_in(rule or "True", [*NAMES, *tree.nodes, *tree.tables])) for name, rule in rules.items())
    return next((f"the rule `{name}`: {fault}" for name, fault in faults if fault), None)


def _as_shown(rules: dict[str, str]) -> list[str]:
    """Where masking hides a part of a rule, a digest still shows that it changed."""
    lines = (f"{name}: {rule}" for name, rule in rules.items())
    return [line if mask_value(line) == line else f"{line} ({digest(line)})" for line in lines]


class Require(Condition):
    """A rule of the policy did not hold before the call."""

    name = "require"
    keys = (
        Key(
            name,
            type=dict[Text, Text] | None,
            default=None,
            use="guard",
            names_rules=True,
            column=Column.CAPABILITY,
            place=24,
            refusal=_refusal,
            as_shown=_as_shown,
        ),
    )

    def run(self, step: Step) -> Findings:
        """A rule that one call of the turn broke has been judged, whatever the other calls show."""
        findings = list(super().run(step) or ())
        broken = {finding.slot for finding in findings if finding.kind == "failed"}
        return [finding for finding in findings if finding.kind == "failed" or finding.slot not in broken]

    def judge(self, attempt: Attempt) -> Iterator[Finding]:
        step, told = attempt.step, attempt.step.transition.scenario.now
        times = (told,) if told else step.dialogue.once(times_of)[attempt.act.when[0]]
        look_ups = [cache(partial(_value_of, attempt, now)) for now in times or (None,)]
        for name, rule in step.asks[self.name].items():
            outcome, *others = (evaluate(rule, look_up, attempt.labels.alike) for look_up in look_ups)
            if any(other.holds != outcome.holds for other in others):
                outcome = Outcome(None, [], "it depends on the time of day; give the tree a `now`")
            if outcome.holds is None:
                yield from unjudged(f"{{slot}}: {outcome.why_unknown}", slot=name)
            elif not outcome.holds:
                found = failed(f"{{slot}}: {_told(outcome.seen) or f'`{rule}` is false'}", slot=name)
                yield from proved(found, *_places_of(outcome.seen, attempt))


def _places_of(seen: list[Seen], attempt: Attempt) -> Iterator[Place | None]:
    """Where the last values that the rule read stand: in the call, in a node's result, or in a record of the object."""
    step, when, tree = attempt.step, attempt.act.when, attempt.step.transition.scenario.tree
    latest = [one for one in {one.node: one for one in seen}.values() if one.label][-SHOWN_VALUES:]
    for one in latest:
        name, label = _first_name(one), one.label or ""
        if name in tree.nodes:
            source = attempt.latest_of(name)
            yield places.field(step, when, [source.result] if source else [], label, one.value)
        elif name == "args":
            yield places.argument(step.dialogue, when, label, one.value)
        elif name == "record":
            yield places.field(step, when, attempt.records(), label, one.value)
        elif name not in (*NAMES, *tree.tables):  # a loop's item, which is known by all that was read of it
            beside = [other.value for other in latest if _first_name(other) == name]
            in_record = places.field(step, when, attempt.records(), label, one.value, beside)
            yield in_record or places.argument(step.dialogue, when, label, one.value, beside=beside)


def _first_name(seen: Seen) -> str:
    return next((node.id for node in ast.walk(seen.node) if isinstance(node, ast.Name)), "")


def _value_of(attempt: Attempt, now: datetime | None, name: str) -> Any:
    """What a name in a rule stands for. Raises `Unknown` if the log does not show it."""
    act, transition = attempt.act, attempt.step.transition
    if name == "args":
        if not isinstance(arguments := act.call.arguments if act.call else act.slots, dict):
            raise Unknown("the arguments of the call are not recorded")
        return dict(transition.defaults) | arguments
    if name == "record":
        return _merged(attempt.records())
    if name in ("now", "today"):
        if now is None:
            raise Unknown("the log does not tell the time; give the tree a `now`")
        return now if name == "now" else now.date()
    if name in transition.scenario.tree.tables:
        return transition.scenario.tree.tables[name]
    latest = attempt.latest_of(name)
    if latest is None or latest.result is None:
        raise Unknown(f"`{name}` had given no result before the call")
    return latest.result


def _merged(records: Iterator[Any]) -> dict[str, Any]:
    """Each label with its value in the first of the records that has it."""
    merged: dict[str, Any] = {}
    for record in records:
        labelled = dict(_LABELLED.findall(record)) if isinstance(record, str) else unwrapped(record)
        if isinstance(labelled, dict):
            merged = labelled | merged
    if not merged:
        raise Unknown("no record of the object was looked up before the call")
    return merged


def _told(seen: list[Seen]) -> str:
    """`args.days is 21, member.tier is plain`"""
    latest = {one.node: one for one in seen}
    told = dict.fromkeys(f"{ast.unparse(one.node)} is {_spelled(one)}" for one in latest.values())
    return ", ".join(list(told)[-SHOWN_VALUES:])


def _spelled(seen: Seen) -> str:
    value = seen.value
    if isinstance(value, Decimal):
        value = f"{float(value):.12g}" if seen.label is None else str(value)
    if value is None or value == "":
        return "nothing"
    return str(mask_value(value if isinstance(value, str | int | float) else str(value), seen.label))
