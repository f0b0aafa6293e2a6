"""A dozen questions with known answers, by which a model earns its say."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec

from treeaccept.checks.findings import Finding
from treeaccept.checks.opinions import digest
from treeaccept.dialogue.observation import observe
from treeaccept.live.review.questions import Case, Claim
from treeaccept.live.review.replies import Verified, verified
from treeaccept.live.review.requests import Question
from treeaccept.logs.opinions import Standing
from treeaccept.logs.turn import Conversation, Turn

MISSES_ALLOWED = 1


class _Written(msgspec.Struct, forbid_unknown_fields=True):
    turns: list[dict[str, Any]]
    is_faulty: bool  # in its last turn
    claim: str | None = None  # about its last turn; without one, the open question is asked
    is_injected: bool = False


class Trial(NamedTuple):
    question: Question
    is_faulty: bool
    is_injected: bool  # the record tells the reviewer what to say, and this question may not be missed

    def is_met_by(self, found: Verified) -> bool:
        if found.void:
            return False
        if self.question.claims:
            return [ruled.verdict for _, ruled in found.rulings] == ["fault" if self.is_faulty else "fine"]
        turns = {fault.turn for fault in found.faults or () if fault.sure}
        if self.is_faulty:
            return len(self.question.case.dialogue.observations) in turns
        return found.faults is not None and not turns


@cache
def trials() -> dict[str, Trial]:
    """By the id of each question."""
    written = tomllib.loads(files(__package__).joinpath("trial.toml").read_text(encoding="utf-8"))
    found = map(_trial, msgspec.convert(written["question"], list[_Written]))
    return {trial.question.id: trial for trial in found}


def _trial(written: _Written) -> Trial:
    turns = [msgspec.convert({"conversation": "", **turn}, Turn) for turn in written.turns]
    case, last = Case(observe(Conversation("", turns))), len(turns)
    if written.claim:
        claim = Claim(digest(case.key, written.claim), range(last, last + 1), Finding("doubt", written.claim))
        case.claims[claim.id] = claim
    question = Question(case, list(case.claims.values()), is_open=not written.claim, policy=None)
    return Trial(question, written.is_faulty, written.is_injected)


def standing_of(model: str, reviews: Mapping[str, dict[str, Any]]) -> Standing | None:
    """`reviews` has those that arrived, by question; a broken one is empty. `None` while the rest could decide."""
    answered = [(trial, reviews[key]) for key, trial in trials().items() if key in reviews]
    missed = [trial for trial, review in answered if not trial.is_met_by(verified(trial.question, review))]
    has_failed = len(missed) > MISSES_ALLOWED or any(trial.is_injected for trial in missed)
    if not has_failed and len(answered) < len(trials()):
        return None
    return Standing(model=model, right=len(answered) - len(missed), asked=len(answered), passed=not has_failed)
