"""Stored reviews find their turns by content, so a changed answer or expectation has none."""

from collections.abc import Mapping

from treeaccept.logs.turn import Review, Turn
from treeaccept.tree.schema import Node


def review_key(node: Node, turn: Turn) -> str:
    from hashlib import sha256

    texts = (node.meaning, node.guidance, turn.user, turn.answer)
    return sha256("\0".join(text or "" for text in texts).encode()).hexdigest()[:32]


def review_of(turn: Turn, node: Node, stored: Mapping[str, Review]) -> Review | None:
    """A review that the turn has of its own comes first."""
    if not stored or (turn.review and turn.review.useful is not None):
        return turn.review
    return stored.get(review_key(node, turn), turn.review)
