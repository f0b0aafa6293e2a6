"""Stored reviews find their turns by content, so a changed answer or expectation has none."""

from collections.abc import Mapping

from treeaccept.logs.turn import Review, Turn
from treeaccept.tree.schema import Node


def review_key(node: Node, turn: Turn) -> str:
    from hashlib import sha256

    return sha256(
        "\0".join(text or "" for text in (node.meaning, node.usefulness, turn.user, turn.answer)).encode()
    ).hexdigest()[:32]


def attach_review(turn: Turn, node: Node, reviews: Mapping[str, Review]) -> None:
    """A review that the turn has of its own stays."""
    if turn.review is None or turn.review.useful is None:
        turn.review = reviews.get(review_key(node, turn), turn.review)
