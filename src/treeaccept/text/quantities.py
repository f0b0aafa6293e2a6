"""What a run of digits is, in its context: a date or a time, an amount, or part of a code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from .amounts import Amount, read_amount
from .dates import Moment, month_named, read_after_month, read_moment
from .folding import SMALL, is_letter
from .pattern import lazy
from .vocabulary import Vocabulary, vocabulary_of_value


class Code(NamedTuple):
    """Digits that mean only themselves: those of "Cable-7", "007", "1.2.3" or a phone number."""

    digits: str
    end: int


Quantity = Moment | Amount | Code

DIGIT = lazy("[0-9]")  # a normalised text has no others
_CODE = lazy(r"\d++(?:[-.:/]\d++)*+")
_CHAIN = lazy(r"\d++(?:[-/]\d++){2}")  # two parts are a range or a ratio
_AFTER_JOINT = lazy(r"(?<=\d_)|(?<=[\s$]\.)")
_LIST_NUMBER = r"\d{1,3}(?=[.)] +\S)(?!\. <after_dotted_number>\b)"
_WEEKDAY = r"<weekdays>\.?,? (?:<the> )?|<the> |<the> <weekdays>,? "
_OPENING_WORD = r"<months>|<weekdays>|<the>|<currency_signs>|<minus>|<minutes_before_hour>"
_LOOK_BEHIND, _LONGEST_DATE = 18, 48  # characters
# Matched against the reversed text, as a pattern cannot look behind by a varying width.
_WORDS_BEHIND = lazy(rf"(?: ?\.?|-)({SMALL}++)(?: \.?({SMALL}++))?")
_SIGN_BEHIND = lazy(r" ?[^\w\s,.:;(|]")
_SIGNS_BEFORE = rf"(?:(?<![\w%)-])([-–]|<minus> ))?(?:((?:(?!{SMALL})|(?<!{SMALL}))<currency_signs>) ?)?(-)?\Z"


def read_quantity(text: str, at: int, words: Vocabulary, floor: int = 0) -> tuple[int, Quantity]:
    """The quantity whose first digit is at `at`, and where it starts: a month or a sign after `floor` is part of it."""
    first = max(floor, at - _LOOK_BEHIND)
    behind = text[first:at][::-1]
    named = _WORDS_BEHIND.match(behind)
    role = _role_of(named[1][::-1], words) if named else ""
    if named and role == "date" and (dated := _read_with_month(text, at, named, words)):
        return dated
    start, negative, currency = at, False, ""
    if role == "sign" or _SIGN_BEHIND.match(behind):
        start, negative, currency = _signs_before(text, at, first, words)
    if not currency:
        if role == "version" or (behind[:1] != " " and _is_in_code(text, at)):
            return at, read_code(text, at)
        if found := read_moment(text, at, words):
            return found
    if start == floor > 0 and text[start] in "-–":  # the dash of a range
        negative = False
    amount = None if _CHAIN.match(text, at) else read_amount(text, at, words, negative, currency)
    return (start, amount) if amount else (at, read_code(text, at))


@lru_cache(maxsize=8192)
def _role_of(word: str, words: Vocabulary) -> Literal["date", "sign", "version", ""]:
    """What this word may make of the digits after it."""
    if month_named(word, words) or words.has("of", word) or words.has("the", word):
        return "date"
    if words.meaning("currency_signs", word) or words.has("minus", word):
        return "sign"
    return "version" if words.has("version", word) else ""


def _is_in_code(text: str, at: int) -> bool:
    """Whether the digit is joined to what comes before it: "a7", "cable-7", "1_7", " .7"."""
    before = text[max(0, at - 2) : at]
    return is_letter(before[:1] if before.endswith(("-", "_")) else before[-1:]) or bool(_AFTER_JOINT.match(text, at))


def read_code(text: str, at: int) -> Code:
    match = _CODE.match(text, at)
    assert match
    return Code(match[0], match.end())


def scan(text: str, words: Vocabulary) -> Iterator[tuple[int, Quantity]]:
    """Every quantity of a flattened text and its start, but for the numbers of a numbered list."""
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


def leading_quantity(folded: str) -> tuple[Quantity | None, str]:
    """The quantity that this folded text starts with, and what follows it."""
    digit = DIGIT.search(folded, 0, 32)
    return _quantity_from(folded, digit.start()) if digit else (None, folded)


@lru_cache(maxsize=4096)
def _quantity_from(folded: str, first_digit: int) -> tuple[Quantity | None, str]:
    """Cached, since a value is read to be compared, to be sought, and to tell its kind."""
    words = vocabulary_of_value(folded[:_LONGEST_DATE])
    if folded[0].isalpha() and not words.pattern(_OPENING_WORD).match(folded):
        return None, folded
    start, quantity = read_quantity(folded, first_digit, words)
    lead_in = _WEEKDAY if type(quantity) is Moment else r"\+"
    if start and not words.pattern(lead_in).fullmatch(folded, 0, start):
        return None, folded
    return quantity, folded[quantity.end :]


def _read_with_month(text: str, at: int, behind: re.Match[str], words: Vocabulary) -> tuple[int, Moment] | None:
    """The date whose month stands before its digits, and its start: "March 5", "March the 5th", "marzo de 2020"."""
    last = behind[1][::-1]
    after_of = bool(behind[2]) and words.has("of", last)
    group = 2 if after_of or (behind[2] and words.has("the", last)) else 1
    name = behind[group][::-1]
    month = month_named(name, words)
    day_may_follow = words.is_english and name.isascii() and not after_of
    moment = read_after_month(text, at, month, words, day_may_follow) if month else None
    return moment and (at - behind.end(group), moment)


def _signs_before(text: str, at: int, first: int, words: Vocabulary) -> tuple[int, bool, str]:
    """Where the signs before a number start, whether they make it negative, and its currency."""
    signs = words.pattern(_SIGNS_BEFORE).search(text, first, at)
    assert signs  # each part may be empty
    minus_first, currency, minus = signs.groups("")
    negative = bool(minus_first or (minus and (currency or not _ends_a_term(text, signs.start()))))
    return signs.start(), negative, currency


def _last_day(text: str, first: Moment, words: Vocabulary) -> Moment | None:
    """In "March 29-31" the last day takes its month from the first."""
    day = first.days and first.days[0]
    is_range = text.startswith(("-", "–"), first.end)
    return read_after_month(text, first.end + 1, day[1], words) if day and is_range else None


def _ends_a_term(text: str, at: int) -> bool:
    return at > 0 and (text[at - 1].isalnum() or text[at - 1] in "%)-")


def _opens_line(text: str, at: int) -> bool:
    return text[max(0, at - 12) : at].rstrip(" \t")[-1:] in ("", "\n")
