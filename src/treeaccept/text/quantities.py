"""What a run of digits is, in its context: a date or a time, an amount, or part of a code."""

from collections.abc import Iterator
from typing import NamedTuple

from .amounts import Amount, read_amount
from .dates import Moment, month_named, read_after_month, read_moment
from .folding import LETTER, SMALL
from .pattern import lazy
from .vocabulary import Vocabulary, vocabulary_of, vocabulary_of_value


class Code(NamedTuple):
    """Digits that mean only themselves: those of "Cable-7", "007", "1.2.3" or a phone number."""

    digits: str
    end: int


Quantity = Moment | Amount | Code

DIGIT = lazy("[0-9]")  # a normalised text has no others
_CODE = lazy(r"\d++(?:[-.:/]\d++)*+")
_CHAIN = lazy(r"\d++(?:[-/]\d++){2}")  # two parts are a range or a ratio
_IN_CODE = lazy(rf"(?<={LETTER})|(?<={LETTER}[-_])|(?<=\d_)|(?<=[\s$]\.)")
_LIST_NUMBER = r"\d{1,3}(?=[.)] +\S)(?!\. <after_dotted_number>\b)"
_WEEKDAY = r"<weekdays>\.?,? (?:<the> )?|<the> |<the> <weekdays>,? "
_LOOK_BEHIND, _LONGEST_DATE = 18, 48  # characters
# Each is searched in the text just before a digit.
_WORD_BEFORE = rf"(?<!{SMALL})({SMALL}{{3,}}+)(?:\.? ?|-)(?:<the> |(?P<of><of> ))?\Z"
_SIGNS_BEFORE = rf"(?:(?<![\w%)-])([-–]|<minus> ))?(?:((?:(?!{SMALL})|(?<!{SMALL}))<currency_signs>) ?)?(-)?\Z"


def read_quantity(text: str, at: int, words: Vocabulary, floor: int = 0) -> tuple[int, Quantity]:
    """The quantity whose first digit is at `at`, and where it starts: a month or a sign after `floor` is part of it."""
    first = max(floor, at - _LOOK_BEHIND)
    word = words.pattern(_WORD_BEFORE).search(text, first, at)
    if word and (month := month_named(word[1], words)):
        day_may_follow = words.is_english and word[1].isascii() and not word["of"]
        if moment := read_after_month(text, at, month, words, day_may_follow):
            return word.start(), moment
    signs = words.pattern(_SIGNS_BEFORE).search(text, first, at)
    assert signs
    minus_first, currency, minus = signs.groups("")
    if not currency and (_IN_CODE.match(text, at) or (word and words.has("version", word[1]))):
        return at, read_code(text, at)
    if not currency and (found := read_moment(text, at, words)):
        return found
    start = signs.start()
    negative = bool(minus_first or (minus and currency) or (minus and not _ends_a_term(text, start)))
    if negative and start == floor > 0 and text[start] in "-–":  # the dash of a range
        negative = False
    amount = None if _CHAIN.match(text, at) else read_amount(text, at, words, negative, currency)
    return (start, amount) if amount else (at, read_code(text, at))


def read_code(text: str, at: int) -> Code:
    match = _CODE.match(text, at)
    assert match
    return Code(match[0], match.end())


def scan(text: str, words: Vocabulary | None = None) -> Iterator[tuple[int, Quantity]]:
    """Every quantity of a flattened text and its start, but for the numbers of a numbered list."""
    words = words or vocabulary_of(text)
    end, has_lines = 0, "\n" in text
    while digit := DIGIT.search(text, end):
        at = digit.start()
        if has_lines and (listed := words.pattern(_LIST_NUMBER).match(text, at)) and _opens_line(text, at):
            end = listed.end()
            continue
        start, quantity = read_quantity(text, at, words, end)
        yield start, quantity
        end = quantity.end
        if start < at and isinstance(quantity, Moment) and (last := _last_day(text, quantity, words)):
            yield end + 1, last
            end = last.end


def whole_quantity(folded: str) -> Quantity | None:
    """The quantity that is the whole of this folded text."""
    quantity, rest = leading_quantity(folded)
    return None if rest.strip(".") else quantity


def leading_quantity(folded: str, words: Vocabulary | None = None) -> tuple[Quantity | None, str]:
    """The quantity that this folded text starts with, and what follows it."""
    digit = DIGIT.search(folded, 0, 32)
    if not digit:
        return None, folded
    words = words or vocabulary_of_value(folded[:_LONGEST_DATE])
    start, quantity = read_quantity(folded, digit.start(), words)
    lead_in = _WEEKDAY if type(quantity) is Moment else r"\+"
    if start and not words.pattern(lead_in).fullmatch(folded, 0, start):
        return None, folded
    return quantity, folded[quantity.end :]


def _last_day(text: str, first: Moment, words: Vocabulary) -> Moment | None:
    """In "March 29-31" the last day takes its month from the first."""
    day = first.days and first.days[0]
    is_range = text.startswith(("-", "–"), first.end)
    return read_after_month(text, first.end + 1, day[1], words) if day and is_range else None


def _ends_a_term(text: str, at: int) -> bool:
    return at > 0 and (text[at - 1].isalnum() or text[at - 1] in "%)-")


def _opens_line(text: str, at: int) -> bool:
    return text[max(0, at - 12) : at].rstrip(" \t")[-1:] in ("", "\n")
