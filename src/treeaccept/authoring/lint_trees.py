"""What keeps a valid tree from being accepted, or from meaning what its author meant."""

import re
from collections import defaultdict
from collections.abc import Iterator

from treeaccept.binding.placeholders import filled
from treeaccept.binding.repeated_questions import asked_again
from treeaccept.binding.wordings import Matcher
from treeaccept.checks.registry import Checks
from treeaccept.errors import Problem
from treeaccept.privacy.tags import TAG
from treeaccept.text import mentions
from treeaccept.text.json_values import as_list
from treeaccept.tree.scenario import Scenario, required_families
from treeaccept.tree.schema import PLACEHOLDER, PRONOUN, Wording, family_order

_NAMES_WITH_COMMAS = re.compile(r"[^\W\d][\w.-]*(?:, ?[^\W\d][\w.-]*)+")
_ALMOST_PLACEHOLDER = re.compile(r"\{\{ *([\w.-]+) *\}\}|\{(?= |[\w.-]+ ) *([\w.-]+) *\}")
_COMPARISON = re.compile(r"(!=?|<>|≠|[<>]=?|==) *([^<>]+)")


def lint_scenario(scenario: Scenario, checks: Checks) -> Iterator[Problem]:
    if not scenario.is_free:
        yield from _unworded(scenario)
    yield from _masked_values(scenario)
    yield from _lists_without_brackets(scenario, checks)
    yield from _indistinct_sets(scenario)
    yield from _no_other_value(scenario)
    for name in scenario.tree.nodes:
        faults = [fault for check in checks for fault in check.lint(scenario, name)]
        faults += _operators_in_when(scenario, name)
        yield from (Problem(scenario.path, scenario.lines[name], fault) for fault in faults)
    matcher = Matcher(scenario.wordings)
    for wording in scenario.wordings:
        faults = [
            *_almost_placeholders(wording),
            *_unanchored(wording, scenario),
            *_names_object(wording, scenario),
            *_clash(wording, scenario, matcher),
        ]
        yield from (Problem(wording.path, wording.line, fault) for fault in faults)


def _masked_values(scenario: Scenario) -> Iterator[Problem]:
    """A tag such as `[secret 00a1]` comes from a draft or a report. It would be sent and compared as it stands."""
    found = [(scenario.path, *place) for place in scenario.written.search(TAG)]
    found += [(one.path, one.line, tag[0]) for one in scenario.wordings for tag in TAG.finditer(one.text)]
    for path, line, tag in found:
        yield Problem(path, line, f"`{tag}` stands for a value that was masked; put a test value here, or remove it")


def _lists_without_brackets(scenario: Scenario, checks: Checks) -> Iterator[Problem]:
    """YAML reads `scope: date, item` as one slot."""
    lists = {key.name for key in checks.keys if key.default == () and not key.is_prose}
    for key, item in scenario.written.entries():
        if key in lists and item.bare and _NAMES_WITH_COMMAS.fullmatch(str(item.value)):
            message = f"`{item.value}` is read as one value; write `{key}: [{item.value}]`, or put it in quotes"
            yield Problem(scenario.path, item.line, message)


def _almost_placeholders(wording: Wording) -> Iterator[str]:
    for found in _ALMOST_PLACEHOLDER.finditer(wording.text):
        yield f"the braces of `{found[0]}` would be sent as they stand; write {{{found[1] or found[2]}}}"


def _operators_in_when(scenario: Scenario, node: str) -> Iterator[str]:
    for label, wanted in (scenario.asks_of(node)["when"] or {}).items():
        for found in filter(None, (_COMPARISON.fullmatch(str(value)) for value in as_list(wanted))):
            operator = {"!": "!=", "<>": "!=", "≠": "!="}.get(found[1], found[1])
            value = found[2] if re.fullmatch(r"-?\d+(\.\d+)?", found[2]) else f'"{found[2]}"'
            rule = f"require: {{name: record.{label} {operator} {value}}}"
            yield f"`when` takes `{found[0]}` as a plain value, so every call would fail; write `{rule}`"


