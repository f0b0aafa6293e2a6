"""Our own checks. Within a stage, the first that fails answers for what follows."""

from treeaccept.checks import (
    actions,
    answer,
    carry_over,
    coverage,
    evidence,
    fields,
    grounding,
    invented_argument,
    review,
    understanding,
)
from treeaccept.checks.base import Check
from treeaccept.checks.claimed_action import ClaimedAction
from treeaccept.checks.repeated_call import RepeatedCall

BUILT_IN: tuple[Check, ...] = (
    carry_over.Anchor(),
    evidence.Error(),
    carry_over.SelectedObject(),
    carry_over.FocusObject(),
    understanding.Action(),
    understanding.Intent(),
    invented_argument.InventedArgument(),
    understanding.Given(),
    carry_over.Scope(),
    carry_over.ScopeIfSet(),
    carry_over.Cleared(),
    carry_over.RouteFamily(),
    carry_over.AnswerMentions(),
    carry_over.Bundle(),
    actions.After(),
    actions.Confirm(),
    actions.OncePer(),
    actions.When(),
    evidence.Capability(),
    ClaimedAction(),
    RepeatedCall(),
    evidence.Evidence(),
    answer.AnswerShape(),
    fields.Fields(),
    fields.RowOrder(),
    grounding.Grounded(),
    answer.DirectAnswer(),
    answer.Usefulness(),
    review.Reviewed(),
    coverage.WORDING,
    coverage.COVERAGE,
)
