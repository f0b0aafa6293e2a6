"""The conversations to play."""

from msgspec import Struct

from treeaccept.logs.turn import Slots
from treeaccept.tree.authored import FORMAT


class PlannedTurn(Struct):
    node: str
    edge: str | None
    family: str
    user: str
    given: Slots


class PlannedConversation(Struct):
    """One path from the root. Its id follows from its turns."""

    id: str
    scenario: str
    turns: list[PlannedTurn]

    @property
    def title(self) -> str:
        return " > ".join(f"{turn.node} ({turn.family})" for turn in self.turns)


class Plan(Struct, kw_only=True):
    """The fewest conversations that cover every required row and wording, primary paths first."""

    format: int = FORMAT
    conversations: list[PlannedConversation]
    unplanned: list[str] = []  # rows that no wording can reach