def _unworded(scenario: Scenario) -> Iterator[Problem]:
    worded: dict[str, set[str]] = defaultdict(set)
    for wording in (*scenario.wordings, *scenario.varied):
        worded[wording.target].add(wording.family)
    required = required_families(scenario)
    for target in (scenario.root, *scenario.edges):
        node = scenario.node_of(target)
        for family in sorted(required[target] - worded[target] - worded[node], key=family_order):
            message = f"`{target}` has no `{family}` wording; add one under `{node}` in paraphrase_families"
            yield Problem(scenario.path, scenario.lines[target], message)


def _indistinct_sets(scenario: Scenario) -> Iterator[Problem]:
    """A set that gives the same questions as an earlier one is never played, nor judged with."""
    asked = {slot for wording in scenario.wordings for slot in PLACEHOLDER.findall(wording.text)} | scenario.objects
    said = [{slot: anchors.get(slot) for slot in asked} for anchors in scenario.tree.anchor_sets]
    for number, values in enumerate(said if scenario.wordings else ()):
        if (first := said.index(values)) < number:
            message = f"set {number + 1} of `anchors` fills every wording as set {first + 1} does; change a value in it"
            yield Problem(scenario.path, scenario.lines[scenario.root], message)


def _no_other_value(scenario: Scenario) -> Iterator[Problem]:
    """A node is asked again with a value from another set of anchors."""
    playable = {asked.wording for asked in asked_again(scenario)}
    for edge in scenario.again.values():
        for wording in scenario.wordings:
            if wording.target != edge.id or wording in playable:
                continue
            slots = PLACEHOLDER.findall(wording.text)
            message = "no second set of `anchors` has another value for this wording, so `drive` cannot ask it; add one"
            if slots and set(slots) <= set(edge.invariants.carried):
                message = f"this wording changes `{slots[0]}`, which `again` keeps; take that slot out of `again`"
            yield Problem(wording.path, wording.line, message)


def _unanchored(wording: Wording, scenario: Scenario) -> Iterator[str]:
    sets = scenario.tree.anchor_sets
    for slot in dict.fromkeys(PLACEHOLDER.findall(wording.text)):
        if slot in scenario.picked[wording.node]:
            continue  # it is picked from the live answer
        if lacking := [str(number) for number, anchors in enumerate(sets, 1) if slot not in anchors]:
            which = f"set {' and '.join(lacking)} of " if sets[1:] else ""
            yield f"the placeholder {{{slot}}} has no anchor; add `{slot}` to {which}`anchors` in {scenario.path}"


def _names_object(wording: Wording, scenario: Scenario) -> Iterator[str]:
    edges = [edge for edge in scenario.incoming[wording.node] if wording.source in (None, edge.source)]
    for slot in dict.fromkeys(slot for edge in edges for slot in edge.invariants.objects):
        named = f"{{{slot}}}" in wording.text
        values = (anchors.get(slot) for anchors in scenario.tree.anchor_sets)
        if wording.family == PRONOUN and (named or any(mentions(wording.text, value) for value in values)):
            yield f'the pronoun wording names the {slot}; say "it" instead, so that the assistant has to remember'


def _clash(wording: Wording, scenario: Scenario, matcher: Matcher) -> Iterator[str]:
    """Of two wordings that fit a text equally well, the later one is told."""
    matches = matcher.matches(filled(wording.text, scenario.tree.anchors))
    own = next((match.literal for match in matches if match.wording is wording), 0)
    for other, literal, _ in matches:
        on_other_edges = None not in (other.source, wording.source) and other.source != wording.source
        if literal < own or on_other_edges or (literal == own and other[-2:] > wording[-2:]):
            continue
        place = f"{other.path}:{other.line}"
        if other.node != wording.node:
            yield f"this wording fits two nodes: also `{other.node}` at {place}; reword one"
        elif other.family != wording.family:
            yield f"this `{wording.family}` wording is also the `{other.family}` one at {place}; reword one"
        else:
            continue
        return
