"""Running checks on turns. Each check takes them all in a row: its code then stays in the processor's cache."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.findings import Finding, Findings, StoodAside, untested
from treeaccept.errors import TOO_DEEP, InputError, refuse


class Found(NamedTuple):
    check: Check
    finding: Finding
    view: TurnView  # the turn that shows it


class CheckResults:
    """What the checks have said so far of some turns."""

    def __init__(self) -> None:
        self.found: defaultdict[TurnView, list[Found]] = defaultdict(list)  # by turn, in the order of the checks
        self.stood_aside: defaultdict[tuple[str, str], list[TurnView]] = defaultdict(list)  # by the check, and why
        self._joined: dict[TurnView, TurnView] = {}  # a question or its confirmation, to the turn that has both

    @classmethod
    def of_turns(cls, checks: Iterable[Check], views: Sequence[TurnView]) -> Self:
        """With checks that need no tree."""
        results = cls()
        for check in checks:
            results._run(check, views)
        return results

    def check_steps(self, checks: Iterable[Check], steps: Sequence[Step]) -> None:
        """Of a turn's several nodes, the main one answers for what needs no tree."""
        as_spoken = self._taken_apart([step for step in steps if not step.work or step.work.is_main])
        answered = [step for step in steps if not step.work or step.work.has_own_answer]
        unanswered = [step for step in steps if step.work and not step.work.has_own_answer]
        for check in checks:
            if not check.needs_tree:
                self._run(check, as_spoken)
            elif not check.judges_answer:
                self._run(check, steps)
            else:
                self._run(check, answered)
                for step in unanswered:
                    self._note(check, step, _untested_if_asked(check, step))

    def _taken_apart(self, steps: Iterable[Step]) -> list[Step]:
        """A check that needs no tree sees a question and its confirmation apart, as the user did."""
        apart = []
        for step in steps:
            if not step.observation.parts:
                apart.append(step)
            for part in step.observation.parts:
                apart.append(structs.replace(step, observation=part))
                self._joined[apart[-1]] = step
        return apart

    def _run(self, check: Check, views: Sequence[TurnView]) -> None:
        run: Callable[..., Findings] = check.run
        try:
            for view in views:
                if findings := run(view):
                    self._note(check, view, findings)
        except InputError:
            raise
        except RecursionError:
            raise refuse(view.dialogue.path, view.observation.turn.line, TOO_DEEP) from None
        except Exception as error:
            message = f"the check `{check.name}` broke on this turn ({error!r}); TREEACCEPT_DEBUG=1 shows where"
            raise refuse(view.dialogue.path, view.observation.turn.line, message) from error

    def _note(self, check: Check, view: TurnView, findings: Findings) -> None:
        if type(findings) is StoodAside:
            self.stood_aside[check.name, findings.why].append(view)
            return
        for finding in findings or ():
            if not isinstance(finding, Finding):
                raise TypeError("`run` must return nothing, or what failed() and its kin give")
            self.found[self._joined.get(view, view)].append(Found(check, finding, view))


def _untested_if_asked(check: Check, step: Step) -> Findings:
    if any(step.asks.get(key.name) for key in check.keys if not (key.is_waiver or key.is_prose)):
        return untested("no sample answers this question by itself; add one that does")
    return None
