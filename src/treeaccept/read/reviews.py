"""The reviews that a model gave earlier."""

from pathlib import Path

from treeaccept.model.reviews import StoredReview
from treeaccept.read.records import line_records


def read_reviews(file: Path) -> dict[str, StoredReview]:
    if not file.is_file():
        return {}
    with file.open("rb") as lines:
        reviews = [record.shaped(StoredReview, "remove the line") for record in line_records(lines, file.as_posix())]
    return {review.key: review for review in reviews}
