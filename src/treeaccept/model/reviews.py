"""A model's stored opinions of answers."""

from msgspec import Struct

from treeaccept.model.authored import FORMAT

REVIEWS_FILE = "reviews.jsonl"


class StoredReview(Struct, kw_only=True):
    """One line of `reviews.jsonl`. `key` is a digest of the node's expectations, the question and the answer."""

    format: int = FORMAT
    key: str
    model: str
    useful: bool
    reason: str
