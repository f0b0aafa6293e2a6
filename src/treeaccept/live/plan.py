"""The conversations to play."""

from msgspec import Struct

from treeaccept.logs.turn import Slots
from treeaccept.tree.authored import FORMAT
from treeaccept.tree.user import Facts


class PlannedTurn(Struct, omit_defaults=True):
    node: str | None  # None in a case
    edge: str | None
    family: str | None
    user: str
    given: Slots
    picks: tuple[str, ...] = ()  # the slots that are filled from the live answer


class PlannedConversation(Struct, omit_defaults=True):
    """One path from the root, or one case. Its id follows from all that its user may say."""

    id: str
    scenario: str
    turns: list[PlannedTurn]
    facts: Facts = {}
    rehearsal: list[PlannedTurn] = []  # played apart and not recorded, to learn what can be picked
    case: str | None = None
    goal: str | None = None  # for a model, in place of the turns

    @property
    def title(self) -> str:
        if self.case:
            return f"case {self.case}"
        return " > ".join(f"{turn.node} ({turn.family})" for turn in self.turns)


class Plan(Struct, kw_only=True):
    """The fewest conversations that cover every required row and wording, primary paths first."""

    format: int = FORMAT
    conversations: list[PlannedConversation]
    unplanned: list[str] = []  # rows that no wording can reach
