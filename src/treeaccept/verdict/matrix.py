"""The outcome of a run. Every recorded value in it is already masked."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, structs

from treeaccept.checks.defects import DefectClass

if TYPE_CHECKING:
    import pandas as pd

MATRIX_FORMAT = 3
ROUTING_FORMAT = 1

Verdict = Literal["accepted", "not_accepted", "nothing_gates"]  # the last: a run with only packs and the like
Status = Literal["pass", "partial", "fail"]
Outcome = Literal["cause", "consequence", "inherited", "unjudged", "doubt"]
Priority = Literal["P0", "P1", "P2"]


def verdict_of(accepted: bool) -> Verdict:
    return "accepted" if accepted else "not_accepted"


class FindingSummary(Struct):
    """A check that did not pass in `count` samples. `message` holds for all; the keys after it show one."""

    check: str
    slot: str | None
    outcome: Outcome
    caused_by: str | None
    count: int
    message: str
    expected: Any = None
    actual: Any = None
    where: str | None = None


class Row(Struct, kw_only=True):
    """A node or an edge in one family."""

    id: str
    kind: str
    role: str
    family: str
    status: Status
    defect_class: DefectClass | None
    caused_by: str | None
    samples: int
    passed: int
    failed: int = 0
    unjudged: int = 0
    unforgiven: int = 0  # of those that failed under a pass rate, the ones that no rate forgives
    conversations: int | None = None  # that have a sample; counted where users speak freely
    pass_rate: float | None = None
    min_samples: int | None = None
    wordings: list[str] = []
    expects: dict[str, list[str]]
    findings: list[FindingSummary]
    doubts: list[FindingSummary] = []  # they change neither its counts nor its status


class CheckCount(Struct):
    """Of the `turns` in which a check had something to look at, how many it `judged`, and what it found."""

    check: str
    turns: int
    judged: int
    failed: int = 0
    doubts: int = 0


class Conversations(Struct, kw_only=True):
    """Those that reach a tree."""

    total: int
    passed: int
    unmatched: int = 0  # the run's others, which reach no tree
    repeats: int = 1  # how often most were played
    distinct: int = 0  # with each one's repeats counted once; in a large log, a sample of them
    always_passing: int = 0  # of the distinct ones


class ScenarioResult(Struct, kw_only=True):
    id: str
    kind: Literal["tree", "journey", "pack"] = "tree"
    title: str | None = None
    gating: bool = True  # whether it counts towards the run's verdict
    verdict: Verdict
    score: int
    gates: dict[str, bool]
    failed_gates: dict[str, str] = {}  # with the reason
    primary_path: list[str] = []
    anchors: list[str] = []  # where the tree has one set
    anchor_sets: list[str] = []  # where it has several: a line for each
    aliases: list[str] = []
    own_checks: list[str] = []  # the user's
    waivers: list[str] = []
    stood_aside: list[str] = []  # which checks did, where and why
    known: list[str] = []  # the entries of known_findings.yaml that are in force
    checks: list[CheckCount] = []
    rules: list[CheckCount] = []  # each as `node/name`
    premises: list[str] = []  # the tree's `now` and tables, and each tool's `done_when`
    language: str | None = None  # as treeaccept.yaml sets it
    tools: dict[str, str] = {}  # what treeaccept.yaml says that each does
    may_write: list[str] = []  # of the tools that ran
    tools_of_no_node: list[str] = []  # that ran
    warnings: list[str] = []
    conversations: Conversations | None = None
    rows: list[Row]


class Matrix(Struct, kw_only=True):
    """Every scenario's rows, score and verdict."""

    format: int = MATRIX_FORMAT
    verdict: Verdict
    turns: int = 0
    context_turns: int = 0
    doubts: int = 0
    scenarios: list[ScenarioResult]

    def to_dataframe(self) -> pd.DataFrame:
        """One line for each row, with its scenario's id in the column `scenario`."""
        import pandas as pd

        records = [(scenario.id, *structs.astuple(row)) for scenario in self.scenarios for row in scenario.rows]
        return pd.DataFrame(records, columns=["scenario", *Row.__struct_fields__])


class ShownCall(Struct, omit_defaults=True):
    """A call of a tool in an example. It has neither result nor error if no outcome was recorded."""

    name: str
    arguments: Any = None
    result: Any = None
    error: Any = None


class Exchange(Struct, omit_defaults=True):
    """One turn of a conversation that is shown as an example."""

    turn: int
    node: str | None = None
    user: str | None = None
    asides: list[str] = []  # what the assistant said with its calls, before the answer
    answer: str | None = None
    given: dict[str, Any] | None = None
    state: dict[str, Any] | None = None
    calls: list[ShownCall] = []
    earlier_calls: int = 0  # that are left out
    error: str | None = None
    recorded: dict[str, Any] = {}  # the turn's other keys, such as its intent or its evidence
    marked: bool = False  # the turn that shows the fault


class RowId(Struct, frozen=True):
    id: str
    family: str


class Task(Struct, kw_only=True):
    """One fault, at the first place that broke."""

    id: str
    scenario: str
    target: str
    defect_class: DefectClass | None
    priority: Priority
    owner: Literal["coder", "analyst"]
    conversations: int = 0  # that it hurts
    failing_families: list[str]
    passing_families: list[str]
    summary: str
    details: list[str] = []
    expects: dict[str, list[str]] = {}
    expected: Any = None
    actual: Any = None
    where: str | None = None
    file: str
    line: int
    conversation: list[Exchange] = []
    turns_green: list[RowId]
    check_command: str = ""
    finding_ids: list[str] = []  # of its examples; the first is that of `conversation`


class Doubt(Struct):
    """What a check that is on by default was unsure of, `count` times. It is no task, and blocks nothing."""

    scenario: str
    target: str
    family: str
    check: str
    count: int
    message: str
    where: str | None  # one of the turns


class Routing(Struct, kw_only=True):
    """The tasks, most urgent first."""

    format: int = ROUTING_FORMAT
    verdict: Verdict
    tasks: list[Task]
    doubts: list[Doubt] = []  # the commonest first
