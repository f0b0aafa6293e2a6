"""The reviews that a model gave earlier."""

from pathlib import Path

from msgspec import Struct

from treeaccept.logs.records import line_records
from treeaccept.tree.authored import FORMAT

REVIEWS_FILE = "reviews.jsonl"


class StoredReview(Struct, kw_only=True):
    """One line of `reviews.jsonl`. `key` is a digest of the node's expectations, the question and the answer."""

    format: int = FORMAT
    key: str
    model: str
    useful: bool
    reason: str


def read_reviews(file: Path) -> dict[str, StoredReview]:
    if not file.is_file():
        return {}
    with file.open("rb") as lines:
        reviews = [record.shaped(StoredReview, "remove the line") for record in line_records(lines, file.as_posix())]
    return {review.key: review for review in reviews}
