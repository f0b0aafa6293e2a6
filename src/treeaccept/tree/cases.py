"""Cases as they are written: what should have happened in a whole conversation."""

from typing import Annotated, Any, NamedTuple

import msgspec

from treeaccept.tree.authored import FORMAT, Authored, Json, Text, Texts
from treeaccept.tree.document import Document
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


def is_case_file(document: Document) -> bool:
    return document.get("cases") is not None and document.get("nodes") is None and document.get("id") is None


def check_cases(document: Document, cases: dict[str, Case]) -> None:
    for name, case in cases.items():
        if "->" in name:
            document.fault(document.line("cases", name), f"`{name}` cannot be a case id; use a name without `->`")
        if case and case.says and case.goal:
            document.fault(document.line("cases", name, "goal"), "a case has `says` or a `goal`; keep one of the two")
        for place, write in enumerate((case and case.writes) or ()):
            if len(write) != 1:
                mend = "write `- tool: {argument: value}`, or `- tool: {}` for any arguments"
                document.fault(document.line("cases", name, "writes", place), f"a write is one tool's call; {mend}")


def case_of_conversation(conversation: object) -> str:
    """The id of a case for one conversation that names none."""
    return f"conversation-{conversation}"
