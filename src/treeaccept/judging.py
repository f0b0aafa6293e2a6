"""Conversations to a tally: observe, bind, check, blame, count. Each conversation is judged alone."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import structs

from treeaccept.binding.identify import Identifier
from treeaccept.binding.memory import Memory
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks.base import Check, TreelessCheck
from treeaccept.checks.findings import Finding, Findings
from treeaccept.checks.registry import Checks
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import TOO_DEEP, InputError, refuse
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import Blamed, Found, OpenFaults, blame_on
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.tally import Tally


def tally_conversations(
    rules: Rules, checks: Checks, conversations: Iterable[Conversation], log: FindingLog | None = None
) -> Tally:
    judge = _Judge(rules, checks, Tally(log=log))
    for conversation in conversations:
        judge.add(observe(conversation))
    if log:
        log.flush()
    return judge.tally


class _Judge:
    def __init__(self, rules: Rules, checks: Checks, tally: Tally) -> None:
        self.rules, self.checks, self.tally = rules, checks, tally
        self.identifier = Identifier(rules)
        self._applying: dict[Transition, list[Check]] = {}

    def add(self, dialogue: Dialogue) -> None:
        faults, tally = OpenFaults(), self.tally
        memory = Memory(self.rules, dialogue, faults.failed, faults.lost)
        charged: dict[Step, list[Blamed]] = {}
        for identified in self.identifier.identify(dialogue):
            try:
                view: TurnView
                if identified.node:
                    view = step = memory.add_step(identified, identified.node)
                    tally.count_sample(step, memory.views)
                    if found := run_checks(self._checks_for(step.transition), step):
                        charged[step] = faults.blame(step, found)
                    if step.parent is None and (source := memory.came_from(identified.node, step)):
                        tally.count_undeclared(source, step, memory.views)
                else:
                    view = memory.add_context(identified.observation)
                    tally.count_context(view)
                    if (last := memory.last_step) and (found := self._check_context(view, last)):
                        charged.setdefault(last, []).extend(blame_on(last, found))
                if faults.open:
                    faults.forget_healed(view)
            except RecursionError:
                raise refuse(dialogue.path, identified.observation.turn.line, TOO_DEEP) from None
        for step, findings in charged.items():
            tally.count_findings(step, findings, memory.views)
        tally.turns += len(dialogue.observations)

    def _checks_for(self, transition: Transition) -> list[Check]:
        if transition not in self._applying:
            self._applying[transition] = [check for check in self.checks if check.applies(transition)]
        return self._applying[transition]

    def _check_context(self, view: TurnView, last: Step) -> list[Found]:
        """A turn that is no node is charged to the node before it, and so only with what failed."""
        checks = [check for check in self._checks_for(last.transition) if isinstance(check, TreelessCheck)]
        return [found for found in run_checks(checks, view) if found.finding.kind == "failed"]


def run_checks(checks: Sequence[Check], view: TurnView) -> list[Found]:
    """A check that needs no tree sees a question and its confirmation apart, as the user did."""
    found: list[Found] = []
    parts = view.observation.parts
    for check in checks:
        run: Callable[..., Findings] = check.run
        try:
            if parts and isinstance(check, TreelessCheck):
                for part in (structs.replace(view, observation=part) for part in parts):
                    found += _found(check, run(part), part)
            elif findings := run(view):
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
