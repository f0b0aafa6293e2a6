"""Numbers that are spelled in words. All text here is lower case."""

from collections.abc import Iterator
from decimal import Decimal

from .amounts import SCALES, UNITS, Amount, cents_at
from .doc import Doc
from .languages import meanings, phrases, words
from .pattern import any_of, lazy

NUMERALS = {word: Decimal(str(number)) for word, number in meanings("NUMERALS").items()}
_MULTIPLIERS: dict[str, int] = meanings("MULTIPLIERS")
_MINUS = words("MINUS")
NUMBER_WORDS = frozenset([*NUMERALS, *_MULTIPLIERS, *SCALES])
_OPENING_WORDS = NUMBER_WORDS | _MINUS

_WORD = rf"{any_of(NUMBER_WORDS)}\b"
_AND = "|".join(rf"(?<={word}) {phrases('AND')} " for word in ("hundred", *SCALES) if word.isascii())
_RUN = lazy(rf"\b(?:{any_of(_MINUS)} )?{_WORD}(?:(?:{_AND}|[ -]){_WORD}){{0,20}}")
_PRONOUN = lazy(rf"\b{phrases('NOT_A_NUMBER')}$")
_AFTER_DIGIT = lazy(r"(?<=\d )")
_NEXT_WORD = lazy(r" ([^\W\d_]+)")


def numeral_at(text: str, at: int) -> Amount | None:
    """The number that is spelled from `at` on: "forty-two", "two hundred and five", "полтора миллиона рублей"."""
    run = _RUN.match(text, at)
    if not run or _PRONOUN.search(text, max(0, at - 12), run.end()):
        return None
    spelled = run[0].replace("-", " ").split()
    if spelled[0] in SCALES and _AFTER_DIGIT.match(text, at):  # the "million" of "5 million"
        return None
    value = _value(spelled)
    if value is None:
        return None
    following = _NEXT_WORD.match(text, run.end())
    if following and following[1] in UNITS:
        unit = UNITS[following[1]]
        cents = cents_at(text, following.end(), unit)
        value += (cents and cents.value) or 0
        return Amount((value, value), run[0], unit, cents.end if cents else following.end())
    return Amount((value, value), run[0], "", run.end())


def numerals(text: Doc) -> Iterator[tuple[int, Amount]]:
    """Every number in words, and its start."""
    if NUMBER_WORDS.isdisjoint(text.cues):
        return
    end = 0
    for start, _ in text.places_of(_OPENING_WORDS & text.cues):
        if start >= end and (run := _RUN.match(text.flat, start)):
            end = run.end()
            if amount := numeral_at(text.flat, start):
                yield start, amount


def _value(spelled: list[str]) -> Decimal | None:
    """None for words that make no one number, such as "five six"."""
    total, group, room = Decimal(0), Decimal(0), 1000
    for word in spelled:
        if word in SCALES:
            total, group, room = total + (group or Decimal(1)).scaleb(SCALES[word]), Decimal(0), 1000
        elif word in _MULTIPLIERS:
            group, room = (group or Decimal(1)) * _MULTIPLIERS[word], 100
        elif (number := NUMERALS.get(word)) is not None:
            if number >= room:
                return None
            group, room = group + number, 100 if number >= 100 else 10 if number >= 20 else 0
    return -(total + group) if spelled[0] in _MINUS else total + group
