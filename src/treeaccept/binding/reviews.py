"""Stored reviews find their turns by content, so a changed answer or expectation has none."""

from collections.abc import Mapping

from treeaccept.binding.step import Transition
from treeaccept.logs.turn import Review, Turn
from treeaccept.tree.schema import Node

OUTDATED = Review()  # no opinion of this answer, but another answer to the same question was found useless


def review_key(node: Node, turn: Turn) -> str:
    return _digest(node.meaning, node.guidance, turn.user, turn.answer)


def question_key(transition: Transition, turn: Turn) -> str:
    return _digest(transition.id.scenario, transition.id.node, turn.user)


def review_of(turn: Turn, transition: Transition, stored: Mapping[str, Review]) -> Review | None:
    """A review that the turn has of its own comes first."""
    if not stored or (turn.review and turn.review.useful is not None):
        return turn.review
    if review := stored.get(review_key(transition.node, turn)):
        return review
    return OUTDATED if question_key(transition, turn) in stored else turn.review


def _digest(*texts: str | None) -> str:
    from hashlib import sha256

    return sha256("\0".join(text or "" for text in texts).encode()).hexdigest()[:32]
