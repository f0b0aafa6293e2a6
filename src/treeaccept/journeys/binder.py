"""Why a pack, or an observation of it, cannot be bound. Nothing here opens an artifact."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from treeaccept.errors import Problem, suggest
from treeaccept.journeys.files import Written, duplicates_in_pack, repeats
from treeaccept.journeys.pack import Export, Observation, Pack, PackJourney
from treeaccept.privacy import is_sensitive
from treeaccept.text.json_values import as_list, labelled_values

Rejected = Iterator[tuple[str, Problem]]  # each after its code

_OF_REQUESTS_OR_UI = ["action_log", "screenshot", "trace", "video", "network_summary"]
# For each dimension: the code to give unless one of these kinds is among its own artifacts.
_DIMENSION_NEEDS = {
    "effectiveness": {"missing_persisted_state": ["persisted_state"], "unresolved_requirement": _OF_REQUESTS_OR_UI},
    "usability": {"unresolved_requirement": ["action_log"]},
    "simplicity": {"unresolved_requirement": ["action_log"]},
    "clarity": {"unresolved_requirement": ["screenshot", "video", "trace"]},
    "feel": {"static_feel_claim": ["video", "trace"]},
}


def pack_rejections(pack: Written[Pack], revision: str, fixtures: Collection[str]) -> Rejected:
    yield from (("duplicate_id", problem) for problem in duplicates_in_pack(pack))
    if pack.value.subject.source_revision != revision.lower():
        message = f"the subject is {pack.value.subject.source_revision}, not {revision}; give that revision in full"
        yield "revision_mismatch", pack.problem(message, "subject", "source_revision")
    for place, journey in enumerate(pack.value.journeys):
        if journey.fixture_ref not in fixtures:
            message = f"the fixture `{journey.fixture_ref}` is not allowed; review it, and name it with --fixture"
            yield "unknown_fixture", pack.problem(message, "journeys", place, "fixture_ref")


def observation_rejections(seen: Written[Observation], pack: Pack, journey: PackJourney) -> Rejected:
    if seen.value.subject != pack.subject:
        yield "revision_mismatch", seen.problem("the subject is not the pack's; observe that revision", "subject")
    for place, artifact in enumerate(seen.value.artifacts):
        if artifact.source_revision != seen.value.subject.source_revision:
            message = f"the artifact `{artifact.id}` comes from another revision; capture it again"
            yield "mixed_revisions", seen.problem(message, "artifacts", place)
    for name in ("actions", "seconds", "judge_calls", "retries"):
        used, allowed = getattr(seen.value.observer, name), getattr(journey.budget, f"max_{name}")
        if used > allowed:
            message = f"{name} is {used}, and the budget {allowed}; observe again"
            yield "budget_exceeded", seen.problem(message, "observer", name)
    yield from _references(seen, journey)
    yield from _requirements(seen, journey)


def _references(seen: Written[Observation], journey: PackJourney) -> Rejected:
    steps, artifacts = [step.id for step in journey.steps], {artifact.id for artifact in seen.value.artifacts}
    for key, id_key in (("artifacts", "id"), ("steps", "id"), ("dimensions", "dimension"), ("findings", "id")):
        for place, name in repeats([getattr(item, id_key) for item in getattr(seen.value, key)]):
            yield "duplicate_id", seen.problem(f"`{name}` is twice in `{key}`; rename or remove one", key, place)
    for key, step_key in (("steps", "id"), ("findings", "step"), ("judge", "step")):
        for place, item in enumerate(getattr(seen.value, key)):
            if (name := getattr(item, step_key)) not in steps:
                message = f"the journey has no step `{name}`; {suggest(name, steps)}"
                yield "unknown_step", seen.problem(message, key, place)
    for key in ("steps", "dimensions", "findings"):
        for place, item in enumerate(getattr(seen.value, key)):
            for name in sorted(set(item.artifacts) - artifacts):
                message = f"no artifact has the id `{name}`; list it in `artifacts`"
                yield "missing_artifact", seen.problem(message, key, place)


def _requirements(seen: Written[Observation], journey: PackJourney) -> Rejected:
    kinds = {artifact.id: artifact.kind for artifact in seen.value.artifacts}
    planned = {step.id: step for step in journey.steps}
    mend = "attach one, or mark it blocked"
    for place, step in enumerate(seen.value.steps):
        wanted = planned.get(step.id)
        if wanted and len(step.outcomes) > len(wanted.assertions):
            message = f"the step `{step.id}` has more outcomes than assertions; give one for each, in order"
            yield "invalid", seen.problem(message, "steps", place)
        if wanted and any(outcome.status != "blocked" for outcome in step.outcomes):
            for kind in sorted(set(wanted.evidence_required).difference(map(kinds.get, step.artifacts))):
                message = f"the step `{step.id}` is judged with no {kind}; {mend}"
                yield "unresolved_requirement", seen.problem(message, "steps", place)
    for place, found in enumerate(seen.value.dimensions):
        for code, any_of in _DIMENSION_NEEDS[found.dimension].items():
            if found.outcome != "blocked" and not any(kinds.get(name) in any_of for name in found.artifacts):
                message = f"{found.dimension} is judged with no {' or '.join(any_of)}; {mend}"
                yield code, seen.problem(message, "dimensions", place)


def export_rejections(export: Export, source: Written[Any]) -> Rejected:
    for key, value in msgspec.json.decode(msgspec.json.encode(export)).items():
        for place, part in enumerate(as_list(value)):
            values = (found for label, found in labelled_values(part) if label != "source_revision")
            if any(isinstance(found, str) and is_sensitive(found) for found in values):
                message = f"`{key}` holds credentials or personal data; take them out, or bind without --export"
                yield "sensitive_export", source.problem(message, key, place)
