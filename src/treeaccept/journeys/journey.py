"""Tester profiles, user journeys and their runs, in JourneyTest's formats."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from treeaccept.tree.authored import Authored, Text

Id = Annotated[str, Meta(pattern=r"^[a-zA-Z0-9][a-zA-Z0-9._-]*$")]
Url = Annotated[str, Meta(pattern=r"^[a-zA-Z][a-zA-Z0-9+.-]*://\S+$")]
Pixels = Annotated[int, Meta(ge=1)]
Severity = Literal["info", "minor", "major", "critical"]
Risk = Literal["read-only", "writes-test-data", "destructive"]
EvidenceKind = Literal[
    "videoTimestamp", "screenshot", "snapshot", "url", "agentObservation", "console", "network", "uiChangeTimeline"
]


class _Camel(Authored, rename="camel"):
    pass


class Profile(_Camel):
    """Who the tester is: a real user's rights and limits."""

    id: Id
    name: Text
    role: Text
    perspective: Text
    permissions: tuple[Text, ...] = ()
    goals: tuple[Text, ...] = ()
    constraints: tuple[Text, ...] = ()
    notes: str | None = None


class App(_Camel):
    name: Text
    base_url: Url
    allowed_origins: tuple[Url, ...] | None = None


class JourneyTask(_Camel):
    id: Id
    instruction: Text
    expected_outcome: str | None = None
    data: dict[str, Any] | None = None
    evidence: tuple[EvidenceKind, ...] = ()


class Criterion(_Camel):
    id: Id
    statement: Text
    required_evidence: tuple[EvidenceKind, ...] = ()
    severity: Severity | None = None
    notes: str | None = None


class EvidenceRequirement(_Camel):
    kind: EvidenceKind
    description: Text
    required: bool = True


class Viewport(_Camel):
    width: Pixels
    height: Pixels
    device_scale_factor: Annotated[float, Meta(ge=0.01)] | None = None


class BrowserEnvironment(_Camel):
    viewport: Viewport | None = None
    device: Literal["iphone-14", "pixel-7", "ipad-pro-11"] | None = None


class Operation(_Camel):
    """Named for the tester's own tools; treeaccept never calls it."""

    function: Text
    id: Id | None = None
    kind: Literal["query", "mutation", "action"] | None = None
    args: Any = None
    manifest_path: Text | None = None
    required_capabilities: tuple[Text, ...] = ()
    allow_failure: bool = False
    redact_keys: tuple[Text, ...] = ()


class DataLifecycle(_Camel):
    environment: Id
    namespace: Text | None = None
    setup: Operation | tuple[Operation, ...] = ()
    preflight: tuple[Operation, ...] = ()
    postconditions: tuple[Operation, ...] = ()
    cleanup: Operation | tuple[Operation, ...] = ()


class Journey(_Camel, kw_only=True):
    """What a tester sets out to do, and the criteria by which that is judged."""

    id: Id
    title: Text
    tags: tuple[Id, ...] = ()
    quarantined: bool = False
    app: App
    tester_profile: Id
    objective: Text
    preconditions: tuple[Text, ...] = ()
    data: dict[str, Any] | None = None
    tasks: Annotated[tuple[JourneyTask, ...], Meta(min_length=1)]
    pass_criteria: Annotated[tuple[Criterion, ...], Meta(min_length=1)]
    fail_criteria: Annotated[tuple[Criterion, ...], Meta(min_length=1)]
    blocker_criteria: tuple[Criterion, ...] = ()
    evidence_requirements: tuple[EvidenceRequirement, ...] = ()
    browser_environment: BrowserEnvironment | None = None
    data_lifecycle: DataLifecycle | None = None
    risk_level: Risk = "read-only"

    @property
    def criteria(self) -> list[tuple[str, int, Criterion]]:
        """Each with its group and its place in that group."""
        groups = {"pass": self.pass_criteria, "fail": self.fail_criteria, "blocker": self.blocker_criteria}
        return [(group, place, item) for group, items in groups.items() for place, item in enumerate(items)]


class Assessment(Struct):
    id: str
    result: Literal["met", "not-met", "blocked", "not-observed"]
    explanation: str = ""
    evidence: dict[str, Any] | None = None


class RunFinding(Struct):
    title: str
    severity: Severity = "info"
    evidence: dict[str, Any] | None = None


class RunVerdict(Struct, rename="camel"):
    status: Literal["passed", "failed", "blocked", "inconclusive"]
    criteria: tuple[Assessment, ...] = ()
    blockers: tuple[RunFinding, ...] = ()
    ux_findings: tuple[RunFinding, ...] = ()
    suggested_improvements: tuple[RunFinding, ...] = ()


class JourneyRun(Struct, rename="camel"):
    """A `run.json`. Other keys are ignored."""

    schema_version: Literal["0.1"]
    run_id: str
    journey_id: str
    tester_profile_id: str
    run_status: Literal["completed", "error", "cancelled", "blocked"]
    verdict: RunVerdict | None = None
