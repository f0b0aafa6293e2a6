"""Changes in the settings and the stored reviews. They decide what the checks can see."""

from collections.abc import Iterator
from io import BytesIO

from treeaccept.diff.revision import Revision
from treeaccept.diff.weakening import Edit
from treeaccept.logs.opinions import (
    OPINIONS_FILE,
    REVIEWS_FILE,
    Opinions,
    StoredReview,
    opinions_from,
    read_opinions,
    read_reviews,
    reviews_in,
)
from treeaccept.settings import NAMES, Config, load_config
from treeaccept.text import among
from treeaccept.text.printable import some_of
from treeaccept.verdict.known import FOREVER, last_days
from treeaccept.verdict.matrix import CheckCount, ScenarioResult

_GUESSED = "guessed"


def convention_edits(base: ScenarioResult, head: ScenarioResult) -> Iterator[Edit]:
    """A tool that may no longer write weakens acceptance, and so does a language in which the checks see less."""
    yield from _known_edits(base, head)
    for name in sorted(base.tools.keys() | head.tools.keys()):
        before, after = base.tools.get(name, _GUESSED), head.tools.get(name, _GUESSED)
        if before != after:
            could_write = before == "write" or (before == _GUESSED and bool(among((name,), base.may_write)))
            can_write = after == "write" or (after == _GUESSED and bool(among((name,), head.may_write)))
            yield Edit(could_write and not can_write, None, f"what {name} does: {before} became {after}")
    if base.language != head.language:
        change = f"language: {base.language or _GUESSED} became {head.language or _GUESSED}"
        shares = {count.check: _share_sure(count) for count in base.checks}
        blinded = [count.check for count in head.checks if _share_sure(count) < shares.get(count.check, 0)]
        if blinded:
            yield Edit(True, None, f"{change}, and fewer turns are judged surely by {some_of(blinded, 6)}")
        else:  # the rules of another language find nothing in the same texts, and cannot know that they are blind
            yield Edit(bool(base.language and head.language), None, change)


def _known_edits(base: ScenarioResult, head: ScenarioResult) -> Iterator[Edit]:
    before = last_days(base.known)
    for line in head.known:
        for id, day in last_days([line]).items():
            if id not in before:
                yield Edit(True, None, f"new known finding {line}")
            elif day > before[id]:
                longer = "for good" if day == FOREVER else f"until {day}"
                yield Edit(True, None, f"known finding {id} now stays {longer}, not until {before[id]}")


def _share_sure(count: CheckCount) -> float:
    return (count.judged - count.doubts) / (count.turns or 1)


def changes_outside_matrix(base: Revision, head: Revision | None) -> Iterator[str]:
    """Those that can make a failure go. Only git has the files to tell; with no `head`, the working tree is read."""
    before, after = base.config(), head.config() if head else load_config(base.root)
    for name in ("read", "slots", "results"):
        if getattr(before, name) != getattr(after, name):
            yield f"`{name}` changed in {NAMES[0]}"
    old = _reviews(base, before)
    new = _reviews(head, after) if head else read_reviews(base.root / after.out / REVIEWS_FILE)
    useless = [key for key, review in old.items() if not review.useful]
    has_new_answers = bool(new.keys() - old.keys())
    if any(new[key].useful if key in new else not has_new_answers for key in useless):
        yield f"a review that found an answer useless was removed or reversed in {REVIEWS_FILE}"
    now = _opinions(head, after) if head else read_opinions(base.root / after.out / OPINIONS_FILE)
    if _opinions(base, before).that_count().faulted() - now.that_count().faulted():
        yield f"an opinion that found a fault was removed or reversed in {OPINIONS_FILE}"


def _reviews(revision: Revision, config: Config) -> dict[str, StoredReview]:
    return reviews_in(*_stored(revision, config, REVIEWS_FILE))


def _opinions(revision: Revision, config: Config) -> Opinions:
    return opinions_from(*_stored(revision, config, OPINIONS_FILE))


def _stored(revision: Revision, config: Config, name: str) -> tuple[BytesIO, str]:
    """The content of a file among the reports, and its label. Empty if it is absent, or outside the project."""
    file = revision.root / config.out / name
    if not file.resolve().is_relative_to(revision.root.resolve()):
        return BytesIO(), name
    return BytesIO(revision.read(file) or b""), revision.label(file)
