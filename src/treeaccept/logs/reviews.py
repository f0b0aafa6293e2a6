"""The reviews that a model gave earlier."""

from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from treeaccept.logs.records import line_records
from treeaccept.logs.turn import Review
from treeaccept.tree.authored import FORMAT

REVIEWS_FILE = "reviews.jsonl"


class StoredReview(Struct, kw_only=True):
    """One line of `reviews.jsonl`. `key` is a digest of the node's expectations, the question and the answer."""

    format: int = FORMAT
    key: str
    model: str
    useful: bool
    reason: str
    doubts: str | None = None  # of a useless answer: its question's key, so that a changed answer needs a review too


def read_reviews(file: Path) -> dict[str, StoredReview]:
    if not file.is_file():
        return {}
    with file.open("rb") as lines:
        return reviews_in(lines, file.as_posix())


def reviews_in(lines: BinaryIO, path: str) -> dict[str, StoredReview]:
    reviews = [record.shaped(StoredReview, "remove the line") for record in line_records(lines, path)]
    return {review.key: review for review in reviews}


def opinions_in(file: Path) -> dict[str, Review]:
    """By the key of the answer, and by that of a question in doubt."""
    return {
        key: Review(stored.useful, stored.reason, stored.model)
        for stored in read_reviews(file).values()
        for key in (stored.key, stored.doubts)
        if key
    }
