"""The user who answers back, as a tree describes them, and the families in which they test its conditions."""

from typing import Annotated

import msgspec

from treeaccept.tree.authored import Authored, Text

Facts = dict[Text, Text]  # what the user knows, by what an assistant would call it
MAX_DETOURS = 4

DECLINED = "declined"  # the user says no to the request for leave
WITHOUT = "without_"  # and the name of a node: the user skips that step
IN_CASE = "in_a_case"  # the user plays a case, and keeps to no wording


class User(Authored):
    """What the user replies when the assistant asks something before a node's work is done."""

    facts: Facts = msgspec.field(default_factory=dict)
    max_detours: Annotated[int, msgspec.Meta(ge=0, le=50)] = MAX_DETOURS  # replies in one step
    yes: Text | None = None  # by default, in the language of the question
    no: Text | None = None
