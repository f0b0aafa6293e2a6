"""What models have said of recorded conversations, once it was verified, and whether each model has earned its say."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Literal

from msgspec import Struct

from treeaccept.logs.records import first_of, line_records
from treeaccept.logs.turn import Review
from treeaccept.tree.authored import FORMAT

OPINIONS_FILE, REVIEWS_FILE = "opinions.jsonl", "reviews.jsonl"

Verdict = Literal["fault", "fine", "unsure"]


class _Line(Struct, kw_only=True, tag_field="is"):
    format: int = FORMAT
    model: str


class Standing(_Line, kw_only=True, tag="standing"):
    """How a model did on the trial questions, whose answers are known."""

    right: int
    asked: int
    passed: bool


class Ruling(_Line, kw_only=True, tag="ruling"):
    """On a doubt or an unsure reading. `key` is a digest of the conversation, the turn and the suspicion."""

    key: str
    verdict: Verdict
    reason: str
    quote: str
    basis: str


class Fault(Struct, kw_only=True):
    kind: str  # the name of a check
    turn: int  # from 1
    reason: str
    quote: str  # from that turn
    basis: str  # from the policy or the record
    sure: bool


class Inspection(_Line, kw_only=True, tag="inspection"):
    """The answer to the open question. `key` is a digest of the conversation."""

    key: str
    policy: str | None  # a digest of the one that was given in place of the recorded one
    faults: list[Fault]
    whole: bool  # else a fault was named without its proof, and the question is asked again


Opinion = Standing | Ruling | Inspection


@dataclass
class Opinions:
    standings: dict[str, Standing] = field(default_factory=dict)  # by model
    rulings: dict[str, Ruling] = field(default_factory=dict)
    inspections: dict[str, Inspection] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.rulings or self.inspections)

    def add(self, opinions: Iterable[Opinion]) -> "Opinions":
        """Each takes the place of an earlier one on the same question."""
        for opinion in opinions:
            if isinstance(opinion, Standing):
                self.standings[opinion.model] = opinion
            elif isinstance(opinion, Ruling):
                self.rulings[opinion.key] = opinion
            else:
                self.inspections[opinion.key] = opinion
        return self

    def lines(self) -> list[Opinion]:
        tables: tuple[dict[str, Any], ...] = (self.standings, self.rulings, self.inspections)
        return [table[key] for table in tables for key in sorted(table)]

    def has_say(self, model: str | None) -> bool:
        return model in self.standings and self.standings[model].passed

    def that_count(self) -> "Opinions":
        """Those of the models that passed the trial."""
        return Opinions().add(line for line in self.lines() if self.has_say(line.model))

    def faulted(self) -> set[str]:
        """The keys of the questions that were answered with a sure fault."""
        ruled = {key for key, ruling in self.rulings.items() if ruling.verdict == "fault"}
        return ruled | {key for key, one in self.inspections.items() if any(fault.sure for fault in one.faults)}


def read_opinions(file: Path) -> Opinions:
    if not file.is_file():
        return Opinions()
    with file.open("rb") as lines:
        return opinions_from(lines, file.as_posix())


def opinions_from(lines: BinaryIO, path: str) -> Opinions:
    opinions = Opinions()
    for record in line_records(lines, path):
        if isinstance(version := first_of(record.value, "format"), int) and version > FORMAT:
            raise record.fault(f"has the format {version}, of a newer treeaccept; upgrade to read it")
        opinions.add([record.shaped(Opinion, "remove the line")])  # type: ignore[arg-type]
    return opinions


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
