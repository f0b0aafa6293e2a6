"""Changes that no matrix shows and that can make a failure go. Only a git revision has the files to tell."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from treeaccept.diff.revision import Revision
from treeaccept.logs.reviews import REVIEWS_FILE, StoredReview, read_reviews, reviews_in
from treeaccept.settings import NAMES, Config, load_config


def changes_beside(base: Revision, head: Revision | None) -> Iterator[str]:
    """With no `head`, in the working tree."""
    before, after = base.config(), head.config() if head else load_config(base.root)
    for name in ("read", "slots", "results"):
        if getattr(before, name) != getattr(after, name):
            yield f"`{name}` changed in {NAMES[0]}"
    old = _reviews(base, before)
    new = _reviews(head, after) if head else read_reviews(_reviews_file(base.root, after))
    useless = [key for key, review in old.items() if not review.useful]
    has_new_answers = bool(new.keys() - old.keys())
    if any(new[key].useful if key in new else not has_new_answers for key in useless):
        yield f"a review that found an answer useless was removed or reversed in {REVIEWS_FILE}"


def _reviews(revision: Revision, config: Config) -> dict[str, StoredReview]:
    file = _reviews_file(revision.root, config)
    if not file.resolve().is_relative_to(revision.root.resolve()):
        return {}
    return reviews_in(BytesIO(revision.read(file) or b""), revision.label(file))


def _reviews_file(root: Path, config: Config) -> Path:
    return root / config.out / REVIEWS_FILE
