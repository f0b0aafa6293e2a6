"""One review: which questions are still open, and what becomes of the replies."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from treeaccept.checks.opinions import digest
from treeaccept.files import json_line, write_files
from treeaccept.live.review.questions import Claim, Docket
from treeaccept.live.review.replies import NOT_JSON, Reply, Ruled, Verified, verified
from treeaccept.live.review.requests import Question, Request, requests_for
from treeaccept.live.review.trial import standing_of, trials
from treeaccept.logs.opinions import (
    OPINIONS_FILE,
    REVIEWS_FILE,
    Fault,
    Inspection,
    Ruling,
    Standing,
    StoredReview,
    read_opinions,
    read_reviews,
)
from treeaccept.privacy import mask
from treeaccept.text.printable import printable

SAVE_EVERY = 10  # seconds, so that even a killed process loses little


class Session:
    def __init__(self, docket: Docket, folder: Path, model: str | None, policy: str | None) -> None:
        self.docket, self.model = docket, model
        self._opinions_file, self._reviews_file = folder / OPINIONS_FILE, folder / REVIEWS_FILE
        self.opinions, self._reviews = read_opinions(self._opinions_file), read_reviews(self._reviews_file)
        self._policy = printable(mask(policy)).strip() if policy else None
        self._policy_key = digest(self._policy) if policy else None
        every = (
            Question(case, [], is_open, self._policy) for case in docket.cases.values() for is_open in (True, False)
        )
        self._questions = {question.id: question for question in every}
        self._saved, self._saved_at = (self.opinions.lines(), dict(self._reviews)), time.monotonic()

        self.reviewed: set[str] = set()  # the conversations of which an opinion was kept
        self.verdicts: Counter[str] = Counter()  # of the claims, and of the faults that were named
        self.void: list[str] = []  # why, for each opinion that did not hold
        self.unusable: list[str] = []  # why, for each reply of which nothing held

    def open_questions(self, only_doubts: bool = False, again: bool = False) -> list[Question]:
        """Those that no model with a say has answered; with `again`, all."""
        counting, questions = self.opinions.that_count(), []
        for case in self.docket.cases.values():
            claims = [claim for claim in case.claims.values() if not (only_doubts and claim.is_usefulness)]
            seen = counting.inspections.get(case.key)
            is_open = not only_doubts and (again or not (seen and seen.whole and seen.policy == self._policy_key))
            if not again:
                claims = [one for one in claims if one.key not in counting.rulings and one.key not in self._reviews]
            question = Question(case, claims, is_open, self._policy)
            if is_open or (claims and question.shown_claims()):
                questions.append(question)
        return questions

    def trial_requests(self) -> list[Request]:
        """None for a model that has its say."""
        return [] if self.opinions.has_say(self.model) else [Request([one.question]) for one in trials().values()]

    def requests(self, questions: Sequence[Question], log_size: int) -> list[Request]:
        """With those of the trial, they are at most twice the size of the log."""
        of_trial = sum(len(request.batch_line(self.model)) for request in self.trial_requests())
        return requests_for(questions, 2 * log_size - of_trial, self.model)

    def is_trial_open(self, replies: Sequence[Reply]) -> bool:
        """Whether further replies could still change the outcome."""
        return standing_of(str(self.model), _of_the_trial(replies)) is None

    def judge_trial(self, replies: Sequence[Reply]) -> Standing | None:
        """The model's new standing. `None`, and nothing changes, unless these replies decide it."""
        assert self.model
        reviews = _of_the_trial(replies)
        standing = standing_of(self.model, reviews) if any(reviews.values()) else None
        if standing:
            self.opinions.add([standing])
        return standing

    def take(self, reply: Reply) -> None:
        """Keeps what the reply proves. Its model must have its say."""
        own = _own_review(reply) if reply.request in self._questions else None
        reviews = {reply.request: own} if own else reply.reviews()
        found = [(question, verified(question, reviews[question.id])) for question in self._among(reviews)]
        for question, one in found:
            self.void += one.void
            if one.is_usable:
                self._keep(question, one)
        if not any(one.is_usable for _, one in found):
            void = next((why for _, one in found for why in one.void), None)
            strange = "it answers no question about these logs and this policy" if reviews and not found else None
            self.unusable.append(reply.error or void or strange or NOT_JSON)
        if time.monotonic() > self._saved_at + SAVE_EVERY:
            self.save()

    def _among(self, ids: Iterable[str]) -> list[Question]:
        return [self._questions[one] for one in ids if one in self._questions]

    def _keep(self, question: Question, found: Verified) -> None:
        assert self.model
        self.reviewed.add(question.case.key)
        for claim, ruled in found.rulings:
            self.verdicts[ruled.verdict] += 1
            self._keep_ruling(self.model, claim, ruled)
        if found.faults is not None and (found.faults or not found.has_void_fault):
            self.verdicts.update("fault" if fault.sure else "unsure" for fault in found.faults)
            self._keep_faults(self.model, question.case.key, found.faults, is_whole=not found.has_void_fault)

    def _keep_faults(self, model: str, key: str, faults: list[Fault], is_whole: bool) -> None:
        """Where it was asked again for a fault that was void, those that were proved before still stand."""
        earlier = self.opinions.inspections.get(key)
        if earlier and not earlier.whole and (earlier.model, earlier.policy) == (model, self._policy_key):
            proved = [fault for fault in earlier.faults if fault.sure]
            places = {(fault.kind, fault.turn) for fault in proved}
            faults = proved + [fault for fault in faults if (fault.kind, fault.turn) not in places]
        self.opinions.add([Inspection(model=model, key=key, policy=self._policy_key, faults=faults, whole=is_whole)])

    def _keep_ruling(self, model: str, claim: Claim, ruled: Ruled) -> None:
        """Usefulness goes with the reviews of answers, which hold wherever the same answer is given."""
        verdict, reason = ruled.verdict, ruled.reason
        if claim.is_usefulness and verdict != "unsure":
            reason += f" (“{ruled.quote or ruled.basis}”)"
            self._reviews[claim.key] = StoredReview(key=claim.key, model=model, useful=verdict == "fine", reason=reason)
        else:
            quote, basis = ruled.quote or ruled.basis, ruled.basis
            self.opinions.add(
                [Ruling(model=model, key=claim.key, verdict=verdict, reason=reason, quote=quote, basis=basis)]
            )

    def save(self) -> None:
        """Both files or neither, and only those that have changed."""
        self._mark_questions_in_doubt()
        opinions, (old_opinions, old_reviews), files = self.opinions.lines(), self._saved, {}
        if opinions != old_opinions:
            files[self._opinions_file] = _lines(opinions)
        if self._reviews != old_reviews:
            files[self._reviews_file] = _lines(self._reviews[key] for key in sorted(self._reviews))
        write_files(files)
        self._saved, self._saved_at = (opinions, dict(self._reviews)), time.monotonic()

    def _mark_questions_in_doubt(self) -> None:
        """A question stays in doubt from a useless answer until all its present answers are found useful."""
        reviews, questions = self._reviews, self.docket.questions
        in_doubt = {asked for key, asked in questions.items() if key not in reviews or not reviews[key].useful}
        cleared = set(questions.values()) - in_doubt
        for key, review in reviews.items():
            asked = questions.get(key, review.doubts)
            reviews[key] = structs.replace(review, doubts=None if review.useful or asked in cleared else asked)


def _of_the_trial(replies: Sequence[Reply]) -> dict[str, dict[str, Any]]:
    """The reviews that arrived, by question. A broken one is empty."""
    return {one.request: _own_review(one) or {} for one in replies if one.request in trials() and not one.error}


def _own_review(reply: Reply) -> dict[str, Any] | None:
    """Of the reply to a request about one conversation, which need not have copied its id rightly."""
    reviews = reply.reviews()
    return reviews.get(reply.request) or (next(iter(reviews.values())) if len(reviews) == 1 else None)


def _lines(values: Iterable[object]) -> bytes:
    return "".join(map(json_line, values)).encode()
