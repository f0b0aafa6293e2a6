"""Running checks on turns. Each check takes them all in a row: its code then stays in the processor's cache."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.finding_ids import CAN_BE_KNOWN, TurnIds, finding_id, identity_of
from treeaccept.checks.findings import Finding, Findings, StoodAside, untested
from treeaccept.checks.looking_past import is_of_the_gap, turn_without
from treeaccept.checks.opinions import settled, suspicion_in
from treeaccept.errors import TOO_DEEP, InputError, refuse
from treeaccept.logs.opinions import Opinions

_NO_FINDINGS = "`run` must return nothing, or what failed() and its kin give"


class Found(NamedTuple):
    check: Check
    finding: Finding
    view: TurnView  # the turn that shows it


class Asked(NamedTuple):
    """Checks that were all run on the same turns."""

    checks: list[str]
    views: Sequence[TurnView]


class CheckResults:
    """What the checks have said so far of some turns. `known` are the ids of the findings to set aside."""

    def __init__(self, opinions: Opinions, known: Container[str]) -> None:
        self._opinions, self._known = opinions if opinions.rulings else None, known
        self.found: defaultdict[TurnView, list[Found]] = defaultdict(list)  # by turn, in the order of the checks
        self.set_aside: list[Found] = []  # neither blamed nor counted
        self.asked: list[Asked] = []
        self.said: defaultdict[TurnView, dict[str, str | StoodAside]] = defaultdict(dict)  # by check: a finding's kind
        self._joined: dict[TurnView, TurnView] = {}  # a question or its confirmation, to the turn that has both

    def check_turns(self, checks: Sequence[Check], views: Sequence[TurnView]) -> None:
        """With checks that need no tree."""
        self.asked.append(Asked([check.name for check in checks], views))
        for check in checks:
            self._run(check, views)

    def check_steps(self, checks: Sequence[Check], steps: Sequence[Step]) -> None:
        """Of a turn's several nodes, the main one answers for what needs no tree."""
        as_spoken = self._taken_apart([step for step in steps if not step.work or step.work.is_main])
        answered = [step for step in steps if not step.work or step.work.has_own_answer]
        unanswered = [step for step in steps if step.work and not step.work.has_own_answer]
        asked: list[Asked] = []
        for check in checks:
            views = as_spoken if not check.needs_tree else answered if check.judges_answer else steps
            self._run(check, views)
            for step in unanswered if views is answered else ():
                self._note(check, step, _untested_if_asked(check, step))
            _add_asked(asked, check, views)
        self.asked += asked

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
        run: Callable[..., Any] = check.run  # a user's own may return anything
        try:
            for view in views:
                findings = run(view)
                if findings is False or findings is True:
                    raise TypeError(_NO_FINDINGS)
                if findings:
                    self._note(check, view, findings)
        except InputError:
            raise
        except RecursionError:
            raise refuse(view.dialogue.path, view.observation.turn.line, TOO_DEEP) from None
        except Exception as error:
            message = f"the check `{check.name}` broke on this turn ({error!r}); TREEACCEPT_DEBUG=1 shows where"
            raise refuse(view.dialogue.path, view.observation.turn.line, message) from error

    def _note(self, check: Check, view: TurnView, findings: Findings) -> None:
        """Every finding of every check passes here, in a run and in an audit, before it is blamed or counted."""
        if type(findings) is StoodAside:
            self.said[view][check.name] = findings
            return
        for finding in self.not_known(check, view, findings):
            if finding.kind == "doubt" and not check.is_on_by_default:
                finding = structs.replace(finding, kind="unjudged", suspicion=suspicion_in(finding))
            if finding.kind == "failed" or check.name not in self.said[view]:
                self.said[view][check.name] = finding.kind
            self.found[self._joined.get(view, view)].append(Found(check, finding, view))

    def not_known(self, check: Check, view: TurnView, findings: Findings) -> Iterator[Finding]:
        """As opinions settle them, and with their ids. Where one is known, the check is asked for the next fault."""
        batch, ids, shown = list(findings or ()), TurnIds(check, view), view
        while batch:
            rest = None
            for finding in filter(None, (self._settled(view, finding) for finding in batch)):
                if finding.kind in CAN_BE_KNOWN:
                    if shown is not view and ids.has_twin(finding, view.dialogue.once(identity_of)):
                        continue  # it could not be taken out
                    if is_of_the_gap(finding, shown, view):
                        continue
                    finding = ids.added(finding)
                if finding.id_in and self._known and finding_id(check, view, finding) in self._known:
                    self.set_aside.append(Found(check, finding, view))
                    rest = turn_without(check.name, shown, finding)
                else:
                    yield finding
            run: Callable[..., Findings] = check.run
            batch, shown = (list(run(rest) or ()), rest) if rest else ([], view)

    def _settled(self, view: TurnView, finding: Finding) -> Finding | None:
        if not isinstance(finding, Finding):
            raise TypeError(_NO_FINDINGS)
        return settled(self._opinions, view, finding) if self._opinions else finding


def _add_asked(asked: list[Asked], check: Check, views: Sequence[TurnView]) -> None:
    for same_turns in asked:
        if same_turns.views == views:
            same_turns.checks.append(check.name)
            return
    asked.append(Asked([check.name], views))


def _untested_if_asked(check: Check, step: Step) -> Findings:
    if any(step.asks.get(key.name) for key in check.keys if not (key.is_waiver or key.is_prose)):
        return untested("no sample answers this question by itself; add one that does")
    return None
