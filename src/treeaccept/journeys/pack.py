"""UX scenario packs (`ux-scenario-pack/0`), what an observer saw, and the result of binding the two."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from treeaccept.tree.authored import FORMAT, Authored, Text

Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,79}$")]
Revision = Annotated[str, Meta(pattern=r"^[0-9a-f]{40}$")]
Count = Annotated[int, Meta(ge=0)]
Dimension = Literal["effectiveness", "usability", "simplicity", "clarity", "feel"]
ArtifactKind = Literal["action_log", "screenshot", "trace", "video", "network_summary", "persisted_state"]
Judgment = Literal["pass", "fail", "blocked"]
Item = TypeVar("Item")
Some = Annotated[tuple[Item, ...], Meta(min_length=1, extra_json_schema={"uniqueItems": True})]


class Subject(Authored):
    repository: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+$")]
    source_revision: Revision


class PackStep(Authored):
    id: Id
    action: Text
    assertions: Some[Text]
    evidence_required: Some[ArtifactKind]


class Budget(Authored):
    max_actions: Annotated[int, Meta(ge=1, le=100)]
    max_seconds: Annotated[int, Meta(ge=1, le=1800)]
    max_judge_calls: Annotated[int, Meta(ge=0, le=5)]
    max_retries: Annotated[int, Meta(ge=0, le=2)]


class PackJourney(Authored):
    id: Id
    goal: Text
    fixture_ref: Text
    preconditions: Some[Text]
    steps: Annotated[tuple[PackStep, ...], Meta(min_length=1, max_length=30)]
    rubric_dimensions: Some[Dimension]
    budget: Budget


class Pack(Authored):
    """A plan of journeys to observe. It is advisory, and never gates."""

    schema: Literal["ux-scenario-pack/0"]
    pack_id: Id
    status: Literal["draft"]
    authority: Literal["advisory"]
    gate_eligible: Annotated[bool, Meta(extra_json_schema={"const": False})]
    local_only: Annotated[bool, Meta(extra_json_schema={"const": True})]
    subject: Subject
    journeys: Annotated[tuple[PackJourney, ...], Meta(min_length=1, max_length=20)]


class Repair(Authored):
    step: Text
    action: Text


class Observer(Authored):
    actions: Count
    seconds: Annotated[float, Meta(ge=0)]
    judge_calls: Count
    retries: Count
    repairs: tuple[Repair, ...] = ()


class Artifact(Authored):
    id: Text
    path: Text
    kind: ArtifactKind
    sha256: Text
    method: Text
    source_revision: Text


class AssertionOutcome(Authored):
    status: Judgment
    reason: str = ""


class ObservedStep(Authored):
    id: Text
    artifacts: tuple[Text, ...] = ()
    outcomes: tuple[AssertionOutcome, ...] = ()


class ObservedDimension(Authored):
    dimension: Dimension
    outcome: Judgment
    artifacts: tuple[Text, ...] = ()


class PackFinding(Authored):
    id: Text
    step: Text
    dimension: Dimension
    severity: Literal["S0", "S1", "S2", "S3", "S4"]
    confidence: Text
    evidence_sufficient: bool
    summary: Text
    artifacts: tuple[Text, ...] = ()


class Opinion(Authored):
    step: Text
    opinion: str


class Observation(Authored, kw_only=True):
    """An `observation.json`: one journey of a pack, as it was seen."""

    format: int = FORMAT
    pack_id: Text
    journey_id: Text
    subject: Subject
    observer: Observer
    artifacts: tuple[Artifact, ...] = ()
    steps: tuple[ObservedStep, ...] = ()
    dimensions: tuple[ObservedDimension, ...] = ()
    findings: tuple[PackFinding, ...] = ()
    judge: tuple[Opinion, ...] = ()


class LoggedAction(Struct):
    """One line of an action log."""

    step: str
    attempt: Annotated[int, Meta(ge=1)]
    actor: Literal["user", "observer"]
    action: str


class Rejection(Struct):
    code: str
    where: str
    reason: str


class Binding(Struct, kw_only=True):
    """A `binding.json`: why `bind` rejected a run, or what it bound it to. It stays local."""

    format: int = FORMAT
    bound: bool
    rejections: list[Rejection] = []
    observation_sha256: str | None = None
    journey: PackJourney | None = None


class Export(Struct, kw_only=True):
    """What may be published: outcomes and findings, with the ids of artifacts but not their paths or bytes."""

    format: int = FORMAT
    authority: Literal["advisory"] = "advisory"
    pack_id: str
    subject: Subject
    journey_id: str | None = None
    steps: tuple[ObservedStep, ...] = ()
    dimensions: tuple[ObservedDimension, ...] = ()
    findings: tuple[PackFinding, ...] = ()
