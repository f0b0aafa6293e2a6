"""The lines of a tree that could notice a kind of fault, the most fitting first. None has been tried yet."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from treeaccept.checks.actions import After, Confirm, OncePer
from treeaccept.checks.answer import AnswerShape, DirectAnswer
from treeaccept.checks.carry_over import (
    AnswerMentions,
    Bundle,
    FocusObject,
    RouteFamily,
    Scope,
    ScopeIfSet,
    SelectedObject,
)
from treeaccept.checks.evidence import Capability, HasEvidence
from treeaccept.checks.fields import Fields
from treeaccept.checks.lists import Lists
from treeaccept.checks.order import RowOrder
from treeaccept.checks.review import Reviewed
from treeaccept.checks.understanding import Intent


class Mend(NamedTuple):
    """A key and its value. A list is added to the one that the tree may have there; a tuple holds alternatives."""

    key: str
    value: Any


def for_slot(slot: str) -> list[Mend]:
    return [Mend(Scope.name, [slot]), Mend(ScopeIfSet.name, [slot])]


def for_picked_object(slot: str) -> list[Mend]:
    return [Mend(SelectedObject.name, slot), *for_slot(slot)]


def for_object_in_focus(slot: str) -> list[Mend]:
    return [Mend(FocusObject.name, slot), *for_slot(slot)]


def for_resolved(slot: str) -> list[Mend]:
    return [Mend(Bundle.name, slot), *for_slot(slot)]


def for_slot_in_text(slot: str) -> list[Mend]:
    return [Mend(AnswerMentions.name, [_placeholder(slot)])]


def for_route() -> list[Mend]:
    return [Mend(RouteFamily.name, True)]


def for_intent(intents: Iterable[str]) -> list[Mend]:
    return [Mend(Intent.name, tuple(intents))]


def for_shape(shapes: Iterable[str]) -> list[Mend]:
    return [Mend(AnswerShape.name, tuple(shapes))]


def for_tool(tools: Iterable[str]) -> list[Mend]:
    return [Mend(Capability.name, tuple(tools))]


def for_evidence() -> list[Mend]:
    return [Mend(HasEvidence.name, True)]


def for_value(label: str) -> list[Mend]:
    """One that the evidence has under this label."""
    return [Mend(Fields.name, [label]), *for_lead(_placeholder(label)), *for_echo(label)]


def for_lead_value(label: str) -> list[Mend]:
    return [*for_lead(_placeholder(label)), *for_value(label)]


def for_lead(text: str) -> list[Mend]:
    return [Mend(DirectAnswer.name, text)]


def for_echo(slot: str) -> list[Mend]:
    """A value of the question that the answer names again."""
    return for_text(_placeholder(slot))


def for_text(text: str) -> list[Mend]:
    return [Mend("must_say", [text])]


def for_opinion() -> list[Mend]:
    return [Mend(Reviewed.name, "required")]


def for_rows(label: str) -> list[Mend]:
    return [Mend(Lists.name, label)]


def for_order(by: str, direction: str) -> list[Mend]:
    return [Mend(RowOrder.name, {"by": by, "direction": direction})]


def for_sign_in(node: str) -> list[Mend]:
    return [Mend(After.name, [node])]


def for_confirmation() -> list[Mend]:
    return [Mend(Confirm.name, True)]


def for_repeat(slot: str) -> list[Mend]:
    return [Mend(OncePer.name, slot)]


def _placeholder(name: str) -> str:
    return f"{{{name}}}"
