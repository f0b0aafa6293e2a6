"""What every check is, ours or a user's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol, Self

from treeaccept.binding.step import Step, Transition, TransitionId, TurnView
from treeaccept.checks.defects import DefectClass
from treeaccept.checks.findings import Finding, Findings
from treeaccept.dialogue.observation import Observation
from treeaccept.tree.keys import Key
from treeaccept.tree.scenario import Scenario

RowKind = Literal["node", "edge"]
Gate = Literal["direct_answer_ok", "business_usefulness_ok"]
Recorded = Literal["answer", "tool_calls", "arguments", "results", "evidence"]
RECORDED: dict[Recorded, str] = {
    "answer": "answers",
    "tool_calls": "tool calls",
    "arguments": "arguments of calls",
    "results": "results of calls",
    "evidence": "evidence or results of calls",
}


class Stage(IntEnum):
    """A turn's causes are the failed checks of the first stage that has any. Later failures are their consequences."""

    ANCHOR = auto()
    ERROR = auto()
    OBJECT = auto()
    ACTION = auto()
    INTENT = auto()  # up to here, the turn answered another question
    CARRY_OVER = auto()  # up to here, a finding's slot is one of the assistant's memory
    PERMISSION = auto()
    CAPABILITY = auto()
    EVIDENCE = auto()
    ANSWERED = auto()
    SHAPE = auto()  # up to here, a failure hurts the turn's children too
    VALUES = auto()
    USEFULNESS = auto()
    COVERAGE = auto()


class Check(ABC):
    """One rule that a turn must keep. The first sentence of its docstring says when it fails."""

    name: ClassVar[str]
    stage: ClassVar[Stage]
    defect_class: ClassVar[DefectClass]
    keys: ClassVar[tuple[Key, ...]] = ()  # its keys in a tree
    needs: ClassVar[tuple[Recorded, ...]] = ()  # a turn that does not record these counts as not judged

    needs_tree: ClassVar[bool] = True
    is_own_cause: ClassVar[bool] = False  # even after an earlier stage failed, if the question was understood
    suffers_with_parent: ClassVar[bool] = False  # after a parent that failed, its own failure is inherited
    ends_conversation: ClassVar[bool] = False  # so its failure explains the rows that were never reached
    exposes_guess: ClassVar[bool] = False  # its failure shows that nothing real stands behind the answer
    allows_no_failure: ClassVar[bool] = False  # one failure blocks, whatever the pass rate and the role of the row
    gate: ClassVar[Gate | None] = None  # a failure shuts this gate, whatever the role of the row
    must_be_judged: ClassVar[bool] = False  # so does a critical row in which it applies and was never judged

    @cached_property
    def rows(self) -> tuple[RowKind, ...]:
        """The rows that it counts in; the first is blamed. By default the edge's if it has a key there."""
        return ("edge",) if any(key.on == "edge" for key in self.keys) else ("node",)

    @cached_property
    def judges_answer(self) -> bool:
        """Then it stands aside where the answer is not the node's own: it is about another, or reports an error."""
        return Stage.SHAPE <= self.stage < Stage.COVERAGE

    def applies(self, transition: Transition) -> bool:
        """By default, where the tree sets one of its keys; everywhere if it has none."""
        return not self.keys or any(transition.asks.get(key.name) for key in self.keys)

    @abstractmethod
    def run(self, step: Step) -> Findings:
        """Nothing if the turn passes."""

    def explains(self, own: Finding, later_check: "Check", later: Finding) -> bool:
        """Whether a failure at a later stage of the same turn may follow from its own."""
        return True

    @cached_property
    def is_on_by_default(self) -> bool:
        """Whether it runs with no key in the tree. Only such a check may doubt; any other is then unjudged."""
        has_own_rule = type(self).applies is not Check.applies
        return has_own_rule or not self.needs_tree or not self.keys or any(key.is_waiver for key in self.keys)

    def target_in(self, transition: TransitionId) -> str:
        """The node or edge that answers for a failure."""
        return (transition.edge if self.rows[0] == "edge" else None) or transition.node

    def remembered_slot(self, finding: Finding) -> str | None:
        """The slot of the assistant's memory that went wrong. Later failures on it are inherited."""
        return finding.slot if self.stage <= Stage.CARRY_OVER else None

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        """Whether a failure makes its task P0 even off the primary path, which blocks acceptance."""
        return False

    def blocks_if_unjudged(self, finding: Finding) -> bool:
        """Whether this gap makes its task P0 whatever the role of the row."""
        return False

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        """What will keep it from judging this node, as far as the tree alone shows."""
        return ()


class TreelessCheck(Check):
    """A check that needs only what was observed, so it also judges a turn that is no node."""

    needs_tree = False

    @abstractmethod
    def run(self, step: TurnView) -> Findings:
        """`step` is a `Step` where the turn is a node."""


class ConversationCheck(TreelessCheck):
    """A check that reads a whole conversation at once."""

    @abstractmethod
    def findings_by_turn(self, observations: Sequence[Observation]) -> Mapping[int, Findings]:
        """By the position of the turn that shows them."""

    def run(self, step: TurnView) -> Findings:
        return step.dialogue.once(self.findings_by_turn).get(step.observation.position)


class Survey(Protocol):
    """What a check counts in a whole log. The surveys of its parts add up in any order."""

    def count(self, observations: Sequence[Observation]) -> None: ...

    def add(self, other: Self) -> None: ...


class LogCheck(ConversationCheck):
    """A check that must know a whole log before it judges a conversation. Only an audit runs it."""

    @abstractmethod
    def new_survey(self) -> Survey:
        """An empty one, which a reading of the whole log fills before any of it is judged."""

    @abstractmethod
    def knowing(self, survey: Any) -> Self | None:
        """The check that judges the surveyed log; `None` if this one will do."""
