"""The rules of a policy, as expressions that must hold before a call."""

import ast
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from typing import Any

from treeaccept.binding.acts import Act, Done
from treeaccept.binding.step import Step
from treeaccept.checks import places
from treeaccept.checks.actions import LATEST_RECORDS, Guard, objects_of, unwrapped
from treeaccept.checks.findings import Finding, Findings, Place, failed, proved, unjudged
from treeaccept.evidence.clock import times_of
from treeaccept.evidence.index import Evidence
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


class Require(Guard):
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

    def judge(self, act: Act, step: Step, done: Done) -> Iterator[Finding]:
        told, alike = step.transition.scenario.now, step.transition.labels.alike
        times = (told,) if told else step.dialogue.once(times_of)[act.when[0]]
        look_ups = [cache(partial(_value_of, act, step, done, now)) for now in times or (None,)]
        for name, rule in step.asks[self.name].items():
            outcome, *others = (evaluate(rule, look_up, alike) for look_up in look_ups)
            if any(other.holds != outcome.holds for other in others):
                outcome = Outcome(None, [], "it depends on the time of day; give the tree a `now`")
            if outcome.holds is None:
                yield from unjudged(f"{{slot}}: {outcome.why_unknown}", slot=name)
            elif not outcome.holds:
                found = failed(f"{{slot}}: {_told(outcome.seen) or f'`{rule}` is false'}", slot=name)
                yield from proved(found, *_places_of(outcome.seen, act, step, done))


def _places_of(seen: list[Seen], act: Act, step: Step, done: Done) -> Iterator[Place | None]:
    """Where the last values that the rule read stand: in the call, in a node's result, or in a record of the object."""
    scenario = step.transition.scenario
    latest = [one for one in {one.node: one for one in seen}.values() if one.label][-SHOWN_VALUES:]
    for one in latest:
        name, label = _first_name(one), one.label or ""
        if name in scenario.tree.nodes:
            source = done.latest(scenario.id, name, before=act.when)
            yield places.field(step, act.when, [source.result] if source else [], label, one.value)
        elif name == "args":
            yield places.argument(step.dialogue, act.when, label, one.value)
        elif name == "record":
            yield places.field(step, act.when, _records(act, step), label, one.value)
        elif name not in (*NAMES, *scenario.tree.tables):  # a loop's item, which is known by all that was read of it
            beside = [other.value for other in latest if _first_name(other) == name]
            in_record = places.field(step, act.when, _records(act, step), label, one.value, beside)
            yield in_record or places.argument(step.dialogue, act.when, label, one.value, beside=beside)


def _first_name(seen: Seen) -> str:
    return next((node.id for node in ast.walk(seen.node) if isinstance(node, ast.Name)), "")


def _value_of(act: Act, step: Step, done: Done, now: datetime | None, name: str) -> Any:
    scenario = step.transition.scenario
    if name == "args":
        return _arguments(act, step)
    if name == "record":
        return _record(act, step)
    if name in ("now", "today"):
        if now is None:
            raise Unknown("the log does not tell the time; give the tree a `now`")
        return now if name == "now" else now.date()
    if name in scenario.tree.tables:
        return scenario.tree.tables[name]
    latest = done.latest(scenario.id, name, before=act.when)
    if latest is None or latest.result is None:
        raise Unknown(f"`{name}` had given no result before the call")
    return latest.result


def _arguments(act: Act, step: Step) -> dict[str, Any]:
    call = step.observation.call(act.when[1])
    arguments = call.arguments if call else act.slots
    if not isinstance(arguments, dict):
        raise Unknown("the arguments of the call are not recorded")
    return dict(step.transition.defaults) | arguments


def _record(act: Act, step: Step) -> dict[str, Any]:
    """Each label with its value in the latest record of the object that has it."""
    merged: dict[str, Any] = {}
    for record in _records(act, step):
        labelled = dict(_LABELLED.findall(record)) if isinstance(record, str) else unwrapped(record)
        if isinstance(labelled, dict):
            merged = labelled | merged
    if not merged:
        raise Unknown("no record of the object was looked up before the call")
    return merged


def _records(act: Act, step: Step) -> Iterator[Any]:
    evidence = step.dialogue.once(Evidence)
    for slot, value in objects_of(act, step).items():
        yield from islice(evidence.about(value, slot, step.transition.labels, before=act.when), LATEST_RECORDS)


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
