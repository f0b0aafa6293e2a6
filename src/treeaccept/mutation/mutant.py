"""One fault in one copy of a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from treeaccept.logs.turn import Turn
from treeaccept.mutation.sample import Site

# By kind. Each goes before "goes unnoticed".
FAULTS = {
    "lost": "a lost {slot}",
    "changed": "a changed {slot}",
    "swapped": "a swapped {slot}",
    "looked_up_again": "a second look-up of {slot}",
    "other_route": "another route family",
    "other_intent": "another intent",
    "other_tool": "another tool",
    "other_shape": "another shape of answer",
    "no_evidence": "an answer with no evidence",
    "tool_failed": "a failed call that the answer hides",
    "wrong_value": "a wrong {slot} in the answer",
    "denied": "a denied {slot}",
    "labels_swapped": "another label's value as the {slot}",
    "rows_inverted": "an inverted order by {slot}",
    "row_left_out": "a missing row",
    "buried": "a buried {slot}",
    "refused": "a refusal",
    "no_sign_in": "a skipped sign-in",
    "unconfirmed": "acting without asking",
    "declined": "acting after a no",
    "done_twice": "acting twice",
    "missing_write": "a missing write",
    "extra_write": "an extra write",
    "altered_write": "a write with another {slot}",
}
REVIEW = "it takes a review"


class Mend(NamedTuple):
    """A line of a tree that could notice a fault, and has not been tried yet.

    A list is added to the one that the tree may have under the key; a tuple holds alternatives.
    """

    key: str
    value: Any


@dataclass(eq=False)
class Mutant:
    site: Site
    kind: str  # one of FAULTS
    turns: list[Turn]  # up to the faulty one
    mends: Sequence[Mend]  # the most fitting first
    slot: str | None = None
    change: tuple[Any, Any] | None = None  # a value, and what took its place
    later: list[Turn] = field(default_factory=list)  # the rest, for a fault that lasts
    advice: str = REVIEW  # if no mend holds
