"""Cases as they are written: what should have happened in a whole conversation."""

from typing import Annotated, Any, NamedTuple

import msgspec

from treeaccept.tree.authored import FORMAT, Authored, Json, Text, Texts
from treeaccept.tree.user import Facts

CASE = "case"  # the name of the check, and the kind and the family of its rows


class Write(NamedTuple):
    tool: str
    arguments: dict[str, Any]  # only those that are compared


class Case(Authored):
    """The writes that must succeed, each a tool with its arguments, and the words that must be said."""

    writes: tuple[dict[Text, dict[Text, Json]], ...]
    must_say: Texts = ()
    facts: Facts = msgspec.field(default_factory=dict)  # what its user knows, beside the tree's
    says: Texts = ()  # the user's turns, for `drive`
    goal: Text | None = None  # in their place: what a model that plays the user is to get done
    max_turns: Annotated[int, msgspec.Meta(ge=1, le=100)] = 10  # of that model

    @property
    def wanted(self) -> list[Write]:
        return [Write(tool, arguments) for write in self.writes for tool, arguments in write.items()]


class CaseFile(Authored, kw_only=True):
    """More cases of one tree."""

    format: int = FORMAT
    scenario: Text | None = None
    cases: dict[Text, Case]


def case_of_conversation(conversation: object) -> str:
    """The id of a case for one conversation that names none."""
    return f"conversation-{conversation}"
