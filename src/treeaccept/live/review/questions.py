"""What there is to ask about each conversation: what the rules left open, and whether its answers are of use."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treeaccept.binding.reviews import question_key, review_key
from treeaccept.binding.rules import Rules
from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check, LogCheck
from treeaccept.checks.findings import Finding
from treeaccept.checks.opinions import conversation_key, suspicion_in, suspicion_key
from treeaccept.checks.registry import Checks
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.evidence.index import Evidence
from treeaccept.judging import Judge
from treeaccept.logs.grouping import batches_of
from treeaccept.logs.turn import Conversation
from treeaccept.verdict.blame import Blamed
from treeaccept.verdict.tally import JudgedDialogue


class Claim(NamedTuple):
    """A fault that a turn may have. The model says whether it is true."""

    key: str  # under which the answer is stored
    turns: range  # from 1; two where a question and its confirmation are judged as one
    finding: Finding  # its note states the fault
    is_usefulness: bool = False

    @property
    def id(self) -> str:
        return self.key[:8]


@dataclass
class Case:
    """One conversation, however often it was recorded, with all that could be asked about it."""

    dialogue: Dialogue
    claims: dict[str, Claim] = field(default_factory=dict)  # by id

    @property
    def key(self) -> str:
        return self.dialogue.once(conversation_key)


@dataclass
class Docket:
    cases: dict[str, Case] = field(default_factory=dict)  # by key
    questions: dict[str, str] = field(default_factory=dict)  # the key of each answer's question, by that of the answer

    def add(self, judged: JudgedDialogue) -> None:
        case = Case(judged.dialogue)
        case = self.cases.setdefault(case.key, case)
        for claim in (*_suspicions(judged), *filter(None, map(self._usefulness, judged.steps))):
            case.claims.setdefault(claim.id, claim)

    def _usefulness(self, step: Step) -> Claim | None:
        """An answer that recurs is asked about once. Only the node that the user asked for has a claim."""
        turn, node = step.observation.turn, step.transition.node
        has_own_review = turn.review and turn.review.useful is not None
        if not turn.answer or turn.error or has_own_review or (step.work and not step.work.is_main):
            return None
        if (key := review_key(node, turn)) in self.questions:
            return None
        self.questions[key] = question_key(step.transition, turn)
        note = f"the answer is useless or untrue for: {node.meaning}"
        note += f". A good one: {node.guidance}" if node.guidance else ""
        return Claim(key, _turns_of(step), Finding("doubt", note), is_usefulness=True)


def docket_of(
    rules: Rules, checks: Checks, conversations: Sequence[Conversation], known: Container[str] = ()
) -> Docket:
    """Judges as `run` would; a conversation that reaches no tree, as `audit` would."""
    docket = Docket()
    # Without opinions, every question shows, answered or not. With them, a settled failure may raise new ones.
    for some_rules in [rules.without_opinions(), rules] if rules.opinions else [rules]:
        judge, treeless = Judge(some_rules, checks, known=known), []
        for batch in batches_of(conversations):
            dialogues = [observe(conversation, rules.conventions) for conversation in batch]
            for judged in judge.judge_all(dialogues) if rules.scenarios else map(JudgedDialogue, dialogues):
                if judged.turns:
                    docket.add(judged)
                else:
                    treeless.append(judged.dialogue)
        auditor = Judge(
            some_rules, [_informed(check, treeless) for check in checks.without_tree], is_audit=True, known=known
        )
        for dialogue in treeless:
            docket.add(*auditor.judge_all([dialogue]))
    return docket


def _informed(check: Check, dialogues: Sequence[Dialogue]) -> Check:
    if not isinstance(check, LogCheck):
        return check
    survey = check.new_survey()
    for dialogue in dialogues:
        survey.count(dialogue.observations)
    return check.knowing(survey) or check


def _suspicions(judged: JudgedDialogue) -> Iterator[Claim]:
    for blamed in (*judged.charged.values(), judged.uncharged):
        for one in blamed:
            if (suspicion := suspicion_in(found := one.finding)) and not _lacks_a_source(one):
                stated = Finding("doubt", suspicion, found.slot, found.expected, found.actual, found.detail)
                yield Claim(suspicion_key(one.view, found), _turns_of(one.view), stated)


def _lacks_a_source(one: Blamed) -> bool:
    """Whether a doubt about calls or evidence may be due to what the log leaves out. No reader can settle that."""
    if one.finding.kind != "doubt" or set(one.check.needs) <= {"answer"}:
        return False
    return bool(one.view.dialogue.once(Evidence).hidden.unread[one.view.observation.position])


def _turns_of(view: TurnView) -> range:
    parts = view.observation.parts or (view.observation,)
    return range(parts[0].position + 1, parts[-1].position + 2)
