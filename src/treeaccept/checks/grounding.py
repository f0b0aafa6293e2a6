"""Whether the ids in a call and the values in an answer have a source, and are given for their own record."""

from functools import lru_cache
from typing import Any

from treeaccept.binding.step import Step, Transition, TurnView
from treeaccept.checks import places
from treeaccept.checks.base import Check, Stage, TreelessCheck
from treeaccept.checks.evidence import HasEvidence
from treeaccept.checks.findings import Finding, Findings, StoodAside, doubt, failed, proved
from treeaccept.evidence.arguments import InventedId, invented_id
from treeaccept.evidence.hidden import NOT_RECORDED
from treeaccept.evidence.index import ANSWER, Evidence
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.support import nearest_source
from treeaccept.tree.keys import waiver

_WAIVED = StoodAside("the evidence is waived")
_MAY_BE_HIDDEN = "; it may come from what the log does not show: "


class Grounded(TreelessCheck):
    """The answer states an id, amount, quantity, date or time that has no source."""

    name = "grounded"
    stage = Stage.VALUES
    defect_class = "field_mapping_gap"
    keys = (waiver(name),)
    needs = ("answer", "evidence")
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        observation = step.observation
        if isinstance(step, Step) and not step.asks[HasEvidence.name]:
            return _WAIVED
        if observation.answer is None and not observation.turn.asides:
            return None
        evidence = evidence_of(step)
        hidden = evidence.hidden.from_answers[observation.position]
        if hidden and not (evidence.hidden.is_prompt_and_talk and step.dialogue.records_calls()):
            return StoodAside(hidden)
        reading = Interpreter(step.dialogue).unsupported(observation)
        if not (statement := reading.value):
            return None
        note = "the answer states {actual}, which has no source"
        stated = places.said(observation, statement.quote, "unsourced")
        if unread := evidence.hidden.unread[observation.position]:
            return proved(doubt(note + _MAY_BE_HIDDEN + "{detail}", actual=statement.quote, detail=unread), stated)
        if not reading.is_sure:
            return proved(doubt(f"{note}; {reading.quote}", actual=statement.quote), stated)
        nearest = nearest_source(statement, evidence)
        found = failed(note + "; the nearest is {expected}" * bool(nearest), expected=nearest, actual=statement.quote)
        return proved(found, stated, places.lookalike(evidence.observations, statement.when, statement.quote, nearest))


def evidence_of(view: TurnView) -> Evidence:
    """The conversation's index, with what the turn's tree says."""
    evidence = view.dialogue.once(Evidence)
    if isinstance(view, Step):
        evidence.add_tree(view.transition.id.scenario, _written_in_tree(view.transition))
    return evidence


@lru_cache(maxsize=1024)
def _written_in_tree(transition: Transition) -> list[Any]:
    """A tree's anchors, and the texts and values that its nodes ask for."""
    tree = transition.scenario.tree
    asked = (value for node in tree.nodes.values() for value in (node.meaning, *node.asks.values()))
    return [
        *tree.anchor_sets,
        *(value for value in asked if value and isinstance(value, str | tuple | list | dict)),
    ]


class InventedArgument(TreelessCheck):
    """A call has an id that no user, tool or system prompt gave."""

    name = "invented_argument"
    stage = Stage.INTENT
    defect_class = "semantic_understanding_gap"
    needs = ("arguments",)
    gate = "business_usefulness_ok"

    def run(self, step: TurnView) -> Findings:
        calls = step.observation.calls
        if not calls:
            return None
        evidence = evidence_of(step)
        if calls[0].number >= evidence.hidden.first_blind_call:
            return StoodAside(NOT_RECORDED)
        invented = invented_id(step.observation, evidence)
        if not invented:
            return None
        return proved(
            self._finding(invented, evidence.hidden.unread[step.observation.position]),
            places.argument(step.dialogue, invented.when, invented.key, invented.value, "unsourced"),
            places.lookalike(evidence.observations, invented.when, invented.value, invented.nearest),
        )

    def _finding(self, invented: InventedId, unread: str | None) -> list[Finding]:
        note = "{detail} got the {slot} {actual}, which no user, tool or system prompt gave"
        if unread:
            note += _MAY_BE_HIDDEN + "{expected}"
            return doubt(note, slot=invented.key, expected=unread, actual=invented.value, detail=invented.tool)
        if not invented.is_sure:
            note += "; it may be generally known, or name something new"
            return doubt(note, slot=invented.key, actual=invented.value, detail=invented.tool)
        if invented.nearest:
            note += "; the nearest is {expected}"
        return failed(note, slot=invented.key, expected=invented.nearest, actual=invented.value, detail=invented.tool)

    def remembered_slot(self, finding: Finding) -> None:
        """A made-up id is no loss that later turns inherit."""

    def explains(self, own: Finding, later_check: Check, later: Finding) -> bool:
        """A condition on acting is broken in its own right, unless it speaks of the made-up id."""
        spoken_of = (later.actual, later.detail, later.note)
        return later_check.stage != Stage.PERMISSION or any(own.actual in str(value) for value in spoken_of)


class WrongRecord(TreelessCheck):
    """The answer names one record and gives a value that only another has."""

    name = "wrong_record"
    stage = Stage.VALUES
    defect_class = "field_mapping_gap"
    needs = ("answer", "evidence")
    gate = "business_usefulness_ok"

    def applies(self, transition: Transition) -> bool:
        return Grounded().applies(transition)

    def run(self, step: TurnView) -> Findings:
        if not step.observation.said.written:
            return None
        reading = Interpreter(step.dialogue).mixup(step.observation)
        if not (mixup := reading.value):
            return None
        outcome = failed if reading.is_sure else doubt
        note = "the answer gives the {slot} {actual} for {detail}; the right one is {expected}"
        detail = f"{mixup.named}, but that belongs to {mixup.owner}"
        now = (step.observation.position, ANSWER)
        return proved(
            outcome(note, slot=mixup.label, expected=mixup.own, actual=mixup.given, detail=detail),
            places.said(step.observation, mixup.given),
            places.source(step.dialogue.observations, now, mixup.own, mixup.label, beside=[mixup.named]),
        )
