"""Running checks on turns. Each check takes them all in a row: its code then stays in the processor's cache."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import NamedTuple

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.finding_ids import CAN_BE_KNOWN, finding_id
from treeaccept.checks.findings import Finding, Findings, StoodAside, untested
from treeaccept.checks.looking_past import turn_without
from treeaccept.checks.opinions import settled, suspicion_in
from treeaccept.errors import TOO_DEEP, InputError, refuse
from treeaccept.logs.opinions import Opinions

_NO_FINDINGS = "`run` must return nothing, or what failed() and its kin give"


class Found(NamedTuple):
    check: Check
    finding: Finding
    view: TurnView  # the turn that shows it


class Asked(NamedTuple):
    checks: tuple[str, ...]
    views: Sequence[TurnView]


_KNOWN = ContextVar[tuple[frozenset[str], list[Found]] | None]("known", default=None)


@contextmanager
def setting_aside(ids: frozenset[str]) -> Iterator[list[Found]]:
    """Meanwhile the findings of these ids go to the list that this gives, and are neither blamed nor counted."""
    found: list[Found] = []
    before = _KNOWN.set((ids, found))
    try:
        yield found
    finally:
        _KNOWN.reset(before)


class CheckResults:
    """What the checks have said so far of some turns."""

    def __init__(self, opinions: Opinions) -> None:
        self._opinions = opinions if opinions.rulings else None
        self.found: defaultdict[TurnView, list[Found]] = defaultdict(list)  # by turn, in the order of the checks
        self.asked: list[Asked] = []
        self.said: defaultdict[TurnView, dict[str, str | StoodAside]] = defaultdict(dict)  # by check: a finding's kind
        self._joined: dict[TurnView, TurnView] = {}  # a question or its confirmation, to the turn that has both

    def check_turns(self, checks: Sequence[Check], views: Sequence[TurnView]) -> None:
        """With checks that need no tree."""
        self._note_asked(checks, views)
        for check in checks:
            self._run(check, views)

    def check_steps(self, checks: Sequence[Check], steps: Sequence[Step]) -> None:
        """Of a turn's several nodes, the main one answers for what needs no tree."""
        as_spoken = self._taken_apart([step for step in steps if not step.work or step.work.is_main])
        answered = [step for step in steps if not step.work or step.work.has_own_answer]
        unanswered = [step for step in steps if step.work and not step.work.has_own_answer]
        of_turns, of_steps, of_answers = [], [], []
        for check in checks:
            if not check.needs_tree:
                of_turns.append(check)
                self._run(check, as_spoken)
            elif not check.judges_answer:
                of_steps.append(check)
                self._run(check, steps)
            else:
                of_answers.append(check)
                self._run(check, answered)
                for step in unanswered:
                    self._note(check, step, _untested_if_asked(check, step))
        self._note_asked(of_turns, as_spoken)
        self._note_asked(of_steps, steps)
        self._note_asked(of_answers, answered)

    def _note_asked(self, checks: Iterable[Check], views: Sequence[TurnView]) -> None:
        self.asked.append(Asked(tuple(check.name for check in checks), views))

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
                if isinstance(findings := run(view), bool):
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
        for finding in not_known(check, view, findings, self._opinions):
            if finding.kind == "doubt" and not check.is_on_by_default:
                finding = structs.replace(finding, kind="unjudged", suspicion=suspicion_in(finding))
            if finding.kind == "failed" or check.name not in self.said[view]:
                self.said[view][check.name] = finding.kind
            self.found[self._joined.get(view, view)].append(Found(check, finding, view))


def not_known(check: Check, view: TurnView, findings: Findings, opinions: Opinions | None = None) -> Iterator[Finding]:
    """As opinions settle them, and with their ids. Where all is known, the check is asked for the turn's next fault."""
    known, set_aside = _KNOWN.get() or (frozenset(), [])
    batch, ids, shown = list(findings or ()), set[str](), view
    while batch:
        rest = None
        for finding in batch:
            if not isinstance(finding, Finding):
                raise TypeError(_NO_FINDINGS)
            if opinions:
                if (left := settled(opinions, view, finding)) is None:
                    continue
                finding = left
            if finding.kind in CAN_BE_KNOWN:
                if shown is not view and finding_id(check, view, finding) in ids:
                    continue  # it could not be taken out
                candidates = (finding_id(check, view, finding, twins) for twins in count())
                ids.add(id := next(one for one in candidates if one not in ids))
                finding = structs.replace(finding, id=id)
            if finding.id in known:
                set_aside.append(Found(check, finding, view))
                rest = turn_without(check.name, shown, finding)
            else:
                yield finding
        run: Callable[..., Findings] = check.run
        batch, shown = (list(run(rest) or ()), rest) if rest else ([], view)


def _untested_if_asked(check: Check, step: Step) -> Findings:
    if any(step.asks.get(key.name) for key in check.keys if not (key.is_waiver or key.is_prose)):
        return untested("no sample answers this question by itself; add one that does")
    return None
