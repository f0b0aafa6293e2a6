"""The places of a finding's proof, as reports show them: in masked values, and with the span of each text."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from treeaccept.checks.findings import Finding, Place, Role
from treeaccept.checks.places import MOST_PLACES, in_turn, said, span_of
from treeaccept.text import Doc, same
from treeaccept.text.json_values import as_list
from treeaccept.verdict.examples import Transcript
from treeaccept.verdict.exchanges import SHOWN_CALLS, exchange_at
from treeaccept.verdict.masked import masked, spelled
from treeaccept.verdict.matrix import Exchange

_AROUND = 40  # characters on each side of a span
_LONGEST = 160  # characters of a marked value that the list of the proof repeats
_CUT = object()
_CUT_ITEMS = re.compile(r"… [\d,]+ more")

Path = list[str | int]


class Mark(Struct, array_like=True):
    role: Role
    turn: int  # from 1
    path: Path  # in the shown turn, such as `["calls", 0, "result", "status"]`
    label: str  # the same in words
    words: tuple[str, str, str] | None = None  # before, marked and after; none if it is missing, or cut from the page
    span: tuple[int, int] | None = None  # of a text, in UTF-16 units as scripts count


def marks_of(finding: Finding, transcript: Transcript, position: int) -> list[Mark]:
    """In the order of the conversation. Words that the shown text does not have give no mark."""
    places = list(dict.fromkeys(finding.places))[:MOST_PLACES] or _own_places(finding, transcript, position)
    turns = {one: exchange_at(transcript, one) for one in {place.position for place in places}}
    marks = [mark for place in places if (mark := _mark(place, finding, transcript, turns[place.position]))]
    quoted = {mark.turn for mark in marks if mark.path == ["user"]}
    marks = [mark for mark in marks if mark.path[0] != "given" or mark.turn not in quoted]  # it says the same
    return sorted(marks, key=lambda mark: (mark.turn, mark.role != "source"))


def _own_places(finding: Finding, transcript: Transcript, position: int) -> list[Place]:
    """For a finding that names none: its `actual` in what the turn did, else in what the assistant said."""
    values = [value for value in as_list(finding.actual)[:MOST_PLACES] if isinstance(value, str | int | float)]
    observation = transcript.turns[position].observation
    return [in_turn(observation, value, finding.slot) or said(observation, value) for value in values]


def _mark(place: Place, finding: Finding, transcript: Transcript, turn: Exchange) -> Mark | None:
    secrets = transcript.secrets
    keys = [masked(key, limit=200, secrets=secrets) if isinstance(key, str) else key for key in place.path]
    for start, name, whole in _shown_parts(place, transcript, turn):
        value = _value_at(whole, keys)
        mark = Mark(place.role, turn.turn, [*start, *keys], f"{name} {_dotted(keys)}".strip())
        if place.role == "missing":
            return mark
        if value is _CUT and place.role == "source" and place.part == "state":
            return None  # that turn had lost it already
        if value is _CUT:  # or masked whole, and then its keys are hidden too
            return Mark(place.role, turn.turn, start, name)
        if place.quote is None or not isinstance(value, str):
            mark.words = "", spelled(keys[-1] if keys and isinstance(value, dict) else value)[:_LONGEST], ""
            return mark
        for quote in dict.fromkeys(masked(place.quote, slot, secrets=secrets) for slot in (None, finding.slot)):
            if span := span_of(quote.removesuffix("…"), value) or _span_of_quantity(quote, value):
                mark.words, mark.span = (
                    _words_around(value, *span),
                    (_units(value[: span[0]]), _units(value[: span[1]])),
                )
                return mark
    return None


def _shown_parts(place: Place, transcript: Transcript, turn: Exchange) -> Iterator[tuple[Path, str, Any]]:
    """The path, the name and the value of each part of the shown turn that the place may be in."""
    if place.call is not None:
        calls = transcript.turns[place.position].observation.calls or ()
        index = next((index for index, call in enumerate(calls[-SHOWN_CALLS:]) if call.number == place.call), None)
        if index is None:
            yield ["calls"], "an earlier call", _CUT
            return
        call = turn.calls[index]
        if place.part == "call":
            yield ["calls", index, "name"], "call", call.name
        else:
            part = "error" if place.part == "result" and call.error is not None else place.part
            yield ["calls", index, part], f"{call.name} {part}", getattr(call, part)
    elif place.part == "answer":
        for index, aside in enumerate(turn.asides):
            yield ["asides", index], "assistant", aside
        yield ["answer"], "assistant", turn.answer or ""
    elif place.part in ("user", "given", "state"):
        yield [place.part], place.part, getattr(turn, place.part) or ""
    else:
        name = "system prompt" if place.part == "system" else place.part
        yield [place.part], name, turn.recorded.get(place.part, _CUT)


def _value_at(value: Any, keys: Path) -> Any:
    for key in keys:
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = _CUT if isinstance(value[key], str) and _CUT_ITEMS.fullmatch(value[key]) else value[key]
        else:
            value = value.get(key, _CUT) if isinstance(value, dict) else _CUT
    return value


def _span_of_quantity(quote: str, text: str) -> tuple[int, int] | None:
    """A date or an amount may be spelled in another way."""
    doc = Doc(text)
    spellings = (doc.cased[start : quantity.end] for start, quantity in doc.quantities())
    spelling = next((one for one in spellings if same(quote, one)), None)
    return span_of(spelling, text) if spelling else None


def _words_around(text: str, start: int, end: int) -> tuple[str, str, str]:
    before = "…" * (start > _AROUND) + text[max(0, start - _AROUND) : start]
    return before, text[start:end][:_LONGEST], text[end : end + _AROUND] + "…" * (len(text) > end + _AROUND)


def _dotted(keys: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
