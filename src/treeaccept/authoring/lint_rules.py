"""What is wrong with a valid file: a tree that cannot be accepted, or a journey that is hard to judge or unsafe."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from treeaccept.binding.placeholders import filled
from treeaccept.binding.repeated_questions import asked_again
from treeaccept.binding.wordings import Matcher
from treeaccept.checks.registry import Checks
from treeaccept.errors import Problem, suggest
from treeaccept.journeys.files import Written, duplicate_criteria, repeats
from treeaccept.journeys.journey import Journey
from treeaccept.privacy.tags import TAG
from treeaccept.text import mentions
from treeaccept.text.json_values import as_list
from treeaccept.tree.scenario import Scenario, required_families
from treeaccept.tree.schema import PLACEHOLDER, PRONOUN, Wording, family_order

# A statement made of these words alone names nothing that a tester could see.
_VAGUE = frozenset(
    """
    a an the it its this that is are was were be been does do did doesn don t isn has have not no cannot can unable
    to of in on as at or and with any anything something everything some there things thing app application system
    site page feature flow journey test task tasks tester user goal objective work works working worked fail fails
    failed failure break breaks broke broken error errors bug bugs issue issues problem problems wrong bad goes go
    went occur occurs occurred happen happens happened expected unexpected unexpectedly properly correctly complete
    completed completes succeed successful successfully well
    что то не так работает сломалось ошибка ошибки приложение тест пошло идет есть произошла всё все плохо
    """.split()
)
_COMPARISON = re.compile(r"(!=?|<>|≠|[<>]=?|==) *([^<>]+)")
_UNSAFE = re.compile(
    r"unsafe|\bsafe|disposable|destructi|production|\breal\b|\blive\b|irreversibl|небезопас|реальн|боев", re.I
)
_DISPOSABLE = re.compile(
    r"disposable|throw.?away|sandbox|synthetic|temporary|seeded|\btest[ -](?:data|only|account)|однораз|тестов", re.I
)
_CLEANUP = re.compile(
    r"clean.?up|clean(?:ed|s)? up|tear.?down|\brestor|\breset|roll(?:ed)?.?back|afterwards|очист|восстан", re.I
)


def lint_scenario(scenario: Scenario, checks: Checks) -> Iterator[Problem]:
    if not scenario.is_free:
        yield from _unworded(scenario)
    yield from _masked_values(scenario)
    yield from _indistinct_sets(scenario)
    yield from _no_other_value(scenario)
    for name in scenario.tree.nodes:
        faults = [fault for check in checks for fault in check.lint(scenario, name)]
        faults += _operators_in_when(scenario, name)
        yield from (Problem(scenario.path, scenario.lines[name], fault) for fault in faults)
    matcher = Matcher(scenario.wordings)
    for wording in scenario.wordings:
        faults = [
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


def lint_journey(written: Written[Journey], profiles: Collection[str] | None) -> Iterator[Problem]:
    """`profiles` is None where there are none to check against."""
    journey = written.value
    if profiles is not None and journey.tester_profile not in profiles:
        mend = suggest(journey.tester_profile, profiles) if profiles else "add it with `treeaccept new profile`"
        yield written.problem(f"unknown profile `{journey.tester_profile}`; {mend}", "testerProfile")
    origins, own = journey.app.allowed_origins, _origin(journey.app.base_url)
    if origins is not None and own not in map(_origin, origins):
        yield written.problem(f"`allowedOrigins` lacks the base URL's origin; add {own}", "app", "allowedOrigins")
    yield from duplicate_criteria(written)
    for place, name in repeats([task.id for task in journey.tasks]):
        yield written.problem(f"duplicate task id `{name}`; rename one", "tasks", place)
    yield from _criteria(written)
    if journey.risk_level == "destructive":
        yield from _destructive(written)


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    host = parts.netloc.rpartition("@")[2].lower().removesuffix({"http": ":80", "https": ":443"}.get(parts.scheme, ""))
    return f"{parts.scheme}://{host}"


def _criteria(written: Written[Journey]) -> Iterator[Problem]:
    if not written.value.blocker_criteria:
        message = "there are no `blockerCriteria`; say when the tester should stop, such as a failed sign-in"
        yield written.problem(message, "blockerCriteria")
    for group, place, criterion in written.value.criteria:
        if group == "fail" and _VAGUE.issuperset(re.findall(r"\w+", criterion.statement.lower())):
            message = f"the fail criterion `{criterion.id}` is too generic to observe; say what the tester would see"
            yield written.problem(message, "failCriteria", place)
        if group == "pass" and criterion.severity == "critical" and not criterion.required_evidence:
            message = f"the critical pass criterion `{criterion.id}` requires no evidence; add `requiredEvidence`"
            yield written.problem(message, "passCriteria", place)


def _destructive(written: Written[Journey]) -> Iterator[Problem]:
    journey, lifecycle = written.value, written.value.data_lifecycle
    if not any(
        _UNSAFE.search(f"{blocker.id} {blocker.statement} {blocker.notes}") for blocker in journey.blocker_criteria
    ):
        message = "a destructive journey has no blocker for unsafe work; add one that stops the tester on real data"
        yield written.problem(message, "riskLevel")
    prose = " ".join(
        (journey.objective, *journey.preconditions, *(task.instruction for task in journey.tasks), str(journey.data))
    )
    is_disposable = _DISPOSABLE.search(prose) or (lifecycle and (lifecycle.setup or lifecycle.cleanup))
    if not is_disposable or not (_CLEANUP.search(prose) or (lifecycle and lifecycle.cleanup)):
        message = "a destructive journey lacks disposable-data or cleanup guidance; give both in `preconditions`"
        yield written.problem(message + " or in `dataLifecycle`", "riskLevel")
