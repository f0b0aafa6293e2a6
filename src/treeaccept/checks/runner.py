"""Running checks on a turn."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check, TreelessCheck
from treeaccept.checks.findings import Finding, Findings, StoodAside, untested
from treeaccept.errors import InputError, refuse


class Found(NamedTuple):
    check: Check
    finding: Finding
    view: TurnView  # the turn that shows it


class Runner:
    """The checks that apply in one place, in the order of their stages."""

    def __init__(self, checks: Sequence[Check], stood_aside: set[tuple[str, str]] | None = None) -> None:
        self.stood_aside = set() if stood_aside is None else stood_aside  # the name of each check that did, and why
        self._runs: list[tuple[Check, Callable[..., Findings]]] = [(check, check.run) for check in checks]

    @cached_property
    def without_tree(self) -> "Runner":
        return Runner([check for check, _ in self._runs if isinstance(check, TreelessCheck)])

    def run_step(self, step: Step) -> list[Found]:
        """Of a turn's several nodes, one answers for what needs no tree."""
        work = step.work
        if work is None or (work.is_main and not work.is_excused):
            return self.run(step)
        found, has_own_answer = [], not (work.is_on_the_way or work.is_excused)
        for check, _ in self._runs:
            if isinstance(check, TreelessCheck):
                found += Runner([check], self.stood_aside).run(step) if work.is_main else []
            elif has_own_answer or not check.judges_answer:
                found += Runner([check], self.stood_aside).run(step)
            elif any(step.asks.get(key.name) for key in check.keys if not (key.is_waiver or key.is_prose)):
                found += _found(check, untested("no sample answers this question by itself; add one that does"), step)
        return found

    def run(self, view: TurnView) -> list[Found]:
        """A check that needs no tree sees a question and its confirmation apart, as the user did."""
        found: list[Found] = []
        parts = view.observation.parts
        try:
            for check, run in self._runs:
                if parts and isinstance(check, TreelessCheck):
                    for part in parts:
                        apart = structs.replace(view, observation=part)
                        found += _found(check, run(apart), apart)
                elif findings := run(view):
                    if type(findings) is StoodAside:
                        self.stood_aside.add((check.name, findings.why))
                    else:
                        found += _found(check, findings, view)
        except (RecursionError, InputError):
            raise
        except Exception as error:
            message = f"the check `{check.name}` broke on this turn ({error!r}); TREEACCEPT_DEBUG=1 shows where"
            raise refuse(view.dialogue.path, view.observation.turn.line, message) from error
        return found


def _found(check: Check, findings: Findings, view: TurnView) -> list[Found]:
    found = [Found(check, finding, view) for finding in findings or ()]
    if not all(isinstance(one.finding, Finding) for one in found):
        raise TypeError("`run` must return nothing, or what failed() and its kin give")
    return found
