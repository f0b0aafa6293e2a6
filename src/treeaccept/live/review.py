"""Asking a model whether each answer meets its node's `meaning` and `usefulness`."""

from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import msgspec

from treeaccept.binding.identify import Identifier
from treeaccept.binding.reviews import question_key, review_key
from treeaccept.binding.rules import Rules
from treeaccept.dialogue.observation import observe
from treeaccept.files import json_line, write_files
from treeaccept.live.calling import CallFailed, run_until_stopped, side_by_side
from treeaccept.live.openai import Complete
from treeaccept.live.review_request import INSTRUCTIONS, review_request
from treeaccept.logs.reviews import StoredReview, read_reviews
from treeaccept.logs.turn import Conversation
from treeaccept.privacy import mask


class _Opinion(msgspec.Struct):
    useful: bool
    reason: str | None = None


@dataclass
class Reviewing:
    file: Path
    model: str
    stored: dict[str, StoredReview] = field(init=False)
    pending: dict[str, str] = field(default_factory=dict)  # what the model is shown, by key
    questions: dict[str, str] = field(default_factory=dict)  # the key of each answer's question
    cached: set[str] = field(default_factory=set)
    fresh: list[StoredReview] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.stored = read_reviews(self.file)

    def find(self, rules: Rules, conversations: Iterable[Conversation]) -> None:
        identifier = Identifier(rules)
        for dialogue in (observe(conversation, rules.conventions) for conversation in conversations):
            for found in identifier.identify(dialogue):
                turn = found.observation.turn
                has_own_review = turn.review and turn.review.useful is not None
                if not found.node or not turn.answer or turn.error or has_own_review:
                    continue
                transition = found.node.without_parent
                key = review_key(transition.node, turn)
                self.questions[key] = question_key(transition, turn)
                if key in self.stored and self.stored[key].model == self.model:
                    self.cached.add(key)
                elif key not in self.pending:
                    self.pending[key] = review_request(transition.node, found.observation, dialogue)

    def run(
        self,
        target: AbstractAsyncContextManager[Complete],
        max_calls: int,
        concurrency: int,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        async def review_all() -> None:
            async with target as complete:

                async def review_one(key: str) -> None:
                    await self._review(key, complete)
                    if progress:
                        progress(1)

                await side_by_side(islice(self.pending, max_calls), review_one, concurrency)

        try:
            run_until_stopped(review_all())
        finally:
            self._save()

    def _save(self) -> None:
        """A question stays in doubt from a useless answer until all its present answers are found useful."""
        reviews = self.stored | {review.key: review for review in self.fresh}
        in_doubt = {asked for key, asked in self.questions.items() if key not in reviews or not reviews[key].useful}
        cleared = set(self.questions.values()) - in_doubt
        for key, review in reviews.items():
            asked = self.questions.get(key, review.doubts)
            reviews[key] = msgspec.structs.replace(review, doubts=None if review.useful or asked in cleared else asked)
        if reviews != self.stored:
            write_files({self.file: "".join(json_line(reviews[key]) for key in sorted(reviews)).encode()})

    async def _review(self, key: str, complete: Complete) -> None:
        messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": self.pending[key]}]
        try:
            text = ((await complete(messages))["answer"] or "").rpartition("</think>")[2]
            opinion = msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=_Opinion)
        except (CallFailed, ValueError, RecursionError) as error:
            self.unusable.append(str(error) if isinstance(error, CallFailed) else "the reply is not the JSON asked for")
        else:
            reason = mask(opinion.reason or "")[:500]
            self.fresh.append(StoredReview(key=key, model=self.model, useful=opinion.useful, reason=reason))
