"""Reading what a model replied, and keeping only what it proved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from treeaccept.checks.opinions import OPINION_CHECKS
from treeaccept.errors import unreadable
from treeaccept.live.replies import read_completion
from treeaccept.live.review.questions import Claim
from treeaccept.live.review.requests import Question
from treeaccept.live.review.transcript import Transcript
from treeaccept.logs.opinions import Fault, Verdict
from treeaccept.logs.records import embedded, first_of, line_records
from treeaccept.privacy import mask
from treeaccept.text.printable import clip, one_line

_LONGEST_REASON = 300
NOT_JSON = "the reply is not the JSON asked for"


class Reply(NamedTuple):
    request: str  # its id
    content: Any = None  # a text, or the JSON that it spells
    model: str | None = None
    error: str | None = None  # why there is none

    def reviews(self) -> dict[str, Any]:
        """What it says of each conversation, by the question's id. A lone review needs no list around it, and no id."""
        value = self.content
        if isinstance(value, str):
            text = value.rpartition("</think>")[2]
            value = embedded(text[text.find("{") : text.rfind("}") + 1])
        listed = first_of(value, "reviews")
        reviews = [one for one in (listed if isinstance(listed, list) else [value]) if isinstance(one, dict)]
        return {str(one.get("id") or self.request): one for one in reviews if {"claims", "faults"} & one.keys()}


def _reply_in(request: str, response: Any) -> Reply:
    """From a response of Chat Completions."""
    if not (found := read_completion(response)):
        return Reply(request, error=f"the reply has no `choices[0].message`: {first_of(response, 'error') or 'none'}")
    model = response.get("model")
    return Reply(request, found["answer"], model if isinstance(model, str) else None)


def replies_in(file: Path) -> Iterator[Reply]:
    """From the output of the Batch API, or lines of `custom_id` and `reply`."""
    try:
        with file.open("rb") as lines:
            records = list(line_records(lines, file.as_posix()))
    except OSError as error:
        raise unreadable(file.as_posix(), error) from None
    for record in records:
        line, request = record.value, first_of(record.value, "custom_id")
        if not isinstance(request, str) or not line.keys() & {"reply", "response", "error"}:
            raise record.fault('is no answer; write {"custom_id": …, "reply": …}, or give the output of the batch')
        if "reply" in line:
            yield Reply(request, line["reply"], line["model"] if isinstance(line.get("model"), str) else None)
        elif line.get("error"):
            yield Reply(request, error=str(first_of(line["error"], "message") or line["error"]))
        else:
            yield _reply_in(request, first_of(line.get("response"), "body"))


class Ruled(msgspec.Struct, kw_only=True):
    """What a model says of one claim."""

    id: str
    verdict: Verdict
    reason: str = ""
    quote: str = ""
    basis: str = ""


@dataclass
class Verified:
    """The part of one review that holds."""

    rulings: list[tuple[Claim, Ruled]] = field(default_factory=list)
    faults: list[Fault] | None = None  # `None` where the open question was not asked, or not answered
    has_void_fault: bool = False
    void: list[str] = field(default_factory=list)  # why, for each opinion that does not hold

    @property
    def is_usable(self) -> bool:
        return bool(self.rulings or self.faults) or (self.faults is not None and not self.has_void_fault)


def verified(question: Question, review: dict[str, Any]) -> Verified:
    found = Verified()
    claims, faults = review.get("claims"), review.get("faults")
    for item in claims if isinstance(claims, list) else ():
        try:
            ruled = msgspec.convert(item, Ruled)
            if claim := question.case.claims.get(ruled.id):
                _check_ruling(ruled, claim, question.transcript)
                ruled.reason = _tidy(ruled.reason)
                found.rulings.append((claim, ruled))
        except ValueError as error:
            found.void.append(_why(error))
    if question.is_open and isinstance(faults, list):
        found.faults = []
        for item in faults:
            try:
                fault = msgspec.convert(item, Fault, strict=False)
                _check_fault(fault, question.transcript)
                fault.reason = _tidy(fault.reason)
                found.faults.append(fault)
            except ValueError as error:
                found.void.append(_why(error))
                found.has_void_fault = True
    return found


def _check_ruling(ruled: Ruled, claim: Claim, transcript: Transcript) -> None:
    """A fault such as a value with no source has no second place to quote, so here one quote will do."""
    if ruled.verdict == "unsure":
        ruled.quote = ruled.basis = ""  # nothing unverified is stored
        return
    quotes = [quote for quote in (ruled.quote, ruled.basis) if quote.strip()]
    if not quotes or not all(map(transcript.has, quotes)):
        raise ValueError("a quote is missing, or is not in the conversation")
    if ruled.verdict == "fault" and not any(transcript.has(quote, claim.turns) for quote in quotes):
        raise ValueError("a quote is not in the turn that it is about")


def _check_fault(fault: Fault, transcript: Transcript) -> None:
    if fault.kind not in (check.name for check in OPINION_CHECKS):
        raise ValueError("a fault is of no known kind")
    if not transcript.has(fault.quote, [fault.turn]):
        raise ValueError("a quote is not in the turn that it is about")
    if not transcript.has(fault.basis) or fault.basis.split() == fault.quote.split():
        raise ValueError("the basis of a fault is not in the policy or the record")


def _why(error: ValueError) -> str:
    return NOT_JSON if isinstance(error, msgspec.ValidationError) else str(error)


def _tidy(reason: str) -> str:
    return clip(one_line(mask(reason)), _LONGEST_REASON)
