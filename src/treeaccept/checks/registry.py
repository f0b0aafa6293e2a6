"""The checks that a project uses, ours and its own, and the keys that they bring."""

from collections.abc import Iterable, Iterator
from typing import get_args

from treeaccept.checks import (
    answer,
    carry_over,
    conditions,
    confirmation,
    coverage,
    detours,
    evidence,
    fields,
    grounding,
    lists,
    non_answer,
    opinions,
    require,
    speed,
    subject,
    understanding,
    usefulness,
)
from treeaccept.checks.base import Check, LogCheck, Stage
from treeaccept.checks.case import CASE_CHECK
from treeaccept.checks.claimed_action import ClaimedAction
from treeaccept.checks.defects import DefectClass
from treeaccept.checks.dropped_argument import DroppedArgument
from treeaccept.errors import InputError, refuse, suggest
from treeaccept.tree.keys import Column, Key, never
from treeaccept.tree.schema import Edge, Node

# Within a stage, the first that fails answers for what follows.
BUILT_IN: tuple[Check, ...] = (
    carry_over.Anchor(),
    evidence.Error(),
    detours.AskedTwice(),
    detours.Detours(),
    carry_over.SelectedObject(),
    carry_over.FocusObject(),
    understanding.Action(),
    understanding.Intent(),
    grounding.InventedArgument(),
    understanding.Given(),
    understanding.GivenAgain(),
    carry_over.Scope(),
    carry_over.ScopeIfSet(),
    carry_over.Cleared(),
    carry_over.RouteFamily(),
    carry_over.AnswerMentions(),
    carry_over.Bundle(),
    conditions.After(),
    confirmation.Confirm(),
    detours.ActedOnANo(),
    conditions.OncePer(),
    conditions.When(),
    require.Require(),
    confirmation.AsAgreed(),
    evidence.Capability(),
    ClaimedAction(),
    CASE_CHECK,
    evidence.RepeatedCall(),
    evidence.HasEvidence(),
    non_answer.NonAnswer(),
    answer.AnswerShape(),
    subject.Subject(),
    lists.Lists(),
    fields.Fields(),
    grounding.Grounded(),
    grounding.WrongRecord(),
    lists.RowOrder(),
    answer.DirectAnswer(),
    usefulness.Usefulness(),
    speed.MaxSeconds(),
    *opinions.OPINION_CHECKS,
    usefulness.Reviewed(),
    coverage.WORDING,
    coverage.COVERAGE,
)

# The matrix shows these too, though no check has them: what a node means, and what journeys and packs ask.
_OF_NO_CHECK = (
    Key("meaning", column=Column.MEANING, heads_column=True, is_prose=True, asks_less=never, decides=(None,)),
    Key("run_evidence", column=Column.SHAPE),
    Key("assertions", column=Column.DIRECT_ANSWER),
    Key("severity", asks_less=never),
)
_OF_WHOLE_LOGS = (DroppedArgument(),)


class Checks:
    """In the order of their stages; within one, ours come first."""

    def __init__(self, own: Iterable[Check] = ()) -> None:
        self.own = tuple(own)
        self._by_name = {check.name: check for check in BUILT_IN}
        self._keys = {key.name: key for key in (*_OF_NO_CHECK, *(key for check in BUILT_IN for key in check.keys))}
        for check in self.own:
            self._add(check)
        in_order = sorted([*_OF_WHOLE_LOGS, *self], key=lambda check: check.stage)
        self.without_tree = [check for check in in_order if not check.needs_tree]  # what an audit runs
        self._by_name = {check.name: check for check in in_order if not isinstance(check, LogCheck)}
        self.rank = {name: rank for rank, name in enumerate(self._by_name)}
        self.keys = tuple(sorted((key for check in self for key in check.keys), key=lambda key: key.place))

    def __iter__(self) -> Iterator[Check]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> Check:
        return self._by_name[name]

    def __reduce__(self) -> tuple[type, tuple[tuple[Check, ...]]]:
        return Checks, (self.own,)

    def key(self, name: str) -> Key:
        """A matrix may hold the key of a plugin that is not loaded. Dropping any of its values then weakens it."""
        return self._keys.get(name) or Key(name)

    def heading(self, column: Column) -> Key | None:
        """The key that the column shows without its name."""
        return next((key for key in self._keys.values() if key.heads_column and key.shown_in == column), None)

    def _add(self, check: Check) -> None:
        name = getattr(check, "name", None)
        if not isinstance(name, str) or not name.isidentifier():
            raise _unfit(check, 'has no `name` that is one word; add one, such as name = "same_currency"')
        if not isinstance(getattr(check, "stage", None), Stage):
            raise _unfit(check, "has no `stage`; add one, such as stage = treeaccept.Stage.CARRY_OVER")
        if (defect_class := getattr(check, "defect_class", "")) not in get_args(DefectClass):
            raise _unfit(check, f"has no known `defect_class`; {suggest(str(defect_class), get_args(DefectClass))}")
        if self._by_name.setdefault(name, check) is not check:
            raise _unfit(check, f"another check is named `{name}`; rename this one")
        for key in check.keys:
            if not key.name.isidentifier() or key.heads_column:
                raise _unfit(check, f"the key `{key.name}` must be one word, and cannot head a column; mend it")
            if key.name in self._keys or key.name in (*Node.__struct_fields__, *Edge.__struct_fields__):
                raise _unfit(check, f"the key `{key.name}` is taken; rename it")
            self._keys[key.name] = key


def _unfit(check: Check, message: str) -> InputError:
    return refuse(f"{type(check).__module__}.{type(check).__name__}", None, message)
